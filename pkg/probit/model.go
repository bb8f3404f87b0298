// Package probit is Gaussian process classification with the probit response:
//
//	f ~ GP(0, k),  zᵢ = f(xᵢ) + εᵢ,  εᵢ ~ N(0, 1),  yᵢ = sign(zᵢ).
//
// So P(yᵢ | f) = Φ(yᵢf(xᵢ)), and z ~ N(0, K + I) for the Gram matrix K.
//
// There are three routes from a [Model] to a [Posterior]: [Model.Exact] for a few
// points, [Model.FromDraws] after sampling, and the approximation [Model.Laplace].
// None of them inverts K, so inputs may repeat and no jitter is added.
package probit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MaxPoints is the most points that a model may have. Time grows as N³ and memory as N².
const MaxPoints = 2000

// A Model holds a kernel and labelled inputs. It is safe for concurrent use.
type Model struct {
	kernel rkhs.Kernel
	x      [][]float64
	y      []float64

	gram      *mat.SymDense          // K
	cov       *mat.SymDense          // K + I
	precision *mat.Dense             // (K + I)⁻¹
	prior     func() (*Prior, error) // factorised on first use
}

// A Posterior says what is known at an input x once the labels have been seen.
type Posterior interface {
	// Probability returns P(y = +1 | data) for a new label at x.
	Probability(x []float64) float64
	// Mean returns E[f(x) | data].
	Mean(x []float64) float64
}

var _ = []Posterior{(*Exact)(nil), (*Sampled)(nil), (*Laplace)(nil)}

// New returns the model for inputs x and labels y, each −1 or +1.
func New(k rkhs.Kernel, x [][]float64, y []float64) (*Model, error) {
	if len(x) != len(y) {
		return nil, fmt.Errorf("probit: there are %d inputs but %d labels", len(x), len(y))
	}
	if err := checkLabels(y); err != nil {
		return nil, err
	}
	gram, err := gramOf(k, x)
	if err != nil {
		return nil, err
	}
	m := &Model{kernel: k, y: slices.Clone(y), gram: gram, cov: mat.NewSymDense(len(x), nil)}
	m.cov.CopySym(gram)
	for i := range x {
		m.x = append(m.x, slices.Clone(x[i]))
		m.cov.SetSym(i, i, gram.At(i, i)+1)
	}
	var (
		chol    mat.Cholesky
		inverse mat.SymDense
	)
	if !chol.Factorize(m.cov) || chol.Cond() > 1e12 || chol.InverseTo(&inverse) != nil {
		return nil, errors.New("probit: K + I cannot be inverted: the kernel is not positive semidefinite, or its variance is far too large")
	}
	m.precision = mat.DenseCopyOf(&inverse)
	m.prior = sync.OnceValues(func() (*Prior, error) { return priorOf(gram) })
	return m, nil
}

// WithLabels returns the model with the same inputs and other labels. It reuses
// the factorised matrices, so it takes almost no time.
func (m *Model) WithLabels(y []float64) (*Model, error) {
	if len(y) != len(m.x) {
		return nil, fmt.Errorf("probit: there are %d inputs but %d labels", len(m.x), len(y))
	}
	if err := checkLabels(y); err != nil {
		return nil, err
	}
	other := *m
	other.y = slices.Clone(y)
	return &other, nil
}

// Len returns the number of labelled inputs.
func (m *Model) Len() int { return len(m.y) }

// LogLikelihood returns log P(y | f) = Σ log Φ(yᵢfᵢ), where fᵢ = f(xᵢ).
func (m *Model) LogLikelihood(f []float64) float64 {
	m.checkState(f)
	sum := 0.0
	for i, y := range m.y {
		sum += LogPhi(y * f[i])
	}
	return sum
}

// DrawPrior draws f ~ N(0, K), the values of the process at the inputs.
// It panics if the kernel is not positive semidefinite.
func (m *Model) DrawPrior(rng *rand.Rand) []float64 {
	prior, err := m.prior()
	if err != nil {
		panic(err)
	}
	return prior.Draw(rng)
}

// DrawLabels draws yᵢ = sign(fᵢ + εᵢ), with independent εᵢ ~ N(0, 1).
func DrawLabels(rng *rand.Rand, f []float64) []float64 {
	y := make([]float64, len(f))
	for i := range f {
		y[i] = math.Copysign(1, f[i]+rng.NormFloat64())
	}
	return y
}

// column returns k(xᵢ, x) for each input xᵢ.
func (m *Model) column(x []float64) []float64 {
	if len(x) != len(m.x[0]) {
		panic(fmt.Sprintf("probit: the new input has %d coordinates, but the model's inputs have %d", len(x), len(m.x[0])))
	}
	k := make([]float64, len(m.x))
	for i, xi := range m.x {
		k[i] = m.kernel(xi, x)
	}
	return k
}

func (m *Model) checkState(state []float64) {
	if len(state) != len(m.y) {
		panic(fmt.Sprintf("probit: the state has %d elements, but the model has %d inputs", len(state), len(m.y)))
	}
}

func checkLabels(y []float64) error {
	if len(y) == 0 {
		return errors.New("probit: there are no labels")
	}
	i := slices.IndexFunc(y, func(label float64) bool { return label != 1 && label != -1 })
	if i < 0 {
		return nil
	}
	advice := "give one class the label +1 and the other −1"
	if !slices.ContainsFunc(y, func(label float64) bool { return label != 0 && label != 1 }) {
		advice = "convert labels of 0 and 1 with y[i] = 2*y[i] - 1"
	}
	return fmt.Errorf("probit: y[%d] is %v, but a label must be −1 or +1: %s", i, y[i], advice)
}

// gramOf checks the inputs, and returns their Gram matrix.
func gramOf(k rkhs.Kernel, x [][]float64) (*mat.SymDense, error) {
	switch {
	case k == nil:
		return nil, errors.New("probit: the kernel is nil")
	case len(x) == 0:
		return nil, errors.New("probit: there are no inputs")
	case len(x) > MaxPoints:
		return nil, fmt.Errorf("probit: %d inputs are past the limit of %d", len(x), MaxPoints)
	}
	for i, xi := range x {
		if len(xi) != len(x[0]) {
			return nil, fmt.Errorf("probit: x[%d] has %d coordinates, but x[0] has %d", i, len(xi), len(x[0]))
		}
		if !finite(xi) {
			return nil, fmt.Errorf("probit: x[%d] is %v: drop the rows with a missing or infinite value", i, xi)
		}
	}
	gram := rkhs.Gram(k, x)
	if !finite(gram.RawSymmetric().Data) {
		return nil, errors.New("probit: the kernel gave NaN or an infinity: look at its parameters")
	}
	return gram, nil
}

func finite(xs []float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

// times returns the product av.
func times(a *mat.Dense, v []float64) []float64 {
	rows, _ := a.Dims()
	product := make([]float64, rows)
	for i := range product {
		product[i] = floats.Dot(a.RawRowView(i), v)
	}
	return product
}
