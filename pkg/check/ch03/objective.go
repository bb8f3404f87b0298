package ch03

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// criteria returns a criterion for the likelihood alone, at λ = 0, and one for
// the whole of an answer, so that a wrong penalty keeps the first one's marks.
func criteria[F any](try func(answer F, p problem) error) []check.Criterion[F] {
	test := func(penalised bool) func(*rand.Rand, F) error {
		return func(rng *rand.Rand, answer F) error {
			return check.Repeat(trials, func(i int) error {
				p := newProblem(rng, i)
				if !penalised {
					p.lambda = 0
				}
				return try(answer, p)
			})
		}
	}
	return []check.Criterion[F]{
		{Name: "the likelihood's part, at λ = 0", Marks: 4, Test: test(false)},
		{Name: "with the penalty", Marks: 6, Test: test(true)},
	}
}

type objectiveFunc = func(K *mat.SymDense, y, alpha []float64, lambda float64) float64

// PoissonObjective checks J(α), up to a term that does not depend on α.
var PoissonObjective = check.Exercise[objectiveFunc]{
	ID: "03-objective", Func: "PoissonObjective", Avoid: slices.Concat(fitters, []string{"rkhs.LogLikelihood"}),
	Criteria: criteria(func(answer objectiveFunc, p problem) error {
		f, n := rkhs.Apply(p.K, p.alpha), len(p.y)
		gain := func(f []float64) float64 {
			return rkhs.LogLikelihood(p.y, f) - rkhs.LogLikelihood(p.y, make([]float64, n))
		}
		mu := rkhs.Means(p.K, p.alpha)
		fit, norm2, half := gain(f), floats.Dot(p.alpha, f), p.lambda/2
		return p.lend(func(K *mat.SymDense, y, alpha []float64) error {
			got := answer(K, y, alpha, p.lambda) - answer(K, y, make([]float64, n), p.lambda)
			return check.Number(fmt.Sprintf("With %v, your J(α) − J(0)", p), got, fit-half*norm2, check.Tolerance,
				check.If(fit-half*floats.Dot(f, f), "this penalises the Euclidean norm of the values, fᵀf: the RKHS norm is αᵀKα"),
				check.If(fit-half*floats.Dot(alpha, alpha), "this penalises the Euclidean norm of the weights, αᵀα: the RKHS norm is αᵀKα"),
				check.If(fit-2*half*norm2, "the penalty is twice too large: it is λ/2 times the squared norm"),
				check.If(fit+half*norm2, "the penalty is added, and should be subtracted"),
				check.If(fit, "the penalty is missing. If you wrote 1/2, Go made it 0: write 0.5"),
				check.If(floats.Dot(p.y, mu)-floats.Sum(p.y)-floats.Sum(mu)+float64(n)-half*norm2, "each count multiplies the log mean fᵢ, not the mean"),
				check.If(half*norm2-fit, "this is −J: the objective is the one that is maximised"),
				check.If(floats.Dot(p.y, f)-half*norm2, "the term −μᵢ of the Poisson log probability is missing"),
				check.If(gain(p.alpha)-half*norm2, "the log means are Kα, not α"))
		})
	}),
}

type gradientFunc = func(K *mat.SymDense, y, alpha []float64, lambda float64) []float64

