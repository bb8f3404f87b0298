package show

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestRankHeights(t *testing.T) {
	for _, c := range []struct{ chains, want [][]float64 }{
		{[][]float64{{1, 2}, {30, 40}}, [][]float64{{2, 0}, {0, 2}}},
		{[][]float64{{1, 40}, {30, 2}}, [][]float64{{1, 1}, {1, 1}}},
		{[][]float64{{5, 5}, {5, 5}}, [][]float64{{1, 1}, {1, 1}}},
		{[][]float64{{1, 5}, {5, 9}}, [][]float64{{1.5, 0.5}, {0.5, 1.5}}},
	} {
		if got := rankHeights(c.chains, 2); !floats.EqualApprox(slices.Concat(got...), slices.Concat(c.want...), 1e-12) {
			t.Errorf("%v gave %v, want %v", c.chains, got, c.want)
		}
	}
}

func TestPlotsOfChains(t *testing.T) {
	draws := [][]float64{{1, 2, 3, 4}, {5, 6, 7, 8}}
	pairs := Pairs([]string{"a", "", "c", "d"}, draws, draws[1])
	last := pairs[len(pairs)-1]
	if len(pairs) != 3 || last.x.label != "c" || !slices.Equal(last.series[0].ys, []float64{4, 8}) || !slices.Equal(last.series[1].xs, []float64{7}) {
		t.Errorf("there are %d plots, and the last is %+v", len(pairs), last)
	}
	traces := Traces("a", draws...)
	if !slices.Equal(traces.series[1].ys, draws[1]) {
		t.Errorf("the second trace is %v", traces.series[1].ys)
	}
	if _, note := picture("chains", append(pairs, traces, Ranks("a", draws...))); note != "" {
		t.Error(note)
	}
}
