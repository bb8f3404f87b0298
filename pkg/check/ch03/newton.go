package ch03

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type newtonFunc = func(K *mat.SymDense, y []float64, lambda float64) []float64

const (
	inverted = "the fit fails when an input is repeated. K is then singular, and so is KVK + λK: cancel K, and invert neither"
	undamped = "the fit fails on large counts, where the full step overshoots and exp overflows: halve the step until J does not fall"
)

// SafeNewton checks a fit that must survive repeated inputs and large counts.
var SafeNewton = check.Exercise[newtonFunc]{
	ID: "03-safe-newton", Func: "SafeNewton", Avoid: []string{"rkhs.Poisson", "rkhs.Newton", "rkhs.NewtonStep"},
	Criteria: []check.Criterion[newtonFunc]{
		{Name: "repeated inputs", Marks: 5, Test: survives(inverted, func(_ *rand.Rand, p *problem) { p.repeatInput() })},
		{Name: "large counts", Marks: 5, Test: survives(undamped, func(rng *rand.Rand, p *problem) {
			scale := 1000 << rng.IntN(7)
			for i := range p.y {
				p.y[i] = float64(scale + rng.IntN(scale))
			}
		})},
	},
}

// survives tries each problem twice: as drawn, and then hardened. An answer that
// fails only the second has the fault that why names.
func survives(why string, harden func(*rand.Rand, *problem)) func(*rand.Rand, newtonFunc) error {
	return func(rng *rand.Rand, answer newtonFunc) error {
		return check.Repeat(8, func(i int) error {
			p := newProblem(rng, 5+2*i)
			if err := tryFit(answer, p, "the fit is not the maximum of J, even for small counts at distinct inputs"); err != nil {
				return err
			}
			harden(rng, &p)
			return blame(why, func() error { return tryFit(answer, p, why) })
		})
	}
}

// blame runs try, and puts a panic down to why.
func blame(why string, try func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = check.Diagnosis(why, "It panicked: %v", p)
		}
	}()
	return try()
}

// tryFit compares log means, since α is not unique when K is singular.
func tryFit(answer newtonFunc, p problem, why string) error {
	model, err := rkhs.Poisson{Kernel: rkhs.RBF(1), Lambda: p.lambda}.Fit(rkhs.Points(p.x), p.y)
	if err != nil {
		return err
	}
	return p.lend(func(K *mat.SymDense, y, _ []float64) error {
		alpha := answer(K, y, p.lambda)
		call := fmt.Sprintf("With RBF(1) at x = %.3g, y = %v and λ = %v, SafeNewton", p.x, p.y, p.lambda)
		if len(alpha) != len(y) {
			return check.Diagnosis(why, "%s gave %d weights, and should give %d", call, len(alpha), len(y))
		}
		got, want := rkhs.Apply(p.K, alpha), rkhs.Apply(p.K, model.Alpha)
		if floats.EqualApprox(got, want, 1e-4) {
			return nil
		}
		diagnosis := why
		if floats.EqualApprox(alpha, want, 1e-4) || floats.EqualApprox(alpha, rkhs.Means(p.K, model.Alpha), 1e-4) {
			diagnosis = "these are the fitted values: return the weights α"
		}
		if floats.Norm(got, math.Inf(1)) < 1e-9 {
			diagnosis += ". The weights never leave 0: is the step going downhill? With VK + λI in place of the Hessian, d is added"
		}
		return check.Diagnosis(diagnosis, "%s gave weights with Kα = %.5g, and should give %.5g", call, got, want)
	})
}

type binomialFunc = func(K *mat.SymDense, y, n, alpha []float64, lambda float64) []float64

// BinomialStep checks one full Newton step of kernel binomial regression.
var BinomialStep = check.Exercise[binomialFunc]{
	ID: "03-binomial-step", Func: "BinomialStep", Avoid: fitters,
	Criteria: []check.Criterion[binomialFunc]{
		{Name: "one trial at each input", Marks: 4, Test: binomialTest(1, false)},
		{Name: "any number of trials", Marks: 3, Test: binomialTest(12, false)},
		{Name: "repeated inputs", Marks: 3, Test: binomialTest(12, true)},
	},
}

