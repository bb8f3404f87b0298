package markov_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/markov"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

func TestReferenceCombinations(t *testing.T) {
	cases, tol := reference.Load[struct {
		P, Pick1   []reference.Number
		P1         reference.Number
		Q1, Q2     exactRows
		Eq4        exactRows          `json:"mix_eq4"`
		Eq5        exactRows          `json:"mix_eq5"`
		Product    exactRows          `json:"T1_then_T2"`
		Biased     exactRows          `json:"state_dep"`
		Fixed      exactRows          `json:"state_dep_fixed"`
		Imbalance  reference.Number   `json:"T1_then_T2_imbalance"`
		Stationary []reference.Number `json:"state_dep_stationary"`
	}, float64](t, "finite_chains")
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			pi, q1, q2 := reference.Floats(c.P), c.Q1.dense(), c.Q2.dense()
			t1, t2, p := markov.MH(pi, q1), markov.MH(pi, q2), []float64{float64(c.P1), 1 - float64(c.P1)}
			pick := func(x int) []float64 { return []float64{float64(c.Pick1[x]), 1 - float64(c.Pick1[x])} }
			for _, m := range []struct {
				name string
				got  *mat.Dense
				want exactRows
			}{
				{"mix_eq4", markov.MH(pi, markov.Mixture(p, q1, q2)), c.Eq4},
				{"mix_eq5", markov.Mixture(p, t1, t2), c.Eq5},
				{"T1_then_T2", markov.Cycle(t1, t2), c.Product},
				{"state_dep_fixed", markov.MH(pi, markov.Choice(pick, q1, q2)), c.Fixed},
			} {
				reference.CompareAll(t, m.name, m.got.RawMatrix().Data, slices.Concat(m.want...), tol)
				reference.CompareAll(t, "π after "+m.name, markov.Step(pi, m.got), c.P, tol)
			}
			reference.Compare(t, "imbalance", markov.Imbalance(pi, markov.Cycle(t1, t2)), c.Imbalance, tol)
			biased := markov.Choice(pick, t1, t2)
			reference.CompareAll(t, "state_dep", biased.RawMatrix().Data, slices.Concat(c.Biased...), tol)
			law, err := markov.Stationary(biased)
			if err != nil {
				t.Fatal(err)
			}
			reference.CompareAll(t, "state_dep_stationary", law, c.Stationary, tol)
		})
	}
}

func TestWhichCombinationsAreReversible(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 1))
	for k := 2; k <= 5; k++ {
		n := k + 1
		pi, p, weights := markov.RandomLaw(rng, n), markov.RandomLaw(rng, k), mat.NewDense(n, k, nil)
		for x := range n {
			weights.SetRow(x, markov.RandomLaw(rng, k))
		}
		var qs, moves []mat.Matrix
		for i := range k {
			qs = append(qs, markov.RandomMatrix(rng, n))
			moves = append(moves, markov.MH(pi, qs[i]))
		}
		for name, c := range map[string]struct {
			chain                 mat.Matrix
			invariant, reversible bool
		}{
			"mixture":         {markov.Mixture(p, moves...), true, true},
			"cycle":           {markov.Cycle(moves...), true, false},
			"commuting cycle": {markov.Cycle(moves[0], markov.Cycle(moves[0], moves[0])), true, true},
			"palindrome":      {markov.Palindrome(moves...), true, true},
			"random order":    {markov.RandomOrder(moves...), true, true},
			"choice":          {markov.Choice(weights.RawRowView, moves...), false, false},
			"repair by (4)":   {markov.MH(pi, markov.Choice(weights.RawRowView, qs...)), true, true},
			"repair by (5)":   {markov.ChoiceMH(pi, weights.RawRowView, qs...), true, true},
		} {
			invariant, reversible := floats.EqualApprox(markov.Step(pi, c.chain), pi, 1e-13), markov.Imbalance(pi, c.chain) < 1e-13
			if err := markov.Validate(c.chain); err != nil || invariant != c.invariant || reversible != c.reversible {
				t.Errorf("%s of %d moves: invariant %t, reversible %t, %v", name, k, invariant, reversible, err)
			}
		}
	}
}

