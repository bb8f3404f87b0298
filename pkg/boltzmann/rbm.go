package boltzmann

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An RBM is a restricted Boltzmann machine,
//
//	P(x, z) = exp(xᵀWz + aᵀx + bᵀz) / 𝒵.
//
// A gradient has one number for each parameter, so it is held in an RBM too.
type RBM struct {
	W *mat.Dense // D×K: entry (i, k) joins visible unit i to hidden unit k
	A []float64  // the D visible biases
	B []float64  // the K hidden biases
}

// RandomRBM returns a restricted machine with no biases, whose weights are
// independent draws from N(0, scale²).
func RandomRBM(rng *rand.Rand, visible, hidden int, scale float64) RBM {
	r := zeroRBM(visible, hidden)
	r.W.Apply(func(_, _ int, _ float64) float64 { return scale * rng.NormFloat64() }, r.W)
	return r
}

func zeroRBM(visible, hidden int) RBM {
	if visible < 1 || hidden < 1 {
		panic(fmt.Sprintf("boltzmann: a restricted machine cannot have %d visible and %d hidden units", visible, hidden))
	}
	return RBM{mat.NewDense(visible, hidden, nil), make([]float64, visible), make([]float64, hidden)}
}

func (r RBM) clone() RBM { return RBM{mat.DenseCopyOf(r.W), slices.Clone(r.A), slices.Clone(r.B)} }

// HiddenMeans returns E[z | x] = tanh(b + Wᵀx).
func (r RBM) HiddenMeans(x []float64) []float64 { return tanh(r.hiddenFields(x)) }

// VisibleMeans returns E[x | z] = tanh(a + Wz).
func (r RBM) VisibleMeans(z []float64) []float64 { return tanh(r.visibleFields(z)) }

// Step is one step of block Gibbs sampling. It draws all of z given x, and
// returns a new x drawn given z.
func (r RBM) Step(rng *rand.Rand, x []float64) []float64 {
	z := Draw(rng, r.HiddenMeans(x))
	return Draw(rng, r.VisibleMeans(z))
}

// Complete estimates E[x | the known spins of x], where a 0 in partial marks an
// unknown spin. It averages over one run of block Gibbs with the known spins clamped.
func (r RBM) Complete(rng *rand.Rand, partial []float64, run Run) ([]float64, error) {
	if err := run.check(); err != nil {
		return nil, err
	}
	if len(partial) != len(r.A) || slices.ContainsFunc(partial, func(v float64) bool { return v != 0 && math.Abs(v) != 1 }) {
		return nil, fmt.Errorf("boltzmann: give %d values, each −1, +1, or 0 for unknown", len(r.A))
	}
	x, sum := Draw(rng, partial), make([]float64, len(partial))
	for t := range run.BurnIn + run.Sweeps {
		means := r.VisibleMeans(Draw(rng, r.HiddenMeans(x)))
		for i, known := range partial {
			if known != 0 {
				means[i] = known
			}
		}
		x = Draw(rng, means)
		if t >= run.BurnIn {
			floats.Add(sum, means)
		}
	}
	for i := range sum {
		sum[i] /= float64(run.Sweeps)
	}
	return sum, nil
}

// LogUnnormalised returns aᵀx + Σₖ log 2cosh(b + Wᵀx)ₖ, which is log P(x) + log 𝒵.
// Its negative is known as the free energy.
func (r RBM) LogUnnormalised(x []float64) float64 {
	h := r.hiddenFields(x)
	return floats.Dot(r.A, x) + sumLog2Cosh(h)
}

// PseudoLogLikelihood returns Σₙ Σᵢ log P(xₙᵢ | the rest of xₙ). It needs no 𝒵,
// so it can judge a machine of any size.
func (r RBM) PseudoLogLikelihood(data [][]float64) (float64, error) {
	if err := checkData(data, len(r.A)); err != nil {
		return 0, err
	}
	total, flipped := 0.0, make([]float64, len(r.B))
	for _, x := range data {
		h := r.hiddenFields(x)
		before := sumLog2Cosh(h)
		for i := range x {
			floats.AddScaledTo(flipped, h, -2*x[i], r.W.RawRowView(i)) // the fields once xᵢ is flipped
			gain := -2*x[i]*r.A[i] + sumLog2Cosh(flipped) - before     // in log P, from flipping xᵢ
			total -= floats.LogSumExp([]float64{0, gain})              // P(xᵢ | the rest) = 1/(1 + exp gain)
		}
	}
	return total, nil
}

func (r RBM) hiddenFields(x []float64) []float64 {
	mustHave(len(r.A), x)
	h := slices.Clone(r.B)
	for i := range x {
		floats.AddScaled(h, x[i], r.W.RawRowView(i))
	}
	return h
}

func (r RBM) visibleFields(z []float64) []float64 {
	mustHave(len(r.B), z)
	h := slices.Clone(r.A)
	for i := range h {
		h[i] += floats.Dot(r.W.RawRowView(i), z)
	}
	return h
}

// add moves the parameters by c times the statistics (xzᵀ, x, z).
func (r RBM) add(c float64, x, z []float64) {
	for i := range x {
		floats.AddScaled(r.W.RawRowView(i), c*x[i], z)
	}
	floats.AddScaled(r.A, c, x)
	floats.AddScaled(r.B, c, z)
}

// tanh replaces each field by its tanh.
func tanh(fields []float64) []float64 {
	for k, h := range fields {
		fields[k] = math.Tanh(h)
	}
	return fields
}

// sumLog2Cosh returns Σ log 2cosh h. Each term is log(exp(h) + exp(−h)), with the
// larger part taken outside the logarithm so that it cannot overflow.
func sumLog2Cosh(fields []float64) float64 {
	sum := 0.0
	for _, h := range fields {
		sum += math.Abs(h) + math.Log1p(math.Exp(-2*math.Abs(h)))
	}
	return sum
}
