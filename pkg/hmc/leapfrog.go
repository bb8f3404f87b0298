// Package hmc samples from a density with Hamiltonian Monte Carlo.
//
// [Sample] is all that a model needs: it tunes the no-U-turn sampler, runs
// several chains, and returns a [Fit] whose [Summary] says whether to trust them.
//
// It is built from parts that also work alone. [Leapfrog] moves a particle,
// [HMC] and [NUTS] make transitions of it, and a [Metric] is the change of
// variables that suits them to a target. They follow Neal (2011), Hoffman and
// Gelman (2014) and Betancourt (2017).
package hmc

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/mcmc"
)

// A Density returns log π(x), up to an added constant, and writes its gradient
// into grad, which arrives full of zeros. It returns −Inf where π is 0. It must
// not change x, or keep either slice.
type Density = func(x, grad []float64) float64

// A Point is a chain's state: a position X, with log π and its gradient there.
type Point = mcmc.Point[[]float64]

// At evaluates the target at x. Use it to make a chain's first state.
func At(logp Density, x []float64) Point {
	score := make([]float64, len(x))
	return Point{X: x, LogP: logp(x, score), Score: score}
}

// A Particle is a point with a momentum P.
type Particle struct {
	Point
	P []float64
}

// Launch gives the point a standard normal momentum.
func Launch(rng *rand.Rand, x Point) Particle {
	p := make([]float64, len(x.X))
	for i := range p {
		p[i] = rng.NormFloat64()
	}
	return Particle{x, p}
}

// Energy returns H = −log π(x) + |p|²/2. It is +Inf wherever that is not a
// finite number, so no sampler moves there.
func (z Particle) Energy() float64 {
	h := -z.LogP + floats.Dot(z.P, z.P)/2
	if !finite(h) {
		return math.Inf(1)
	}
	return h
}

// Leapfrog moves the particle on by a time ε, which may be negative.
func Leapfrog(logp Density, eps float64, z Particle) Particle {
	p := plus(z.P, eps/2, z.Score)      // half a kick
	y := At(logp, plus(z.X, eps, p))    // a drift
	floats.AddScaled(p, eps/2, y.Score) // the other half, added to p
	return Particle{y, p}
}

// plus returns a + t·b in a new slice.
func plus(a []float64, t float64, b []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(a)), a, t, b)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func allFinite(xs []float64) bool {
	for _, x := range xs {
		if !finite(x) {
			return false
		}
	}
	return true
}
