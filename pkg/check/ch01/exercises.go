// Package ch01 checks the exercises of chapter 01, on Monte Carlo weights.
package ch01

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{Epsilon, Dev, Shrunk, RankOneSolve, UnequalWeights, CorrelatedDev}

// library would do any of them.
var library = []string{"montecarlo"}

const trials = 40

// size grows from 2 with the number of the trial, and is 1 in the last.
func size(trial int) int {
	if trial == trials-1 {
		return 1
	}
	return 2 + trial/4
}
