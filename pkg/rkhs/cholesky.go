package rkhs

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// A triangle is the lower half of a square matrix: row i has i+1 entries.
type triangle [][]float64

func newTriangle(n int) triangle {
	A, entries := make(triangle, n), make([]float64, n*(n+1)/2)
	for i := range A {
		A[i], entries = entries[:i+1], entries[i+1:]
	}
	return A
}

// band is how many columns are factorised in one sweep down the matrix. That
// many rows stay in the processor's cache while all the others pass by.
const band = 32

// factorise overwrites a symmetric A with the triangle T for which A = TTᵀ, and
// reports whether A was positive definite. Each entry comes from those to its left:
//
//	Tᵢⱼ = (Aᵢⱼ − Σₖ TᵢₖTⱼₖ) / Tⱼⱼ,   Tᵢᵢ = √(Aᵢᵢ − Σₖ Tᵢₖ²).
//
// This is nearly all the work of a dense fit, and mat.Cholesky takes several
// times as long. The result is the same on any number of cores.
func (A triangle) factorise() bool {
	for lo := 0; lo < len(A); lo += band {
		hi := min(lo+band, len(A))
		for i := lo; i < hi; i++ {
			A.finishRow(A[i], lo, i)
			left := A[i][i] - floats.Dot(A[i][:i], A[i][:i])
			if !(left > 0) {
				return false
			}
			A[i][i] = math.Sqrt(left)
		}
		// The rows below do not depend on each other.
		var working sync.WaitGroup
		share := max(4*band, (len(A)-hi)/runtime.GOMAXPROCS(0)+1)
		for rows := range slices.Chunk(A[hi:], share) {
			working.Go(func() {
				for _, row := range rows {
					A.finishRow(row, lo, hi)
				}
			})
		}
		working.Wait()
	}
	return true
}

// finishRow turns entries lo, …, hi−1 of a row of A into those of T.
func (A triangle) finishRow(row []float64, lo, hi int) {
	for j := lo; j < hi; j++ {
		row[j] = (row[j] - floats.Dot(row[:j], A[j][:j])) / A[j][j]
	}
}

// solve overwrites r with (TTᵀ)⁻¹ r.
func (T triangle) solve(r []float64) {
	for i, row := range T {
		r[i] = (r[i] - floats.Dot(row[:i], r[:i])) / row[i]
	}
	for i := len(T) - 1; i >= 0; i-- {
		r[i] /= T[i][i]
		floats.AddScaled(r[:i], -r[i], T[i][:i])
	}
}
