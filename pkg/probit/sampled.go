package probit

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Sampled is the posterior as an average over draws of z.
type Sampled struct {
	model *Model
	z     *mat.Dense // one draw to a row
}

// FromDraws returns the posterior that draws of z given y describe. They come
// from [Model.Step], or from [Model.DrawZ] after any sampler of f.
func (m *Model) FromDraws(zs [][]float64) (*Sampled, error) {
	if len(zs) == 0 {
		return nil, errors.New("probit: there are no draws")
	}
	s := &Sampled{m, mat.NewDense(len(zs), m.Len(), nil)}
	for n, z := range zs {
		if len(z) != m.Len() {
			return nil, fmt.Errorf("probit: draw %d has %d elements, but the model has %d inputs", n, len(z), m.Len())
		}
		if !finite(z) {
			return nil, fmt.Errorf("probit: draw %d holds NaN or an infinity", n)
		}
		for i, y := range m.y {
			if y*z[i] < 0 {
				return nil, fmt.Errorf("probit: draw %d has z[%d] = %.3g, but y[%d] = %v: if these are draws of f, pass each through DrawZ", n, i, z[i], i, y)
			}
		}
		s.z.SetRow(n, z)
	}
	return s, nil
}

// Given returns the normal law of f(x) given each draw z. With kᵢ = k(xᵢ, x), the
// mean is kᵀ(K + I)⁻¹z. The variance k(x, x) − kᵀ(K + I)⁻¹k is the same for all.
func (s *Sampled) Given(x []float64) (means []float64, variance float64) {
	k := s.model.column(x)
	weights := times(s.model.precision, k)
	return times(s.z, weights), max(0, s.model.kernel(x, x)-floats.Dot(k, weights))
}

// Probability returns the average over the draws of Φ(mean / √(1 + variance)).
func (s *Sampled) Probability(x []float64) float64 {
	means, variance := s.Given(x)
	sum := 0.0
	for _, mean := range means {
		sum += Phi(mean / math.Sqrt(1+variance))
	}
	return sum / float64(len(means))
}

// Mean returns the estimate of E[f(x) | y].
func (s *Sampled) Mean(x []float64) float64 {
	means, _ := s.Given(x)
	return stat.Mean(means, nil)
}

// Variance returns the estimate of Var[f(x) | y]: the variance given z, plus the
// variance of the mean given z.
func (s *Sampled) Variance(x []float64) float64 {
	means, variance := s.Given(x)
	return variance + stat.PopVariance(means, nil)
}
