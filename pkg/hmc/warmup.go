package hmc

import (
	"cmp"
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/mcmc"
)

// windows divides a warm-up. The metric is learned afresh from each window, and
// each is half as long again as the one before. The rest tunes the step size alone.
func windows(warmUp int) (lengths []int, rest int) {
	rest = max(warmUp/10, min(warmUp, 20))
	left := warmUp - rest
	for n := 10; left >= n; n += n / 2 {
		if left < 2*n+n/2 { // the next would not fit
			n = left
		}
		lengths, left = append(lengths, n), left-n
	}
	return lengths, rest + left
}

// setMetric changes the variables. The metric's origin must be the chain's position.
func (c *chain) setMetric(m Metric) {
	c.metric, c.whitened = m, m.Whiten(c.logp)
	c.at = At(c.whitened, make([]float64, len(m.Origin)))
}

// learn runs window k of the warm-up, of n transitions, and takes a new metric from it.
func (c *chain) learn(k, n int) {
	// Until there is a fair metric, long trajectories cost more than they tell.
	points, steps := c.tune(n, min(c.MaxDepth, 5+k))
	c.window, c.effort = points, float64(steps)/float64(n)
	m := learnScales(points, c.metric.Scale)
	// In many dimensions axes are dear. Go without if trajectories are already
	// as short as those on a standard Gaussian, which grow as d^¼.
	d := float64(len(m.Scale))
	short := d > 32 && c.Method == NoUTurn && len(c.metric.Axes) == 0 && c.effort < 6*math.Pow(d, 0.25)
	if !c.Diagonal && !short {
		m.Axes = learnAxes(points, m.Scale)
	}
	c.setMetric(m)
	c.logMass = m.logVolume()
	for _, p := range points[n/2:] {
		c.logMass += p.LogP / float64(n-n/2)
	}
}

// tune makes n transitions while it steers the step size. It returns their
// states, and the number of leapfrog steps taken.
func (c *chain) tune(n, depth int) (points []Point, steps int) {
	average := newDualAveraging(firstStepSize(c.rng, c.whitened, c.at))
	divergences := 0
	for range n {
		stats := c.move(math.Exp(average.logStep), depth)
		if stats.Divergent && average.logStep <= average.logMean+0.1 {
			divergences++ // and not because a long step was being tried
		}
		c.done.Add(1)
		average.update(c.accept, stats.Accept)
		points, steps = append(points, c.metric.restore(c.at)), steps+stats.Steps
	}
	c.stepSize = math.Exp(average.logMean)
	if n >= longWindow && divergences > 0 && c.Accept == 0 && c.Method == NoUTurn {
		c.accept = min(0.95, (1+c.accept)/2)
	}
	return points, steps
}

// thinning returns how many transitions to make for each draw, so that a draw is
// worth about a third of an independent one. It judges by the last window.
func thinning(chains []*chain) int {
	const most, worth, dear = 4, 0.4, 256
	n, least := len(chains[0].window), math.Inf(1)
	if n < longWindow || slices.ContainsFunc(chains, func(c *chain) bool { return c.effort > dear }) {
		return 1
	}
	for i := range chains[0].bounds {
		traces := make([][]float64, len(chains))
		for k, c := range chains {
			for _, p := range c.window {
				traces[k] = append(traces[k], p.X[i])
			}
		}
		if ess := mcmc.BulkESS(traces...); ess < least {
			least = ess
		}
	}
	return int(min(max(worth*float64(n*len(chains))/least, 1), most))
}

// leader returns the chain whose region holds the most probability, judged by its height and its volume.
func leader(chains []*chain) *chain {
	return slices.MaxFunc(chains, func(a, b *chain) int { return cmp.Compare(a.logMass, b.logMass) })
}

// strandedFrom reports whether c's region holds next to no probability beside
// best's. The margin allows for the error in judging each dimension's width.
func (c *chain) strandedFrom(best *chain) bool {
	return best.logMass-c.logMass > 20+2*float64(len(c.bounds))
}
