package derive

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// These functions let a line's Go read like its LaTeX. Each allocates its
// result, where gonum's methods fill in a receiver.

// Sum returns term(0) + … + term(N−1).
func Sum(N int, term func(n int) float64) float64 {
	total := 0.0
	for n := range N {
		total += term(n)
	}
	return total
}

// Identity returns the N×N identity matrix.
func Identity(N int) mat.Matrix { return mat.NewDiagDense(N, slices.Repeat([]float64{1}, N)) }

// Ones returns a column of N ones.
func Ones(N int) mat.Matrix { return Column(slices.Repeat([]float64{1}, N)) }

// Column returns v as a matrix of one column.
func Column(v []float64) mat.Matrix { return mat.NewVecDense(len(v), v) }

// Plus returns the sum of the matrices.
func Plus(first mat.Matrix, rest ...mat.Matrix) mat.Matrix {
	sum := mat.DenseCopyOf(first)
	for _, m := range rest {
		sum.Add(sum, m)
	}
	return sum
}

// Times returns the product of the matrices.
func Times(factors ...mat.Matrix) mat.Matrix {
	var product mat.Dense
	product.Product(factors...)
	return &product
}

// Scalar returns a product that is 1×1, such as wᵀCw, as a number.
func Scalar(factors ...mat.Matrix) float64 {
	product := Times(factors...)
	if r, c := product.Dims(); r != 1 || c != 1 {
		panic(fmt.Sprintf("derive: the product is %d×%d, not a scalar", r, c))
	}
	return product.At(0, 0)
}

// Scaled returns s·A.
func Scaled(s float64, A mat.Matrix) mat.Matrix {
	var scaled mat.Dense
	scaled.Scale(s, A)
	return &scaled
}

// Inverse returns A⁻¹, by elimination. It panics if A is singular.
func Inverse(A mat.Matrix) mat.Matrix {
	var inverse mat.Dense
	if err := inverse.Inverse(A); err != nil {
		panic("derive: " + err.Error())
	}
	return &inverse
}
