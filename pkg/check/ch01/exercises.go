// Package ch01 checks the exercises of chapter 01.
package ch01

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
