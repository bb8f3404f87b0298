package mcmctest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// pilotDraws is the number of exact draws that decide which sets to watch. They
// start no chain, so the sets are independent of the counts made on them.
const pilotDraws = 1000

// A trial holds the values of one statistic.
type trial struct {
	name          string
	pilot         []float64
	before, after []float64 // at the start and the end of each chain
}

func (s Sampler[S]) steps() int { return cmp.Or(s.Steps, 5) }

// run takes each chain through the given number of steps, and returns a trial
// for each statistic.
func (s Sampler[S]) run(rng *rand.Rand, steps int) ([]trial, error) {
	if s.Exact == nil || s.Step == nil || len(s.Statistics) == 0 {
		return nil, errors.New("mcmctest: a Sampler needs Exact, Step and at least one statistic")
	}
	chains := cmp.Or(s.Chains, 20_000)
	if chains < 100 || s.Steps < 0 {
		return nil, fmt.Errorf("mcmctest: a test needs at least 100 chains and 1 step, not %d and %d", chains, s.steps())
	}
	trials := make([]trial, len(s.Statistics))
	for k, g := range s.Statistics {
		trials[k] = trial{g.Name, make([]float64, pilotDraws), make([]float64, chains), make([]float64, chains)}
	}
	for i := range pilotDraws {
		x := s.Exact(rng)
		for k, g := range s.Statistics {
			trials[k].pilot[i] = g.Of(x)
		}
	}
	for i := range chains {
		x := s.Exact(rng)
		for k, g := range s.Statistics {
			trials[k].before[i] = g.Of(x)
		}
		for range steps {
			x = s.Step(rng, x)
		}
		for k, g := range s.Statistics {
			t := &trials[k]
			t.after[i] = g.Of(x)
			if !finite(t.before[i]) {
				return nil, fmt.Errorf("mcmctest: %s is %v at an exact draw", g.Name, t.before[i])
			}
			if !finite(t.after[i]) {
				return nil, fmt.Errorf("the chain reached a state that is not finite\n%s went from %.4g to %v", g.Name, t.before[i], t.after[i])
			}
		}
	}
	return trials, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// cuts returns where to divide the statistic's range, in increasing order and
// ending with +∞: at every value if it takes few, and otherwise at quantiles.
func (t trial) cuts() []float64 {
	const few, bins = 32, 16
	sorted := slices.Sorted(slices.Values(t.pilot))
	cuts := slices.Compact(slices.Clone(sorted))
	if len(cuts) > few {
		tail := pilotDraws / 100
		cuts = []float64{sorted[tail]}
		for i := 1; i < bins; i++ {
			cuts = append(cuts, sorted[i*pilotDraws/bins])
		}
		cuts = slices.Compact(append(cuts, sorted[pilotDraws-tail]))
	}
	return append(cuts, math.Inf(1))
}
