package mcmc

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// PCN is the preconditioned Crank–Nicolson sampler of Neal (1998) and Cotter,
// Roberts, Stuart and White (2013). Its target is p(f) ∝ L(f) N(f; 0, K). It
// proposes f′ = √(1 − β²) f + βν with ν ~ N(0, K). That move is reversible for
// the prior, so it is accepted with probability min(1, L(f′)/L(f)).
type PCN struct {
	Prior         func(*rand.Rand) []float64 // draws ν ~ N(0, K); the mean must be 0
	LogLikelihood func([]float64) float64    // log L, without the prior
	Beta          float64                    // the step size, in (0, 1]
}

// Step proposes a move from f. It panics unless 0 < β ≤ 1. It evaluates L at f
// and at the proposal, where [Run] evaluates it only at the proposal.
func (p PCN) Step(rng *rand.Rand, f []float64) ([]float64, Report[[]float64]) {
	next, _, report := p.stepFrom(rng, f, p.LogLikelihood(f))
	return next, report
}

// stepFrom takes a step from f, where log L is already known. It returns the
// next state with its log L.
func (p PCN) stepFrom(rng *rand.Rand, f []float64, logL float64) ([]float64, float64, Report[[]float64]) {
	if !(p.Beta > 0 && p.Beta <= 1) {
		panic(fmt.Sprintf("mcmc: Beta is %g, but must be above 0 and at most 1", p.Beta))
	}
	next := combine(math.Sqrt(1-p.Beta*p.Beta), f, p.Beta, p.Prior(rng))
	logLNext := p.LogLikelihood(next)
	if Accept(rng, logLNext-logL) {
		return next, logLNext, Report[[]float64]{Proposed: next, Accepted: true}
	}
	return f, logL, Report[[]float64]{Proposed: next}
}

// EllipticalSlice is the sampler of Murray, Adams and MacKay (2010) for
// p(f) ∝ L(f) N(f; 0, K). It draws ν ~ N(0, K) and a level below L(f). Then it
// searches the ellipse f cos θ + ν sin θ for a point above the level, and
// shrinks the range of θ towards 0 after each miss. It has no step size.
type EllipticalSlice struct {
	Prior         func(*rand.Rand) []float64 // draws ν ~ N(0, K); the mean must be 0
	LogLikelihood func([]float64) float64    // log L, without the prior
}

// Step moves to another point of an ellipse through f. It stays at f only if the
// range of θ shrinks to nothing, as it does when log L is NaN.
func (e EllipticalSlice) Step(rng *rand.Rand, f []float64) ([]float64, Report[[]float64]) {
	next, _, report := e.stepFrom(rng, f, e.LogLikelihood(f))
	return next, report
}

// stepFrom searches one ellipse through f, where log L is already known.
func (e EllipticalSlice) stepFrom(rng *rand.Rand, f []float64, logL float64) ([]float64, float64, Report[[]float64]) {
	nu := e.Prior(rng)
	level := logL - rng.ExpFloat64() // log(L(f)·U)
	theta := 2 * math.Pi * rng.Float64()
	for lo, hi := theta-2*math.Pi, theta; hi-lo > 1e-15; theta = lo + (hi-lo)*rng.Float64() {
		next := combine(math.Cos(theta), f, math.Sin(theta), nu)
		if logLNext := e.LogLikelihood(next); logLNext > level {
			return next, logLNext, Report[[]float64]{Proposed: next, Accepted: true}
		}
		if theta < 0 {
			lo = theta
		} else {
			hi = theta
		}
	}
	return f, logL, Report[[]float64]{Proposed: f}
}

// combine returns af + bν.
func combine(a float64, f []float64, b float64, nu []float64) []float64 {
	if len(nu) != len(f) {
		panic(fmt.Sprintf("mcmc: the state has %d elements, but a draw from the prior has %d", len(f), len(nu)))
	}
	point := make([]float64, len(f))
	for i := range f {
		point[i] = a*f[i] + b*nu[i]
	}
	return point
}
