// Package ch05 checks the exercises of chapter 05.
package ch05

import (
	"math"

	"github.com/cribbook/crib/pkg/check"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	ProbitLogLikelihood, PairEvidence, ProbitPredict, NormalBetween, CensoredSweep, MeanAfterLabel, MendedPCN,
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
