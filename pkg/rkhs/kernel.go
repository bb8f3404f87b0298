// Package rkhs holds positive semidefinite kernels, and Poisson regression in
// the reproducing kernel Hilbert space (RKHS) that a kernel defines.
//
// A point is a []float64 of any dimension. [Points] turns numbers into points.
package rkhs

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Kernel is a symmetric function k(x, z) whose Gram matrices are all positive
// semidefinite. This package's kernels panic if x and z differ in dimension.
type Kernel func(x, z []float64) float64

// RBF returns the radial basis function kernel with length scale ℓ,
//
//	k(x, z) = exp(−‖x − z‖² / 2ℓ²).
//
// It panics unless ℓ > 0.
func RBF(ell float64) Kernel {
	mustBePositive("the length scale", ell)
	return func(x, z []float64) float64 {
		return math.Exp(-squaredDistance(x, z, ell) / 2)
	}
}

// Matern returns the Matérn kernel with smoothness ν and length scale ℓ. With
// s = √(2ν) ‖x − z‖ / ℓ,
//
//	ν = 0.5:  k(x, z) = exp(−s)
//	ν = 1.5:  k(x, z) = (1 + s) exp(−s)
//	ν = 2.5:  k(x, z) = (1 + s + s²/3) exp(−s)
//
// It panics for any other ν, and unless ℓ > 0.
func Matern(nu, ell float64) Kernel {
	mustBePositive("the length scale", ell)
	if nu != 0.5 && nu != 1.5 && nu != 2.5 {
		panic(fmt.Sprintf("rkhs: the smoothness ν is %v, but must be 0.5, 1.5 or 2.5", nu))
	}
	return func(x, z []float64) float64 {
		s := math.Sqrt(2 * nu * squaredDistance(x, z, ell))
		switch nu {
		case 0.5:
			return math.Exp(-s)
		case 1.5:
			return (1 + s) * math.Exp(-s)
		default:
			return (1 + s + s*s/3) * math.Exp(-s)
		}
	}
}

// Polynomial returns the kernel k(x, z) = (xᵀz + c)^degree. Degree 0 gives the
// constant kernel. It panics if degree or c is negative.
func Polynomial(degree int, c float64) Kernel {
	if degree < 0 || c < 0 || math.IsNaN(c) {
		panic(fmt.Sprintf("rkhs: a polynomial kernel needs degree ≥ 0 and c ≥ 0, not %d and %v", degree, c))
	}
	return func(x, z []float64) float64 {
		mustMatch(x, z)
		return math.Pow(floats.Dot(x, z)+c, float64(degree))
	}
}

// Scale returns the kernel s2·k(x, z). It panics unless s2 > 0.
func (k Kernel) Scale(s2 float64) Kernel {
	mustBePositive("the scale", s2)
	return func(x, z []float64) float64 { return s2 * k(x, z) }
}

// Points returns each number as a point of dimension one.
func Points(xs []float64) [][]float64 {
	points := make([][]float64, len(xs))
	for i, x := range xs {
		points[i] = []float64{x}
	}
	return points
}

// Gram returns the matrix K with Kᵢⱼ = k(xᵢ, xⱼ). It needs at least one point.
func Gram(k Kernel, xs [][]float64) *mat.SymDense {
	K := mat.NewSymDense(len(xs), nil)
	for i := range xs {
		for j := i; j < len(xs); j++ {
			K.SetSym(i, j, k(xs[i], xs[j]))
		}
	}
	return K
}

// Cross returns the matrix with k(xᵢ, zⱼ) in row i and column j. It needs at
// least one point on each side.
func Cross(k Kernel, xs, zs [][]float64) *mat.Dense {
	K := mat.NewDense(len(xs), len(zs), nil)
	for i, x := range xs {
		for j, z := range zs {
			K.Set(i, j, k(x, z))
		}
	}
	return K
}

// squaredDistance returns ‖x − z‖² / ℓ².
func squaredDistance(x, z []float64, ell float64) float64 {
	mustMatch(x, z)
	sum := 0.0
	for i := range x {
		d := (x[i] - z[i]) / ell
		sum += d * d
	}
	return sum
}

func mustMatch(x, z []float64) {
	if len(x) != len(z) {
		panic(fmt.Sprintf("rkhs: a kernel was given points of dimensions %d and %d", len(x), len(z)))
	}
}

func mustBePositive(name string, v float64) {
	if v <= 0 || !finite(v) {
		panic(fmt.Sprintf("rkhs: %s is %v, but must be positive and finite", name, v))
	}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