func binomialTest(most int, repeat bool) func(*rand.Rand, binomialFunc) error {
	return func(rng *rand.Rand, answer binomialFunc) error {
		return check.Repeat(trials, func(i int) error {
			p := newProblem(rng, i)
			n := vector(len(p.y), func(int) float64 { return float64(most - rng.IntN(most)/2) })
			p.y = vector(len(n), func(i int) float64 { return float64(rng.IntN(int(n[i]) + 1)) })
			if err := tryBinomial(answer, p, n); err != nil || !repeat {
				return err
			}
			p.repeatInput()
			if err := blame(inverted, func() error { return tryBinomial(answer, p, n) }); err != nil {
				return check.Diagnosis(inverted, "With %v and n = %v, the step was wrong or was not found", p, n)
			}
			return nil
		})
	}
}

func tryBinomial(answer binomialFunc, p problem, n []float64) error {
	f, size := rkhs.Apply(p.K, p.alpha), len(n)
	prob := vector(size, func(i int) float64 { return 1 / (1 + math.Exp(-f[i])) })
	mean := func(i int) float64 { return n[i] * prob[i] }
	variance := func(i int) float64 { return mean(i) * (1 - prob[i]) }
	// system returns VK + λI.
	system := func(variance func(i int) float64) *mat.Dense {
		A := mat.NewDense(size, size, nil)
		A.Mul(mat.NewDiagDense(size, vector(size, variance)), p.K)
		for i := range size {
			A.Set(i, i, A.At(i, i)+p.lambda)
		}
		return A
	}
	// solved returns K(keep·α + d), where Ad = y − mean − pull·α.
	solved := func(A mat.Matrix, mean func(i int) float64, pull, keep float64) []float64 {
		d := mat.NewVecDense(size, nil)
		r := vector(size, func(i int) float64 { return p.y[i] - mean(i) - pull*p.alpha[i] })
		_ = d.SolveVec(A, mat.NewVecDense(size, r)) // only a mistake's A can be singular, and then it matches no answer
		return rkhs.Apply(p.K, vector(size, func(i int) float64 { return keep*p.alpha[i] + d.AtVec(i) }))
	}
	step := func(mean, variance func(i int) float64, pull, keep float64) []float64 {
		return solved(system(variance), mean, pull, keep)
	}
	var everywhere mat.Dense
	everywhere.Apply(func(i, _ int, k float64) float64 { return variance(i)*k + p.lambda }, p.K)
	poisson := func(i int) float64 { return math.Exp(f[i]) }
	oneMean, oneVariance := func(i int) float64 { return prob[i] }, func(i int) float64 { return variance(i) / n[i] }
	return p.lend(func(K *mat.SymDense, y, alpha []float64) error {
		var in check.Inputs
		got := answer(K, y, in.Slice(n), alpha, p.lambda)
		if len(got) != size {
			return fmt.Errorf("BinomialStep gave %d weights, and should give %d", len(got), size)
		}
		call := fmt.Sprintf("With %v and n = %v, K times your new α", p, n)
		return in.Or(check.Vector(call, rkhs.Apply(p.K, got), step(mean, variance, p.lambda, 1), 1e-6,
			check.If(step(mean, variance, p.lambda, 0), "this is the step d: return α + d"),
			check.If(step(mean, mean, p.lambda, 1), "V holds the means, as for a Poisson count: a binomial's variance is np(1 − p)"),
			check.If(step(poisson, poisson, p.lambda, 1), "this is the Poisson step: the mean is now np, with p = 1/(1 + exp(−f))"),
			check.If(step(oneMean, oneVariance, p.lambda, 1), "the numbers of trials n are missing from the mean and the variance"),
			check.If(step(mean, oneVariance, p.lambda, 1), "the numbers of trials n are missing from V"),
			check.If(solved(system(variance).T(), mean, p.lambda, 1), "this is KV, not VK: the variance of count i multiplies row i of K"),
			check.If(solved(&everywhere, mean, p.lambda, 1), "λ is added to every entry, and λI adds it only on the diagonal"),
			check.If(step(mean, variance, 0, 1), "the term −λα is missing from the right-hand side")))
	})
}
