// Package ch03 checks the exercises of chapter 03.
package ch03

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
