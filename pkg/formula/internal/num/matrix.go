package num

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// A Matrix has R rows and C columns, stored by rows. No operation changes its operands.
type Matrix struct {
	R, C int
	A    []Num
}

// Fill returns the r × c matrix with the entries f(i, j), counted from 0.
func Fill(r, c int, f func(i, j int) Num) *Matrix {
	m := &Matrix{r, c, make([]Num, r*c)}
	for k := range m.A {
		m.A[k] = f(k/c, k%c)
	}
	return m
}

// Column returns the entries as a column.
func Column(entries []Num) *Matrix { return &Matrix{len(entries), 1, entries} }

// Diagonal returns the n × n matrix with the diagonal f(i).
func Diagonal(n int, f func(i int) Num) *Matrix {
	return Fill(n, n, func(i, j int) Num {
		if i != j {
			return Num{}
		}
		return f(i)
	})
}

// From copies one of gonum's matrices.
func From(a mat.Matrix) *Matrix {
	r, c := a.Dims()
	return Fill(r, c, func(i, j int) Num { return Of(a.At(i, j)) })
}

// Dense returns the real parts of m. The second result says whether those are all that it has, and are finite.
func (m *Matrix) Dense() (*mat.Dense, bool) {
	data, plain := make([]float64, len(m.A)), true
	for k, x := range m.A {
		data[k], plain = x.V, plain && x.Plain() && !math.IsNaN(x.V) && !math.IsInf(x.V, 0)
	}
	return mat.NewDense(m.R, m.C, data), plain
}

// At returns an entry, counted from 0.
func (m *Matrix) At(i, j int) Num { return m.A[i*m.C+j] }

// IsVector reports whether m is one row or one column.
func (m *Matrix) IsVector() bool { return m.R == 1 || m.C == 1 }

// T returns the transpose.
func (m *Matrix) T() *Matrix { return Fill(m.C, m.R, func(i, j int) Num { return m.At(j, i) }) }

// Map applies f to each entry.
func (m *Matrix) Map(f func(Num) Num) *Matrix {
	return Fill(m.R, m.C, func(i, j int) Num { return f(m.At(i, j)) })
}

// Times returns the product mb.
func (m *Matrix) Times(b *Matrix) *Matrix {
	return Fill(m.R, b.C, func(i, j int) (sum Num) {
		for k := range m.C {
			sum = Add(sum, Mul(m.At(i, k), b.At(k, j)))
		}
		return sum
	})
}

// Kronecker returns m ⊗ b.
func (m *Matrix) Kronecker(b *Matrix) *Matrix {
	return Fill(m.R*b.R, m.C*b.C, func(i, j int) Num { return Mul(m.At(i/b.R, j/b.C), b.At(i%b.R, j%b.C)) })
}

// Invert returns the inverse and the determinant of a square matrix. If it is
// singular as far as rounding can tell, they are undefined and 0. gonum's
// factorisations would lose the derivatives.
func (m *Matrix) Invert() (inverse *Matrix, det Num) {
	n, largest := m.R, 0.0
	a := m.Map(func(x Num) Num { largest = max(largest, math.Abs(x.V)); return x })
	inverse, det = Diagonal(n, func(int) Num { return Of(1) }), Of(1)
	for k := range n {
		p := k
		for i := k; i < n; i++ {
			if math.Abs(a.At(i, k).V) > math.Abs(a.At(p, k).V) {
				p = i
			}
		}
		pivot := a.At(p, k)
		if !(math.Abs(pivot.V) > 1e-10*largest) {
			return m.Map(func(Num) Num { return NaN() }), Of(0 * largest)
		}
		if det = Mul(det, pivot); p != k {
			det = Neg(det)
		}
		for _, x := range [...]*Matrix{inverse, a} { // a goes last, since its column k is the multipliers
			for j := range n {
				x.A[k*n+j], x.A[p*n+j] = x.A[p*n+j], x.A[k*n+j]
				x.A[k*n+j] = Div(x.A[k*n+j], pivot)
			}
		}
		for i := range n {
			if factor := a.At(i, k); i != k {
				for j := range n {
					a.A[i*n+j] = Sub(a.At(i, j), Mul(factor, a.At(k, j)))
					inverse.A[i*n+j] = Sub(inverse.At(i, j), Mul(factor, inverse.At(k, j)))
				}
			}
		}
	}
	return inverse, det
}

// Cholesky returns the lower triangular L with LLᵀ = m. It is undefined unless m is positive definite.
func (m *Matrix) Cholesky() *Matrix {
	l := m.Map(func(Num) Num { return Num{} })
	for i := range m.R {
		for j := range i + 1 {
			rest := m.At(i, j)
			for k := range j {
				rest = Sub(rest, Mul(l.At(i, k), l.At(j, k)))
			}
			if l.A[i*m.C+j] = Div(rest, l.At(j, j)); i == j {
				l.A[i*m.C+j] = Sqrt(rest)
			}
		}
	}
	return l
}

// Power returns a real power of a symmetric matrix. It is undefined for any other, and has no derivative.
func (m *Matrix) Power(p float64) *Matrix {
	a, plain := m.Dense()
	var eigen mat.EigenSym
	if !plain || !mat.EqualApprox(a, a.T(), 1e-9) || !eigen.Factorize(mat.NewSymDense(m.R, a.RawMatrix().Data), true) {
		return m.Map(func(Num) Num { return NaN() })
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values, q := eigen.Values(nil), From(&vectors)
	return q.Times(Diagonal(m.R, func(i int) Num { return Of(math.Pow(values[i], p)) })).Times(q.T())
}

// Rank returns the rank.
func (m *Matrix) Rank() Num {
	var svd mat.SVD
	if a, plain := m.Dense(); !plain || !svd.Factorize(a, mat.SVDNone) {
		return NaN()
	}
	return Of(float64(svd.Rank(1e-9)))
}
