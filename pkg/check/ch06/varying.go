package ch06

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
)

type stepFunc = func(rng *rand.Rand, logPhi, sigma func(float64) float64, x float64) float64

// VaryingStep asks for a random walk with a state-dependent step size to be mended.
var VaryingStep = check.Exercise[stepFunc]{
	ID: "06-varying-step", Func: "VaryingStep", Avoid: []string{"mcmc"},
	Criteria: []check.Criterion[stepFunc]{
		{Name: "one step has the right law", Marks: 5, Test: varyingLaw},
		{Name: "moves, and preserves the target", Marks: 5, Test: varyingInvariant},
	},
}

func logNormal(x float64) float64 { return -x * x / 2 }

// logShifted is the log density of N(1, 1), up to a constant.
func logShifted(x float64) float64 { return logNormal(x - 1) }

// bySide is the step size 0.5 below 1, and 2 elsewhere.
func bySide(x float64) float64 {
	if x < 1 {
		return 0.5
	}
	return 2
}

func varyingLaw(rng *rand.Rand, answer stepFunc) error {
	starts := []float64{1.3, 0.9, 2.2, 0.3}
	return check.Repeat(len(starts), func(i int) error {
		x := starts[i]
		// with uses the density exp(−(y − x)²/(2σ^below))/σ^front for q, raised to power.
		with := func(power, below, front float64) law.Step {
			logQ := func(x, y float64) float64 {
				return -(y-x)*(y-x)/(2*math.Pow(bySide(x), below)) - front*math.Log(bySide(x))
			}
			return law.Step{
				Propose:  func(z float64) float64 { return x + bySide(x)*z },
				LogRatio: func(y float64) float64 { return logShifted(y) - logShifted(x) + power*(logQ(y, x)-logQ(x, y)) },
			}
		}
		const asVariance = "σ is used as a variance in q: the exponent divides by 2σ², and the factor in front is 1/σ"
		right := with(1, 2, 1)
		return right.Compare("on N(1, 1), with σ = 0.5 below 1 and 2 elsewhere", x, func() float64 { return answer(rng, logShifted, bySide, x) },
			"the step does not have the law of Metropolis–Hastings with the proposal N(x, σ(x)²)", append(right.Slips(),
				check.If(with(-1, 2, 1), "the q ratio is upside down: the move back from y to x goes on top"),
				check.If(with(1, 2, 0), "the factor 1/σ is left out of q: it differs at x and y, so it does not cancel"),
				check.If(with(0, 2, 1), "the q ratio is missing: the move there uses σ(x), but the move back uses σ(y)"),
				check.If(with(1, 0, 1), "only the factors 1/σ are in the q ratio: the exponents differ too"),
				check.If(with(1, 2, 0.5), asVariance), check.If(with(1, 1, 1), asVariance), check.If(with(1, 1, 0.5), asVariance))...)
	})
}

func varyingInvariant(rng *rand.Rand, answer stepFunc) error {
	sigma := func(x float64) float64 { return 1.6 + 1.3*math.Tanh(2*(x-1)) }
	preserves := func(constant float64, chains int) error {
		logPhi := func(x float64) float64 { return logShifted(x) + constant }
		s := mcmctest.Scalar(target.Normal{Mu: 1, Sigma: 1}.Draw, func(rng *rand.Rand, x float64) float64 { return answer(rng, logPhi, sigma, x) })
		s.Chains = 500
		if err := s.Moves(rng); err != nil {
			return err
		}
		s.Chains = chains
		return s.Invariant(rng)
	}
	if err := preserves(0, 15_000); err != nil {
		return err
	}
	if preserves(-2000, 2000) != nil {
		return check.Diagnosis("the densities underflow: subtract their logs before you exponentiate",
			"the chain is right on log φ(x) = −(x − 1)²/2, but not once 2000 is subtracted from it")
	}
	return nil
}
