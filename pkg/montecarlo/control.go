package montecarlo

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// ControlCoefficient estimates the c that minimises Var(f − cg), which is
// Cov(f, g) / Var g, from the values of f and g at the same draws.
// It is 0 if g never varies.
func ControlCoefficient(f, g []float64) float64 {
	mustPair(f, g, "of g")
	if floats.Min(g) == floats.Max(g) {
		return 0
	}
	return stat.Covariance(f, g, nil) / stat.Variance(g, nil)
}

// ControlVariate estimates E f as the mean of f − c(g − E g), where E g is
// known. For a fixed c it is unbiased, and the best c multiplies the variance by
// 1 − ρ², where ρ is the correlation of f and g. Taking c from the same draws, by
// [ControlCoefficient], adds a bias of order 1/N.
func ControlVariate(f, g []float64, meanG, c float64) float64 {
	mustPair(f, g, "of g")
	return stat.Mean(f, nil) - c*(stat.Mean(g, nil)-meanG)
}
