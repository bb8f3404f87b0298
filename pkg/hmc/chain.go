package hmc

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"
)

// A chain is one of Sample's chains. Its state is held in the metric's variables.
type chain struct {
	Options
	ctx    context.Context
	rng    *rand.Rand
	bounds Constraint

	model    Density // the user's, watched
	logp     Density // the same, without constraints
	whitened Density // the same, in the metric's variables
	metric   Metric
	at       Point

	stepSize float64
	accept   float64 // the acceptance that the step size is tuned for
	wary     bool    // the target seems to be far from Gaussian
	logMass  float64 // roughly, the log probability of the region that the chain is in

	window []Point // the states of the latest window
	effort float64 // its leapfrog steps for each transition

	draws     [][]float64
	energies  []float64 // after every transition, kept or not
	stats     []Stats
	asked     []float64 // the argument of the call of the model that is under way
	gradients int
	nans      int
	done      atomic.Int64 // transitions of the warm-up, and then draws
}

func newChain(ctx context.Context, rng *rand.Rand, logp Density, bounds Constraint, o Options) *chain {
	c := &chain{Options: o, ctx: ctx, rng: rng, bounds: bounds, accept: o.acceptance()}
	c.model = func(x, grad []float64) float64 {
		if ctx.Err() != nil {
			panic(stopped{})
		}
		c.gradients++
		c.asked = x
		value := logp(x, grad)
		c.asked = nil
		if math.IsNaN(value) || math.IsInf(value, 1) {
			c.nans++
		}
		return value
	}
	c.logp = bounds.Free(c.model)
	return c
}

// stopped is the panic that takes an interrupted chain out of its trajectory.
type stopped struct{}

// guard runs a stage of the chain's work, and turns a panic in the model into an error.
func (c *chain) guard(stage func(*chain) error) (err error) {
	defer func() {
		switch value := recover(); {
		case value == nil:
		case value == stopped{}:
			err = fmt.Errorf("hmc: interrupted: %w", context.Cause(c.ctx))
		case c.asked != nil:
			err = newPanicError(value, c.asked)
		default:
			panic(value)
		}
	}()
	return stage(c)
}

// move makes one transition.
func (c *chain) move(eps float64, depth int) (stats Stats) {
	if c.Method == MALA {
		c.at, stats = HMC{c.whitened, eps, 1}.Move(c.rng, c.at)
	} else {
		c.at, stats = NUTS{c.whitened, eps, depth}.Move(c.rng, c.at)
	}
	return stats
}

// finishWarmUp tunes the step size for the final metric. It then checks the
// gradient again, since a small term that is lost among huge ones at the start shows here.
func (c *chain) finishWarmUp(n int) error {
	points, _ := c.tune(n, c.MaxDepth)
	xs := make([][]float64, n)
	for k, p := range points {
		xs[k] = c.bounds.Constrain(p.X)
	}
	spread := make([]float64, len(c.bounds))
	for i := range spread {
		spread[i] = stat.StdDev(column(xs, i), nil)
	}
	return c.checkGradient(xs[n-1], spread)
}

// sample makes the draws that are kept.
func (c *chain) sample() error {
	c.nans = 0
	for range c.Draws {
		var stats Stats
		for k := range c.Thin {
			stats = c.move(c.nextStepSize(), c.MaxDepth).after(stats, k)
			c.energies = append(c.energies, stats.Energy)
		}
		c.done.Add(1)
		c.stats = append(c.stats, stats)
		c.draws = append(c.draws, c.bounds.Constrain(c.metric.Position(c.at.X)))
	}
	return nil
}

// nextStepSize returns the tuned step size or, for a wary chain, a random share
// of it. The odd short step gets the chain into and out of narrow places. The
// choice does not depend on the state, so the target is still invariant.
func (c *chain) nextStepSize() float64 {
	if !c.wary {
		return c.stepSize
	}
	return c.stepSize * max(math.Sqrt(c.rng.Float64()), 1.0/16)
}

func (c *chain) checkGradient(x, scale []float64) error {
	if c.TrustGradient {
		return nil
	}
	if wrong := compareGradient(c.model, c.bounds, x, scale); wrong != nil {
		wrong.Name = c.Names[wrong.Coordinate]
		return wrong
	}
	return nil
}

// column returns entry i of each row.
func column(rows [][]float64, i int) []float64 {
	values := make([]float64, len(rows))
	for k, row := range rows {
		values[k] = row[i]
	}
	return values
}
