package boltzmann

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LogZ returns log 𝒵, where 𝒵 = Σ_y exp(½ yᵀWy).
func (m Machine) LogZ() (float64, error) {
	if err := enumerable(m.Units()); err != nil {
		return 0, err
	}
	return m.logSum(nil), nil
}

// LogLikelihood returns Σₙ log P(xₙ), with the hidden units summed out.
func (m Machine) LogLikelihood(data [][]float64) (float64, error) {
	if err := cmp.Or(enumerable(m.Units()), checkData(data, m.Visible)); err != nil {
		return 0, err
	}
	logZ, total := m.logSum(nil), 0.0
	for _, x := range data {
		total += m.logSum(x) - logZ
	}
	return total, nil
}

// Correlations returns E[yyᵀ] with the first units clamped to the given spins.
// With nil, no unit is clamped.
func (m Machine) Correlations(clamped []float64) (*mat.SymDense, error) {
	if len(clamped) > m.Units() {
		return nil, fmt.Errorf("boltzmann: cannot clamp %d of %d units", len(clamped), m.Units())
	}
	if err := cmp.Or(enumerable(m.Units()-len(clamped)), checkSpins(clamped)); err != nil {
		return nil, err
	}
	return m.correlations(clamped), nil
}

// Gradient returns the exact gradient of the log-likelihood,
//
//	Σₙ E[yyᵀ | xₙ] − N E[yyᵀ].
//
// Entry (i, j) is the slope when Wᵢⱼ and Wⱼᵢ move together, as one parameter.
func (m Machine) Gradient(data [][]float64) (*mat.SymDense, error) {
	if err := cmp.Or(enumerable(m.Units()), checkData(data, m.Visible)); err != nil {
		return nil, err
	}
	return clampedMinusFree(data, m.correlations, m.correlations(nil)), nil
}

// clampedMinusFree returns Σₙ clamped(xₙ) − N·free. The exact gradient and its
// estimators differ only in how they find the two.
func clampedMinusFree(data [][]float64, clamped func(x []float64) *mat.SymDense, free *mat.SymDense) *mat.SymDense {
	var g mat.SymDense
	g.ScaleSym(-float64(len(data)), free)
	for _, x := range data {
		g.AddSym(&g, clamped(x))
	}
	for i := range g.SymmetricDim() {
		g.SetSym(i, i, 0) // N − N, but for rounding
	}
	return &g
}

// logSum returns log Σ exp(½ yᵀWy) over the states that start with clamped.
func (m Machine) logSum(clamped []float64) float64 {
	var terms []float64
	for y := range completions(clamped, m.Units()) {
		terms = append(terms, m.LogUnnormalised(y))
	}
	return floats.LogSumExp(terms)
}

func (m Machine) correlations(clamped []float64) *mat.SymDense {
	n, logSum := m.Units(), m.logSum(clamped)
	c := mat.NewSymDense(n, nil)
	for y := range completions(clamped, n) {
		c.SymRankOne(c, math.Exp(m.LogUnnormalised(y)-logSum), mat.NewVecDense(n, y))
	}
	return c
}
