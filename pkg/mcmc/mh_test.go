package mcmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/target"
)

// expectMean fails unless n independent draws average want, within five standard errors.
func expectMean(t *testing.T, what string, n int, want float64, draw func() float64) {
	t.Helper()
	values := make([]float64, n)
	for i := range values {
		values[i] = draw()
	}
	mean, sd := stat.MeanStdDev(values, nil)
	reference.Compare(t, what, mean, reference.Number(want), 5*sd/math.Sqrt(float64(n))/max(1, math.Abs(want)))
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestMHMovesWithTheProbabilitiesWorkedByHand(t *testing.T) {
	p := []float64{1, 2, 5}
	mh := mcmc.MH[int]{
		LogP:     func(x int) float64 { return math.Log(p[x]) },
		Proposal: mcmc.Finite{Q: mat.NewDense(3, 3, []float64{0, 0.9, 0.1, 0.2, 0.3, 0.5, 1, 0, 0})},
	}
	// P[x][y] = min(Q[x][y], p[y] Q[y][x] / p[x]). Nothing returns from 2 to 1, so 1 never goes to 2.
	want := [][]float64{{0.5, 0.4, 0.1}, {0.2, 0.8, 0}, {0.02, 0, 0.98}}
	rng := rand.New(rand.NewPCG(1, 2))
	for x := range want {
		for y := range want {
			expectMean(t, fmt.Sprintf("P[%d][%d]", x, y), 20_000, want[x][y], func() float64 {
				next, report := mh.Step(rng, x)
				if report.Accepted && next != report.Proposed || !report.Accepted && next != x {
					t.Fatalf("went from %d to %d, and reported %+v", x, next, report)
				}
				return oneIf(next == y)
			})
		}
	}
}

func TestAcceptAtTheExtremes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range [][2]float64{{math.NaN(), 0}, {math.Inf(-1), 0}, {math.Inf(1), 1}, {0, 1}, {math.Log(0.3), 0.3}} {
		expectMean(t, fmt.Sprint("acceptance at ", c[0]), 20_000, c[1], func() float64 { return oneIf(mcmc.Accept(rng, c[0])) })
	}
}

func TestRandomWalkAcceptsAtTheKnownRate(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(1, 2)), target.Normal{Mu: 0, Sigma: 1}
	mh := mcmc.MH[float64]{LogP: p.LogDensity, Proposal: mcmc.RandomWalk{Sigma: 2.4}}
	expectMean(t, "the rate", 10_000, 2/math.Pi*math.Atan(2/2.4), func() float64 {
		return mcmc.Run(rng, mh, p.Draw(rng), 10).AcceptanceRate()
	})
	if end := mcmc.Run(rng, mh, 1000, 5000).States[4999]; math.Abs(end) > 5 {
		t.Errorf("from 1000, where the density underflows, the chain reached only %g", end)
	}
}

func TestRandomWalksHaveGaussianDensitiesAndDraws(t *testing.T) {
	a, b := distuv.Normal{Mu: 1, Sigma: 0.7}.LogProb(3), distuv.Normal{Mu: -2, Sigma: 0.7}.LogProb(0.5)
	walk, x := mcmc.RandomWalkVec{Sigma: 0.7}, []float64{1, -2}
	reference.Compare(t, "the scalar density", mcmc.RandomWalk{Sigma: 0.7}.LogDensity(1, 3), reference.Number(a), 1e-12)
	reference.Compare(t, "the vector density", walk.LogDensity(x, []float64{3, 0.5}), reference.Number(a+b), 1e-12)
	rng := rand.New(rand.NewPCG(1, 2))
	expectMean(t, "the variance of the sum", 20_000, 2*0.7*0.7, func() float64 {
		y, _ := mcmc.Unadjusted[[]float64]{Proposal: walk}.Step(rng, x)
		change := y[0] + y[1] + 1
		return change * change
	})
}

func TestRunKeepsTheStateAfterEachStep(t *testing.T) {
	count := mcmc.TransitionFunc[int](func(_ *rand.Rand, x int) int { return x + 1 })
	chain := mcmc.Run(nil, count, 10, 3)
	halves := chain.Trace(func(x int) float64 { return float64(x) / 2 })
	if !slices.Equal(halves, []float64{5.5, 6, 6.5}) || chain.AcceptanceRate() != 1 {
		t.Errorf("got %+v, with halves %v", chain, halves)
	}
}

func TestRunParallelIsTheSameOnAnyNumberOfCores(t *testing.T) {
	mh := mcmc.MH[float64]{LogP: target.TwoModes{Mu: 2}.LogDensity, Proposal: mcmc.RandomWalk{Sigma: 2}}
	run := func(cores int) []mcmc.Chain[float64] {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return mcmc.RunParallel(rand.New(rand.NewPCG(1, 2)), mh, []float64{0, 0, 50}, 5000)
	}
	chains := run(1)
	if !reflect.DeepEqual(chains, run(4)) {
		t.Error("one core and four gave different chains")
	}
	if reflect.DeepEqual(chains[0], chains[1]) || chains[2].States[0] < 40 {
		t.Error("each chain should have its own generator and its own start")
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for want, use := range map[string]func(){
		"Sigma is 0":    func() { mcmc.RandomWalk{}.Draw(rng, 0) },
		"Sigma is -1":   func() { mcmc.RandomWalkVec{Sigma: -1}.Draw(rng, []float64{0}) },
		"τ is NaN":      func() { mcmc.NewLangevin(nil, nil, math.NaN()) },
		"τ is +Inf":     func() { mcmc.NewLangevinVec(nil, nil, math.Inf(1)) },
		"sums to 0.5":   func() { mcmc.Finite{Q: mat.NewDense(1, 1, []float64{0.5})}.Draw(rng, 0) },
		"Q[0][1] is -1": func() { mcmc.Finite{Q: mat.NewDense(2, 2, []float64{2, -1, 0, 1})}.Draw(rng, 0) },
		"take -1 steps": func() { mcmc.Run(rng, mcmc.MH[int]{}, 0, -1) },
	} {
		expect.Panic(t, want, use)
	}
}

func ExampleMH() {
	rng := rand.New(rand.NewPCG(1, 2))
	logP := func(x float64) float64 { return -(x - 3) * (x - 3) / 2 } // N(3, 1), less its constant
	mh := mcmc.MH[float64]{LogP: logP, Proposal: mcmc.RandomWalk{Sigma: 2.4}}
	chain := mcmc.Run(rng, mh, 0, 100_000)
	fmt.Printf("mean %.1f, acceptance %.1f\n", stat.Mean(chain.States, nil), chain.AcceptanceRate())
	// Output: mean 3.0, acceptance 0.4
}
