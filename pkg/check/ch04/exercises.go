// Package ch04 checks the exercises of chapter 04, on Langevin samplers.
package ch04

import (
	"github.com/cribbook/crib/pkg/check"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	StudentScore, ULAStep, MALALogRatio, MALAStep, RobustLine, ScaledLogQ, ImplicitVariance, MALAChain,
}

// library holds the scores and samplers that the exercises ask for.
var library = []string{"mcmc", "target", "langevin"}

const trials = 40

func sq(x float64) float64 { return x * x }
