// Package ch08 checks the exercises of chapter 08, on Hamiltonian Monte Carlo.
package ch08

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{Trajectory, EnergyAcceptance, WhitenedScore, FreeCoin, ShadowEnergy, HMCStep}

// library holds the samplers and transforms that the exercises ask for.
var library = []string{"hmc", "mcmc"}

const trials = 40

// coupled is the score of a target that is not Gaussian, and whose coordinates are dependent.
func coupled(x []float64) []float64 {
	size := 1.0
	for _, v := range x {
		size += v * v
	}
	s := make([]float64, len(x))
	for i, v := range x {
		s[i] = -v - 2*v/size
	}
	return s
}

// coupledText names coupled in a message.
const coupledText = "the score −x − 2x/(1 + |x|²)"
