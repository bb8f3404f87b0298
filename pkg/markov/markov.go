// Package markov computes with Markov chains on the states 0, 1, …, n−1, with
// no simulation.
//
// A chain is its transition matrix P, where P[x,y] is the probability of a step
// from x to y, so each row sums to 1. A law is a slice of probabilities.
// Functions panic, as gonum's do, if the sizes of their arguments disagree.
package markov

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Validate returns nil if p is a transition matrix, and otherwise says why not.
func Validate(p mat.Matrix) error {
	n, cols := p.Dims()
	if n != cols || n == 0 {
		return fmt.Errorf("a transition matrix is square and not empty, but this is %d×%d", n, cols)
	}
	for x := range n {
		row := mat.Row(nil, x, p)
		for y, v := range row {
			if !(v >= -1e-12) { // a diagonal found by subtraction may round to just below 0
				return fmt.Errorf("entry [%d,%d] is %v, which is not a probability", x, y, v)
			}
		}
		if sum := floats.Sum(row); math.Abs(sum-1) > 1e-9 {
			return fmt.Errorf("row %d sums to %.10g, not 1", x, sum)
		}
	}
	return nil
}

// MH returns the Metropolis–Hastings chain for the target pi, which need not be
// normalised, and the proposal matrix q. For y ≠ x,
//
//	P[x,y] = q[x,y]·min(1, pi[y]·q[y,x] / (pi[x]·q[x,y])),
//
// and P[x,x] takes the rest of the row. Where pi[x] = 0, every proposal is accepted.
func MH(pi []float64, q mat.Matrix) *mat.Dense {
	n := states(pi, q)
	p := mat.NewDense(n, n, nil)
	for x := range n {
		stay := q.At(x, x)
		for y := range n {
			if y == x {
				continue
			}
			alpha := 1.0
			if there, back := pi[x]*q.At(x, y), pi[y]*q.At(y, x); there > back {
				alpha = back / there
			}
			p.Set(x, y, q.At(x, y)*alpha)
			stay += q.At(x, y) * (1 - alpha)
		}
		p.Set(x, x, stay)
	}
	return p
}

// Step returns the law one step later: next[y] = Σₓ law[x]·P[x,y].
func Step(law []float64, p mat.Matrix) []float64 {
	n := states(law, p)
	next := mat.NewVecDense(n, nil)
	next.MulVec(p.T(), mat.NewVecDense(n, law))
	return next.RawVector().Data
}

// Flow returns F[x,y] = pi[x]·P[x,y], the probability that a chain with law pi
// is at x now and at y next.
func Flow(pi []float64, p mat.Matrix) *mat.Dense {
	states(pi, p)
	var f mat.Dense
	f.Apply(func(x, _ int, v float64) float64 { return pi[x] * v }, p)
	return &f
}

// Imbalance returns the largest |pi[x]·P[x,y] − pi[y]·P[y,x]|. It is zero
// exactly when the chain is reversible with respect to pi.
func Imbalance(pi []float64, p mat.Matrix) float64 {
	f, worst := Flow(pi, p), 0.0
	for x := range pi {
		for y := range x {
			worst = max(worst, math.Abs(f.At(x, y)-f.At(y, x)))
		}
	}
	return worst
}

// states returns the number of states, which law and p must agree on.
func states(law []float64, p mat.Matrix) int {
	if rows, cols := p.Dims(); rows != len(law) || cols != len(law) {
		panic(fmt.Sprintf("markov: %d states do not fit a %d×%d matrix", len(law), rows, cols))
	}
	return len(law)
}
