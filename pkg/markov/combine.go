package markov

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/internal/categorical"
)

// Mixture returns Σᵢ p[i]·moves[i], the chain that picks move i with
// probability p[i]. Reversible moves give a reversible mixture. It mixes
// proposal matrices too. It panics unless p is a law on the moves.
func Mixture(p []float64, moves ...mat.Matrix) *mat.Dense {
	return Choice(func(int) []float64 { return p }, moves...)
}

// Choice returns the chain that, in state x, picks move i with probability p(x)[i]:
//
//	T[x,y] = Σᵢ pᵢ(x)·Tᵢ[x,y].
//
// This need not preserve a law that every move preserves. There are two
// repairs: apply [MH] to a Choice of proposals, or use [ChoiceMH].
func Choice(p func(x int) []float64, moves ...mat.Matrix) *mat.Dense {
	n := sharedStates(moves)
	t := mat.NewDense(n, n, nil)
	for x := range n {
		for i, weight := range lawOnMoves(p(x), len(moves)) {
			floats.AddScaled(t.RawRowView(x), weight, mat.Row(nil, x, moves[i]))
		}
	}
	return t
}

// ChoiceMH returns the chain that picks proposal i with probability p(x)[i],
// draws y from it, and accepts with probability
//
//	min(1, pi[y]·pᵢ(y)·qᵢ[y,x] / (pi[x]·pᵢ(x)·qᵢ[x,y])).
//
// It is reversible with respect to pi. Proposal i never takes it to a state
// where pᵢ is 0, unless from a state where pi is 0.
func ChoiceMH(pi []float64, p func(x int) []float64, proposals ...mat.Matrix) *mat.Dense {
	n := sharedStates(proposals)
	weights := mat.NewDense(n, len(proposals), nil)
	for x := range n {
		weights.SetRow(x, lawOnMoves(p(x), len(proposals)))
	}
	// Given that i was picked, the state has a law proportional to pi·pᵢ. Move i preserves that.
	moves := make([]mat.Matrix, len(proposals))
	for i, q := range proposals {
		given := make([]float64, states(pi, q))
		moves[i] = MH(floats.MulTo(given, pi, mat.Col(nil, i, weights)), q)
	}
	return Choice(weights.RawRowView, moves...)
}

// Cycle returns T₁T₂⋯Tₖ, the chain that makes every move once, from first to
// last. It preserves any law that all the moves preserve, but need not be
// reversible when they are.
func Cycle(moves ...mat.Matrix) *mat.Dense {
	sharedStates(moves)
	t := mat.DenseCopyOf(moves[0])
	for _, move := range moves[1:] {
		t.Mul(t, move)
	}
	return t
}

// Palindrome returns T₁⋯Tₖ⋯T₁, which makes the last move once and the others
// twice. Reversible moves give a reversible palindrome.
func Palindrome(moves ...mat.Matrix) *mat.Dense {
	sharedStates(moves)
	t := mat.DenseCopyOf(moves[len(moves)-1])
	for i := len(moves) - 2; i >= 0; i-- {
		t = Cycle(moves[i], t, moves[i])
	}
	return t
}

// sharedStates returns the number of states, which the moves must agree on.
func sharedStates(moves []mat.Matrix) int {
	if len(moves) == 0 {
		panic("markov: there are no moves to combine")
	}
	n, _ := moves[0].Dims()
	for i, move := range moves {
		if rows, cols := move.Dims(); rows != n || cols != n {
			panic(fmt.Sprintf("markov: move %d is %d×%d, but every move must be %d×%d", i, rows, cols, n, n))
		}
	}
	return n
}

// lawOnMoves returns p, which must give a probability to each of k moves.
func lawOnMoves(p []float64, k int) []float64 {
	if len(p) != k {
		panic(fmt.Sprintf("markov: there are %d weights for %d moves", len(p), k))
	}
	if !categorical.IsLaw(p) {
		panic(fmt.Sprintf("markov: the weights %v must be probabilities that sum to 1", p))
	}
	return p
}
