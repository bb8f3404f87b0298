// Package ch04 checks the exercises of chapter 04, on Langevin samplers.
package ch04

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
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

// eitherSide is draw.Between with a random sign.
func eitherSide(rng *rand.Rand, lo, hi float64) float64 {
	return math.Copysign(draw.Between(rng, lo, hi), rng.NormFloat64())
}

func sq(x float64) float64 { return x * x }
