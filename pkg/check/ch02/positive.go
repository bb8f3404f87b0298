package ch02

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/probit"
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
	settings := []struct{ x, sigma float64 }{{draw.Between(rng, 5, 10), 0.5}, {0.001, 2}, {1000, 0.3}}
	return check.Repeat(len(settings), func(i int) error {
		x, sigma := settings[i].x, settings[i].sigma
		pit := func(y float64) float64 {
			if check.Close(y/x, 1, 1e-9) {
				return -100
			}
			return 0
		}
		ends := make([]float64, law.Steps)
		for n := range ends {
			ends[n] = answer(rng, pit, x, sigma)
		}
		scaling := func(sd float64) law.CDF {
			return func(y float64) float64 { return probit.Phi(math.Log(max(0, y/x)) / sd) }
		}
		const wrongSize = "the proposal is not x·exp(σz): sigma multiplies z as it stands"
		return law.Follows(fmt.Sprintf("With every move far uphill and sigma = %g, a step from %g", sigma, x), ends, scaling(sigma),
			"the proposal is not x·exp(σz), or a move far uphill is refused",
			check.If(law.Normal(x, sigma), "the proposal is not x·exp(σz): it adds to x, and should multiply"),
			check.If(scaling(sigma*sigma), wrongSize), check.If(scaling(math.Sqrt(sigma)), wrongSize), check.If(scaling(1), wrongSize))
	})
}

// logGamma returns the log density x²·exp(−x/scale), which is 0 unless x > 0.
func logGamma(scale float64) func(float64) float64 {
	return onPositives(func(x float64) float64 { return 2*math.Log(x) - x/scale })
}

func scaleInvariant(rng *rand.Rand, answer stepFunc) error {
	settings := []struct{ scale, sigma float64 }{{1, 1.8}, {0.1, 0.5}, {1000, 0.8}}
	return explained(check.Repeat(len(settings), func(i int) error {
		scale, logPhi := settings[i].scale, logGamma(settings[i].scale)
		s := mcmctest.Scalar(
			func(rng *rand.Rand) float64 { return scale * (rng.ExpFloat64() + rng.ExpFloat64() + rng.ExpFloat64()) },
			func(rng *rand.Rand, x float64) float64 { return answer(rng, logPhi, x, settings[i].sigma) })
		s.Chains = 8000
		return preserves(rng, s)
	}), func() error { return scaleSteps(rng, answer) })
}

func scaleSteps(rng *rand.Rand, answer stepFunc) error {
	settings := []struct{ x, sigma float64 }{{3, 1.8}, {1.5, 0.5}, {6, 0.7}, {0.4, 2.5}}
	return check.Repeat(len(settings), func(i int) error {
		x, sigma, logPhi := settings[i].x, settings[i].sigma, logGamma(1)
		with := func(q func(y float64) float64) law.Step {
			return law.Step{
				Propose:  func(z float64) float64 { return x * math.Exp(sigma*z) },
				LogRatio: func(y float64) float64 { return logPhi(y) - logPhi(x) + q(y) },
			}
		}
		power := func(k float64) law.Step { return with(func(y float64) float64 { return k * math.Log(y/x) }) }
		return power(1).Compare(fmt.Sprintf("on φ(x) = x²·exp(−x) with sigma = %g", sigma), x, func() float64 { return answer(rng, logPhi, x, sigma) }, notMH,
			append(power(1).Slips(),
				check.If(power(0), noQRatio),
				check.If(power(-1), qUpsideDown),
				check.If(power(2), "the q ratio is counted twice: it is y/x"),
				check.If(power(1/sigma), "the log of the q ratio is log(y/x) = σz, and you used z alone"),
				check.If(with(func(y float64) float64 { return y / x }), "the q ratio is added without its log: the test needs log(y/x)"))...)
	})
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
	settings := []struct{ mean, sigma float64 }{{1.5, 2}, {0.3, 0.4}}
	err := explained(check.Repeat(len(settings), func(i int) error {
		mean, sigma := settings[i].mean, settings[i].sigma
		logPhi := onPositives(func(x float64) float64 { return -x / mean })
		s := mcmctest.Scalar(
			func(rng *rand.Rand) float64 { return mean * rng.ExpFloat64() },
			func(rng *rand.Rand, x float64) float64 { return answer(rng, logPhi, x, sigma) })
		s.Chains = 15_000
		return preserves(rng, s)
	}), func() error { return stepsNearZero(rng, answer) })
	if err != nil {
		return err
	}
	// Far from 0, every sound way to treat the edge takes the same step. A walk in
	// log x is sound too, and is judged by invariance alone.
	if scaleProposal(rng, answer) == nil {
		return nil
	}
	return check.Repeat(2, func(i int) error {
		x, sigma := 31.0, []float64{2.4, 0.5}[i]
		logPhi := onPositives(func(x float64) float64 { return logNormal(x - 30) })
		right, mistakes := walk(logPhi, x, sigma)
		return right.Compare(fmt.Sprintf("on N(30, 1) with sigma = %g", sigma), x, func() float64 { return answer(rng, logPhi, x, sigma) }, notMH, mistakes...)
	})
}

// stepsNearZero looks for the cause of a drift.
func stepsNearZero(rng *rand.Rand, answer stepFunc) error {
	settings := []struct{ x, sigma float64 }{{0.3, 2}, {0.2, 0.5}, {2, 3}}
	return check.Repeat(len(settings), func(i int) error {
		x, sigma, logPhi := settings[i].x, settings[i].sigma, onPositives(func(x float64) float64 { return -x })
		right, mistakes := walk(logPhi, x, sigma)
		redrawn := right.Proposing(func(z float64) float64 {
			if y := right.Propose(z); y > 0 {
				return y
			}
			return math.NaN()
		})
		return right.Compare(fmt.Sprintf("on Exp(1) with sigma = %g", sigma), x, func() float64 { return answer(rng, logPhi, x, sigma) },
			"the target is not invariant, and a step does not have the law of plain Metropolis", append(mistakes,
				check.If(redrawn, "the chain is pushed away from 0: drawing again until y > 0 makes the proposal asymmetric, and then the q ratio is missing"),
				check.If(right.Proposing(func(z float64) float64 { return max(1e-9, right.Propose(z)) }),
					"the chain is pulled towards 0: reject a negative candidate instead of moving it to the edge"))...)
	})
}

func positiveFromAfar(rng *rand.Rand, answer stepFunc) error {
	return comesHome(func(logPhi func(float64) float64, x float64, n int) ([]float64, error) {
		states := make([]float64, n)
		for i := range states {
			if x = answer(rng, onPositives(logPhi), x, 2.4); x <= 0 {
				return nil, check.Diagnosis("the chain leaves x > 0, where the target lives", "step %d went to %.4g", i+1, x)
			}
			states[i] = x
		}
		return states, nil
	})
}
