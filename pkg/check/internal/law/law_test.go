package law_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

func TestFitsOnlyTheRightLaw(t *testing.T) {
	for seed := range uint64(50) {
		rng, draws := rand.New(rand.NewPCG(seed, 0)), make([]float64, 8000)
		for i := range draws {
			draws[i] = rng.NormFloat64()
		}
		s := law.Of(draws)
		if !s.Fits(law.Normal(0, 1)) || s.Fits(law.Normal(0.12, 1)) || s.Fits(law.Normal(0, 1.12)) || s.Fits(law.Uniform(-1.8, 1.8)) {
			t.Errorf("seed %d: a wrong verdict on %s", seed, s.Against(law.Normal(0, 1)))
		}
	}
}

// Metropolis on N(0, 1) from 0 stays put with probability 1 − 1/√(1 + σ²), which is 55% at σ = 2.
func TestStepKnowsItsLaw(t *testing.T) {
	right := law.Step{Propose: func(z float64) float64 { return 2 * z }, LogRatio: func(y float64) float64 { return -y * y / 2 }}
	rng := rand.New(rand.NewPCG(1, 2))
	metropolis := func() float64 {
		if y := 2 * rng.NormFloat64(); rng.Float64() < math.Exp(-y*y/2) {
			return y
		}
		return 0
	}
	for range 20 {
		if err := right.Compare("here", 0, metropolis, "wrong"); err != nil {
			t.Fatal(err)
		}
	}
	retrying := func() (y float64) {
		for y == 0 {
			y = metropolis()
		}
		return y
	}
	err := right.Compare("here", 0, retrying, "wrong", append(right.Slips(), check.If(right, "right"))...)
	if err == nil || !strings.HasPrefix(err.Error(), law.Dropped) || !strings.Contains(err.Error(), "should be 55%") {
		t.Errorf("got %v", err)
	}
}
