package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// TailESS is the smaller [ESS] of two events: that a value is at most the 5%
// quantile, and that it is at most the 95% quantile. It says how well the ends of
// an interval are known. It is NaN where ESS is, or if either event always happens.
func TailESS(traces ...[]float64) float64 {
	if !informative(traces) {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(slices.Concat(traces...)))
	below := func(p float64) float64 {
		quantile := stat.Quantile(p, stat.Empirical, sorted, nil)
		return ESS(apply(traces, func(x float64) float64 {
			if x <= quantile {
				return 1
			}
			return 0
		})...)
	}
	return min(below(0.05), below(0.95))
}
