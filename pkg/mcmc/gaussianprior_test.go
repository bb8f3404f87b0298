package mcmc_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/mcmctest"
)

// The prior is f = (a, a + b) for standard normal a and b. Seeing a + N(0, ¼) = 1
// makes a ~ N(4/5, 1/5), and leaves b alone.
func pairPrior(rng *rand.Rand) []float64 {
	a := rng.NormFloat64()
	return []float64{a, a + rng.NormFloat64()}
}

func pairLogLikelihood(f []float64) float64 { return -2 * (f[0] - 1) * (f[0] - 1) }

func pairPosterior(rng *rand.Rand) []float64 {
	a := 0.8 + rng.NormFloat64()/math.Sqrt(5)
	return []float64{a, a + rng.NormFloat64()}
}

func TestGaussianPriorSamplersAreReversible(t *testing.T) {
	for name, transition := range map[string]mcmc.Transition[[]float64]{
		"slice":      mcmc.EllipticalSlice{Prior: pairPrior, LogLikelihood: pairLogLikelihood},
		"pCN at 0.6": mcmc.PCN{Prior: pairPrior, LogLikelihood: pairLogLikelihood, Beta: 0.6},
		"pCN at 1":   mcmc.PCN{Prior: pairPrior, LogLikelihood: pairLogLikelihood, Beta: 1},
	} {
		rng := rand.New(rand.NewPCG(1, 5))
		s := mcmctest.Vector(2, pairPosterior, func(rng *rand.Rand, f []float64) []float64 {
			before := [2]float64(f)
			next, report := transition.Step(rng, f)
			if before != [2]float64(f) || report.Accepted != (before != [2]float64(next)) {
				t.Fatalf("%s went from %v to %v, left its argument as %v and reported %v", name, before, next, f, report)
			}
			return next
		})
		if err := errors.Join(s.Invariant(rng), s.Reversible(rng), s.Moves(rng)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEllipticalSliceEndsWhenNothingIsAboveTheLevel(t *testing.T) {
	for _, value := range []float64{math.NaN(), math.Inf(-1)} {
		slice := mcmc.EllipticalSlice{Prior: pairPrior, LogLikelihood: func([]float64) float64 { return value }}
		chain := mcmc.Run(rand.New(rand.NewPCG(1, 5)), slice, []float64{1, 2}, 100)
		if last := [2]float64(chain.States[99]); chain.Accepted != 0 || last != [2]float64{1, 2} {
			t.Errorf("log L = %v: accepted %d steps and ended at %v", value, chain.Accepted, last)
		}
	}
}

func TestPCNNamesBadArguments(t *testing.T) {
	for want, c := range map[string]struct {
		beta float64
		dim  int
	}{"Beta is 0,": {0, 2}, "Beta is 1.5": {1.5, 2}, "state has 3 elements": {0.5, 3}} {
		expect.Panic(t, want, func() {
			pcn := mcmc.PCN{Prior: pairPrior, LogLikelihood: pairLogLikelihood, Beta: c.beta}
			pcn.Step(rand.New(rand.NewPCG(1, 5)), make([]float64, c.dim))
		})
	}
}

func ExampleEllipticalSlice() {
	// A standard normal prior and one observation 2 = f + N(0, 1): the posterior mean is 1.
	slice := mcmc.EllipticalSlice{
		Prior:         func(rng *rand.Rand) []float64 { return []float64{rng.NormFloat64()} },
		LogLikelihood: func(f []float64) float64 { return -(2 - f[0]) * (2 - f[0]) / 2 },
	}
	sum := 0.0
	for _, f := range mcmc.Run(rand.New(rand.NewPCG(1, 1)), slice, []float64{0}, 50_000).States {
		sum += f[0]
	}
	fmt.Printf("%.1f\n", sum/50_000)
	// Output: 1.0
}
