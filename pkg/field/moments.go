package field

import (
	"fmt"

	"gonum.org/v1/gonum/stat"
)

// Moments returns the mean and the standard deviation of g(f) at each site,
// over the draws f. A nil g leaves the values as they are. It panics if there
// are no draws, or their sizes differ.
func Moments(draws [][]float64, g func(float64) float64) (mean, sd []float64) {
	sites := len(firstOf(draws))
	mean, sd = make([]float64, sites), make([]float64, sites)
	values := make([]float64, len(draws))
	for site := range sites {
		for t, f := range draws {
			values[t] = f[site]
			if g != nil {
				values[t] = g(f[site])
			}
		}
		mean[site], sd[site] = stat.MeanStdDev(values, nil)
	}
	return mean, sd
}

// firstOf returns the first draw, and panics unless the others are of its size.
func firstOf(draws [][]float64) []float64 {
	if len(draws) == 0 {
		panic("field: there are no draws")
	}
	for t, f := range draws {
		if len(f) != len(draws[0]) {
			panic(fmt.Sprintf("field: draw %d has %d values, but draw 0 has %d", t, len(f), len(draws[0])))
		}
	}
	return draws[0]
}
