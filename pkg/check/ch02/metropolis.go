package ch02

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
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

// run calls the answer on N(0, 1). It returns n states even when it gives an error.
func run(rng *rand.Rand, answer chainFunc, x, sigma float64, n int) ([]float64, error) {
	states, why := answer(rng, logNormal, x, sigma, n), dropped
	switch {
	case len(states) == n:
		return states, nil
	case len(states) > n:
		why = "there are too many states: return the n that follow the start, and not the start itself"
	case len(states) == 0 && n > 100:
		why = "no states came back: record one after every step, whether it was accepted or not"
	}
	return make([]float64, n), check.Diagnosis(why, "%d steps from %.4g gave %d states", n, x, len(states))
}

func chainRate(rng *rand.Rand, answer chainFunc) error {
	if _, err := run(rng, answer, 0, 2.4, 200); err != nil {
		return err
	}
	exact := func(sigma float64) float64 { return 2 / math.Pi * math.Atan(2/sigma) }
	unlogged := map[float64]float64{2.4: 0.097, 0.5: 0.102} // E min(1, max(0, log ratio)), by quadrature
	for _, sigma := range []float64{2.4, 0.5} {
		var failure error
		rate := frequency(func() bool {
			x := rng.NormFloat64()
			states, err := run(rng, answer, x, sigma, 1)
			failure = cmp.Or(failure, err)
			return states[0] != x
		})
		call := fmt.Sprintf("on N(0, 1) with sigma = %g, the share of first steps that moved", sigma)
		err := check.Number(call, rate, exact(sigma), slack,
			check.If(1.0, "no state is ever repeated: either every proposal is accepted, or "+dropped),
			check.If(0.0, "the first state is always the start: return the n states that follow it"),
			check.If(unlogged[sigma], "the log ratio is compared with u itself: compare it with log u"),
			check.If(exact(sigma*sigma), "the steps have the wrong size: sigma is their standard deviation, so do not square it"),
			check.If(exact(math.Sqrt(sigma)), "the steps have the wrong size: sigma is already their standard deviation"))
		if err := cmp.Or(failure, err); err != nil {
			return err
		}
	}
	return nil
}

func chainInvariant(rng *rand.Rand, answer chainFunc) error {
	states, failure := run(rng, answer, 0, 2.4, 200)
	if failure != nil {
		return failure
	}
	if err := leavesStart(states, 0); err != nil {
		return err
	}
	repeats := 0
	for i, x := range states[1:] {
		if x == states[i] {
			repeats++
		}
	}
	// One call makes the whole of a short chain, so that what it carries from
	// step to step is tested too.
	s := mcmctest.Scalar((*rand.Rand).NormFloat64, func(rng *rand.Rand, x float64) float64 {
		states, err := run(rng, answer, x, 2.4, 5)
		failure = cmp.Or(failure, err)
		return states[4]
	})
	s.Steps = 1
	err := preserves(rng, s)
	if drift, ok := errors.AsType[*mcmctest.Drift](err); ok {
		why := "the chain drifts from its target: check the test for acceptance, and that log φ(x) changes whenever x does"
		if repeats == 0 && drift.VarianceRatio < 2 {
			why = dropped
		}
		err = check.Diagnosis(why, "after 5 steps from exact draws of N(0, 1), the mean had moved by %+.2f and the variance was %.2f times the target's",
			drift.MeanShift, drift.VarianceRatio)
	}
	return cmp.Or(failure, err)
}

func chainFromAfar(rng *rand.Rand, answer chainFunc) error {
	states, err := run(rng, answer, 100, 2.4, 2000)
	if err != nil {
		return err
	}
	if err := leavesStart(states, 100); err != nil {
		return err
	}
	return cameHome(states, 100)
}

// leavesStart fails a chain that comes back to exactly its start after moving,
// which a Gaussian proposal never does.
func leavesStart(states []float64, start float64) error {
	for i := 1; i < len(states); i++ {
		if states[i] == start && states[i-1] != start {
			return check.Diagnosis("every step sets out from the start: when y is accepted, write x = y (x := y makes a new variable)",
				"a chain from %g was at %.4g after %d steps, and back at %g after the next", start, states[i-1], i, start)
		}
	}
	return nil
}

// cameHome judges 2,000 states of a chain that began far out on N(0, 1), or on
// its positive half. A correct chain needs about a hundred to arrive.
func cameHome(states []float64, start float64) error {
	late, moves := states[1000:], 0
	for i, x := range late {
		if !(math.Abs(x) < 8) {
			return check.Diagnosis("the chain does not come home. One cause is that "+rawDensities,
				"with log φ(x) = −x²/2, a chain from %g was at %.4g after %d steps", start, x, 1001+i)
		}
		if i > 0 && x != late[i-1] {
			moves++
		}
	}
	if moves == 0 {
		return check.Diagnosis("the chain seldom or never moves", "it stood at %.4g for 1,000 steps", late[0])
	}
	return nil
}
