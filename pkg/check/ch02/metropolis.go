package ch02

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
)

type chainFunc = func(rng *rand.Rand, logPhi func(float64) float64, x, sigma float64, n int) []float64

// MetropolisChain asks for the random-walk Metropolis algorithm.
var MetropolisChain = check.Exercise[chainFunc]{
	ID: "02-metropolis", Func: "MetropolisChain", Avoid: builtMH,
	Criteria: []check.Criterion[chainFunc]{
		{Name: "accepts at the right rate", Marks: 3, Test: chainRate},
		{Name: "leaves the target invariant", Marks: 4, Test: chainInvariant},
		{Name: "comes home from a far start", Marks: 3, Test: chainFromAfar},
	},
}

// logWide is the log density of N(3, 1.5²), up to a constant.
func logWide(x float64) float64 { return logNormal((x - 3) / 1.5) }

// run calls the answer, and checks the form of its chain.
func run(rng *rand.Rand, answer chainFunc, logPhi func(float64) float64, x, sigma float64, n int) ([]float64, error) {
	states := answer(rng, logPhi, x, sigma, n)
	if len(states) != n {
		distinct := len(slices.Compact(slices.Clone(states)))
		return nil, check.Judge(false, "there should be one state for each step", fmt.Sprintf("%d steps from %.4g gave %d states", n, x, len(states)),
			check.If(len(states) == n+1 && states[0] == x, "there are too many states: return the n that follow the start, and not the start itself"),
			check.If(len(states) == 2*n && floats.Norm(states[:n], 1) == 0, "make([]float64, n) already holds n zeros, and append adds after them"),
			check.If(n > 100 && 0 < len(states) && len(states) < n && distinct == len(states), law.Dropped))
	}
	if i := slices.Index(states, 0); i >= 0 && floats.Norm(states, 1) > 0 {
		return nil, check.Diagnosis("some states are exactly 0, as make leaves them: every step records a state, even after a rejection",
			"in a chain from %.4g, state %d was 0", x, i)
	}
	back, repeats := 0, false
	for i := n - 1; i > 0; i-- {
		if states[i] == x && states[i-1] != x { // a Gaussian proposal never hits the same point twice
			back = i
		}
		repeats = repeats || states[i] != x && states[i] == states[i-1]
	}
	if back > 0 {
		return nil, check.Judge(false, "the chain goes back to its start",
			fmt.Sprintf("a chain from %g was at %.4g after %d steps, and back at %g after the next", x, states[back-1], back, x),
			check.If(!repeats, "every step sets out from the start: when y is accepted, x itself must become y"))
	}
	return states, nil
}

// lastState returns a function that gives the end of a chain of n steps on logWide.
// It keeps the first fault in the chain's form in failure.
func lastState(answer chainFunc, sigma float64, n int, failure *error) func(*rand.Rand, float64) float64 {
	return func(rng *rand.Rand, x float64) float64 {
		if *failure != nil {
			return x
		}
		states, err := run(rng, answer, logWide, x, sigma, n)
		if err != nil {
			*failure = err
			return x
		}
		return states[n-1]
	}
}

func chainRate(rng *rand.Rand, answer chainFunc) error {
	states, err := run(rng, answer, logWide, 2, 2.4, 200)
	if err != nil {
		return err
	}
	if slices.Min(states) != slices.Max(states) && startsWithStart(rng, answer) {
		return check.Diagnosis("the first state is always the start: return the n states that follow it", "no chain from 2 had moved by its first state")
	}
	return cmp.Or(firstSteps(rng, answer), laterSteps(rng, answer))
}

func startsWithStart(rng *rand.Rand, answer chainFunc) bool {
	for range 100 {
		if states := answer(rng, logWide, 2, 0.5, 3); len(states) == 0 || states[0] != 2 {
			return false
		}
	}
	return true
}

func firstSteps(rng *rand.Rand, answer chainFunc) error {
	settings := []struct{ x, sigma float64 }{{4.5, 2.4}, {-3, 0.5}, {3.2, 3}}
	return check.Repeat(len(settings), func(i int) error {
		var failure error
		x, sigma := settings[i].x, settings[i].sigma
		right, mistakes := walk(logWide, x, sigma)
		step := lastState(answer, sigma, 1, &failure)
		err := right.Compare(fmt.Sprintf("on N(3, 1.5²) with sigma = %g", sigma), x, func() float64 { return step(rng, x) }, notMH, mistakes...)
		return cmp.Or(failure, err)
	})
}

// laterSteps sees every proposal of one chain, through a flat target.
func laterSteps(rng *rand.Rand, answer chainFunc) error {
	const sigma = 1.7
	states, err := run(rng, answer, func(float64) float64 { return 0 }, 2, sigma, 4001)
	if err != nil {
		return err
	}
	jumps := floats.SubTo(make([]float64, len(states)-1), states[1:], states[:len(states)-1])
	return law.Follows(fmt.Sprintf("On a flat target with sigma = %g, the jumps of one chain", sigma), jumps, law.Normal(0, sigma),
		"the first step is right, but the later jumps are not fresh draws from N(0, σ²)")
}

func chainInvariant(rng *rand.Rand, answer chainFunc) error {
	_, failure := run(rng, answer, logWide, 2, 2.4, 200)
	if failure != nil {
		return failure
	}
	// One call makes the whole of a short chain, so that what it carries from
	// step to step is tested too.
	s := mcmctest.Scalar(func(rng *rand.Rand) float64 { return 3 + 1.5*rng.NormFloat64() }, lastState(answer, 3.6, 5, &failure))
	s.Steps = 1
	err := preserves(rng, s)
	if drift, ok := errors.AsType[*mcmctest.Drift](err); ok && failure == nil {
		return cmp.Or(chainRate(rng, answer), check.Diagnosis(
			"the first step is right, but the chain then drifts from its target. If it keeps log φ(x) from step to step, see that this changes whenever x does",
			"after 5 steps from exact draws of N(3, 1.5²), the mean had moved by %+.2f and the variance was %.2f times the target's", drift.MeanShift, drift.VarianceRatio))
	}
	return cmp.Or(failure, err)
}

func chainFromAfar(rng *rand.Rand, answer chainFunc) error {
	return comesHome(func(logPhi func(float64) float64, start float64, n int) ([]float64, error) {
		return run(rng, answer, logPhi, start, 2.4, n)
	})
}
