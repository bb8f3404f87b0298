package rkhs

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Method is a way to solve for Newton's step.
type Method string

// The methods.
const (
	// Auto is LowRank where that is quicker and accurate, and otherwise Dense.
	Auto Method = ""
	// Dense forms K. It takes O(N²) memory, and O(N³) time for each step.
	Dense Method = "dense"
	// LowRank replaces K by LLᵀ, from [PivotedCholesky]. At rank R it takes
	// O(NR) memory, and O(NR²) time for each step.
	LowRank Method = "low rank"
)

// A fit is refused if it has more than MaxDense points and a rank above MaxRank.
const (
	MaxDense = 5000
	MaxRank  = 500
)

// Poisson is kernel Poisson regression. The count at x is Poisson with mean
// exp f(x), and the fit is the f in the kernel's RKHS that maximises
//
//	J = Σ log p(yᵢ | f(xᵢ)) − (λ/2) ‖f‖².
//
// There is no intercept, so far from the data a local kernel predicts a mean of 1.
type Poisson struct {
	Kernel Kernel
	Lambda float64

	Method        Method
	RankTolerance float64 // tol in [PivotedCholesky]; 0 means 1e-12. See [Model.ErrorBound]
	MaxIterations int     // 0 means 200
}

// A Model is a fitted log mean, f(x) = Σ αₙ k(x, cₙ).
type Model struct {
	Kernel  Kernel
	Centres [][]float64 // every input for Dense; the pivots for LowRank
	Alpha   []float64
	Method  Method // Dense or LowRank
	// Iterations[0] is the start, f = 0, and the last is the fit.
	Iterations []Iteration
	// Slack bounds the harm of the low-rank factor: the fit would be exact if
	// each log mean had an offset no larger than this. It is 0 for Dense.
	Slack float64

	distance float64 // bounds the RKHS norm of this fit less the exact one
}

// LogMean returns f(x).
func (m *Model) LogMean(x []float64) float64 {
	f := 0.0
	for n, c := range m.Centres {
		f += m.Alpha[n] * m.Kernel(x, c)
	}
	return f
}

// Mean returns exp f(x), the expected count at x.
func (m *Model) Mean(x []float64) float64 { return math.Exp(m.LogMean(x)) }

// ErrorBound bounds how far the low-rank factor has moved LogMean(x) from the
// exact fit, at any x. A small bound is also one on the relative error of Mean(x).
// It is 0 for Dense, and for LowRank it is at most
//
//	√(RankTolerance · κ · k(x, x)) · Σ |yᵢ − μᵢ| / λ,
//
// where κ is the largest k(xᵢ, xᵢ). Note the square root: away from the data, a
// tolerance of 1e-12 gives about six digits, and fewer for large counts. The bound is a
// worst case, in which no two misfits cancel. It leaves out rounding in Newton's method.
//
// The fit maximises J among sums of the pivots' kernel functions. So the gradient of
// J there is Σ (yᵢ − μᵢ) eᵢ, where eᵢ is the part of k(·, xᵢ) that they leave out, and
// ‖eᵢ‖² ≤ RankTolerance · κ. The penalty makes J strongly concave, so the maximum
// lies within ‖gradient‖/λ. Lastly |h(x)| ≤ ‖h‖ √k(x, x) for any h in the RKHS.
func (m *Model) ErrorBound(x []float64) float64 { return m.distance * math.Sqrt(m.Kernel(x, x)) }

