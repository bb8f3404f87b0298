package mcmc

import (
	"math/rand/v2"
	"slices"
)

// Cycle is the transition that makes every move once, from first to last. It
// preserves any target that all the moves preserve, but need not be reversible
// when they are.
type Cycle[S any] []Transition[S]

// Step makes one sweep. If any move was accepted, it reports the sweep's end as
// an accepted proposal. Otherwise it passes on the last move's report.
func (c Cycle[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	if len(c) == 0 {
		panic("mcmc: there are no moves to combine")
	}
	var report Report[S]
	accepted := false
	for _, move := range c {
		x, report = move.Step(rng, x)
		accepted = accepted || report.Accepted
	}
	if accepted {
		return x, Report[S]{Proposed: x, Accepted: true}
	}
	return x, report
}

// Palindrome returns the cycle T₁, …, Tₖ, …, T₁, which makes the last move once
// and the others twice. It is reversible if the moves are.
func Palindrome[S any](moves ...Transition[S]) Cycle[S] {
	c := slices.Clone(moves)
	for i := len(moves) - 2; i >= 0; i-- {
		c = append(c, moves[i])
	}
	return c
}

// RandomOrder is the transition that makes every move once, in an order that is
// shuffled afresh at each step. It is reversible if the moves are.
type RandomOrder[S any] []Transition[S]

// Step makes one sweep, and reports it as a [Cycle] does.
func (r RandomOrder[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	c := Cycle[S](slices.Clone(r))
	rng.Shuffle(len(c), func(i, j int) { c[i], c[j] = c[j], c[i] })
	return c.Step(rng, x)
}
