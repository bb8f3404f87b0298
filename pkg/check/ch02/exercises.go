// Package ch02 checks the exercises of chapter 02.
package ch02

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
