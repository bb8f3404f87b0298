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

// An Iteration is the state of a fit after one Newton step.
type Iteration struct {
	LogMeans  []float64 // f at each input
	Objective float64   // J
	Damping   float64   // the fraction t of the full step that was taken
	Change    float64   // the most that the full step would move a log mean
}

// A basis writes a function f in terms of a vector of weights w.
type basis interface {
	size() int
	values(w []float64) []float64
	squaredNorm(w, f []float64) float64
	direction(y, mu, w []float64, lambda float64) ([]float64, error)
}

// newton maximises J from f = 0, and returns the weights at the maximum.
func newton(b basis, y []float64, lambda float64, limit int) ([]float64, []Iteration, error) {
	J := func(w, f []float64) float64 { return LogLikelihood(y, f) - lambda/2*b.squaredNorm(w, f) }
	w, f := make([]float64, b.size()), make([]float64, len(y))
	history := []Iteration{{LogMeans: f, Objective: J(w, f)}}
	for i := range limit {
		d, err := b.direction(y, exp(f), w, lambda)
		if err != nil {
			return nil, nil, err
		}
		delta := b.values(d) // what the full step adds to f
		t := halve(delta, history[i].Objective, func(t float64) float64 {
			return J(along(w, t, d), along(f, t, delta))
		})
		w, f = along(w, t, d), along(f, t, delta)
		change := floats.Norm(delta, math.Inf(1))
		history = append(history, Iteration{f, J(w, f), t, change})
		if change < converged {
			return w, history, nil
		}
	}
	return nil, nil, fmt.Errorf("%w in %d iterations: the last step was of size %.2g. Raise MaxIterations or λ",
		ErrNotConverged, limit, history[limit].Change)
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

// dense is the basis of all N kernel functions: w = α and f = Kα.
type dense struct {
	K *mat.SymDense
	B triangle // room for SKS, which every step uses again
}

func (b dense) size() int                              { return b.K.SymmetricDim() }
func (b dense) values(alpha []float64) []float64       { return Apply(b.K, alpha) }
func (b dense) squaredNorm(alpha, f []float64) float64 { return floats.Dot(alpha, f) }

// direction returns d = (VK + λI)⁻¹ r, as S (SKS + λI)⁻¹ S⁻¹ r with S = √V.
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

// solveShifted returns (A + λI)⁻¹ r for a semidefinite A. It overwrites A and r.
func solveShifted(A triangle, lambda float64, r []float64) ([]float64, error) {
	for i := range A {
		A[i][i] += lambda
	}
	if A.factorise() {
		if A.solve(r); finite(floats.Sum(r)) {
			return r, nil
		}
	}
	return nil, fmt.Errorf("%w: Newton's equations have no usable solution. Either the kernel is not "+
		"positive semidefinite, or λ = %g is too small beside the counts and the kernel's values", ErrNotConverged, lambda)
}
