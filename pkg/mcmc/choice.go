package mcmc

import (
	"math"
	"math/rand/v2"
)

// Choice is a [Mixture] whose weights depend on the state. In general it does
// NOT preserve a target that every move preserves. [ChoiceProposal] and
// [ChoiceMH] are its two repairs.
type Choice[S any] struct {
	Weights func(x S) []float64 // p(x), which must sum to 1
	Moves   []Transition[S]
}

// Step makes move i with probability pᵢ(x).
func (c Choice[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	return Mixture[S]{c.Weights(x), c.Moves}.Step(rng, x)
}

// ChoiceProposal is the proposal q(x, y) = Σᵢ pᵢ(x) qᵢ(x, y): a
// [MixtureProposal] whose weights depend on the state. [MH] corrects for them,
// as it does for any proposal.
type ChoiceProposal[S any] struct {
	Weights   func(x S) []float64 // p(x), which must sum to 1 at any x that can be proposed
	Proposals []Proposal[S]
}

// Draw picks proposal i with probability pᵢ(x), and draws from it.
func (c ChoiceProposal[S]) Draw(rng *rand.Rand, x S) S {
	return MixtureProposal[S]{c.Weights(x), c.Proposals}.Draw(rng, x)
}

// LogDensity returns log Σᵢ pᵢ(x) qᵢ(x, y).
func (c ChoiceProposal[S]) LogDensity(x, y S) float64 {
	return MixtureProposal[S]{c.Weights(x), c.Proposals}.LogDensity(x, y)
}

// ChoiceMH picks proposal i with probability pᵢ(x), draws y from it, and moves
// there with probability
//
//	min(1, π(y) pᵢ(y) qᵢ(y, x) / (π(x) pᵢ(x) qᵢ(x, y))).
//
// It is reversible with respect to π, and evaluates only the proposal that it
// picked. Proposal i never takes it to a state where pᵢ is 0.
type ChoiceMH[S any] struct {
	LogP      func(S) float64     // log π, up to an added constant
	Weights   func(x S) []float64 // p(x), which must sum to 1 at any x that can be proposed
	Proposals []Proposal[S]
}

// Step picks a proposal, and takes a Metropolis–Hastings step towards π·pᵢ.
func (c ChoiceMH[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	next, _, report := c.stepFrom(rng, x, c.LogP(x))
	return next, report
}

func (c ChoiceMH[S]) stepFrom(rng *rand.Rand, x S, logPx float64) (S, float64, Report[S]) {
	i := pick(rng, c.Weights(x), len(c.Proposals))
	logWeight := func(x S) float64 {
		p := c.Weights(x)
		mustBeWeights(p, len(c.Proposals))
		return math.Log(p[i])
	}
	y := c.Proposals[i].Draw(rng, x)
	logPy := c.LogP(y)
	if Accept(rng, logRatio(c.Proposals[i], x, y, logPx+logWeight(x), logPy+logWeight(y))) {
		return y, logPy, Report[S]{Proposed: y, Accepted: true}
	}
	return x, logPx, Report[S]{Proposed: y}
}
