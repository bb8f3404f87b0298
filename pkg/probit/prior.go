package probit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/mat"
)

// A Prior is N(0, K), the law of a Gaussian process at some inputs.
type Prior struct {
	root *mat.Dense // root · rootᵀ = K
}

// NewPrior returns the law of f ~ GP(0, k) at the inputs x.
func NewPrior(k rkhs.Kernel, x [][]float64) (*Prior, error) {
	gram, err := gramOf(k, x)
	if err != nil {
		return nil, err
	}
	return priorOf(gram)
}

// priorOf takes the root U√Λ of K = UΛUᵀ. A Cholesky factor would fail, because
// K is often singular. Eigenvalues that are only rounding error are left out.
func priorOf(gram *mat.SymDense) (*Prior, error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return nil, errors.New("probit: the eigenvalues of the Gram matrix did not converge")
	}
	var u mat.Dense
	eigen.VectorsTo(&u)
	values := eigen.Values(nil) // in ascending order
	n, rank := len(values), 1
	if values[0] < -1e-9*math.Abs(values[n-1]) {
		return nil, fmt.Errorf("probit: the Gram matrix has the negative eigenvalue %.3g, so the kernel is not positive semidefinite", values[0])
	}
	for rank < n && values[n-1-rank] > 1e-14*values[n-1] {
		rank++
	}
	root := mat.NewDense(n, rank, nil)
	root.Apply(func(i, j int, _ float64) float64 {
		return u.At(i, n-1-j) * math.Sqrt(max(0, values[n-1-j]))
	}, root)
	return &Prior{root}, nil
}

// Draw returns f = U√Λ ξ, where K = UΛUᵀ and ξ is standard normal.
func (p *Prior) Draw(rng *rand.Rand) []float64 {
	_, rank := p.root.Dims()
	xi := make([]float64, rank)
	for j := range xi {
		xi[j] = rng.NormFloat64()
	}
	return times(p.root, xi)
}
