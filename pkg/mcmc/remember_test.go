package mcmc_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/cribbook/crib/pkg/mcmc"
)

type (
	vector = []float64
	move   = mcmc.Transition[vector]
)

func walkOn(logP func(vector) float64, sigma float64) mcmc.MH[vector] {
	return mcmc.MH[vector]{LogP: logP, Proposal: mcmc.RandomWalkVec{Sigma: sigma}}
}

func bellAt(centre float64) func(vector) float64 {
	return func(x vector) float64 { return -((x[0]-centre)*(x[0]-centre) + x[1]*x[1]) / 2 }
}

func weightsBySign(x vector) []float64 {
	if x[0] > 0 {
		return []float64{0.8, 0.2}
	}
	return []float64{0.3, 0.7}
}

// A counted is a sampler, and the number of proposals in one of its steps.
type counted struct {
	move
	proposals int
}

// samplersOf returns samplers whose every move evaluates the one function f.
func samplersOf(f func(vector) float64) map[string]counted {
	small, large, pcn := walkOn(f, 0.5), walkOn(f, 3), mcmc.PCN{Prior: pairPrior, LogLikelihood: f, Beta: 0.6}
	mixture := mcmc.Mixture[vector]{Weights: []float64{0.4, 0.6}, Moves: []move{small, large}}
	return map[string]counted{
		"MH":             {large, 1},
		"a pointer":      {&large, 1},
		"pCN":            {pcn, 1},
		"ChoiceMH":       {mcmc.ChoiceMH[vector]{LogP: f, Weights: weightsBySign, Proposals: []mcmc.Proposal[vector]{small.Proposal, large.Proposal}}, 1},
		"a mixture":      {mixture, 1},
		"a choice":       {mcmc.Choice[vector]{Weights: weightsBySign, Moves: mixture.Moves}, 1},
		"a cycle":        {mcmc.Cycle[vector]{small, large}, 2},
		"a random order": {mcmc.RandomOrder[vector]{pcn, &pcn}, 2},
		"nested":         {mcmc.Palindrome[vector](mixture, mcmc.Cycle[vector]{large, mixture}), 4},
	}
}

func TestRunEvaluatesTheTargetOnceForEachProposal(t *testing.T) {
	var calls atomic.Int64
	for name, s := range samplersOf(func(x vector) float64 { calls.Add(1); return bellAt(1)(x) }) {
		calls.Store(0)
		chains := mcmc.RunParallel(rand.New(rand.NewPCG(1, 2)), s.move, []vector{{0, 0}, {5, 5}, {-3, 1}}, 200)
		if got, want := int(calls.Load()), 3*(1+200*s.proposals); got != want {
			t.Errorf("%s: three chains of 200 steps evaluated the target %d times, want %d", name, got, want)
		}
		if accepted := chains[0].Accepted; accepted == 0 || accepted == 200 {
			t.Errorf("%s: %d steps were accepted, so one branch was not tried", name, accepted)
		}
	}
}

// halving embeds a sampler, and has a Step of its own that owns up to no move.
type halving struct{ mcmc.MH[vector] }

func (h halving) Step(rng *rand.Rand, x vector) (vector, mcmc.Report[vector]) {
	y, _ := h.MH.Step(rng, x)
	return vector{y[0] / 2, y[1]}, mcmc.Report[vector]{}
}

// awkwardSamplers returns samplers that would be led astray by a stale value.
func awkwardSamplers() map[string]counted {
	centre := 0.0
	drifting := func(x vector) float64 { return bellAt(centre)(x) }
	walk, slice := walkOn(bellAt(1), 2), mcmc.EllipticalSlice{Prior: pairPrior, LogLikelihood: pairLogLikelihood}
	all := samplersOf(bellAt(1))
	for name, m := range map[string]move{
		"slice":                    slice,
		"two closures of one func": mcmc.Cycle[vector]{walk, walkOn(bellAt(4), 2)},
		"a density, a likelihood":  mcmc.Mixture[vector]{Weights: []float64{0.5, 0.5}, Moves: []move{walk, slice}},
		"an embedded sampler":      mcmc.Cycle[vector]{walk, halving{walk}},
		"a move made in place": mcmc.Cycle[vector]{walk, mcmc.TransitionFunc[vector](func(rng *rand.Rand, x vector) vector {
			x[1] = rng.NormFloat64()
			return x
		}), mcmc.TransitionFunc[vector](func(_ *rand.Rand, x vector) vector { return slices.Clone(x) })},
		"a move that changes the target": mcmc.Cycle[vector]{walkOn(drifting, 2), mcmc.TransitionFunc[vector](func(rng *rand.Rand, x vector) vector {
			centre = 3 * rng.Float64()
			return x
		})},
	} {
		all[name] = counted{move: m}
	}
	return all
}

func TestRunMakesTheSameChainAsStepsThatRememberNothing(t *testing.T) {
	forgetful := awkwardSamplers()
	for name, s := range awkwardSamplers() {
		rng, x, want := rand.New(rand.NewPCG(3, 4)), vector{2, 2}, mcmc.Chain[vector]{}
		for range 300 {
			var report mcmc.Report[vector]
			x, report = forgetful[name].Step(rng, x)
			want.States, want.Accepted = append(want.States, x), want.Accepted+int(oneIf(report.Accepted))
		}
		if got := mcmc.Run(rand.New(rand.NewPCG(3, 4)), s.move, vector{2, 2}, 300); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: Run ended at %v, and single steps at %v", name, got.States[299], x)
		}
	}
}

func TestAStateChangedBetweenStepsIsEvaluatedAfresh(t *testing.T) {
	fresh := samplersOf(bellAt(1))
	for name, s := range samplersOf(bellAt(1)) {
		x := mcmc.Run(rand.New(rand.NewPCG(5, 6)), s.move, vector{0, 0}, 10).States[9]
		x, _ = s.Step(rand.New(rand.NewPCG(5, 7)), x)
		x[0], x[1] = 30, 30 // from here, the old value would reject every proposal
		want := mcmc.Run(rand.New(rand.NewPCG(5, 8)), fresh[name].move, vector{30, 30}, 20)
		first, _ := s.Step(rand.New(rand.NewPCG(5, 8)), x)
		got := mcmc.Run(rand.New(rand.NewPCG(5, 8)), s.move, x, 20)
		if want.Accepted == 0 || !slices.Equal(first, want.States[0]) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: from the changed state the chain is %v, want %v", name, got, want)
		}
	}
}
