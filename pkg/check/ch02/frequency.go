package ch02

import (
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/mcmctest"
)

// By Hoeffding's inequality, a frequency over this many independent tries is
// further than slack from its probability less than once in 20 million.
const (
	tries = 10_000
	slack = 0.03
)

// frequency returns the share of tries in which event happens.
func frequency(event func() bool) float64 {
	n := 0
	for range tries {
		if event() {
			n++
		}
	}
	return float64(n) / tries
}

// preserves tests invariance and movement together, since standing still is invariant.
func preserves[S any](rng *rand.Rand, s mcmctest.Sampler[S]) error {
	brief := s
	brief.Chains = 500
	if err := brief.Moves(rng); err != nil {
		return err
	}
	return s.Invariant(rng)
}
