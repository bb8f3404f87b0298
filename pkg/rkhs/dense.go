package rkhs

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// dense is the basis of all N kernel functions: w = α and f = Kα.
type dense struct {
	K *mat.SymDense
	B triangle // room for SKS, which every step uses again
}

func (b dense) size() int                              { return b.K.SymmetricDim() }
func (b dense) values(alpha []float64) []float64       { return Apply(b.K, alpha) }
func (b dense) squaredNorm(alpha, f []float64) float64 { return floats.Dot(alpha, f) }

// direction returns [NewtonStep]'s d = (VK + λI)⁻¹ r, as S (SKS + λI)⁻¹ S⁻¹ r with
// S = √V. That matrix is symmetric, so it has a Cholesky factor.
func (b dense) direction(y, mu, alpha []float64, lambda float64) ([]float64, error) {
	s := make([]float64, len(mu))
	for i := range s {
		s[i] = math.Sqrt(max(mu[i], 1e-200)) // a mean can underflow to 0
	}
	for i, row := range b.B {
		for j := range row {
			row[j] = s[i] * b.K.At(i, j) * s[j]
		}
	}
	r := residual(y, mu, alpha, lambda)
	floats.Div(r, s)
	d, err := solveShifted(b.B, lambda, r)
	if err != nil {
		return nil, err
	}
	floats.Mul(d, s)
	return d, nil
}
