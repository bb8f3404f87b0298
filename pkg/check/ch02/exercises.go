// Package ch02 checks the exercises of chapter 02.
package ch02

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	HastingsLogAlpha, HastingsMatrix, MetropolisChain, ScaleStep, GraphStep, BatchMeansError, PositiveStep, JumpLaw,
}

// Diagnoses that several exercises share.
const (
	noQRatio     = "the q ratio is missing: only a symmetric proposal lets q(y, x)/q(x, y) cancel"
	qUpsideDown  = "the q ratio is upside down: the reverse move q(y, x) goes on top"
	rawDensities = "raw densities underflow far from the mode, and 0/0 is NaN: subtract the logs before any exp"
	notMH        = "a step does not have the law of Metropolis–Hastings with this proposal"
)

// builtMH lists the course's own Metropolis–Hastings.
var builtMH = []string{"mcmc.MH", "markov.MH"}

// logNormal is the log density of N(0, 1), up to a constant.
func logNormal(x float64) float64 { return -x * x / 2 }
