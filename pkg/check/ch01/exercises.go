// Package ch01 checks the exercises of chapter 01, on Monte Carlo weights.
package ch01

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{Epsilon, Dev, Shrunk, RankOneSolve, UnequalWeights, CorrelatedDev}

// library would do any of them.
var library = []string{"montecarlo"}

const (
	trials    = 40
	tolerance = 1e-9
)

// between draws a number with two decimals, which a student can try by hand.
func between(rng *rand.Rand, lo, hi float64) float64 {
	return math.Round(100*(lo+(hi-lo)*rng.Float64())) / 100
}

func vector(rng *rand.Rand, N int, lo, hi float64) []float64 {
	v := make([]float64, N)
	for n := range v {
		v[n] = between(rng, lo, hi)
	}
	return v
}

// size grows from 2 with the number of the trial.
func size(trial int) int { return 2 + trial/8 }
