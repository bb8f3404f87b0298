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
			// change is the difference in score when the hidden units take these values, and the biases count a and b times.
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
			if math.IsInf(here, 0) || math.IsInf(there, 0) {
				return check.Diagnosis("the sum overflows: take exp|h| out as a factor before the logarithm", "TernaryScore gave %g and %g for %s.", here, there, machine)
			}
			call := fmt.Sprintf("For r = %s, TernaryScore(r, %v) − TernaryScore(r, %v)", machine, x, other)
			return in.or(check.Number(call, here-there, change(1, 1, -1, 0, 1), 1e-8,
				check.If(change(1, 1, -1, 1), "this is the score for hidden spins: the value 0 adds exp(0) = 1 to each unit's sum"),
				check.If(change(1, 1, 0, 1), "this is the score for hidden bits: the value −1 is missing"),
				check.If(change(0, 1, -1, 0, 1), "the visible biases are missing: add aᵀx"),
				check.If(change(1, 0, -1, 0, 1), "the hidden biases are missing from the fields"),
				check.If(-change(1, 1, -1, 0, 1), "this is the free energy, which is the negative of the score")))
		})
	}
}

type cdFunc = func(rng *rand.Rand, r boltzmann.RBM, x []float64, k int) *mat.Dense

// ContrastiveDivergence asks for one draw of the CD-k estimate for the weights.
var ContrastiveDivergence = check.Exercise[cdFunc]{
	ID: "07-contrastive-divergence", Func: "ContrastiveDivergence",
	Avoid: []string{"boltzmann.RBM.MeanCD", "boltzmann.RBM.Gradient", "boltzmann.RBM.Step", "boltzmann.Training"},
	Criteria: []check.Criterion[cdFunc]{
		{Name: "the right mean after one step", Marks: 6, Test: cdOn(1)},
		{Name: "the right mean after three steps", Marks: 4, Test: cdOn(3)},
	},
}

// slowRBM returns a machine that mixes slowly from x, so that each step of
// block Gibbs changes the mean of the estimate by more than the check's margin.
// Flipping units at random hides the numbers without changing that.
func slowRBM(rng *rand.Rand) (r boltzmann.RBM, x []float64) {
	weights := [][]float64{{1.5, 0.3}, {1.2, -0.5}, {0.2, 0.9}}
	x, z := randomSpins(rng, 3), randomSpins(rng, 2)
	r.W = mat.DenseCopyOf(build(3, 2, func(i, k int) float64 { return weights[i][k] * x[i] * z[k] }))
	r.A = floats.MulTo(make([]float64, 3), []float64{-1.1, -0.9, 0.3}, x)
	r.B = floats.MulTo(make([]float64, 2), []float64{0.3, -0.6}, z)
	x[2] *= -1
	return r, x
}

func cdOn(k int) func(*rand.Rand, cdFunc) error {
	return func(rng *rand.Rand, answer cdFunc) error {
		const draws = 8000
		r, x := slowRBM(rng)
		var in inputs
		lentR, lentX, mean := in.rbm(r), in.Slice(x), mat.NewDense(3, 2, nil)
		for range draws {
			g := answer(rng, lentR, lentX, k)
			if g == nil || g.RawMatrix().Rows != 3 || g.RawMatrix().Cols != 2 {
				return check.Diagnosis("the result must have the shape of r.W", "Give a row for each visible unit, and a column for each hidden one.")
			}
			mean.Add(mean, g)
		}
		mean.Scale(1.0/draws, mean)

		exact := func(steps int) mat.Matrix { return must(r.MeanCD([][]float64{x}, steps)).W }
		want, hidden := exact(k), r.HiddenMeans(x)
		relaxed := x
		for range k {
			relaxed = r.VisibleMeans(r.HiddenMeans(relaxed))
		}
		entries := func(f func(i, k int) float64) mat.Matrix { return build(3, 2, f) }
		within := 5 * 2 / math.Sqrt(draws) // an entry lies in [−2, 2], so its deviation is below 2
		call := fmt.Sprintf("The mean of %d calls of ContrastiveDivergence(rng, %s, %v, %d)", draws, describeRBM(r), x, k)
		return in.or(check.Matrix(call, mean, want, within,
			check.If(entries(func(i, k int) float64 { return -want.At(i, k) }), "the sign is reversed: the estimate is clamped minus free"),
			check.If(exact(k-1), "the chain takes one step too few"),
			check.If(exact(1), "the chain takes only one step: each step must start where the last one ended"),
			check.If(entries(func(i, k int) float64 { return x[i] * hidden[k] }), "the free term is missing"),
			check.If(entries(func(i, k int) float64 { return x[i]*hidden[k] - relaxed[i]*r.HiddenMeans(relaxed)[k] }),
				"the chain passes on means: it must draw spins from them, with boltzmann.Draw"),
			check.If(exact(k+1), "the chain takes too many steps")))
	}
}
