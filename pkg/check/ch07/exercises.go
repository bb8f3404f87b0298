// Package ch07 checks the exercises of chapter 07.
package ch07

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
