package boltzmann

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Step is one sweep of Gibbs sampling over every unit. It returns the new state.
func (m Machine) Step(rng *rand.Rand, y []float64) []float64 { return m.StepClamped(rng, y, 0) }

// StepClamped is one sweep of Gibbs sampling. In a copy of y, it keeps the first
// clamped units, and redraws each of the others from P(yᵢ = +1 | rest) = σ(2hᵢ).
func (m Machine) StepClamped(rng *rand.Rand, y []float64, clamped int) []float64 {
	y = slices.Clone(y)
	for i := clamped; i < m.Units(); i++ {
		up := 1 / (1 + math.Exp(-2*m.Field(y, i)))
		y[i] = -1
		if rng.Float64() < up {
			y[i] = 1
		}
	}
	return y
}

// A Run is the length of a run of Gibbs sampling, which starts from random spins.
type Run struct {
	BurnIn int // sweeps to discard
	Sweeps int // sweeps to average over
}

func (r Run) check() error {
	if r.BurnIn < 0 || r.Sweeps < 1 {
		return fmt.Errorf("boltzmann: a run needs BurnIn ≥ 0 and Sweeps ≥ 1, not %+v", r)
	}
	return nil
}

// SampleGradient estimates [Machine.Gradient] from N + 1 runs: one clamped to
// each data point, and a free run that they all share.
func (m Machine) SampleGradient(rng *rand.Rand, data [][]float64, run Run) (*mat.SymDense, error) {
	if err := cmp.Or(run.check(), checkData(data, m.Visible)); err != nil {
		return nil, err
	}
	clamped := func(x []float64) *mat.SymDense { return m.average(rng, x, run) }
	return clampedMinusFree(data, clamped, m.average(rng, nil, run)), nil
}

// OneRunGradient estimates [Machine.Gradient] from the free run alone. The
// machine must have no weights between hidden units, so that given x they are
// independent, with E[zₖ | x] = tanh(Σᵢ Wᵢₖ xᵢ). Those weights are not
// parameters, and their entries in the result are zero.
func (m Machine) OneRunGradient(rng *rand.Rand, data [][]float64, run Run) (*mat.SymDense, error) {
	if err := cmp.Or(run.check(), checkData(data, m.Visible), m.checkHiddenUnjoined()); err != nil {
		return nil, err
	}
	clamped := func(x []float64) *mat.SymDense {
		mean := slices.Concat(x, make([]float64, m.Units()-m.Visible))
		for k := m.Visible; k < len(mean); k++ {
			mean[k] = math.Tanh(m.Field(mean, k))
		}
		var c mat.SymDense
		c.SymOuterK(1, mat.NewVecDense(len(mean), mean))
		return &c
	}
	g := clampedMinusFree(data, clamped, m.average(rng, nil, run))
	for k := m.Visible; k < m.Units(); k++ {
		for l := m.Visible; l < k; l++ {
			g.SetSym(k, l, 0)
		}
	}
	return g, nil
}

func (m Machine) checkHiddenUnjoined() error {
	for k := m.Visible; k < m.Units(); k++ {
		for l := m.Visible; l < k; l++ {
			if w := m.W.At(l, k); w != 0 {
				return fmt.Errorf("boltzmann: hidden units %d and %d are joined by the weight %g; use SampleGradient", l, k, w)
			}
		}
	}
	return nil
}

// average returns the mean of yyᵀ over one run with the first units clamped.
func (m Machine) average(rng *rand.Rand, clamped []float64, run Run) *mat.SymDense {
	n := m.Units()
	y := slices.Concat(clamped, Draw(rng, make([]float64, n-len(clamped))))
	for range run.BurnIn {
		y = m.StepClamped(rng, y, len(clamped))
	}
	c := mat.NewSymDense(n, nil)
	for range run.Sweeps {
		y = m.StepClamped(rng, y, len(clamped))
		c.SymRankOne(c, 1/float64(run.Sweeps), mat.NewVecDense(n, y))
	}
	return c
}
