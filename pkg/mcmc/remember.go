package mcmc

import (
	"math/rand/v2"
	"reflect"
)

// A memory holds the value of one target at a chain's current state. It belongs
// to one call of [Run], so chains that share a transition share no memory.
type memory struct {
	// Go cannot compare funcs, but two that are equal as reflect.Values are
	// copies of one func value. Any others are taken to be different targets.
	target reflect.Value
	value  float64
}

// remembering makes the same steps as its move, from the same random numbers,
// but does not evaluate a target whose value is in the memory.
type remembering[S any] struct {
	move Transition[S]
	*memory
}

// Step names each type that it knows. An interface would also match a type of
// yours that embeds one of them, and would pass over your own Step.
func (r remembering[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	switch move := any(r.move).(type) {
	case MH[S], *MH[S], ChoiceMH[S], *ChoiceMH[S], PCN, *PCN, EllipticalSlice, *EllipticalSlice:
		return r.carry(rng, move.(carrier[S]), x)
	case Cycle[S]:
		return Cycle[S](r.each(move)).Step(rng, x)
	case RandomOrder[S]:
		return RandomOrder[S](r.each(move)).Step(rng, x)
	case Mixture[S]:
		return Mixture[S]{move.Weights, r.each(move.Moves)}.Step(rng, x)
	case Choice[S]:
		return Choice[S]{move.Weights, r.each(move.Moves)}.Step(rng, x)
	default: // it may change the state, or the target, whatever it reports
		*r.memory = memory{}
		return r.move.Step(rng, x)
	}
}

// each returns the moves, all sharing r's memory.
func (r remembering[S]) each(moves []Transition[S]) []Transition[S] {
	sharing := make([]Transition[S], len(moves))
	for i, move := range moves {
		sharing[i] = remembering[S]{move, r.memory}
	}
	return sharing
}

func (r remembering[S]) carry(rng *rand.Rand, move carrier[S], x S) (next S, report Report[S]) {
	if target := move.logTarget(); reflect.ValueOf(target) != r.target {
		*r.memory = memory{reflect.ValueOf(target), target(x)}
	}
	next, r.value, report = move.stepFrom(rng, x, r.value)
	return next, report
}

// A carrier is a move that can be told its target's value at the current state,
// and returns the value at the next.
type carrier[S any] interface {
	logTarget() func(S) float64
	stepFrom(rng *rand.Rand, x S, value float64) (S, float64, Report[S])
}

var _ = []carrier[[]float64]{MH[[]float64]{}, ChoiceMH[[]float64]{}, PCN{}, EllipticalSlice{}}

func (m MH[S]) logTarget() func(S) float64       { return m.LogP } //nolint:unused // called as a carrier
func (c ChoiceMH[S]) logTarget() func(S) float64 { return c.LogP } //nolint:unused // called as a carrier

func (p PCN) logTarget() func([]float64) float64             { return p.LogLikelihood }
func (e EllipticalSlice) logTarget() func([]float64) float64 { return e.LogLikelihood }
