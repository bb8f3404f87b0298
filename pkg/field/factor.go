package field

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/rkhs"
)

// rounding bounds the error in an eigenvalue, as a share of the largest one.
const rounding = 1e-14

// A factor is the Gram matrix of one side of the grid, as U Λ Uᵀ. It has no
// Cholesky factor to speak of: at a long length scale most of Λ is rounding error.
type factor struct {
	gram   *mat.Dense
	u, uT  *mat.Dense
	values []float64  // Λ, in ascending order
	root   *mat.Dense // the columns of U √Λ that are more than rounding error
}

func newFactor(gram *mat.SymDense) (factor, error) {
	n := gram.SymmetricDim()
	if sum := mat.Sum(gram); !finite(sum) {
		return factor{}, fmt.Errorf("field: the kernel's values on the grid add up to %v", sum)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return factor{}, errors.New("field: the eigenvalues of a Gram matrix did not converge")
	}
	f := factor{gram: mat.DenseCopyOf(gram), u: new(mat.Dense), values: eigen.Values(nil)}
	eigen.VectorsTo(f.u)
	f.uT = mat.DenseCopyOf(f.u.T())
	if f.values[0] < -1e-9*f.largest() {
		return factor{}, fmt.Errorf("field: a Gram matrix has the negative eigenvalue %.3g, so the kernel is not positive semidefinite", f.values[0])
	}
	noise := 0
	for ; f.values[noise] < rounding*f.largest(); noise++ {
		f.values[noise] = max(0, f.values[noise])
	}
	f.root = mat.NewDense(n, n-noise, nil)
	f.root.Apply(func(i, j int, _ float64) float64 {
		// An eigenvector's sign is arbitrary. Fixing it makes a seed's draws vary less between processors.
		return f.u.At(i, n-1-j) * math.Copysign(math.Sqrt(f.values[n-1-j]), f.u.At(0, n-1-j))
	}, f.root)
	return f, nil
}

func (f factor) largest() float64 { return f.values[len(f.values)-1] }
func (f factor) rank() int        { return f.root.RawMatrix().Cols }

// Separable returns the kernel across(x, x′) · up(y, y′) of two points (x, y)
// and (x′, y′). Use it for a length scale in each direction, or for a rough field.
func Separable(across, up rkhs.Kernel) rkhs.Kernel {
	return func(p, q []float64) float64 { return across(p[:1], q[:1]) * up(p[1:], q[1:]) }
}

// split returns the factors of k's Gram matrix on the grid, which it reads from
// the first column and the first row of sites.
func split(g Grid, k rkhs.Kernel) (up, across factor, err error) {
	column, row := make([][]float64, g.Rows), make([][]float64, g.Cols)
	for i := range column {
		column[i] = g.Point(i * g.Cols)
	}
	for j := range row {
		row[j] = g.Point(j)
	}
	variance := k(row[0], row[0])
	if !positive(variance) {
		return up, across, fmt.Errorf("field: the kernel gives the first site a variance of %v, but it must be positive and finite", variance)
	}
	A, B := rkhs.Gram(k, column), rkhs.Gram(k, row)
	B.ScaleSym(1/variance, B) // or the product would have the variance twice
	if up, err = newFactor(A); err != nil {
		return up, across, err
	}
	if across, err = newFactor(B); err != nil {
		return up, across, err
	}
	// Try every site with itself, with the middle and with the last corner.
	for s := range g.Len() {
		for _, t := range []int{s, g.Rows/2*g.Cols + g.Cols/2, g.Len() - 1} {
			want, got := k(g.Point(s), g.Point(t)), A.At(s/g.Cols, t/g.Cols)*B.At(s%g.Cols, t%g.Cols)
			if !(math.Abs(want-got) <= 1e-9*(variance+math.Abs(got))) {
				return up, across, errors.New("field: the kernel is not a function of x times a function of y, as rkhs.RBF is: make one with field.Separable")
			}
		}
	}
	return up, across, nil
}
