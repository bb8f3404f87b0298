// Package target holds the densities that the lessons sample from.
//
// Each has three methods. LogDensity is log p(x), with its normalising
// constant. Score is its gradient, ∇ log p(x). Draw makes an exact, independent
// draw, against which a Markov chain can be tested.
package target

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Normal is the Gaussian N(μ, σ²) on the real line.
type Normal struct {
	Mu    float64
	Sigma float64 // must be positive
}

// LogDensity returns −(x−μ)²/(2σ²) − log(σ√(2π)).
func (p Normal) LogDensity(x float64) float64 {
	z := (x - p.Mu) / positive("Sigma", p.Sigma)
	return -z*z/2 - math.Log(p.Sigma) - math.Log(2*math.Pi)/2
}

// Score returns −(x−μ)/σ².
func (p Normal) Score(x float64) float64 {
	return -(x - p.Mu) / (positive("Sigma", p.Sigma) * p.Sigma)
}

// CDF returns P(X ≤ x).
func (p Normal) CDF(x float64) float64 {
	return distuv.Normal{Mu: p.Mu, Sigma: positive("Sigma", p.Sigma)}.CDF(x)
}

// Draw returns an exact draw.
func (p Normal) Draw(rng *rand.Rand) float64 {
	return p.Mu + positive("Sigma", p.Sigma)*rng.NormFloat64()
}

// TwoModes is the equal mixture ½N(−μ, 1) + ½N(μ, 1). It has two modes when
// |μ| > 1, and the valley between them deepens quickly as μ grows.
type TwoModes struct {
	Mu float64
}

// LogDensity returns log p(x), and stays finite however far x is from the modes.
func (p TwoModes) LogDensity(x float64) float64 {
	left, right := Normal{-p.Mu, 1}, Normal{p.Mu, 1}
	return floats.LogSumExp([]float64{left.LogDensity(x), right.LogDensity(x)}) - math.Log(2)
}

// Score returns μ tanh(μx) − x.
func (p TwoModes) Score(x float64) float64 {
	return p.Mu*math.Tanh(p.Mu*x) - x
}

// CDF returns P(X ≤ x).
func (p TwoModes) CDF(x float64) float64 {
	return (distuv.UnitNormal.CDF(x-p.Mu) + distuv.UnitNormal.CDF(x+p.Mu)) / 2
}

// Draw returns an exact draw.
func (p TwoModes) Draw(rng *rand.Rand) float64 {
	if rng.IntN(2) == 0 {
		return rng.NormFloat64() - p.Mu
	}
	return rng.NormFloat64() + p.Mu
}

// StudentT is Student's t with ν degrees of freedom, whose density is
// proportional to (1 + x²/ν)^(−(ν+1)/2). It has a mean only if ν > 1, and a
// finite variance only if ν > 2. Make one with [NewStudentT].
type StudentT struct {
	nu float64
}

// NewStudentT returns the distribution with ν degrees of freedom. It panics
// unless ν is positive and finite.
func NewStudentT(nu float64) StudentT {
	return StudentT{positive("ν", nu)}
}

// LogDensity returns log(Γ((ν+1)/2) / (Γ(ν/2) √(νπ))) − ½(ν+1) log(1 + x²/ν).
func (p StudentT) LogDensity(x float64) float64 {
	above, _ := math.Lgamma((p.nu + 1) / 2)
	below, _ := math.Lgamma(p.nu / 2)
	return above - below - math.Log(p.nu*math.Pi)/2 - (p.nu+1)/2*math.Log(1+x*x/p.nu)
}

// Score returns −(ν+1)x / (ν + x²).
func (p StudentT) Score(x float64) float64 {
	return -(p.nu + 1) * x / (p.nu + x*x)
}

// CDF returns P(X ≤ x).
func (p StudentT) CDF(x float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: p.nu}.CDF(x)
}

// Variance returns E[X²], which is ν/(ν−2) if ν > 2 and otherwise +Inf.
func (p StudentT) Variance() float64 {
	return p.nu / max(0, p.nu-2)
}

// Draw returns an exact draw.
func (p StudentT) Draw(rng *rand.Rand) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: p.nu, Src: rng}.Rand()
}

// positive returns v, and panics unless it is positive and finite.
func positive(name string, v float64) float64 {
	if !(v > 0) || math.IsInf(v, 1) {
		panic(fmt.Sprintf("target: %s is %g, but must be positive and finite", name, v))
	}
	return v
}
