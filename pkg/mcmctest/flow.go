package mcmctest

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A region is the set of states with lo < statistic ≤ hi. It records which
// chains started in it and which ended in it.
type region struct {
	statistic  string
	lo, hi     float64
	start, end set
}

// regions returns the region below each cut. The last is the whole space.
func (t trial) regions() []region {
	var regions []region
	for _, cut := range t.cuts() {
		regions = append(regions, region{t.name, math.Inf(-1), cut, atMost(t.before, cut), atMost(t.after, cut)})
	}
	return regions
}

// without returns the part of r above the smaller region.
func (r region) without(smaller region) region {
	return region{r.statistic, smaller.hi, r.hi, r.start.without(smaller.start), r.end.without(smaller.end)}
}

func (r region) String() string {
	switch noLo, noHi := math.IsInf(r.lo, -1), math.IsInf(r.hi, 1); {
	case noLo && noHi:
		return "elsewhere"
	case noLo:
		return fmt.Sprintf("%s ≤ %.3g", r.statistic, r.hi)
	case noHi:
		return fmt.Sprintf("%s > %.3g", r.statistic, r.lo)
	}
	return fmt.Sprintf("%.3g < %s ≤ %.3g", r.lo, r.statistic, r.hi)
}

// A flow counts the chains that went from a to b, and from b to a. The regions
// may overlap, and a chain that fits both descriptions counts for neither.
type flow struct {
	a, b          region
	forward, back int
}

func between(a, b region) flow {
	forward, back := count(a.start, b.end), count(b.start, a.end)
	twice := count(a.start, b.end, b.start, a.end)
	return flow{a, b, forward - twice, back - twice}
}

// imbalance is the difference between the two counts, in standard deviations.
func (f flow) imbalance() float64 {
	return math.Abs(float64(f.forward-f.back)) / math.Sqrt(float64(max(1, f.forward+f.back)))
}

// A search keeps the most lopsided of the flows that it is shown.
type search struct {
	worst flow
	tried int
}

func (s *search) try(f flow) {
	s.tried++
	if f.imbalance() > s.worst.imbalance() {
		s.worst = f
	}
}

// rejects reports whether the worst flow is too lopsided for chance. If the two
// directions are equally likely, each counted chain is the toss of a fair coin
// (McNemar's exact test). The flows share Level equally (Bonferroni's bound).
func (s *search) rejects() bool {
	f := s.worst
	if f.forward == f.back {
		return false
	}
	tosses := distuv.Binomial{N: float64(f.forward + f.back), P: 0.5}
	return 2*tosses.CDF(float64(min(f.forward, f.back))) < Level/float64(s.tried)
}
