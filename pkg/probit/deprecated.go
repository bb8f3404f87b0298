package probit

import "math/rand/v2"

// Sweep returns the state after one sweep of the Gibbs sampler.
//
// Deprecated: Use [Model.Step], the name that every Gibbs sampler here has.
func (m *Model) Sweep(rng *rand.Rand, z []float64) []float64 { return m.Step(rng, z) }
