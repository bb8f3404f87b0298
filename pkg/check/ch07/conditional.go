package ch07

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
)

func sigma(t float64) float64 { return 1 / (1 + math.Exp(-t)) }

type spinUpFunc = func(W *mat.Dense, y []float64, i int) float64

// SpinUp asks for the Gibbs conditional under any square W.
var SpinUp = check.Exercise[spinUpFunc]{
	ID: "07-spin-up", Func: "SpinUp",
	Criteria: []check.Criterion[spinUpFunc]{
		{Name: "symmetric weights with a zero diagonal", Marks: 4, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return boltzmann.Random(rng, n, 0, 0.7).W
		})},
		{Name: "any square matrix", Marks: 4, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return build(n, n, func(_, _ int) float64 { return 0.7 * rng.NormFloat64() })
		})},
		{Name: "very large weights", Marks: 2, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return boltzmann.Random(rng, n, 0, 2000).W
		})},
	},
}

func spinUpOn(weights func(rng *rand.Rand, n int) mat.Matrix) func(*rand.Rand, spinUpFunc) error {
	return func(rng *rand.Rand, answer spinUpFunc) error {
		return check.Repeat(60, func(trial int) error {
			n := 2 + trial/15
			w, y, i := weights(rng, n), randomSpins(rng, n), rng.IntN(n)
			if mat.Max(w)-mat.Min(w) > 100 && n > 3 {
				w = cancelling(w, y, i)
			}
			var row, column float64
			for j := range y {
				if j != i {
					row += w.At(i, j) * y[j]
					column += w.At(j, i) * y[j]
				}
			}
			const oneSided, diagonal = "W need not be symmetric: yᵢ meets yⱼ through both Wᵢⱼ and Wⱼᵢ", "the diagonal is in your sum: Wᵢᵢyᵢ² is the same for both values of yᵢ"
			const noTwo = "the 2 in σ(2h) is missing: a spin that goes from −1 to +1 changes by 2"
			t, own := row+column, 2*w.At(i, i)*y[i]
			var in check.Inputs
			call := fmt.Sprintf("SpinUp(%.6g, %v, %d)", check.Rows(w), y, i)
			return in.Or(check.Number(call, answer(in.Dense(w), in.Slice(y), i), sigma(t), check.Tolerance,
				check.If(sigma(t/2), noTwo), check.If(sigma(row), noTwo), check.If(sigma(column), noTwo),
				check.If(sigma(row+own/2), noTwo),
				check.If(sigma(-t), "this is the probability of −1"),
				check.If(sigma(2*t), "the exponent is twice too large: the model has ½ yᵀWy"),
				check.If(sigma(t+own), diagonal),
				check.If(sigma(2*row), oneSided), check.If(sigma(2*column), oneSided),
				check.If(sigma(2*row+own), oneSided), check.If(sigma(2*column+own), oneSided)))
		})
	}
}

// cancelling changes one weight of the symmetric w so that the field on unit i is
// ½. Otherwise large weights make every probability 0 or 1, and hide any factor.
func cancelling(w mat.Matrix, y []float64, i int) mat.Matrix {
	changed, j := mat.DenseCopyOf(w), (i+1)%len(y)
	weight := w.At(i, j) + (0.5-floats.Dot(changed.RawRowView(i), y))*y[j]
	changed.Set(i, j, weight)
	changed.Set(j, i, weight)
	return changed
}
