package mcmctest

import (
	"errors"
	"fmt"
	"math/rand/v2"
)

// A Joint is a Bayesian model, with parameters of type S and data of type D, and
// a sampler of its posterior that is under test.
type Joint[S, D any] struct {
	// Prior returns a new draw of the parameters from their prior.
	Prior func(rng *rand.Rand) S
	// Data returns a new draw of the data given the parameters.
	Data func(rng *rand.Rand, x S) D
	// Step takes one step from x towards the posterior given data. It may overwrite x.
	Step func(rng *rand.Rand, x S, data D) S
	// LogLikelihood returns log p(data | x). Any finite measure of fit will do.
	// Without it, a sampler that ignored the data would pass.
	LogLikelihood func(x S, data D) float64
	// Statistics are what the test sees of the parameters alone.
	Statistics []Statistic[S]
	// Chains and Steps are as in [Sampler].
	Chains, Steps int
}

// Geweke is the joint-distribution test of Geweke (2004), "Getting it right". It
// needs no draw from any posterior. A draw from the prior and then the likelihood
// is an exact draw of the pair (x, data). Redrawing the data given x preserves the
// pair's law, and so does a correct Step. The test alternates the two in many
// short chains, and applies [Sampler.Invariant] and then [Sampler.Moves].
func (j Joint[S, D]) Geweke(rng *rand.Rand) error {
	if j.Prior == nil || j.Data == nil || j.Step == nil || j.LogLikelihood == nil || len(j.Statistics) == 0 {
		return errors.New("mcmctest: a Joint needs Prior, Data, Step, LogLikelihood and at least one statistic")
	}
	type pair struct {
		x    S
		data D
	}
	s := Sampler[pair]{Chains: j.Chains, Steps: j.Steps}
	s.Exact = func(rng *rand.Rand) pair {
		x := j.Prior(rng)
		return pair{x, j.Data(rng, x)}
	}
	// Step goes last. Fresh data would fit any x, and hide a step that fits badly.
	s.Step = func(rng *rand.Rand, p pair) pair {
		data := j.Data(rng, p.x)
		return pair{j.Step(rng, p.x, data), data}
	}
	for _, g := range j.Statistics {
		s.Statistics = append(s.Statistics, Statistic[pair]{g.Name, func(p pair) float64 { return g.Of(p.x) }})
	}
	moving := s
	s.Statistics = append(s.Statistics, Statistic[pair]{"the log-likelihood", func(p pair) float64 { return j.LogLikelihood(p.x, p.data) }})
	if err := s.Invariant(rng); err != nil {
		return fmt.Errorf("in Geweke's test, %w", err)
	}
	// Movement shows in far fewer chains than drift does.
	moving.Chains = 500
	return moving.Moves(rng)
}
