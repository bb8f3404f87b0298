package probit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Step is one sweep of the Gibbs sampler for z given y, with f integrated out.
// In a copy of z, it redraws each zᵢ in turn given the others: for
// A = (K + I)⁻¹, that is N(zᵢ − (Az)ᵢ/Aᵢᵢ, 1/Aᵢᵢ) held to the sign of yᵢ.
// The labels make a good start.
func (m *Model) Step(rng *rand.Rand, z []float64) []float64 {
	m.checkState(z)
	z = slices.Clone(z)
	for i, y := range m.y {
		a := m.precision.RawRowView(i)
		mean := z[i] - floats.Dot(a, z)/a[i]
		z[i] = withSign(rng, y, mean, 1/math.Sqrt(a[i]))
	}
	return z
}

// DrawZ draws z given f and y. Each zᵢ is N(fᵢ, 1) held to the sign of yᵢ.
// It turns a draw of f from the posterior into one of z.
func (m *Model) DrawZ(rng *rand.Rand, f []float64) []float64 {
	m.checkState(f)
	z := make([]float64, len(f))
	for i, y := range m.y {
		z[i] = withSign(rng, y, f[i], 1)
	}
	return z
}

// DrawF draws f given z, from N((I − A)z, I − A) with A = (K + I)⁻¹. It turns a
// draw of z from the posterior into one of f. It corrects a draw (f₀, z₀) from
// the prior: f = f₀ + (I − A)(z − z₀).
func (m *Model) DrawF(rng *rand.Rand, z []float64) []float64 {
	m.checkState(z)
	f := m.DrawPrior(rng)
	gap := make([]float64, len(z))
	for i := range z {
		gap[i] = z[i] - (f[i] + rng.NormFloat64())
	}
	floats.Add(f, gap)
	floats.Sub(f, times(m.precision, gap))
	return f
}
