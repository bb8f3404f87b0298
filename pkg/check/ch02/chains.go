package ch02

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/probit"
)

// preserves tests invariance and movement together, since standing still is invariant.
func preserves[S any](rng *rand.Rand, s mcmctest.Sampler[S]) error {
	brief := s
	brief.Chains = 500
	if err := brief.Moves(rng); err != nil {
		return err
	}
	return s.Invariant(rng)
}

// explained returns the error of an invariance test. If the chain drifted, and
// oneStep finds fault with a single step, it returns that, which can name a cause.
func explained(err error, oneStep func() error) error {
	if _, drifted := errors.AsType[*mcmctest.Drift](err); drifted {
		return cmp.Or(oneStep(), err)
	}
	return err
}

// walk returns the random-walk Metropolis step from x, and the ways to get it wrong.
func walk(logPhi func(float64) float64, x, sigma float64) (law.Step, []check.Mistake[law.Step]) {
	by := func(sd float64) func(float64) float64 { return func(z float64) float64 { return x + sd*z } }
	right := law.Step{Propose: by(sigma), LogRatio: func(y float64) float64 { return logPhi(y) - logPhi(x) }}
	return right, append(right.Slips(),
		check.If(right.Proposing(by(sigma*sigma)), "the steps have the wrong size: sigma is their standard deviation, so do not square it"),
		check.If(right.Proposing(by(math.Sqrt(sigma))), "the steps have the wrong size: sigma is already their standard deviation"),
		check.If(right.Proposing(by(1)), "the steps have the wrong size: multiply the normal draw by sigma"),
		check.If(right.Proposing(func(z float64) float64 { return sigma * z }), "the proposal is centred on 0, and should be centred on x"),
		check.If(right.Proposing(func(z float64) float64 { return x + sigma*probit.Phi(z) }), "the steps are uniform: rng.NormFloat64() is the normal draw"))
}

// comesHome runs a chain from far out on N(0, 1), or on its positive half. If
// it fails, the cause is underflow only if a constant in log φ makes the difference.
func comesHome(chain func(logPhi func(float64) float64, start float64, n int) ([]float64, error)) error {
	from := func(start, constant float64) error {
		states, err := chain(func(x float64) float64 { return constant + logNormal(x) }, start, 2000)
		if err != nil {
			return err
		}
		late := states[1000:] // a correct chain needs about a hundred steps to arrive
		if i := slices.IndexFunc(late, func(x float64) bool { return !(math.Abs(x) < 6.5) }); i >= 0 {
			return check.Diagnosis("the chain does not come home", "with log φ(x) = −x²/2, a chain from %g was at %.4g after %d steps", start, late[i], 1001+i)
		}
		if moves := len(slices.Compact(slices.Clone(late))) - 1; moves < 50 { // a correct chain makes over 200
			return check.Diagnosis("the chain seldom or never moves", "it moved %d times in 1,000 steps", moves)
		}
		return nil
	}
	err := from(100, 0)
	if err != nil && from(20, 0) == nil && from(20, -5000) != nil {
		return check.Diagnosis(rawDensities, "with log φ(x) = −x²/2, a chain came home from 20, but not from 100")
	}
	return err
}
