package mcmc

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/internal/categorical"
)

// Mixture is the transition that picks move i with probability pᵢ, and makes
// it. If every move preserves a target, or is reversible, so is the mixture.
type Mixture[S any] struct {
	Weights []float64 // p, which must sum to 1
	Moves   []Transition[S]
}

// Step makes one of the moves, and passes on its report.
func (m Mixture[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	return m.Moves[pick(rng, m.Weights, len(m.Moves))].Step(rng, x)
}

// MixtureProposal is the proposal q(x, y) = Σᵢ pᵢ qᵢ(x, y). With it, [MH] moves
// at least as often as a [Mixture] of one MH for each proposal, but evaluates
// every density at every step.
//
// The densities must be of one kind, so that they can be added. To combine a
// move along a line with a move in the plane, use a Mixture.
type MixtureProposal[S any] struct {
	Weights   []float64 // p, which must sum to 1
	Proposals []Proposal[S]
}

// Draw picks a proposal, and draws from it.
func (m MixtureProposal[S]) Draw(rng *rand.Rand, x S) S {
	return m.Proposals[pick(rng, m.Weights, len(m.Proposals))].Draw(rng, x)
}

// LogDensity returns log Σᵢ pᵢ qᵢ(x, y), even if every qᵢ is too small for a float64.
func (m MixtureProposal[S]) LogDensity(x, y S) float64 {
	mustBeWeights(m.Weights, len(m.Proposals))
	terms := make([]float64, len(m.Proposals))
	for i, q := range m.Proposals {
		terms[i] = math.Inf(-1)
		if m.Weights[i] > 0 { // a proposal that is never picked here need not be defined here
			terms[i] = math.Log(m.Weights[i]) + q.LogDensity(x, y)
		}
	}
	return floats.LogSumExp(terms)
}

// pick returns i with probability p[i], from among k moves.
func pick(rng *rand.Rand, p []float64, k int) int {
	mustBeWeights(p, k)
	return categorical.New(p).Draw(rng)
}

func mustBeWeights(p []float64, k int) {
	if len(p) != k || k == 0 {
		panic(fmt.Sprintf("mcmc: there are %d weights for %d moves", len(p), k))
	}
	if !categorical.IsLaw(p) {
		panic(fmt.Sprintf("mcmc: the weights %v must be probabilities that sum to 1", p))
	}
}
