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

type cdFunc = func(rng *rand.Rand, r boltzmann.RBM, x []float64, k int) *mat.Dense

// ContrastiveDivergence asks for one draw of the CD-k estimate for the weights.
var ContrastiveDivergence = check.Exercise[cdFunc]{
	ID: "07-contrastive-divergence", Func: "ContrastiveDivergence",
	Avoid: []string{"boltzmann.RBM.MeanCD", "boltzmann.RBM.Gradient", "boltzmann.RBM.Step", "boltzmann.Training"},
	Criteria: []check.Criterion[cdFunc]{
		{Name: "the right mean after one step", Marks: 6, Test: cdOn(1, slowRBM(-1), slowRBM(1), tornRBM)},
		{Name: "the right mean after three steps", Marks: 4, Test: cdOn(3, slowRBM(1), tornRBM)},
	},
}

// An rbmCase is a machine, and the data point at which its chain starts.
type rbmCase struct {
	r boltzmann.RBM
	x []float64
}

// slowRBM returns a machine that mixes slowly from x, so that each step of
// block Gibbs changes the mean of the estimate by more than the check's margin.
// Flipping two units by the given sign changes the numbers without changing that.
func slowRBM(flip float64) rbmCase {
	var r boltzmann.RBM
	weights := [][]float64{{1.5, 0.3}, {1.2, -0.5}, {0.2, 0.9}}
	x, z := []float64{flip, -1, 1}, []float64{-1, flip}
	r.W = mat.DenseCopyOf(build(3, 2, func(i, k int) float64 { return weights[i][k] * x[i] * z[k] }))
	r.A = floats.MulTo(make([]float64, 3), []float64{-1.1, -0.9, 0.3}, x)
	r.B = floats.MulTo(make([]float64, 2), []float64{0.3, -0.6}, z)
	x[2] *= -1
	return rbmCase{r, x}
}

// tornRBM is a machine whose first hidden unit has strong weights, and yet a mean
// near 0 given x. Passing on that mean, in place of a spin, shows at once.
var tornRBM = rbmCase{
	boltzmann.RBM{W: mat.NewDense(3, 2, []float64{3, 0.2, 1.5, -0.1, -1.4, 0.3}), A: make([]float64, 3), B: make([]float64, 2)},
	[]float64{1, -1, 1},
}

// A layer is a law over the values of a layer: it calls visit with each value and its probability.
type layer func(visit func(values []float64, p float64))

// drawn is the law of independent spins with the given means.
func drawn(means []float64) layer {
	return func(visit func([]float64, float64)) {
		for _, spins := range must(boltzmann.States(len(means))) {
			p := 1.0
			for i, s := range spins {
				p *= (1 + s*means[i]) / 2
			}
			visit(spins, p)
		}
	}
}

// undrawn passes on the means themselves.
func undrawn(means []float64) layer {
	return func(visit func([]float64, float64)) { visit(means, 1) }
}

// faultyCD returns the exact mean of a CD-k estimate that treats each layer's means
// as hidden and visible say. If stale, it pairs the last x with the z that came before it.
func faultyCD(r boltzmann.RBM, x []float64, k int, hidden, visible func([]float64) layer, stale bool) mat.Matrix {
	mean := mat.NewDense(len(r.A), len(r.B), nil)
	add := func(c float64, x, z []float64) {
		mean.RankOne(mean, c, mat.NewVecDense(len(x), x), mat.NewVecDense(len(z), z))
	}
	var run func(x []float64, p float64, steps int)
	run = func(x []float64, p float64, steps int) {
		hidden(r.HiddenMeans(x))(func(z []float64, pz float64) {
			visible(r.VisibleMeans(z))(func(next []float64, px float64) {
				switch {
				case steps > 1:
					run(next, p*pz*px, steps-1)
				case stale:
					add(-p*pz*px, next, z)
				default:
					add(-p*pz*px, next, r.HiddenMeans(next))
				}
			})
		})
	}
	add(1, x, r.HiddenMeans(x))
	run(x, 1, k)
	return mean
}

func cdOn(k int, cases ...rbmCase) func(*rand.Rand, cdFunc) error {
	return func(rng *rand.Rand, answer cdFunc) error {
		return check.Repeat(len(cases), func(i int) error { return tryCD(rng, answer, cases[i].r, cases[i].x, k) })
	}
}

func tryCD(rng *rand.Rand, answer cdFunc, r boltzmann.RBM, x []float64, k int) error {
	const draws = 12_000
	var in inputs
	lentR, lentX, mean, squares := in.rbm(r), in.Slice(x), mat.NewDense(3, 2, nil), make([]float64, 6)
	for range draws {
		g := answer(rng, lentR, lentX, k)
		if g == nil || g.RawMatrix().Rows != 3 || g.RawMatrix().Cols != 2 {
			return check.Diagnosis("the result must have the shape of r.W", "Give a row for each visible unit, and a column for each hidden one.")
		}
		mean.Add(mean, g)
		for i := range squares {
			squares[i] += g.At(i/2, i%2) * g.At(i/2, i%2)
		}
	}
	mean.Scale(1/float64(draws), mean)

	exact := func(steps int) mat.Matrix { return must(r.MeanCD([][]float64{x}, steps)).W }
	want, hidden := exact(k), r.HiddenMeans(x)
	entries := func(f func(i, k int) float64) mat.Matrix { return build(3, 2, f) }
	// Six standard errors of the noisiest entry. A right one lies in [−2, 2], so its variance is below 4.
	for i := range squares {
		squares[i] = squares[i]/draws - mean.At(i/2, i%2)*mean.At(i/2, i%2)
	}
	within := 6 * math.Sqrt(min(4, max(0.1, floats.Max(squares)))/draws)
	call := fmt.Sprintf("The mean of %d calls of ContrastiveDivergence(rng, %s, %v, %d)", draws, describeRBM(r), x, k)
	const means = "the chain passes on means: it must draw spins from them in both layers, with boltzmann.Draw"
	return in.or(check.Matrix(call, mean, want, within,
		check.If(entries(func(i, k int) float64 { return -want.At(i, k) }), "the sign is reversed: the estimate is clamped minus free"),
		check.If(exact(k-1), "the chain takes one step too few"),
		check.If(exact(1), "the chain takes only one step: each step must start where the last one ended"),
		check.If(entries(func(i, k int) float64 { return x[i] * hidden[k] }), "the free term is missing"),
		check.If(faultyCD(r, x, k, undrawn, undrawn, false), means),
		check.If(faultyCD(r, x, k, undrawn, drawn, false), means),
		check.If(faultyCD(r, x, k, drawn, undrawn, false), means),
		check.If(faultyCD(r, x, k, drawn, drawn, true), "the last x is paired with the z that came before it: the free term needs the hidden units given the last x"),
		check.If(exact(k+1), "the chain takes too many steps")))
}
