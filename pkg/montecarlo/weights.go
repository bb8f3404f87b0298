// Package montecarlo studies the weighted estimator Î = Σ wₙ f(xₙ) of
// I = E f(X), where the values f(xₙ) are uncorrelated and identically distributed.
//
// Everything follows from I and the relative variance ε = Var f(X) / I².
//
// It also has two ways to make the variance smaller: [Importance] sampling and a [ControlVariate].
package montecarlo

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Moments are the mean I and the variance of f(X).
type Moments struct {
	I, Variance float64
}

// Epsilon returns ε = E f²/I² − 1 = Var f / I². It is +Inf if only I is zero.
func (m Moments) Epsilon() float64 {
	return m.Variance / (m.I * m.I)
}

// C returns the N×N matrix εI + 11ᵀ, whose entries are E{f(xₘ)f(xₙ)}/I².
func C(eps float64, N int) *mat.SymDense {
	mustBeValid(eps, N)
	c := mat.NewSymDense(N, slices.Repeat([]float64{1}, N*N))
	for n := range N {
		c.SetSym(n, n, 1+eps)
	}
	return c
}

// Bias returns E Î − I = I(Σ wₙ − 1).
func Bias(m Moments, w []float64) float64 {
	return m.I * (floats.SumCompensated(w) - 1)
}

// Dev returns the mean squared error E(Î − I)² = I²(wᵀCw − 2wᵀ1 + 1).
// It adds variance to squared bias, because that bracket cancels when ε is tiny.
func Dev(m Moments, w []float64) float64 {
	bias := Bias(m, w)
	return m.Variance*floats.Dot(w, w) + bias*bias
}

// OptimalWeights returns the N weights 1/(ε+N), which minimise Dev.
// At ε = 0 they are the plain mean's, one minimiser among many.
func OptimalWeights(eps float64, N int) []float64 {
	mustBeValid(eps, N)
	return slices.Repeat([]float64{1 / (eps + float64(N))}, N)
}

// PlugIn estimates I with the optimal weights for an ε that is itself estimated
// from the values f, as their variance (with divisor N) over their squared mean.
// It is not optimal, and can be worse than the plain mean.
func PlugIn(f []float64) float64 {
	mustBeValid(0, len(f))
	mean := stat.Mean(f, nil)
	if mean == 0 {
		return 0
	}
	N := float64(len(f))
	eps := stat.MomentAbout(2, f, mean, nil) / (mean * mean)
	return N / (eps + N) * mean
}

func mustBeValid(eps float64, N int) {
	if !(eps >= 0) {
		panic(fmt.Sprintf("montecarlo: ε is a variance over a square, so it cannot be %v", eps))
	}
	if N < 1 {
		panic(fmt.Sprintf("montecarlo: an estimate needs at least one draw, not %d", N))
	}
}