// PoissonGradient checks ∇J(α).
var PoissonGradient = check.Exercise[gradientFunc]{
	ID: "03-gradient", Func: "PoissonGradient", Avoid: fitters,
	Criteria: criteria(func(answer gradientFunc, p problem) error {
		f, mu, n := rkhs.Apply(p.K, p.alpha), rkhs.Means(p.K, p.alpha), len(p.y)
		r := func(mean []float64, c float64, v []float64) []float64 {
			return vector(n, func(i int) float64 { return p.y[i] - mean[i] - c*v[i] })
		}
		times := func(v []float64) []float64 { return rkhs.Apply(p.K, v) }
		want, unpenalised := times(r(mu, p.lambda, p.alpha)), times(r(mu, 0, f))
		return p.lend(func(K *mat.SymDense, y, alpha []float64) error {
			return check.Vector(fmt.Sprintf("With %v, PoissonGradient", p), answer(K, y, alpha, p.lambda), want, check.Tolerance,
				check.If(r(mu, p.lambda, p.alpha), "the factor K is missing: each weight moves every log mean, so the chain rule brings in K"),
				check.If(times(r(mu, p.lambda, f)), "this is the gradient with the Euclidean penalty fᵀf: the RKHS norm is αᵀKα"),
				check.If(vector(n, func(i int) float64 { return unpenalised[i] - p.lambda*p.alpha[i] }),
					"K is missing from the penalty's term: the gradient of (λ/2)αᵀKα is λKα"),
				check.If(r(mu, p.lambda, f), "K is missing from the likelihood's term: the chain rule gives K(y − μ)"),
				check.If(times(r(mu, 2*p.lambda, p.alpha)), "the penalty's term is twice too large: the 2 from the square cancels the ½"),
				check.If(times(r(mu, -p.lambda, p.alpha)), "the penalty's term has the wrong sign"),
				check.If(unpenalised, "the penalty's term is missing"),
				check.If(times(r(f, p.lambda, p.alpha)), "the means are exp(Kα), not Kα"),
				check.If(vector(n, func(i int) float64 { return -want[i] }), "this is the gradient of −J"))
		})
	}),
}

type hessianFunc = func(K *mat.SymDense, alpha []float64, lambda float64) *mat.Dense

// EuclideanHessian checks the Hessian of the objective whose penalty is (λ/2)fᵀf.
var EuclideanHessian = check.Exercise[hessianFunc]{
	ID: "03-euclidean-hessian", Func: "EuclideanHessian", Avoid: fitters,
	Criteria: []check.Criterion[hessianFunc]{
		{Name: "at α = 0, where V = I", Marks: 5, Test: func(rng *rand.Rand, answer hessianFunc) error {
			return check.Repeat(trials, func(i int) error {
				p := newProblem(rng, i)
				clear(p.alpha)
				return tryHessian(answer, p)
			})
		}},
		{Name: "at any α", Marks: 5, Test: func(rng *rand.Rand, answer hessianFunc) error {
			return check.Repeat(trials, func(i int) error { return tryHessian(answer, newProblem(rng, i)) })
		}},
	},
}

func tryHessian(answer hessianFunc, p problem) error {
	mu, n := rkhs.Means(p.K, p.alpha), len(p.y)
	// sandwich returns sign·K diag(v(μᵢ)) K.
	sandwich := func(sign float64, v func(mu float64) float64) mat.Matrix {
		var H mat.Dense
		H.Product(p.K, mat.NewDiagDense(n, vector(n, func(i int) float64 { return sign * v(mu[i]) })), p.K)
		return &H
	}
	shifted := func(mu float64) float64 { return mu + p.lambda }
	var oneSided, entrywise mat.Dense
	entrywise.Apply(func(i, j int, h float64) float64 { return h - p.lambda*p.K.At(i, j)*p.K.At(i, j) }, rkhs.Hessian(p.K, p.alpha, 0))
	oneSided.Mul(mat.NewDiagDense(n, vector(n, func(i int) float64 { return -shifted(mu[i]) })), p.K)
	return p.lend(func(K *mat.SymDense, _, alpha []float64) error {
		call := fmt.Sprintf("With K = %.3g, α = %v, λ = %v, EuclideanHessian", check.Rows(p.K), p.alpha, p.lambda)
		return check.Matrix(call, answer(K, alpha, p.lambda), sandwich(-1, shifted), check.Tolerance,
			check.If[mat.Matrix](rkhs.Hessian(p.K, p.alpha, p.lambda), "this is the Hessian with the RKHS norm: here the penalty is (λ/2)αᵀKKα"),
			check.If[mat.Matrix](&entrywise, "KK is a matrix product, and you squared each entry of K"),
			check.If(sandwich(1, shifted), "the sign is wrong: the objective is concave, so its Hessian has a negative diagonal"),
			check.If[mat.Matrix](&oneSided, "the outer K is missing: a Hessian must be symmetric"),
			check.If(sandwich(-1, func(mu float64) float64 { return mu }), "the penalty's term is missing"),
			check.If(sandwich(-1, func(mu float64) float64 { return math.Log(mu) + p.lambda }), "V holds the means exp(Kα), not Kα"))
	})
}
