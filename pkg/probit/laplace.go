package probit

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Laplace approximates the posterior of f by a normal law with the same mode and
// the same curvature there.
type Laplace struct {
	// LogEvidence approximates log P(y).
	LogEvidence float64
	// Steps is the number of Newton steps that were taken.
	Steps int

	model *Model
	alpha []float64  // the mode is Kα
	inner *mat.Dense // (K + W⁻¹)⁻¹ at the mode
}

// Laplace finds the mode f = Kα by Newton's method on Σ log Φ(yᵢfᵢ) − ½αᵀKα. The
// step is α ← α + (WK + I)⁻¹(g − α), halved until it gains. Here g is the gradient
// of the log-likelihood in f, and the diagonal matrix W is minus its Hessian.
func (m *Model) Laplace() (*Laplace, error) {
	const maxSteps = 200
	k := mat.DenseCopyOf(m.gram)
	objective := func(alpha []float64) float64 {
		f := times(k, alpha)
		return m.LogLikelihood(f) - floats.Dot(alpha, f)/2
	}
	alpha, done := make([]float64, m.Len()), false
	for steps := range maxSteps {
		g, w := m.derivatives(times(k, alpha))
		c, ok := newCurvature(k, w)
		if !ok {
			return nil, errors.New("probit: the curvature is not positive definite, so the kernel is not positive semidefinite")
		}
		value := objective(alpha)
		if done {
			return &Laplace{value - c.b.LogDet()/2, steps, m, alpha, c.inner()}, nil
		}
		floats.Sub(g, alpha)
		step := c.solve(g)
		// The step should gain about half of this. Once that is lost in rounding,
		// one last whole step lands on the mode.
		done = floats.Dot(step, times(k, g)) <= 1e-11*(1+math.Abs(value))
		next := floats.AddTo(make([]float64, len(alpha)), alpha, step)
		for size := 0.5; !done && size > 1e-9 && objective(next) < value; size /= 2 {
			floats.AddScaledTo(next, alpha, size, step)
		}
		alpha = next
	}
	return nil, errors.New("probit: Newton's method did not converge: try a kernel of smaller variance")
}

// derivatives returns the first derivative of log Φ(yᵢfᵢ) in each fᵢ, and minus
// the second. With t = yᵢfᵢ and r = φ(t)/Φ(t), they are yᵢr and r(r + t).
func (m *Model) derivatives(f []float64) (g, w []float64) {
	g, w = make([]float64, len(f)), make([]float64, len(f))
	for i, y := range m.y {
		t := y * f[i]
		r := math.Exp(logDensity(t) - LogPhi(t))
		excess, _ := TruncatedMoments(-t) // r + t, without the cancellation
		g[i], w[i] = y*r, r*excess
	}
	return g, w
}

// A curvature holds B = I + √W K √W. Its eigenvalues are at least 1, so its
// Cholesky factor exists even where K or W is singular.
type curvature struct {
	k    *mat.Dense
	root []float64 // √W
	b    mat.Cholesky
}

func newCurvature(k *mat.Dense, w []float64) (*curvature, bool) {
	c := &curvature{k: k, root: make([]float64, len(w))}
	b := mat.NewSymDense(len(w), nil)
	for i := range w {
		c.root[i] = math.Sqrt(w[i])
		for j := range i {
			b.SetSym(j, i, c.root[i]*k.At(i, j)*c.root[j])
		}
		b.SetSym(i, i, 1+w[i]*k.At(i, i))
	}
	return c, c.b.Factorize(b)
}

// solve returns (WK + I)⁻¹r = r − √W B⁻¹ √W K r.
func (c *curvature) solve(r []float64) []float64 {
	v := times(c.k, r)
	floats.Mul(v, c.root)
	vec := mat.NewVecDense(len(v), v)
	_ = c.b.SolveVecTo(vec, vec) // New has bounded the condition number
	floats.Mul(v, c.root)
	return floats.SubTo(v, r, v)
}

// inner returns (K + W⁻¹)⁻¹ = √W B⁻¹ √W.
func (c *curvature) inner() *mat.Dense {
	var inverse mat.SymDense
	_ = c.b.InverseTo(&inverse) // as in solve
	var inner mat.Dense
	inner.Apply(func(i, j int, v float64) float64 { return c.root[i] * v * c.root[j] }, &inverse)
	return &inner
}

// Mean returns the approximate E[f(x) | y], which is Σ αᵢk(xᵢ, x).
func (l *Laplace) Mean(x []float64) float64 { return floats.Dot(l.model.column(x), l.alpha) }

// Variance returns the approximate Var[f(x) | y], which is k(x, x) − kᵀ(K + W⁻¹)⁻¹k.
func (l *Laplace) Variance(x []float64) float64 {
	k := l.model.column(x)
	return max(0, l.model.kernel(x, x)-floats.Dot(k, times(l.inner, k)))
}

// Probability returns Φ(mean / √(1 + variance)).
func (l *Laplace) Probability(x []float64) float64 {
	return Phi(l.Mean(x) / math.Sqrt(1+l.Variance(x)))
}