// Lesson 06 says what the moves of a sweep tell us about its being ergodic.
func TestASweepOfMovesThatCanWaitIsErgodicIfTheyConnectTheStates(t *testing.T) {
	const n = 4
	rng, seen := rand.New(rand.NewPCG(6, 7)), map[bool]int{}
	sparse := func(wait float64) mat.Matrix {
		move := mat.NewDense(n, n, nil)
		for x := range n {
			move.Set(x, x, wait)
			y := rng.IntN(n)
			move.Set(x, y, move.At(x, y)+1-wait)
		}
		return move
	}
	for range 300 {
		for _, wait := range []float64{0, 0.3} {
			a, b := sparse(wait), sparse(wait)
			connected, sweep := markov.Irreducible(markov.Mixture([]float64{0.5, 0.5}, a, b)), markov.Cycle(a, b)
			ergodic := markov.Irreducible(sweep) && markov.Period(sweep, 0) == 1
			if ergodic && !connected || wait > 0 && connected && !ergodic {
				t.Fatalf("connected is %v, but ergodic is %v for\n%v\nand\n%v", connected, ergodic, mat.Formatted(a), mat.Formatted(b))
			}
			seen[connected]++
		}
	}
	if seen[true] < 50 || seen[false] < 50 {
		t.Errorf("too few cases of one kind: %v", seen)
	}
}

func TestRandomOrderAveragesEveryOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 2))
	var moves []mat.Matrix
	for k := 1; k <= 5; k++ {
		moves = append(moves, markov.RandomMatrix(rng, 3))
		orders, want := combin.Permutations(k, k), mat.NewDense(3, 3, nil)
		for _, order := range orders {
			var scheduled []mat.Matrix
			for _, i := range order {
				scheduled = append(scheduled, moves[i])
			}
			var product mat.Dense
			product.Product(scheduled...)
			want.Add(want, &product)
		}
		want.Scale(1/float64(len(orders)), want)
		if got := markov.RandomOrder(moves...); !mat.EqualApprox(got, want, 1e-13) {
			t.Errorf("%d moves give\n%v\nwant\n%v", k, mat.Formatted(got), mat.Formatted(want))
		}
	}
}

func TestBadCombinationsAreNamed(t *testing.T) {
	flip := matrixOf([]float64{0, 1}, []float64{1, 0})
	for want, call := range map[string]func(){
		"no moves":              func() { markov.Palindrome() },
		"move 1 is 1×1":         func() { markov.Cycle(flip, matrixOf([]float64{1})) },
		"1 weights for 2 moves": func() { markov.Mixture([]float64{1}, flip, flip) },
		"[1 1] must be":         func() { markov.Mixture([]float64{1, 1}, flip, flip) },
		"[2 -1] must be":        func() { markov.Mixture([]float64{2, -1}, flip, flip) },
		"3 states do not fit":   func() { markov.ChoiceMH([]float64{1, 1, 1}, func(int) []float64 { return []float64{1} }, flip) },
		"at most 10 moves":      func() { markov.RandomOrder(slices.Repeat([]mat.Matrix{flip}, 11)...) },
	} {
		expect.Panic(t, want, call)
	}
}

// Two swaps are each reversible, but one after the other they make a one-way ring.
func ExampleCycle() {
	swap01 := mat.NewDense(3, 3, []float64{0, 1, 0, 1, 0, 0, 0, 0, 1})
	swap12 := mat.NewDense(3, 3, []float64{1, 0, 0, 0, 0, 1, 0, 1, 0})
	fmt.Printf("%v\n", mat.Formatted(markov.Cycle(swap01, swap12), mat.FormatMATLAB()))
	// Output: [0 0 1; 1 0 0; 0 1 0]
}

// Each move preserves (½, ½), but choosing between them by the state does not.
func ExampleChoice() {
	lively := mat.NewDense(2, 2, []float64{0.5, 0.5, 0.5, 0.5})
	lazy := mat.NewDense(2, 2, []float64{0.75, 0.25, 0.25, 0.75})
	byState := func(x int) []float64 { return []float64{float64(1 - x), float64(x)} }
	law, err := markov.Stationary(markov.Choice(byState, lively, lazy))
	fmt.Printf("%.3f %v\n", law, err)
	// Output: [0.333 0.667] <nil>
}
