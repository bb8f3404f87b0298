package ch03

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/rkhs"
)

type newtonFunc = func(K *mat.SymDense, y []float64, lambda float64) []float64

const inverted = "the fit fails only when an input is repeated. K is then singular, and so is KVK + λK: cancel K, and invert neither"

// SafeNewton checks a fit that must survive repeated inputs and large counts.
var SafeNewton = check.Exercise[newtonFunc]{
	ID: "03-safe-newton", Func: "SafeNewton", Avoid: []string{"rkhs.Poisson", "rkhs.Newton", "rkhs.NewtonStep"},
	Criteria: []check.Criterion[newtonFunc]{
		{Name: "repeated inputs", Marks: 5, Test: survives(func(_ *rand.Rand, _ int, answer newtonFunc, p problem) error {
			p.repeatInput()
			return blame(inverted, func() error { return tryFit(answer, p, inverted, inverted) })
		})},
		{Name: "large counts", Marks: 5, Test: survives(func(rng *rand.Rand, trial int, answer newtonFunc, p problem) error {
			scale := 1000 << (trial % 7)
			for i := range p.y {
				p.y[i] = float64(scale + rng.IntN(scale))
				if trial >= 7 && i%2 == trial%2 { // small counts beside large ones
					p.y[i] = float64(rng.IntN(3) * trial)
				}
			}
			const overshot = "the fit fails on large counts, where a step overshoots and exp overflows: halve the step until J does not fall"
			return blame(overshot, func() error {
				return tryFit(answer, p, "the fit is right for small counts, but for large ones it ends short of the maximum of J", overshot)
			})
		})},
	},
}

// survives tries easy problems, and then hard tries to break the answer on each
// of them. So an answer that fails there has no fault in its formulas.
func survives(hard func(rng *rand.Rand, trial int, answer newtonFunc, p problem) error) func(*rand.Rand, newtonFunc) error {
	return func(rng *rand.Rand, answer newtonFunc) error {
		const why = "the fit is not the maximum of J, even for small counts at distinct inputs"
		problems := make([]problem, 14)
		for i := range problems {
			problems[i] = newProblem(rng, 5+i)
		}
		if err := check.Repeat(len(problems), func(i int) error { return tryFit(answer, problems[i], why, why) }); err != nil {
			return err
		}
		return check.Repeat(len(problems), func(i int) error { return hard(rng, i, answer, problems[i]) })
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

// tryFit compares log means, since α is not unique when K is singular. The
// symptom of a wrong fit is wild if it is missing or far too high, and otherwise missed.
func tryFit(answer newtonFunc, p problem, missed, wild string) error {
	model, err := rkhs.Poisson{Kernel: p.kernel(), Lambda: p.lambda}.Fit(rkhs.Points(p.x), p.y)
	if err != nil {
		return err
	}
	return p.lend(func(K *mat.SymDense, y, _ []float64) error {
		alpha := answer(K, y, p.lambda)
		call := fmt.Sprintf("With RBF(1).Scale(%v) at x = %.3g, y = %v and λ = %v, SafeNewton", p.height, p.x, p.y, p.lambda)
		if len(alpha) != len(y) {
			return check.Diagnosis(wild, "%s gave %d weights, and should give %d", call, len(alpha), len(y))
		}
		got, want, symptom := rkhs.Apply(p.K, alpha), rkhs.Apply(p.K, model.Alpha), missed
		if floats.HasNaN(got) || floats.Max(got) > floats.Max(want)+5 {
			symptom = wild
		} else if floats.Norm(got, math.Inf(1)) < 1e-9 {
			symptom += ". The weights never leave 0. If VK + λI stands in place of the Hessian, d is added"
		}
		same := func(a, b []float64) bool { return floats.EqualApprox(a, b, check.Tolerance) }
		return check.Judge(same(got, want), symptom, fmt.Sprintf("%s gave weights with Kα = %.6g, and should give %.6g", call, got, want),
			check.If(same(alpha, want) || same(alpha, rkhs.Means(p.K, model.Alpha)), "these are the fitted values: return the weights α"))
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
			n := vector(len(p.y), func(int) float64 { return float64(1 + rng.IntN(most)) })
			n[0] = float64(most)
			if i >= trials/2 { // far enough from the maximum that a full step may lower J
				p.alpha = vector(len(n), func(int) float64 { return draw.Signed(rng, 1, 2) })
			}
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
		return in.Or(check.Vector(call, rkhs.Apply(p.K, got), step(mean, variance, p.lambda, 1), check.Tolerance,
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
