package mcmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/markov"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// expectMatrix takes many single steps from each state, and fails if a count is
// in either tail, beyond 1e-8, of the binomial law that want gives it.
func expectMatrix(t *testing.T, name string, sampler mcmc.Transition[int], want mat.Matrix) {
	t.Helper()
	const steps = 10_000
	rng := rand.New(rand.NewPCG(6, 3))
	n, _ := want.Dims()
	for x := range n {
		counts := make([]float64, n)
		for range steps {
			y, _ := sampler.Step(rng, x)
			counts[y]++
		}
		for y, count := range counts {
			law := distuv.Binomial{N: steps, P: min(1, want.At(x, y))}
			if law.CDF(count) < 1e-8 || law.Survival(count-1) < 1e-8 {
				t.Errorf("%s went from %d to %d with frequency %g, want %g", name, x, y, count/steps, law.P)
			}
		}
	}
}

// finiteParts returns the log target, and each matrix as a proposal and as a move.
func finiteParts(pi []float64, qs ...mat.Matrix) (logP func(int) float64, proposals []mcmc.Proposal[int], moves []mcmc.Transition[int]) {
	logP = func(x int) float64 { return math.Log(pi[x]) }
	for _, q := range qs {
		proposals = append(proposals, mcmc.Finite{Q: q})
		moves = append(moves, mcmc.MH[int]{LogP: logP, Proposal: mcmc.Finite{Q: q}})
	}
	return logP, proposals, moves
}

func TestCombinedSamplersMatchTheReference(t *testing.T) {
	type rows = [][]reference.Number
	dense := func(r rows) mat.Matrix { return mat.NewDense(len(r), len(r), reference.Floats(slices.Concat(r...))) }
	cases, _ := reference.Load[struct {
		P, Pick1       []reference.Number
		P1             reference.Number
		Q1, Q2, T1, T2 rows
		Eq4            rows `json:"mix_eq4"`
		Eq5            rows `json:"mix_eq5"`
		Product        rows `json:"T1_then_T2"`
		Biased         rows `json:"state_dep"`
		Fixed          rows `json:"state_dep_fixed"`
	}, float64](t, "finite_chains")
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			logP, qs, moves := finiteParts(reference.Floats(c.P), dense(c.Q1), dense(c.Q2))
			p := []float64{float64(c.P1), 1 - float64(c.P1)}
			pick := func(x int) []float64 { return []float64{float64(c.Pick1[x]), 1 - float64(c.Pick1[x])} }
			expectMatrix(t, "T1", moves[0], dense(c.T1))
			expectMatrix(t, "T2", moves[1], dense(c.T2))
			expectMatrix(t, "mix_eq4", mcmc.MH[int]{LogP: logP, Proposal: mcmc.MixtureProposal[int]{Weights: p, Proposals: qs}}, dense(c.Eq4))
			expectMatrix(t, "mix_eq5", mcmc.Mixture[int]{Weights: p, Moves: moves}, dense(c.Eq5))
			expectMatrix(t, "T1_then_T2", mcmc.Cycle[int](moves), dense(c.Product))
			expectMatrix(t, "state_dep", mcmc.Choice[int]{Weights: pick, Moves: moves}, dense(c.Biased))
			expectMatrix(t, "state_dep_fixed", mcmc.MH[int]{LogP: logP, Proposal: mcmc.ChoiceProposal[int]{Weights: pick, Proposals: qs}}, dense(c.Fixed))
		})
	}
}

func TestCombinedSamplersMatchTheirMatrices(t *testing.T) {
	// These moves are far from commuting, so that a wrong order shows.
	pi, p := []float64{0.2, 0.25, 0.25, 0.3}, []float64{0.2, 0.1, 0.7}
	qs := []mat.Matrix{
		mat.NewDense(4, 4, []float64{0, 1, 0, 0, 0.9, 0, 0.1, 0, 0, 0.2, 0.8, 0, 0, 0, 0, 1}),
		mat.NewDense(4, 4, []float64{1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1}),
		mat.NewDense(4, 4, []float64{0.7, 0.3, 0, 0, 0.1, 0.9, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0}),
	}
	pick := mat.NewDense(4, 3, []float64{0.8, 0, 0.2, 0.1, 0.5, 0.4, 0, 0.3, 0.7, 0.5, 0.25, 0.25}).RawRowView
	logP, proposals, moves := finiteParts(pi, qs...)
	ts := []mat.Matrix{markov.MH(pi, qs[0]), markov.MH(pi, qs[1]), markov.MH(pi, qs[2])}

	expectMatrix(t, "Mixture", mcmc.Mixture[int]{Weights: p, Moves: moves}, markov.Mixture(p, ts...))
	expectMatrix(t, "MixtureProposal", mcmc.MH[int]{LogP: logP, Proposal: mcmc.MixtureProposal[int]{Weights: p, Proposals: proposals}},
		markov.MH(pi, markov.Mixture(p, qs...)))
	expectMatrix(t, "Cycle", mcmc.Cycle[int](moves), markov.Cycle(ts...))
	expectMatrix(t, "Palindrome", mcmc.Palindrome(moves...), markov.Palindrome(ts...))
	expectMatrix(t, "RandomOrder", mcmc.RandomOrder[int](moves), markov.RandomOrder(ts...))
	expectMatrix(t, "Choice", mcmc.Choice[int]{Weights: pick, Moves: moves}, markov.Choice(pick, ts...))
	expectMatrix(t, "ChoiceProposal", mcmc.MH[int]{LogP: logP, Proposal: mcmc.ChoiceProposal[int]{Weights: pick, Proposals: proposals}},
		markov.MH(pi, markov.Choice(pick, qs...)))
	expectMatrix(t, "ChoiceMH", mcmc.ChoiceMH[int]{LogP: logP, Weights: pick, Proposals: proposals}, markov.ChoiceMH(pi, pick, qs...))
	expectMatrix(t, "nested", mcmc.Cycle[int]{mcmc.Mixture[int]{Weights: p, Moves: moves}, mcmc.Palindrome(moves[:2]...)},
		markov.Cycle(markov.Mixture(p, ts...), markov.Palindrome(ts[:2]...)))
}

