package mcmc

import (
	"math"
	"math/rand/v2"
)

// A Point is a position with the target's log density and score there. It is
// the state of a Langevin chain: each is computed once, when the position is
// proposed, and carried along for as long as the chain needs it.
type Point[S any] struct {
	X     S
	LogP  float64 // log p(X), up to an added constant
	Score S       // ∇ log p(X)
}

// Langevin is the proposal y ~ N(x + τ (log p)′(x), 2τ) on the real line: one
// Euler–Maruyama step of the Langevin diffusion. Make one with [NewLangevin].
type Langevin struct {
	logP, score func(float64) float64
	tau         float64
}

// NewLangevin returns the proposal with step size τ for the target with the
// given log density and score. It panics unless τ is positive and finite.
func NewLangevin(logP, score func(float64) float64, tau float64) *Langevin {
	mustBePositive("the step size τ", tau)
	return &Langevin{logP: logP, score: score, tau: tau}
}

// At evaluates the target at x. Use it to make a chain's first state.
func (q *Langevin) At(x float64) Point[float64] {
	return Point[float64]{X: x, LogP: q.logP(x), Score: q.score(x)}
}

// Draw returns x + τ·score(x) + √(2τ)·z, for a standard normal z.
func (q *Langevin) Draw(rng *rand.Rand, x Point[float64]) Point[float64] {
	return q.At(x.X + q.tau*x.Score + math.Sqrt(2*q.tau)*rng.NormFloat64())
}

// LogDensity returns log N(y; x + τ·score(x), 2τ).
func (q *Langevin) LogDensity(x, y Point[float64]) float64 {
	r := y.X - x.X - q.tau*x.Score
	return -r*r/(4*q.tau) - math.Log(4*math.Pi*q.tau)/2
}

// LangevinVec is the proposal y ~ N(x + τ ∇log p(x), 2τI) in any dimension.
// Make one with [NewLangevinVec].
type LangevinVec struct {
	logP  func([]float64) float64
	score func([]float64) []float64
	tau   float64
}

// NewLangevinVec is [NewLangevin] for vectors. The chain keeps the slices that
// score returns, so each call must return a new one.
func NewLangevinVec(logP func([]float64) float64, score func([]float64) []float64, tau float64) *LangevinVec {
	mustBePositive("the step size τ", tau)
	return &LangevinVec{logP: logP, score: score, tau: tau}
}

// At evaluates the target at x. Use it to make a chain's first state.
func (q *LangevinVec) At(x []float64) Point[[]float64] {
	return Point[[]float64]{X: x, LogP: q.logP(x), Score: q.score(x)}
}

// Draw returns x + τ·score(x) + √(2τ)·z, for a standard normal vector z.
func (q *LangevinVec) Draw(rng *rand.Rand, x Point[[]float64]) Point[[]float64] {
	y := make([]float64, len(x.X))
	for i := range y {
		y[i] = x.X[i] + q.tau*x.Score[i] + math.Sqrt(2*q.tau)*rng.NormFloat64()
	}
	return q.At(y)
}

// LogDensity returns log N(y; x + τ·score(x), 2τI).
func (q *LangevinVec) LogDensity(x, y Point[[]float64]) float64 {
	var squares float64
	for i := range y.X {
		r := y.X[i] - x.X[i] - q.tau*x.Score[i]
		squares += r * r
	}
	return -squares/(4*q.tau) - float64(len(y.X))*math.Log(4*math.Pi*q.tau)/2
}

// ULA returns the unadjusted Langevin algorithm, which accepts every draw from
// the Langevin proposal q. Its stationary law is not quite the target.
func ULA[S any](q Proposal[Point[S]]) Unadjusted[Point[S]] {
	return Unadjusted[Point[S]]{Proposal: q}
}

// MALA returns the Metropolis-adjusted Langevin algorithm: Metropolis–Hastings
// with the Langevin proposal q. It leaves the target invariant at any step size.
func MALA[S any](q Proposal[Point[S]]) MH[Point[S]] {
	return MH[Point[S]]{LogP: func(x Point[S]) float64 { return x.LogP }, Proposal: q}
}

// Positions returns the X of each state of a Langevin chain.
func Positions[S any](c Chain[Point[S]]) []S {
	xs := make([]S, len(c.States))
	for i, point := range c.States {
		xs[i] = point.X
	}
	return xs
}
