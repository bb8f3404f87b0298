// Package ch00 checks the exercises of chapter 00.
package ch00

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