func TestAStepSizeThatDependsOnTheStateNeedsRepair(t *testing.T) {
	normal := target.Normal{Sigma: 1}
	pick := func(x float64) []float64 { p := 0.1 + 0.8*oneIf(x < 0); return []float64{p, 1 - p} }
	qs := []mcmc.Proposal[float64]{mcmc.RandomWalk{Sigma: 0.5}, mcmc.RandomWalk{Sigma: 2}}
	mh := func(q mcmc.Proposal[float64]) mcmc.Transition[float64] {
		return mcmc.MH[float64]{LogP: normal.LogDensity, Proposal: q}
	}
	for name, sampler := range map[string]mcmc.Transition[float64]{
		"unrepaired": mcmc.Choice[float64]{Weights: pick, Moves: []mcmc.Transition[float64]{mh(qs[0]), mh(qs[1])}},
		"by (4)":     mh(mcmc.ChoiceProposal[float64]{Weights: pick, Proposals: qs}),
		"by (5)":     mcmc.ChoiceMH[float64]{LogP: normal.LogDensity, Weights: pick, Proposals: qs},
	} {
		s := mcmctest.Scalar(normal.Draw, func(rng *rand.Rand, x float64) float64 { y, _ := sampler.Step(rng, x); return y })
		if err := s.Invariant(rand.New(rand.NewPCG(6, 4))); (err != nil) != (name == "unrepaired") {
			t.Errorf("%s: Invariant gives %v", name, err)
		}
	}
}

func TestMixtureDensitySurvivesUnderflow(t *testing.T) {
	wide := mcmc.RandomWalk{Sigma: 2}
	q := mcmc.MixtureProposal[float64]{Weights: []float64{0.75, 0.25}, Proposals: []mcmc.Proposal[float64]{mcmc.RandomWalk{Sigma: 1}, wide}}
	reference.Compare(t, "log q(0, 500)", q.LogDensity(0, 500), reference.Number(math.Log(0.25)+wide.LogDensity(0, 500)), 1e-14)
}

func TestASweepIsAcceptedIfAnyMoveIs(t *testing.T) {
	// From 0 the first move always goes to 1. From there the second proposes the impossible state 2.
	_, _, moves := finiteParts([]float64{1, 1, 0},
		mat.NewDense(3, 3, []float64{0, 1, 0, 1, 0, 0, 0, 0, 1}), mat.NewDense(3, 3, []float64{1, 0, 0, 0, 0, 1, 0, 1, 0}))
	rng := rand.New(rand.NewPCG(6, 5))
	if y, report := mcmc.Cycle[int](moves).Step(rng, 0); y != 1 || report != (mcmc.Report[int]{Proposed: 1, Accepted: true}) {
		t.Errorf("accepting and then rejecting gives %d, %+v", y, report)
	}
	if y, report := (mcmc.Cycle[int]{moves[1], moves[1]}).Step(rng, 1); y != 1 || report != (mcmc.Report[int]{Proposed: 2}) {
		t.Errorf("rejecting twice gives %d, %+v", y, report)
	}
}

func TestBadCombinationsAreNamed(t *testing.T) {
	_, _, moves := finiteParts([]float64{1}, mat.NewDense(1, 1, []float64{1}), mat.NewDense(1, 1, []float64{1}))
	for want, sampler := range map[string]mcmc.Transition[int]{
		"no moves":              mcmc.RandomOrder[int]{},
		"0 weights for 2 moves": mcmc.Mixture[int]{Moves: moves},
		"[1 1] must be":         mcmc.Mixture[int]{Weights: []float64{1, 1}, Moves: moves},
		"[2 -1] must be":        mcmc.Mixture[int]{Weights: []float64{2, -1}, Moves: moves},
		"[1 NaN] must be":       mcmc.Mixture[int]{Weights: []float64{1, math.NaN()}, Moves: moves},
	} {
		expect.Panic(t, want, func() { sampler.Step(rand.New(rand.NewPCG(6, 6)), 0) })
	}
}

// Small steps explore a mode, and large ones cross between the two.
func ExampleMixture() {
	walk := func(sigma float64) mcmc.Transition[float64] {
		return mcmc.MH[float64]{LogP: target.TwoModes{Mu: 6}.LogDensity, Proposal: mcmc.RandomWalk{Sigma: sigma}}
	}
	sampler := mcmc.Mixture[float64]{Weights: []float64{0.5, 0.5}, Moves: []mcmc.Transition[float64]{walk(1), walk(12)}}
	chain := mcmc.Run(rand.New(rand.NewPCG(1, 1)), sampler, -6, 100_000)
	right := chain.Trace(func(x float64) float64 { return max(0, math.Copysign(1, x)) })
	fmt.Printf("share of time in the right-hand mode: %.1f\n", stat.Mean(right, nil))
	// Output: share of time in the right-hand mode: 0.5
}
