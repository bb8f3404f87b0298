package mcmctest_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/mcmctest"
)

// normalMean is the model x ~ N(0, 1), y ~ N(x, 1), whose posterior is N(y/2, 1/2).
func normalMean(step func(rng *rand.Rand, x, y float64) float64) mcmctest.Joint[float64, float64] {
	return mcmctest.Joint[float64, float64]{
		Prior:         (*rand.Rand).NormFloat64,
		Data:          func(rng *rand.Rand, x float64) float64 { return x + rng.NormFloat64() },
		Step:          step,
		LogLikelihood: func(x, y float64) float64 { return -(y - x) * (y - x) / 2 },
		Statistics:    []mcmctest.Statistic[float64]{{Name: "x", Of: func(x float64) float64 { return x }}},
	}
}

func posteriorDraw(rng *rand.Rand, _, y float64) float64 { return y/2 + rng.NormFloat64()/math.Sqrt2 }

func TestGewekeAcceptsCorrectSamplers(t *testing.T) {
	slowWalk := func(rng *rand.Rand, x, y float64) float64 {
		logP := func(x float64) float64 { return -x*x/2 - (y-x)*(y-x)/2 }
		if next := x + 0.05*rng.NormFloat64(); -rng.ExpFloat64() < logP(next)-logP(x) {
			return next
		}
		return x
	}
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 5))
		if err := errors.Join(normalMean(posteriorDraw).Geweke(rng), normalMean(slowWalk).Geweke(rng)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestGewekeCatchesFaults(t *testing.T) {
	for _, c := range []struct {
		fault, want string
		step        func(rng *rand.Rand, x, y float64) float64
	}{
		{"ignores the data", "the log-likelihood", func(rng *rand.Rand, _, _ float64) float64 { return rng.NormFloat64() }},
		{"ignores the prior", "not invariant", func(rng *rand.Rand, _, y float64) float64 { return y + rng.NormFloat64() }},
		{"variance for sd", "not invariant", func(rng *rand.Rand, _, y float64) float64 { return y/2 + rng.NormFloat64()/2 }},
		{"stays put", "never moves", func(_ *rand.Rand, x, _ float64) float64 { return x }},
		{"gives NaN", "not finite", func(*rand.Rand, float64, float64) float64 { return math.NaN() }},
	} {
		if err := normalMean(c.step).Geweke(rand.New(rand.NewPCG(1, 5))); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("a sampler that %s gave %v, which does not mention %q", c.fault, err, c.want)
		}
	}
	if err := normalMean(nil).Geweke(rand.New(rand.NewPCG(1, 5))); !strings.Contains(fmt.Sprint(err), "a Joint needs") {
		t.Errorf("with no Step: %v", err)
	}
}

func ExampleJoint_Geweke() {
	rng := rand.New(rand.NewPCG(1, 1))
	fmt.Println(normalMean(posteriorDraw).Geweke(rng))

	ignoresData := func(rng *rand.Rand, _, _ float64) float64 { return rng.NormFloat64() }
	var drift *mcmctest.Drift
	if errors.As(normalMean(ignoresData).Geweke(rng), &drift) {
		fmt.Println("drift in", drift.Statistic)
	}
	// Output:
	// <nil>
	// drift in the log-likelihood
}
