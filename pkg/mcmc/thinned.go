package mcmc

import (
	"fmt"
	"math/rand/v2"
)

// RunThinned takes the same n steps as [Run], but keeps only the last state of
// each stretch of every steps. Use it when a state is large. The acceptance rate
// is that of all the steps.
func RunThinned[S any](rng *rand.Rand, t Transition[S], x S, n, every int) (states []S, acceptanceRate float64) {
	if every < 1 || every > n {
		panic(fmt.Sprintf("mcmc: cannot keep one state in every %d of %d steps", every, n))
	}
	t = remembering[S]{t, new(memory)}
	accepted := 0
	for i := range n {
		var report Report[S]
		x, report = t.Step(rng, x)
		if (i+1)%every == 0 {
			states = append(states, x)
		}
		if report.Accepted {
			accepted++
		}
	}
	return states, float64(accepted) / float64(n)
}
