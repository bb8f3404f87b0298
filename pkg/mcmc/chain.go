package mcmc

import (
	"fmt"
	"math/rand/v2"
	"sync"
)

// A Chain is the record of a run.
type Chain[S any] struct {
	States   []S // the state after each step; a rejection repeats the one before
	Accepted int // how many of the steps accepted their proposal
}

// AcceptanceRate returns the fraction of steps that accepted their proposal.
func (c Chain[S]) AcceptanceRate() float64 {
	return float64(c.Accepted) / float64(len(c.States))
}

// Trace returns f at each state in turn.
func (c Chain[S]) Trace(f func(S) float64) []float64 {
	values := make([]float64, len(c.States))
	for i, x := range c.States {
		values[i] = f(x)
	}
	return values
}

// Run takes n steps from x. The chain holds the n states that follow x, and
// not x itself.
//
// Run carries the target's value along with the state, so a step of [MH],
// [ChoiceMH] or [PCN] evaluates the target once, at its proposal. The same holds
// for each move of a cycle or mixture, if the moves are given one func value:
// write logP := model.LogDensity once, and give logP to each. After a move with
// another target, or one of your own, the target is evaluated afresh. Only such
// a move of your own may change the target during a run.
func Run[S any](rng *rand.Rand, t Transition[S], x S, n int) Chain[S] {
	if n < 0 {
		panic(fmt.Sprintf("mcmc: cannot take %d steps", n))
	}
	chain := Chain[S]{States: make([]S, n)}
	t = remembering[S]{t, new(memory)}
	for i := range n {
		var report Report[S]
		x, report = t.Step(rng, x)
		chain.States[i] = x
		if report.Accepted {
			chain.Accepted++
		}
	}
	return chain
}

// RunParallel runs one chain of n steps from each start, all at once. Each
// chain has a generator of its own, seeded from rng beforehand, so the result
// is the same on any number of cores. The chains share t, which must be safe
// for concurrent use.
func RunParallel[S any](rng *rand.Rand, t Transition[S], starts []S, n int) []Chain[S] {
	chains := make([]Chain[S], len(starts))
	var running sync.WaitGroup
	for i, x := range starts {
		own := rand.New(rand.NewPCG(rng.Uint64(), rng.Uint64()))
		running.Go(func() { chains[i] = Run(own, t, x, n) })
	}
	running.Wait()
	return chains
}
