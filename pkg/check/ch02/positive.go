package ch02

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/mcmctest"
)

type stepFunc = func(rng *rand.Rand, logPhi func(float64) float64, x, sigma float64) float64

// ScaleStep asks for Metropolis–Hastings with a multiplicative proposal.
var ScaleStep = check.Exercise[stepFunc]{
	ID: "02-scale-step", Func: "ScaleStep", Avoid: builtMH,
	Criteria: []check.Criterion[stepFunc]{
		{Name: "proposes x·exp(σz)", Marks: 3, Test: scaleProposal},
		{Name: "leaves a gamma target invariant", Marks: 7, Test: scaleInvariant},
	},
}

// scaleProposal sees the proposal alone, through a target on which every move is far uphill.
func scaleProposal(rng *rand.Rand, answer stepFunc) error {
	for _, sigma := range []float64{0.5, 2} {
		x := 5 + 5*rng.Float64()
		pit := func(y float64) float64 {
			if math.Abs(y-x) < 1e-9 {
				return -100
			}
			return 0
		}
		for _, c := range []struct{ z, below float64 }{{-1, 0.1587}, {0, 0.5}, {1, 0.8413}} {
			cut := x * math.Exp(sigma*c.z)
			if got := frequency(func() bool { return answer(rng, pit, x, sigma) < cut }); !check.Close(got, c.below, slack) {
				return check.Diagnosis("the proposal is not x·exp(σz), or a move far uphill is refused",
					"from x = %.3g with sigma = %g, %.0f%% of steps ended below %.3g, and %.0f%% should", x, sigma, 100*got, cut, 100*c.below)
			}
		}
	}
	return nil
}

func scaleInvariant(rng *rand.Rand, answer stepFunc) error {
	gamma3 := func(rng *rand.Rand) float64 { return rng.ExpFloat64() + rng.ExpFloat64() + rng.ExpFloat64() }
	logPhi := func(x float64) float64 { return 2*math.Log(x) - x }
	s := mcmctest.Scalar(gamma3, func(rng *rand.Rand, x float64) float64 { return answer(rng, logPhi, x, 1) })
	s.Chains = 10_000
	err := preserves(rng, s)
	drift, ok := errors.AsType[*mcmctest.Drift](err)
	if !ok {
		return err
	}
	// An answer that uses (y/x)ᵏ for the q ratio never rejects on the target x⁻ᵏ.
	// Leaving the ratio out drags the chain down, and any other positive term lifts it.
	alwaysMoves := func(logPhi func(float64) float64) bool {
		return frequency(func() bool { return answer(rng, logPhi, 2, 1) != 2 }) == 1
	}
	why, flat := "", func(float64) float64 { return 0 }
	switch {
	case alwaysMoves(logPhi):
		why = "no state is ever repeated: either every proposal is accepted, or " + dropped
	case alwaysMoves(flat) && drift.MeanShift > 0:
		why = "the q ratio is added without its log: the test needs log(y/x)"
	case alwaysMoves(flat):
		why = noQRatio
	case alwaysMoves(math.Log):
		why = qUpsideDown
	default:
		return err
	}
	return check.Diagnosis(why, "on φ(x) = x²·exp(−x), whose mean is 3, five steps from exact draws moved the mean by %+.2f", drift.MeanShift)
}

// PositiveStep asks for a faulty sampler on x > 0 to be mended.
var PositiveStep = check.Exercise[stepFunc]{
	ID: "02-positive-step", Func: "PositiveStep", Avoid: builtMH,
	Criteria: []check.Criterion[stepFunc]{
		{Name: "leaves the target invariant", Marks: 6, Test: positiveInvariant},
		{Name: "comes home from a far start", Marks: 4, Test: positiveFromAfar},
	},
}

func onPositives(logPhi func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if x <= 0 {
			return math.Inf(-1)
		}
		return logPhi(x)
	}
}

func positiveInvariant(rng *rand.Rand, answer stepFunc) error {
	logPhi := onPositives(func(x float64) float64 { return -x })
	step := func(rng *rand.Rand, x float64) float64 { return answer(rng, logPhi, x, 1) }
	err := preserves(rng, mcmctest.Scalar((*rand.Rand).ExpFloat64, step))
	if drift, ok := errors.AsType[*mcmctest.Drift](err); ok && drift.MeanShift > 0 {
		return fmt.Errorf("the chain is pushed away from 0: drawing again until y > 0 makes the proposal asymmetric, and then the q ratio is missing\non Exp(1), %w", err)
	} else if ok && drift.MeanShift < 0 {
		return fmt.Errorf("the chain is pulled towards 0: check the test for acceptance, and reject a negative candidate instead of moving it to the edge\non Exp(1), %w", err)
	}
	return err
}

func positiveFromAfar(rng *rand.Rand, answer stepFunc) error {
	states, x := make([]float64, 2000), 100.0
	for i := range states {
		x = answer(rng, onPositives(logNormal), x, 2.4)
		if x <= 0 {
			return check.Diagnosis("the chain leaves x > 0, where the target lives", "step %d went to %.4g", i+1, x)
		}
		states[i] = x
	}
	return cameHome(states, 100)
}
