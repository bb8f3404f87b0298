package show

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func requireChains(function, name string, chains [][]float64) {
	require(len(chains) > 0, "%s %q needs at least one chain", function, name)
	for c, chain := range chains {
		require(len(chain) > 0, "%s %q: chain %d has no draws", function, name, c)
	}
}

// Traces returns a plot of one quantity along each chain, a colour to a chain.
// Chains that have mixed look like one band of noise.
func Traces(name string, chains ...[]float64) *Plot {
	requireChains("Traces", name, chains)
	p := NewPlot("Traces of "+name, "draw", name)
	for _, chain := range chains {
		p.Line("", nil, chain).Faint()
	}
	return p
}

// Ranks returns a rank plot. It ranks the draws of all the chains together, and
// draws a histogram of each chain's ranks, in the colours of [Traces]. If the
// chains have mixed, every histogram is flat.
func Ranks(name string, chains ...[]float64) *Plot {
	requireChains("Ranks", name, chains)
	const bins = 20
	p, edges := NewPlot("Ranks of "+name, "rank among all draws, in %", "share, over an even share"), Linspace(0, 100, bins+1)
	for _, heights := range rankHeights(chains, bins) {
		var xs, ys []float64
		for i, h := range heights {
			xs, ys = append(xs, edges[i], edges[i+1]), append(ys, h, h)
		}
		p.Line("", xs, ys)
	}
	p.annotate("", Black, nil, []float64{0, 2}).draw = func(*canvas) {} // so that noise looks small
	return p.HLine("", 1)
}

// rankHeights returns the density of each chain's ranks, which averages 1. Equal
// values share the bins that they span.
func rankHeights(chains [][]float64, bins int) [][]float64 {
	all := slices.Concat(chains...)
	require(!slices.ContainsFunc(all, func(x float64) bool { return !finite(x) }), "Ranks needs finite draws")
	slices.Sort(all)
	perBin := float64(len(all)) / float64(bins)
	return Map(chains, func(chain []float64) []float64 {
		heights := make([]float64, bins)
		for _, x := range chain {
			first, _ := slices.BinarySearch(all, x)
			end, _ := slices.BinarySearchFunc(all, x, func(a, x float64) int {
				if a <= x {
					return -1
				}
				return 1
			})
			lo, hi := float64(first)/perBin, float64(end)/perBin
			for i := int(lo); i < bins && float64(i) < hi; i++ {
				heights[i] += (min(hi, float64(i+1)) - max(lo, float64(i))) / (hi - lo)
			}
		}
		floats.Scale(float64(bins)/float64(len(chain)), heights)
		return heights
	})
}

// Pairs returns a scatter plot for each pair of the named quantities, for
// [Figure]. A draw holds a value for each name, and a quantity whose name is empty
// is left out. From two to five may be named. Draws that diverged, if given, are marked.
func Pairs(names []string, draws [][]float64, diverged ...[]float64) []*Plot {
	var shown []int
	for i, name := range names {
		if name != "" {
			shown = append(shown, i)
		}
	}
	require(len(shown) >= 2 && len(shown) <= 5, "Pairs needs from 2 to 5 names that are not empty, not %d", len(shown))
	require(len(draws) > 0, "Pairs needs at least one draw")
	for _, x := range slices.Concat(draws, diverged) {
		require(len(x) == len(names), "Pairs has %d names, and a draw of %d values", len(names), len(x))
	}
	column := func(rows [][]float64, i int) []float64 { return Map(rows, func(x []float64) float64 { return x[i] }) }
	var plots []*Plot
	for k, i := range shown {
		for _, j := range shown[k+1:] {
			p := NewPlot(fmt.Sprintf("%s against %s", names[j], names[i]), names[i], names[j]).Points("", column(draws, i), column(draws, j)).Faint()
			if len(diverged) > 0 {
				p.Points("diverged", column(diverged, i), column(diverged, j))
			}
			plots = append(plots, p)
		}
	}
	return plots
}
