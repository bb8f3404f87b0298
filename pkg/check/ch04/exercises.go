// Package ch04 checks the exercises of chapter 04, on Langevin samplers.
package ch04

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	StudentScore, ULAStep, MALALogRatio, MALAStep, RobustLine, ScaledLogQ, ImplicitVariance, MALAChain,
}

// library holds the scores and samplers that the exercises ask for.
var library = []string{"mcmc", "target", "langevin"}

const (
	trials    = 40
	tolerance = 1e-8
)

// between draws a number with two decimals, which a student can try by hand.
func between(rng *rand.Rand, lo, hi float64) float64 {
	return math.Round(100*(lo+(hi-lo)*rng.Float64())) / 100
}

// eitherSide is between with a random sign.
func eitherSide(rng *rand.Rand, lo, hi float64) float64 {
	return math.Copysign(between(rng, lo, hi), rng.NormFloat64())
}

func vector(rng *rand.Rand, n int, lo, hi float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = between(rng, lo, hi)
	}
	return v
}

func sq(x float64) float64 { return x * x }
