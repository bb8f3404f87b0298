// Package ch06 checks the exercises of chapter 06.
package ch06

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	MixtureLogAlpha, ScheduleMatrix, BalanceVerdicts, IrreversiblePair, BiasedChoice, RivalSweep, VaryingStep,
}
