package rkhs

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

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

// newtonIn is [Newton], tuned. Read that first: a test holds the two equal. This
// works in any basis, carries f along beside the weights, and records each step.
func newtonIn(b basis, y []float64, lambda float64, limit int) ([]float64, []Iteration, error) {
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
