// Package ch01 checks the exercises of chapter 01, on Monte Carlo weights.
package ch01

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{Epsilon, Dev, Shrunk, RankOneSolve, UnequalWeights, CorrelatedDev}

// library would do any of them.
var library = []string{"montecarlo"}

const (
	trials    = 40
	tolerance = 1e-9
)

// size grows from 2 with the number of the trial.
func size(trial int) int { return 2 + trial/8 }