// Fit fits the counts y at the inputs xs, by Newton's method with step halving.
// It stops when a step moves no log mean by as much as 1e-8.
//
// Auto uses Dense for up to 200 points. Up to MaxDense, it also uses Dense if
// the rank is above N/4 or the model's Slack is above 1e-4.
func (p Poisson) Fit(xs [][]float64, y []float64) (*Model, error) {
	if err := p.validate(xs, y); err != nil {
		return nil, err
	}
	p.RankTolerance, p.MaxIterations = cmp.Or(p.RankTolerance, 1e-12), cmp.Or(p.MaxIterations, maxIterations)
	n := len(xs)
	switch {
	case p.Method == Dense || p.Method == Auto && n <= 200:
		return p.fitDense(xs, y)
	case n > MaxDense:
		return p.fitLarge(xs, y)
	case p.Method == LowRank:
		return p.fitLowRank(PivotedCholesky(p.Kernel, xs, p.RankTolerance, n), xs, y)
	}
	if L := PivotedCholesky(p.Kernel, xs, p.RankTolerance, n/4); L.Reached {
		if m, err := p.fitLowRank(L, xs, y); err != nil || m.Slack <= trusted {
			return m, err
		}
	}
	return p.fitDense(xs, y)
}

// trusted is the largest error in a log mean that a method may bring in.
const trusted = 1e-4

func (p Poisson) fitDense(xs [][]float64, y []float64) (*Model, error) {
	if len(xs) > MaxDense {
		return nil, fmt.Errorf("rkhs: the dense method takes at most %d points, not %d", MaxDense, len(xs))
	}
	K := Gram(p.Kernel, xs)
	if !finite(mat.Sum(K)) {
		return nil, fmt.Errorf("rkhs: the kernel gives NaN or an infinity for some pair of inputs")
	}
	alpha, history, err := newtonIn(dense{K, newTriangle(len(xs))}, y, p.Lambda, p.MaxIterations)
	if err != nil {
		return nil, err
	}
	// Newton's method carries f along beside α. Huge weights can part the two.
	if gap := floats.Distance(Apply(K, alpha), history[len(history)-1].LogMeans, math.Inf(1)); gap > trusted {
		return nil, fmt.Errorf("%w: rounding moves the log means by %.2g. Raise λ, or rescale the inputs", ErrNotConverged, gap)
	}
	m := &Model{Kernel: p.Kernel, Alpha: alpha, Method: Dense, Iterations: history}
	for _, x := range xs {
		m.Centres = append(m.Centres, slices.Clone(x))
	}
	return m, nil
}

// fitLarge tries the factor on a sample first, so that a high rank is refused quickly.
func (p Poisson) fitLarge(xs [][]float64, y []float64) (*Model, error) {
	sample := make([][]float64, 4*MaxRank)
	for i := range sample {
		sample[i] = xs[i*len(xs)/len(sample)]
	}
	if PivotedCholesky(p.Kernel, sample, p.RankTolerance, MaxRank).Reached {
		if L := PivotedCholesky(p.Kernel, xs, p.RankTolerance, MaxRank); L.Reached {
			return p.fitLowRank(L, xs, y)
		}
	}
	return nil, fmt.Errorf("rkhs: the Gram matrix has rank above %d, and %d points are too many for the dense method "+
		"(at most %d). Use a smoother kernel, a longer length scale or a larger RankTolerance", MaxRank, len(xs), MaxDense)
}

func (p Poisson) fitLowRank(L Factor, xs [][]float64, y []float64) (*Model, error) {
	if err := L.semidefinite(p.Kernel, xs); err != nil {
		return nil, err
	}
	beta, history, err := newtonIn(lowRank{L}, y, p.Lambda, p.MaxIterations)
	if err != nil {
		return nil, err
	}
	m := &Model{Kernel: p.Kernel, Alpha: lowRank{L}.alpha(beta), Method: LowRank, Iterations: history}
	for _, pivot := range L.Pivots {
		m.Centres = append(m.Centres, slices.Clone(xs[pivot]))
	}
	// With α = (y − μ)/λ the fit is LLᵀα, which differs from Kα by at most this.
	residual, weight := max(L.Residual, 0), floats.Distance(y, exp(history[len(history)-1].LogMeans), 1)/p.Lambda
	m.Slack, m.distance = residual*weight, math.Sqrt(residual)*weight
	return m, nil
}
