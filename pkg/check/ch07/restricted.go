package ch07

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type scoreFunc = func(r boltzmann.RBM, x []float64) float64

// TernaryScore asks for log P(x), up to a constant, when hidden units may also be 0.
var TernaryScore = check.Exercise[scoreFunc]{
	ID: "07-ternary-score", Func: "TernaryScore",
	Criteria: []check.Criterion[scoreFunc]{
		{Name: "small machines", Marks: 5, Test: ternaryOn(1, 1)},
		{Name: "too many hidden units to enumerate", Marks: 2, Test: ternaryOn(40, 0.5)},
		{Name: "very large weights", Marks: 3, Test: ternaryOn(1, 1000)},
	},
}

func ternaryOn(hidden int, scale float64) func(*rand.Rand, scoreFunc) error {
	return func(rng *rand.Rand, answer scoreFunc) error {
		return check.Repeat(30, func(trial int) error {
			r := randomRBM(rng, 2+trial/10, hidden+trial/8, scale)
			x, other := randomSpins(rng, len(r.A)), randomSpins(rng, len(r.A))
			other[0] = -x[0]
			if scale > 1 && trial%2 == 1 {
				// Large fields hide the value 0 and the biases. So add a unit of ordinary
				// size, and change only a spin that the large weights do not touch.
				r.W.SetCol(0, draw.Vector(rng, len(x), -1, 1))
				r.W.SetRow(0, append([]float64{draw.Signed(rng, 0.5, 1)}, make([]float64, len(r.B)-1)...))
				copy(other[1:], x[1:])
			}
			// change is the difference in log P when the hidden units take these values, and the biases count a and b times.
			change := func(a, b float64, values ...float64) float64 {
				total := a * (floats.Dot(r.A, x) - floats.Dot(r.A, other))
				for k := range r.B {
					w := mat.Col(nil, k, r.W)
					logSum := func(x []float64) float64 {
						return floats.LogSumExp(floats.ScaleTo(make([]float64, len(values)), b*r.B[k]+floats.Dot(w, x), values))
					}
					total += logSum(x) - logSum(other)
				}
				return total
			}
			var in inputs
			lent, machine := in.rbm(r), describeRBM(r)
			if hidden > boltzmann.MaxUnits {
				machine = fmt.Sprintf("a machine with %d hidden units", len(r.B))
			}
			here, there := answer(lent, in.Slice(x)), answer(lent, in.Slice(other))
			if scale > 1 && (math.IsInf(here, 1) || math.IsInf(there, 1)) {
				return check.Diagnosis("the sum overflows: take exp|h| out as a factor before the logarithm", "TernaryScore gave %g and %g for %s.", here, there, machine)
			}
			call := fmt.Sprintf("For r = %s, TernaryScore(r, %v) − TernaryScore(r, %v)", machine, x, other)
			return in.or(check.Number(call, here-there, change(1, 1, -1, 0, 1), check.Tolerance,
				check.If(change(1, 1, -1, 1), "this is log P for hidden spins: the value 0 adds exp(0) = 1 to each unit's sum"),
				check.If(change(1, 1, 0, 1), "this is log P for hidden bits: the value −1 is missing"),
				check.If(change(0, 1, -1, 0, 1), "the visible biases are missing: add aᵀx"),
				check.If(change(1, 0, -1, 0, 1), "the hidden biases are missing from the fields"),
				check.If(-change(1, 1, -1, 0, 1), "this is the free energy, which is the negative of what is asked for")))
		})
	}
}
