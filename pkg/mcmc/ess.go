package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Autocorrelation returns the sample correlation between a trace and itself k
// steps later, for k = 0, …, maxLag, or as far as the trace allows. The values
// are NaN if the trace is constant.
func Autocorrelation(trace []float64, maxLag int) []float64 {
	if len(trace) == 0 || maxLag < 0 {
		return nil
	}
	c := autocovariance(trace)[:min(maxLag, len(trace)-1)+1]
	variance := c[0]
	for k := range c {
		c[k] /= variance
	}
	return c
}

// ESS returns the effective sample size of the mean: the number of independent
// draws that would estimate it as well as the N values in the traces do,
//
//	ESS = N / (1 + 2 Σₖ ρₖ),
//
// where ρₖ is the autocorrelation at lag k ≥ 1. Give it one trace for each chain.
// Traces that disagree, or whose halves disagree, have a small ESS. The estimate
// is that of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
//
// The rule that ends the sum (Geyer, 1992) assumes that the chain is reversible.
// For one that is not, such as a sweep in a fixed order, it may end too soon.
//
// It is NaN if the traces hold one value throughout, hold a value that is not
// finite, or are shorter than 4. It panics if their lengths differ.
func ESS(traces ...[]float64) float64 {
	if !informative(traces) {
		return math.NaN()
	}
	return effectiveSize(split(traces))
}

// BulkESS is [ESS] of the values' ranks, mapped to normal scores. It has a
// meaning even when the target has no variance.
func BulkESS(traces ...[]float64) float64 {
	if !informative(traces) {
		return math.NaN()
	}
	return effectiveSize(normalScores(split(traces)))
}

// MCSE returns the Monte Carlo standard error of the traces' mean: their standard
// deviation over √ESS. It is NaN where [ESS] is.
func MCSE(traces ...[]float64) float64 {
	return stat.StdDev(slices.Concat(traces...), nil) / math.Sqrt(ESS(traces...))
}

func effectiveSize(traces [][]float64) float64 {
	n := len(traces[0])
	within, pooled := variances(traces)
	covariance := make([]float64, n)
	for _, trace := range traces {
		floats.AddScaled(covariance, 1/float64(len(traces)), autocovariance(trace))
	}
	rho := func(k int) float64 {
		if k == 0 {
			return 1
		}
		return 1 - (within-covariance[k])/pooled
	}

	// Far lags are mostly noise. For a reversible chain the true pairs ρₖ + ρₖ₊₁,
	// k even, are positive and decreasing (Geyer, 1992). So stop at the first
	// that is not positive, and let none exceed the one before.
	tau, pair, k := -1.0, math.Inf(1), 0
	for ; k < n-4 && rho(k)+rho(k+1) > 0; k += 2 {
		pair = min(pair, rho(k)+rho(k+1))
		tau += 2 * pair
	}
	if rho(k) > 0 || rho(k)+rho(k+1) >= 0 {
		tau += rho(k) // half of the next term steadies the estimate for a chain that alternates
	}
	total := float64(len(traces) * n)
	return total / max(tau, 1/math.Log10(total))
}
