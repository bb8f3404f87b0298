package rkhs

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Factor is an N×R matrix L for which LLᵀ is close to a Gram matrix K.
type Factor struct {
	Columns  [][]float64 // the R columns of L
	Pivots   []int       // for each column, the input from which it was made
	Residual float64     // no entry of K − LLᵀ is larger than this in size
	// Reached is whether the tolerance was met before the limit on the rank.
	Reached bool
}

// PivotedCholesky builds L a column at a time, always from the input that is
// worst explained so far. It stops when the diagonal of K − LLᵀ is at most tol
// times the largest k(xᵢ, xᵢ), or at maxRank columns. It never forms K: it takes
// O(NR) memory and O(NR²) time. It needs at least one point.
func PivotedCholesky(k Kernel, xs [][]float64, tol float64, maxRank int) Factor {
	left := make([]float64, len(xs)) // the diagonal of K − LLᵀ
	for i, x := range xs {
		left[i] = k(x, x)
	}
	goal := max(tol, 0) * floats.Max(left)
	var L Factor
	for {
		p := floats.MaxIdx(left)
		L.Residual, L.Reached = left[p], left[p] <= goal
		if L.Reached || len(L.Columns) >= maxRank {
			return L
		}
		column := make([]float64, len(xs)) // column p of K − LLᵀ, then scaled
		for i, x := range xs {
			column[i] = k(x, xs[p])
		}
		for _, earlier := range L.Columns {
			floats.AddScaled(column, -earlier[p], earlier)
		}
		floats.Scale(1/math.Sqrt(left[p]), column)
		for i, l := range column {
			left[i] -= l * l
		}
		left[p] = 0 // as it would be without rounding
		L.Columns, L.Pivots = append(L.Columns, column), append(L.Pivots, p)
	}
}

// lowRank is the basis of the R columns of L: w = β, f = Lβ and ‖f‖² = βᵀβ.
type lowRank struct{ Factor }

func (b lowRank) size() int                             { return len(b.Columns) }
func (b lowRank) squaredNorm(beta, _ []float64) float64 { return floats.Dot(beta, beta) }

func (b lowRank) values(beta []float64) []float64 {
	f := make([]float64, len(b.Columns[0]))
	for a, column := range b.Columns {
		floats.AddScaled(f, beta[a], column)
	}
	return f
}

// direction returns (LᵀVL + λI)⁻¹ (Lᵀ(y − μ) − λβ), from a system of size R.
func (b lowRank) direction(y, mu, beta []float64, lambda float64) ([]float64, error) {
	misfit, weighted := along(y, -1, mu), make([]float64, len(y))
	gradient, LVL := make([]float64, len(beta)), newTriangle(len(beta))
	for a, column := range b.Columns {
		gradient[a] = floats.Dot(column, misfit) - lambda*beta[a]
		floats.MulTo(weighted, mu, column)
		for c := range LVL[a] {
			LVL[a][c] = floats.Dot(weighted, b.Columns[c])
		}
	}
	return solveShifted(LVL, lambda, gradient)
}

// alpha returns the weights on the pivots' kernel functions that give f = Lβ.
// The pivots' rows of L form a lower triangle T, and Tᵀα = β.
func (b lowRank) alpha(beta []float64) []float64 {
	alpha := make([]float64, len(beta))
	for a := len(beta) - 1; a >= 0; a-- {
		sum := beta[a]
		for c := a + 1; c < len(beta); c++ {
			sum -= b.Columns[a][b.Pivots[c]] * alpha[c]
		}
		alpha[a] = sum / b.Columns[a][b.Pivots[a]]
	}
	return alpha
}

// semidefinite returns an error if LLᵀ overshoots the diagonal of K, which
// cannot happen with a true kernel.
func (L Factor) semidefinite(k Kernel, xs [][]float64) error {
	first := xs[L.Pivots[0]]
	slack := 1e-6 * k(first, first)
	for i, x := range xs {
		left := k(x, x)
		for _, column := range L.Columns {
			left -= column[i] * column[i]
		}
		if !finite(left) {
			return fmt.Errorf("rkhs: the kernel gives NaN or an infinity at xs[%d] = %v", i, x)
		}
		if left < -slack {
			return fmt.Errorf("rkhs: the kernel is not positive semidefinite on these inputs")
		}
	}
	return nil
}
