package probit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

// Orthant returns P(yᵢzᵢ > 0 for every i), where z ~ N(0, cov) and each yᵢ is ±1.
// The covariance must be positive definite, with at most MaxExact + 1 rows.
func Orthant(cov mat.Symmetric, y []float64) (float64, error) {
	if err := checkLabels(y); err != nil {
		return 0, err
	}
	switch n := cov.SymmetricDim(); {
	case n != len(y):
		return 0, fmt.Errorf("probit: the covariance has %d rows, but there are %d labels", n, len(y))
	case n > MaxExact+1:
		return 0, fmt.Errorf("probit: an orthant probability in %d dimensions is past the limit of %d", n, MaxExact+1)
	case !new(mat.Cholesky).Factorize(cov):
		return 0, errors.New("probit: the covariance is not positive definite; did you mean K + I?")
	}
	return signed(cov, y).positive(), nil
}

// A gaussian is a small normal distribution of mean 0, given by its covariance.
type gaussian [][]float64

func newGaussian(n int, cov func(i, j int) float64) gaussian {
	s, data := make(gaussian, n), make([]float64, n*n)
	for i := range s {
		s[i] = data[i*n : (i+1)*n]
		for j := range n {
			s[i][j] = cov(i, j)
		}
	}
	return s
}

// signed returns the law of wᵢ = yᵢzᵢ, where z ~ N(0, cov).
func signed(cov mat.Symmetric, y []float64) gaussian {
	return newGaussian(len(y), func(i, j int) float64 { return y[i] * y[j] * cov.At(i, j) })
}

func (s gaussian) correlation(i, j int) float64 { return s[i][j] / math.Sqrt(s[i][i]*s[j][j]) }

// givenZero returns the law of the other coordinates, given that coordinate k is 0.
func (s gaussian) givenZero(k int) gaussian {
	skip := func(i int) int {
		if i >= k {
			return i + 1
		}
		return i
	}
	return newGaussian(len(s)-1, func(i, j int) float64 {
		i, j = skip(i), skip(j)
		return s[i][j] - s[i][k]*s[k][j]/s[k][k]
	})
}

// positive returns the probability that every coordinate is positive. Up to
// three dimensions it is 2⁻ⁿ(1 + (2/π) Σ arcsin ρᵢⱼ), summed over i < j.
func (s gaussian) positive() float64 {
	n := len(s)
	if n > 3 {
		return s.plackett()
	}
	sum := 1.0
	for j := range n {
		for i := range j {
			sum += 2 / math.Pi * math.Asin(s.correlation(i, j))
		}
	}
	return math.Ldexp(sum, -n)
}

// plackett starts from independent coordinates, where the probability is 2⁻ⁿ,
// and integrates its derivative as the correlations tρᵢⱼ grow from t = 0 to 1.
// The derivative in one correlation is the density of that pair at (0, 0), times
// an orthant probability in the other n − 2 coordinates (Plackett, 1954).
func (s gaussian) plackett() float64 {
	n := len(s)
	rho := newGaussian(n, s.correlation)
	derivative := func(t float64) float64 {
		at := newGaussian(n, func(i, j int) float64 {
			if i == j {
				return 1
			}
			return t * rho[i][j]
		})
		sum := 0.0
		for j := 1; j < n; j++ {
			rest := at.givenZero(j)
			for i := range j {
				density := 1 / (2 * math.Pi * math.Sqrt(1-at[i][j]*at[i][j]))
				sum += rho[i][j] * density * rest.givenZero(i).positive()
			}
		}
		return sum
	}
	// The integrand is singular at t = 1/(1 − λ), for the least eigenvalue λ of ρ.
	// Putting t = (1 − λᵘ)/(1 − λ) crowds the nodes towards that end.
	lambda := 0.5
	var eigen mat.EigenSym
	if eigen.Factorize(mat.NewSymDense(n, slices.Concat(rho...)), false) {
		lambda = min(max(eigen.Values(nil)[0], 1e-16), lambda)
	}
	integral := quad.Fixed(func(u float64) float64 {
		power := math.Pow(lambda, u)
		return derivative((1-power)/(1-lambda)) * -math.Log(lambda) * power / (1 - lambda)
	}, 0, 1, 24-int(5*math.Log(lambda)), nil, 0)
	return math.Ldexp(1, -n) + integral
}
