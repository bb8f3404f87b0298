// Package ch04 checks the exercises of chapter 04.
package ch04

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{}
