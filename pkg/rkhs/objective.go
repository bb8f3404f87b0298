package rkhs

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Apply returns the product Kα. For a Gram matrix K, these are the values at
// the inputs of the function f = Σ αₙ k(·, xₙ).
func Apply(K mat.Matrix, alpha []float64) []float64 {
	var f mat.VecDense
	f.MulVec(K, mat.NewVecDense(len(alpha), alpha))
	return f.RawVector().Data
}

// Means returns μ = exp(Kα), element by element.
func Means(K mat.Matrix, alpha []float64) []float64 {
	return exp(Apply(K, alpha))
}

// LogLikelihood returns the log probability of independent Poisson counts y
// whose log means are f,
//
//	Σ yᵢfᵢ − exp(fᵢ) − log yᵢ!.
func LogLikelihood(y, f []float64) float64 {
	sum := floats.Dot(y, f)
	for i := range y {
		logFactorial, _ := math.Lgamma(y[i] + 1)
		sum -= math.Exp(f[i]) + logFactorial
	}
	return sum
}

// Objective returns J(α), the log-likelihood of f = Kα less (λ/2) αᵀKα.
func Objective(K mat.Matrix, y, alpha []float64, lambda float64) float64 {
	f := Apply(K, alpha)
	return LogLikelihood(y, f) - lambda/2*floats.Dot(alpha, f)
}

// Gradient returns ∇J(α) = K(y − μ − λα).
func Gradient(K mat.Matrix, y, alpha []float64, lambda float64) []float64 {
	return Apply(K, residual(y, Means(K, alpha), alpha, lambda))
}

// Hessian returns ∇²J(α) = −KVK − λK, where V = diag(μ).
func Hessian(K mat.Matrix, alpha []float64, lambda float64) *mat.Dense {
	V := mat.NewDiagDense(len(alpha), Means(K, alpha))
	var H, penalty mat.Dense
	H.Product(K, V, K)
	penalty.Scale(lambda, K)
	H.Add(&H, &penalty)
	H.Scale(-1, &H)
	return &H
}

// residual returns r = y − μ − λα.
func residual(y, mu, alpha []float64, lambda float64) []float64 {
	r := make([]float64, len(y))
	for i := range r {
		r[i] = y[i] - mu[i] - lambda*alpha[i]
	}
	return r
}

func exp(f []float64) []float64 {
	mu := make([]float64, len(f))
	for i := range f {
		mu[i] = math.Exp(f[i])
	}
	return mu
}
