package mcmc

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// RHat returns the rank-normalised split R̂ of Vehtari, Gelman, Simpson, Carpenter
// and Bürkner (2021), from one trace for each chain. It halves each trace, and
// compares the spread of all the halves together with the spread inside one:
//
//	R̂ = √(pooled variance / variance within).
//
// It does so for the ranks of the values, and for the ranks of their distances
// from the median, and returns the larger. A value above 1.01 says that the chains
// have not mixed. A value near 1 cannot show that they have.
//
// It is NaN, or panics, where [ESS] does.
func RHat(traces ...[]float64) float64 {
	if !informative(traces) {
		return math.NaN()
	}
	ratio := func(traces [][]float64) float64 {
		within, pooled := variances(normalScores(traces))
		return math.Sqrt(pooled / within)
	}
	halves := split(traces)
	all := slices.Sorted(slices.Values(slices.Concat(halves...)))
	median := (all[len(all)/2-1] + all[len(all)/2]) / 2 // halves come in pairs, so the count is even
	folded := apply(halves, func(x float64) float64 { return math.Abs(x - median) })

	bulk, tail := ratio(halves), ratio(folded)
	if tail > bulk { // tail is NaN if every value is equally far from the median
		return tail
	}
	return bulk
}

// variances returns the mean variance within a trace, and an estimate of the
// target's variance that also counts the differences between the traces' means.
func variances(traces [][]float64) (within, pooled float64) {
	means := make([]float64, len(traces))
	for i, trace := range traces {
		mean, variance := stat.MeanVariance(trace, nil)
		means[i] = mean
		within += max(0, variance) / float64(len(traces))
	}
	n := float64(len(traces[0]))
	return within, within*(n-1)/n + stat.Variance(means, nil)
}

// split returns both halves of each trace, without the middle value of an odd one.
func split(traces [][]float64) [][]float64 {
	var halves [][]float64
	for _, trace := range traces {
		half := len(trace) / 2
		halves = append(halves, trace[:half], trace[len(trace)-half:])
	}
	return halves
}

// normalScores replaces the value of rank r among all N by Φ⁻¹((r − ⅜)/(N + ¼)).
// Equal values, which every rejection makes, share their mean rank.
func normalScores(traces [][]float64) [][]float64 {
	sorted := slices.Concat(traces...)
	total := len(sorted)
	order, scores := make([]int, total), make([]float64, total)
	floats.Argsort(sorted, order)
	for lo, hi := 0, 0; lo < total; lo = hi {
		for hi < total && sorted[hi] == sorted[lo] {
			hi++
		}
		rank := float64(lo+1+hi) / 2
		score := distuv.UnitNormal.Quantile((rank - 0.375) / (float64(total) + 0.25))
		for _, i := range order[lo:hi] {
			scores[i] = score
		}
	}
	return slices.Collect(slices.Chunk(scores, len(traces[0])))
}

func apply(traces [][]float64, f func(float64) float64) [][]float64 {
	results := make([][]float64, len(traces))
	for i, trace := range traces {
		for _, x := range trace {
			results[i] = append(results[i], f(x))
		}
	}
	return results
}

// informative reports whether the traces are long enough, finite, and not all one value.
func informative(traces [][]float64) bool {
	varies, finite := false, true
	for _, trace := range traces {
		if len(trace) != len(traces[0]) {
			panic(fmt.Sprintf("mcmc: the traces must be equally long, not %d and %d", len(traces[0]), len(trace)))
		}
		for _, x := range trace {
			varies = varies || x != traces[0][0]
			finite = finite && !math.IsNaN(x) && !math.IsInf(x, 0)
		}
	}
	return varies && finite && len(traces[0]) >= 4
}
