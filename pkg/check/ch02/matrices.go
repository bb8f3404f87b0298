package ch02

import (
	"fmt"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/markov"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type matrixFunc = func(phi []float64, Q *mat.Dense) *mat.Dense

// HastingsMatrix asks for the transition matrix of Metropolis–Hastings.
var HastingsMatrix = check.Exercise[matrixFunc]{
	ID: "02-matrix", Func: "HastingsMatrix", Avoid: builtMH,
	Criteria: []check.Criterion[matrixFunc]{
		{Name: "the moves between different states", Marks: 4, Test: matrixTest(false, 0)},
		{Name: "the diagonal too", Marks: 4, Test: matrixTest(true, 0)},
		{Name: "moves that are never proposed", Marks: 2, Test: matrixTest(true, 0.4)},
	},
}

// matrixTest tries proposals in which about the given share of entries are 0.
func matrixTest(withDiagonal bool, zeros float64) func(*rand.Rand, matrixFunc) error {
	return func(rng *rand.Rand, answer matrixFunc) error {
		return check.Repeat(40, func(i int) error {
			n := 2 + i/10
			phi, q := randomWeights(rng, n), randomProposal(rng, n, zeros)
			var in check.Inputs
			got, want := answer(in.Slice(phi), in.Dense(q)), markov.MH(phi, q)
			call := fmt.Sprintf("HastingsMatrix(%g, %.4g)", phi, check.Rows(q))
			// accepting has the ratio of each move. If wary, it never makes a move that has no way back.
			accepting := func(wary bool, ratio func(x, y int) float64) mat.Matrix {
				var p mat.Dense
				p.Apply(func(x, y int, v float64) float64 {
					if v == 0 || wary && q.At(y, x) == 0 {
						return 0
					}
					return v * min(1, ratio(x, y))
				}, q)
				return rediagonal(&p, nil)
			}
			rescaled := rediagonal(want, func(x int) float64 { return q.At(x, x) })
			for x := range n {
				rescaled.SetRow(x, normalised(rescaled.RawRowView(x)))
			}
			const noMass = "the rejection mass is missing, so rows sum to less than 1: a rejected move leaves the chain at x"
			mistakes := []check.Mistake[mat.Matrix]{
				check.If[mat.Matrix](rediagonal(want, func(int) float64 { return 0 }), noMass),
				check.If[mat.Matrix](rediagonal(want, func(x int) float64 { return q.At(x, x) }), noMass),
				check.If[mat.Matrix](rediagonal(want, func(x int) float64 { return want.At(x, x) - q.At(x, x) }),
					"the diagonal leaves out Q[x,x]: a proposal of x itself also leaves the chain at x"),
				check.If[mat.Matrix](rescaled, "the rows have been rescaled to sum to 1, which upsets the balance: put the missing mass on the diagonal"),
				check.If[mat.Matrix](q, "every proposal is accepted: multiply Q[x,y] by α(x, y)"),
				check.If(want.T(), "the matrix is transposed: rows are \"from\""),
			}
			for _, wary := range []bool{false, true} {
				mistakes = append(mistakes,
					check.If(accepting(wary, func(x, y int) float64 { return phi[y] / phi[x] }), noQRatio),
					check.If(accepting(wary, func(x, y int) float64 { return phi[y] / phi[x] * q.At(x, y) / q.At(y, x) }), qUpsideDown),
					check.If(accepting(wary, func(x, y int) float64 { return phi[x] / phi[y] * q.At(y, x) / q.At(x, y) }), "the φ ratio is upside down: φ(y) goes on top"))
			}
			if !withDiagonal {
				return in.Or(check.Entries(call, got, want, func(x, y int) bool { return x != y }, check.Tolerance, mistakes...))
			}
			return in.Or(check.Matrix(call, got, want, check.Tolerance, mistakes...))
		})
	}
}

// rediagonal returns a copy of p with a new diagonal. A nil entry completes each row to 1.
func rediagonal(p mat.Matrix, entry func(x int) float64) *mat.Dense {
	m := mat.DenseCopyOf(p)
	for x := range m.RawMatrix().Rows {
		m.Set(x, x, 0)
		if entry == nil {
			m.Set(x, x, 1-floats.Sum(m.RawRowView(x)))
		} else {
			m.Set(x, x, entry(x))
		}
	}
	return m
}

func randomWeights(rng *rand.Rand, n int) []float64 {
	w := make([]float64, n)
	for i := range w {
		w[i] = float64(1 + rng.IntN(9))
	}
	return w
}

func randomProposal(rng *rand.Rand, n int, zeros float64) *mat.Dense {
	q := mat.NewDense(n, n, nil)
	for x := range n {
		row, kept := randomWeights(rng, n), rng.IntN(n)
		for y := range row {
			if y != kept && rng.Float64() < zeros {
				row[y] = 0
			}
		}
		q.SetRow(x, normalised(row))
	}
	return q
}

func normalised(w []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(w)), 1/floats.Sum(w), w)
}
