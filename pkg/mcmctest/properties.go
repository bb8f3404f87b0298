package mcmctest

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Invariant tests that the sampler preserves its target. If it does, a chain
// started from the target is as likely to enter any set as to leave it. The sets
// tried are intervals of each statistic. An imbalance is reported as a [*Drift].
//
// A sampler that never moves is invariant, so call [Sampler.Moves] as well.
func (s Sampler[S]) Invariant(rng *rand.Rand) error {
	trials, err := s.run(rng, s.steps())
	if err != nil {
		return err
	}
	var found search
	var culprit trial
	for _, t := range trials {
		previous := found.worst.imbalance()
		below := t.regions()
		anywhere := below[len(below)-1]
		for i, lower := range below[:len(below)-1] {
			found.try(between(lower, anywhere))
			for _, upper := range below[i+1 : len(below)-1] {
				found.try(between(upper.without(lower), anywhere))
			}
		}
		if found.worst.imbalance() > previous {
			culprit = t
		}
	}
	if !found.rejects() {
		return nil
	}
	drifted, chains := found.worst.a, float64(len(culprit.before))
	return &Drift{
		Statistic:     culprit.name,
		MeanShift:     stat.Mean(culprit.after, nil) - stat.Mean(culprit.before, nil),
		VarianceRatio: stat.Variance(culprit.after, nil) / stat.Variance(culprit.before, nil),
		evidence: fmt.Sprintf("%.1f%% of exact draws had %v, and %.1f%% of the chains started from them did at step %d",
			100*float64(count(drifted.start))/chains, drifted, 100*float64(count(drifted.end))/chains, s.steps()),
	}
}

// A Drift is the error of a sampler that does not preserve its target. It
// compares the chains' ends with their starts, which helps to name the fault.
// Its moments are estimates, and poor ones if the target has heavy tails.
type Drift struct {
	Statistic     string  // the one that drifted most clearly
	MeanShift     float64 // its mean at the end, less its mean at the start
	VarianceRatio float64 // its variance at the end, over its variance at the start

	evidence string
}

// Error gives the verdict on one line and the evidence on the next.
func (d *Drift) Error() string {
	return fmt.Sprintf("the target is not invariant\n%s. The mean of %s moved by %+.2g, and its variance was multiplied by %.2f",
		d.evidence, d.Statistic, d.MeanShift, d.VarianceRatio)
}

// Reversible tests detailed balance: that one step from the target is as likely
// to lead from a set A to a set B as from B to A. The sets are half-lines and
// central intervals of the statistics. Every pair of them is tried, so the work
// grows as the square of the number of statistics.
//
// A valid sampler need not be reversible. A Gibbs sweep in a fixed order is not.
func (s Sampler[S]) Reversible(rng *rand.Rand) error {
	trials, err := s.run(rng, 1)
	if err != nil {
		return err
	}
	var regions []region
	for _, t := range trials {
		below := t.regions()
		regions = append(regions, below...)
		for lo, hi := 0, len(below)-2; lo < hi; lo, hi = lo+1, hi-1 {
			regions = append(regions, below[hi].without(below[lo]))
		}
	}
	var found search
	for i, a := range regions {
		for _, b := range regions[i+1:] {
			found.try(between(a, b))
		}
	}
	if !found.rejects() {
		return nil
	}
	f := found.worst
	if f.a.statistic == f.b.statistic && f.a.lo == f.b.lo && f.a.hi < f.b.hi {
		f.b = f.b.without(f.a) // the same chains are counted, and disjoint sets read better
	}
	return fmt.Errorf("the transition is not reversible\nin one step from exact draws, %d chains went from {%v} to {%v}, and %d the other way",
		f.forward, f.a, f.b, f.back)
}

// Moves tests that every statistic changes, from the start of a chain to its
// end, at least a twentieth as often as it differs between two exact draws.
// It finds a sampler that rejects nearly everything or forgets a coordinate.
// It does not show that a chain can reach every state.
func (s Sampler[S]) Moves(rng *rand.Rand) error {
	const least = 1.0 / 20
	trials, err := s.run(rng, s.steps())
	if err != nil {
		return err
	}
	for _, t := range trials {
		const pairs = pilotDraws / 2
		differ := float64(changes(t.pilot[:pairs], t.pilot[pairs:])) / pairs
		moved, chains := changes(t.before, t.after), len(t.before)
		slowest := distuv.Binomial{N: float64(chains), P: least * differ}
		if differ > 0 && slowest.CDF(float64(moved)) < Level/float64(len(trials)) {
			return fmt.Errorf("the chain seldom or never moves\n%s had changed in %d of %d chains at step %d", t.name, moved, chains, s.steps())
		}
	}
	return nil
}

func changes(before, after []float64) int {
	n := 0
	for i := range before {
		if before[i] != after[i] {
			n++
		}
	}
	return n
}
