package mcmctest

import (
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/distuv"
)

// A region is the set of states with lo < statistic ≤ hi. It records which
// chains started in it and which ended in it, one bit for each chain.
type region struct {
	statistic  string
	lo, hi     float64
	start, end []uint64
}

// regions returns the region below each cut. The last is the whole space.
func (t trial) regions() []region {
	var regions []region
	for _, cut := range t.cuts() {
		regions = append(regions, region{t.name, math.Inf(-1), cut, atMost(t.before, cut), atMost(t.after, cut)})
	}
	return regions
}

func atMost(values []float64, cut float64) []uint64 {
	set := make([]uint64, (len(values)+63)/64)
	for i, v := range values {
		var bit uint64
		if v <= cut {
			bit = 1
		}
		set[i/64] |= bit << (i % 64)
	}
	return set
}

// without returns the part of r above the smaller region.
func (r region) without(smaller region) region {
	part := region{r.statistic, smaller.hi, r.hi, make([]uint64, len(r.start)), make([]uint64, len(r.end))}
	for w := range r.start {
		part.start[w], part.end[w] = r.start[w]&^smaller.start[w], r.end[w]&^smaller.end[w]
	}
	return part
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

func count(set []uint64) int {
	n := 0
	for _, word := range set {
		n += bits.OnesCount64(word)
	}
	return n
}

// A flow counts the chains that went from a to b, and from b to a. The regions
// may overlap, and a chain that fits both descriptions counts for neither.
type flow struct {
	a, b          region
	forward, back int
}

func between(a, b region) flow {
	f := flow{a: a, b: b}
	for w := range a.start {
		forward, back := a.start[w]&b.end[w], b.start[w]&a.end[w]
		f.forward += bits.OnesCount64(forward &^ back)
		f.back += bits.OnesCount64(back &^ forward)
	}
	return f
}

// score is the difference between the two counts, in standard deviations.
func (f flow) score() float64 {
	return math.Abs(float64(f.forward-f.back)) / math.Sqrt(float64(max(1, f.forward+f.back)))
}

// A search keeps the most lopsided of the flows that it is shown.
type search struct {
	worst flow
	tried int
}

func (s *search) try(f flow) {
	s.tried++
	if f.score() > s.worst.score() {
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
