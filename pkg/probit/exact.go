package probit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxExact is the most points that [Model.Exact] accepts. Every two more would
// multiply its time by about a thousand.
const MaxExact = 6

// Exact is the posterior of a small model, from orthant probabilities of
// N(0, K + I). Their absolute error is about 1e-12.
type Exact struct {
	// Evidence is P(y), the probability of the labels under the prior.
	Evidence float64

	model *Model
	alpha []float64 // (K + I)⁻¹ E[z | y]
}

// Exact solves a model of at most MaxExact points.
func (m *Model) Exact() (*Exact, error) {
	if m.Len() > MaxExact {
		return nil, fmt.Errorf("probit: the exact answer takes at most %d points, not %d: sample, or use Laplace", MaxExact, m.Len())
	}
	w := signed(m.cov, m.y)
	e := &Exact{Evidence: w.positive(), model: m, alpha: make([]float64, m.Len())}
	// (K + I)⁻¹z times the density of z is minus that density's gradient, so its
	// integral over the orthant is an integral over the faces zᵢ = 0 (Tallis, 1961).
	for i, y := range m.y {
		face := w.givenZero(i).positive() / math.Sqrt(2*math.Pi*w[i][i])
		e.alpha[i] = y * face / e.Evidence
	}
	return e, nil
}

// Probability returns P(y, +1 at x) / P(y).
func (e *Exact) Probability(x []float64) float64 {
	m, n := e.model, e.model.Len()
	k := append(m.column(x), m.kernel(x, x)+1)
	y := append(slices.Clone(m.y), 1)
	joint := newGaussian(n+1, func(i, j int) float64 {
		if max(i, j) == n {
			return y[i] * y[j] * k[min(i, j)]
		}
		return y[i] * y[j] * m.cov.At(i, j)
	})
	return joint.positive() / e.Evidence
}

// Mean returns E[f(x) | y].
func (e *Exact) Mean(x []float64) float64 { return floats.Dot(e.model.column(x), e.alpha) }
