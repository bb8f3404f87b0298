package hmc

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

// Sample draws from the density of dim parameters whose log is logp. With zero
// options it runs 4 chains of [NUTS], each for 1,000 draws after 1,000 of warm-up.
//
// The chains run in parallel, so logp is called from several goroutines at once,
// each with its own slices. It may read shared data, and must not write to any.
// The result depends on rng, and not on the number of cores.
//
// A point where logp is −Inf, +Inf or NaN is never moved to, and a trajectory
// that meets one counts as divergent. A panic in logp is returned as a
// [*PanicError], and a gradient that does not match it as a [*GradientError].
// An interrupted run returns an error, and with it a fit if every chain has made a draw.
func Sample(rng *rand.Rand, dim int, logp Density, options Options) (*Fit, error) {
	if rng == nil || logp == nil {
		return nil, errors.New("hmc: Sample needs a generator and a log density")
	}
	o, bounds, err := options.complete(dim)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(o.Context)
	defer stop()
	r := run{stop: stop}
	for range o.Chains {
		r.chains = append(r.chains, newChain(ctx, rand.New(rand.NewPCG(rng.Uint64(), rng.Uint64())), logp, bounds, o))
	}
	defer r.showProgress(o, 5*time.Second)()

	for i, c := range r.chains {
		if err := c.guard(func(c *chain) error { return c.begin(o.start(i)) }); err != nil {
			return nil, err
		}
	}
	if err := r.warmUp(o); err != nil {
		return nil, err
	}
	err = r.each((*chain).sample)
	if err != nil && o.Context.Err() == nil {
		return nil, err
	}
	return r.fit(o), err
}

// A run is the chains of one call of Sample.
type run struct {
	chains  []*chain
	rescued []int
	stop    func()
}

// each runs a stage on every chain at once. The first error stops them all.
func (r *run) each(stage func(*chain) error) (first error) {
	var running sync.WaitGroup
	var once sync.Once
	for _, c := range r.chains {
		running.Go(func() {
			if err := c.guard(stage); err != nil {
				once.Do(func() { first = err; r.stop() })
			}
		})
	}
	running.Wait()
	return first
}

// warmUp tunes each chain by itself. They meet before the last two windows, so
// that any that is stranded can be moved, and after them, to share what they found.
func (r *run) warmUp(o Options) error {
	lengths, rest := windows(o.WarmUp)
	learn := func(from, to int) error {
		return r.each(func(c *chain) error {
			for k := from; k < to; k++ {
				c.learn(k, lengths[k])
			}
			return nil
		})
	}
	meeting := max(0, len(lengths)-2)
	if err := learn(0, meeting); err != nil {
		return err
	}
	for i, c := range r.chains {
		if best := leader(r.chains); c.strandedFrom(best) {
			r.rescued = append(r.rescued, i)
			if err := c.guard(func(c *chain) error { c.setMetric(best.metric); return nil }); err != nil {
				return err
			}
		}
	}
	if err := learn(meeting, len(lengths)); err != nil {
		return err
	}
	accept, thin := 0.0, o.Thin
	if thin == 0 {
		thin = thinning(r.chains)
	}
	for _, c := range r.chains {
		accept = max(accept, c.accept)
	}
	for _, c := range r.chains {
		c.accept, c.Thin, c.window = accept, thin, nil
		if c.wary = thin > 1 && o.Thin == 0 && o.Method == NoUTurn; c.wary && o.Accept == 0 {
			c.accept = max(accept, 0.9)
		}
	}
	return r.each(func(c *chain) error { return c.finishWarmUp(rest) })
}

// showProgress writes a line at each interval, until the function that it returns is called.
func (r *run) showProgress(o Options, interval time.Duration) (end func()) {
	ticker, ended := time.NewTicker(interval), make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for {
			select {
			case <-ended:
				return
			case <-ticker.C:
				_, _ = fmt.Fprintln(o.Progress, r.progress(o)) // a run does not fail for want of a listener
			}
		}
	})
	return func() { ticker.Stop(); close(ended); writing.Wait() }
}

func (r *run) progress(o Options) string {
	done, stage := 0, "sampling"
	for _, c := range r.chains {
		n := int(c.done.Load())
		if done += n; n < o.WarmUp {
			stage = "warming up"
		}
	}
	total := o.Chains * (o.WarmUp + o.Draws)
	return fmt.Sprintf("hmc: %s, %d of %d iterations made (%d%%)", stage, done, total, 100*done/total)
}

// fit gathers as many draws as every chain has, or returns nil if that is none.
func (r *run) fit(o Options) *Fit {
	n := o.Draws
	for _, c := range r.chains {
		n = min(n, len(c.draws))
	}
	if n == 0 {
		return nil
	}
	f := &Fit{Names: o.Names, Thin: r.chains[0].Thin, Rescued: r.rescued}
	for _, c := range r.chains {
		f.Draws, f.Stats, f.Metrics = append(f.Draws, c.draws[:n]), append(f.Stats, c.stats[:n]), append(f.Metrics, c.metric)
		f.EBFMI = append(f.EBFMI, EBFMI(c.energies))
		f.Gradients += c.gradients
		f.NaNs += c.nans
	}
	return f
}
