package hmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/hmc"
)

// A coin shows 14 heads and 6 tails. With a flat prior, the chance of heads has mean 15/22.
func ExampleSample() {
	logp := func(x, grad []float64) float64 {
		grad[0] = 14/x[0] - 6/(1-x[0])
		return 14*math.Log(x[0]) + 6*math.Log(1-x[0])
	}
	fit, err := hmc.Sample(rand.New(rand.NewPCG(1, 2)), 1, logp, hmc.Options{Constraints: []hmc.Constraint{hmc.Bounded(1, 0, 1)}})
	if err != nil {
		panic(err)
	}
	heads := fit.Summary().Parameters[0]
	fmt.Printf("%.1f ± %.1f\n", heads.Mean, heads.SD)
	// Output: 0.7 ± 0.1
}
