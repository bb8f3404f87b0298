package rkhs

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrNotConverged is wrapped by the error from a fit that did not reach the maximum.
var ErrNotConverged = errors.New("rkhs: the fit did not converge")

// converged is the change in the log means below which Newton's method stops.
const converged = 1e-8

// maxIterations is the usual limit on the number of steps.
const maxIterations = 200

// NewtonStep returns d = (VK + λI)⁻¹(y − μ − λα), where V = diag(μ).
func NewtonStep(K mat.Matrix, y, alpha []float64, lambda float64) ([]float64, error) {
	N, mu := len(y), Means(K, alpha)
	var B mat.Dense
	B.Mul(mat.NewDiagDense(N, mu), K)
	for i := range N {
		B.Set(i, i, B.At(i, i)+lambda)
	}
	var d mat.VecDense
	if err := d.SolveVec(&B, mat.NewVecDense(N, residual(y, mu, alpha, lambda))); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotConverged, err)
	}
	return d.RawVector().Data, nil
}

// Newton returns the α that maximises J, by damped Newton steps from α = 0.
// [Poisson.Fit] checks its data, and then takes the same steps by a quicker route.
func Newton(K mat.Matrix, y []float64, lambda float64) ([]float64, error) {
	mustBePositive("λ", lambda)
	alpha := make([]float64, len(y))
	for range maxIterations {
		d, err := NewtonStep(K, y, alpha, lambda)
		if err != nil {
			return nil, err
		}
		J := func(t float64) float64 { return Objective(K, y, along(alpha, t, d), lambda) }
		delta := Apply(K, d) // what the full step adds to f
		alpha = along(alpha, halve(delta, J(0), J), d)
		if floats.Norm(delta, math.Inf(1)) < converged {
			return alpha, nil
		}
	}
	return nil, fmt.Errorf("%w in %d iterations", ErrNotConverged, maxIterations)
}

// halve returns the first of t = 1, ½, ¼, … at which J(t) is above its value now.
// A Newton step that adds at most 1 to every log mean cannot lower J, so it is
// taken on trust: near the maximum, rounding would hide the gain.
func halve(delta []float64, now float64, J func(t float64) float64) float64 {
	t := 1.0
	for t*floats.Max(delta) > 1 {
		if J(t) > now { // false if J(t) is NaN
			break
		}
		t /= 2
	}
	return t
}

// along returns x + td.
func along(x []float64, t float64, d []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, t, d)
}
