package boltzmann

import "math/rand/v2"

// Score returns log P(y) + log 𝒵.
//
// Deprecated: Use [Machine.LogUnnormalised]. In the other packages a score is ∇ log p.
func (m Machine) Score(y []float64) float64 { return m.LogUnnormalised(y) }

// Score returns log P(x) + log 𝒵.
//
// Deprecated: Use [RBM.LogUnnormalised]. In the other packages a score is ∇ log p.
func (r RBM) Score(x []float64) float64 { return r.LogUnnormalised(x) }

// Sweep is one sweep of Gibbs sampling that overwrites y.
//
// Deprecated: Use [Machine.Step] or [Machine.StepClamped]. Like every other
// sampler's step, they return the new state and leave the old one alone.
func (m Machine) Sweep(rng *rand.Rand, y []float64, clamped int) {
	copy(y, m.StepClamped(rng, y, clamped))
}
