// Package mcmc builds Markov chain Monte Carlo samplers from small parts.
//
// A [Proposal] suggests a move, and a [Transition] makes one. [MH] turns any
// proposal into a transition that leaves a chosen density invariant. [Run]
// repeats a transition and keeps the states. The state's type S is free: a
// float64, a []float64, an int or a struct of your own.
//
// Nothing here changes a state in place, so a chain can keep every state that
// it visits. Your own proposals and transitions must follow the same rule.
package mcmc

import "math/rand/v2"

// A Transition is one step of a Markov chain.
type Transition[S any] interface {
	// Step draws the state that follows x. It must not change x.
	Step(rng *rand.Rand, x S) (S, Report[S])
}

// A Report says what happened during a step.
type Report[S any] struct {
	Proposed S    // the candidate for the next state
	Accepted bool // whether the chain took it
}

// TransitionFunc makes a transition of a function that draws the next state,
// such as a Gibbs update. Every step is reported as accepted.
type TransitionFunc[S any] func(rng *rand.Rand, x S) S

// Step calls f.
func (f TransitionFunc[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	y := f(rng, x)
	return y, Report[S]{Proposed: y, Accepted: true}
}

// Unadjusted is the transition that accepts every proposal. Nothing ties it to
// a target, so its stationary law is whatever the proposal makes it.
type Unadjusted[S any] struct {
	Proposal Proposal[S]
}

// Step moves to a draw from q(x, ·).
func (u Unadjusted[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	y := u.Proposal.Draw(rng, x)
	return y, Report[S]{Proposed: y, Accepted: true}
}
