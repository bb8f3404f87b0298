package mcmctest_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/mcmctest"
)

var seeds = flag.Int("seeds", 3, "how many seeds TestRejectionRates tries on each sampler")

// With -v, this prints the table of docs/testing-samplers.md.
func TestRejectionRates(t *testing.T) {
	table := "\n| Sampler | Invariant | Reversible | Moves |\n|---|---|---|---|\n"
	for i, s := range slices.Concat(subjects, faint) {
		table += "| " + s.name + " |"
		for _, p := range []struct {
			name  string
			test  func(*rand.Rand) error
			holds bool
		}{{"Invariant", s.Invariant, s.invariant}, {"Reversible", s.Reversible, s.reversible}, {"Moves", s.Moves, s.moves}} {
			rejected := 0
			for seed := range *seeds {
				if p.test(rand.New(rand.NewPCG(uint64(seed), uint64(i)))) != nil {
					rejected++
				}
			}
			if p.holds {
				table += fmt.Sprintf(" %d |", rejected)
			} else {
				table += fmt.Sprintf(" **%d** |", rejected)
			}
			// Reversible takes only one step, so drift is Invariant's to catch.
			mustCatch := !p.holds && i < len(subjects) && (s.invariant || p.name == "Invariant")
			if mustCatch && rejected < *seeds || p.holds && rejected > 0 {
				t.Errorf("%s: %s rejected it on %d of %d seeds; the property is %v", s.name, p.name, rejected, *seeds, p.holds)
			}
		}
		table += "\n"
	}
	t.Log(table)
}

func TestDriftMeasuresTheFault(t *testing.T) {
	err := onNormal(func(rng *rand.Rand, _ float64) float64 { return 1 + 2*rng.NormFloat64() }).Invariant(rand.New(rand.NewPCG(1, 2)))
	d, ok := errors.AsType[*mcmctest.Drift](err)
	if !ok || d.Statistic != "x" || math.Abs(d.MeanShift-1) > 0.08 || math.Abs(d.VarianceRatio-4) > 0.3 {
		t.Errorf("N(1, 4) in place of N(0, 1) gave %v", err)
	}
}

func TestLeavingTheSupport(t *testing.T) {
	s := mcmctest.Discrete([]float64{1, 0, 1}, func(rng *rand.Rand, x int) int {
		if rng.Float64() < 0.01 {
			return 3
		}
		return x
	})
	if s.Invariant(rand.New(rand.NewPCG(1, 2))) == nil {
		t.Error("a chain that leaks into an impossible state passed")
	}
}

func TestConstantStatisticNeedNotMove(t *testing.T) {
	s := onNormal(walk(1))
	s.Statistics = append(s.Statistics, mcmctest.Statistic[float64]{Name: "one", Of: func(float64) float64 { return 1 }})
	if err := s.Moves(rand.New(rand.NewPCG(1, 2))); err != nil {
		t.Error(err)
	}
}

func TestUnusableSamplers(t *testing.T) {
	few := onNormal(walk(1))
	few.Chains = 10
	for want, s := range map[string]mcmctest.Sampler[float64]{
		"needs Exact":         {},
		"at least 100 chains": few,
		"not finite":          onNormal(func(*rand.Rand, float64) float64 { return math.NaN() }),
		"at an exact draw":    mcmctest.Scalar(func(*rand.Rand) float64 { return math.Inf(1) }, walk(1)),
	} {
		for _, test := range []func(*rand.Rand) error{s.Invariant, s.Reversible, s.Moves} {
			if err := test(rand.New(rand.NewPCG(1, 2))); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
	}
}

// Turning round a ring preserves the uniform law, but is not reversible.
func ExampleDiscrete() {
	turn := func(_ *rand.Rand, x int) int { return (x + 1) % 3 }
	s := mcmctest.Discrete([]float64{1, 1, 1}, turn)
	rng := rand.New(rand.NewPCG(1, 2))
	fmt.Println(s.Invariant(rng), s.Moves(rng), s.Reversible(rng) != nil)
	// Output: <nil> <nil> true
}

func BenchmarkInvariant(b *testing.B) {
	s, rng := onNormal(walk(2.4)), rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		if err := s.Invariant(rng); err != nil {
			b.Log(err)
		}
	}
}
