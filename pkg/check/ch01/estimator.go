package ch01

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/montecarlo"
)

type epsilonFunc = func(values, probs []float64) float64

// Epsilon checks the relative variance of a finite law.
var Epsilon = check.Exercise[epsilonFunc]{
	ID: "01-epsilon", Func: "Epsilon", Avoid: library,
	Criteria: []check.Criterion[epsilonFunc]{
		{Name: "equally likely values", Marks: 4, Test: epsilonWith(evenProbs)},
		{Name: "any probabilities", Marks: 6, Test: epsilonWith(func(rng *rand.Rand, K int) []float64 {
			return montecarlo.RandomLaw(rng, K).Probs
		})},
	},
}

func evenProbs(_ *rand.Rand, K int) []float64 { return slices.Repeat([]float64{1 / float64(K)}, K) }

func epsilonWith(drawProbs func(*rand.Rand, int) []float64) func(*rand.Rand, epsilonFunc) error {
	return func(rng *rand.Rand, answer epsilonFunc) error {
		return check.Repeat(trials, func(i int) error {
			values, probs := draw.Vector(rng, size(i), 1.5, 9), drawProbs(rng, size(i))
			if i > trials/2 && size(i) > 1 { // both signs, with a mean that is still far from 0
				values[floats.MinIdx(probs)] = draw.Between(rng, -2, -1)
			}
			if i%2 == 1 {
				floats.Scale(-1, values)
			}
			m := montecarlo.Law{Values: values, Probs: probs}.Moments()
			even := montecarlo.Law{Values: values, Probs: evenProbs(rng, size(i))}.Moments()
			var in check.Inputs
			got := answer(in.Slice(values), in.Slice(probs))
			call := fmt.Sprintf("Epsilon(%v, %.4g)", values, probs)
			if math.Abs(got) > 1e12 {
				return check.Diagnosis("the result is enormous, as after a division by zero. If you call it, stat.Variance does that here: its divisor is the total weight less 1",
					"%s gave %.6g, and should give %.6g", call, got, m.Epsilon())
			}
			return in.Or(check.Number(call, got, m.Epsilon(), check.Tolerance,
				check.If(m.Epsilon()+1, "this is E f²/I², the diagonal of C: subtract 1 to get ε"),
				check.If(m.Variance, "this is the variance of f: divide it by I²"),
				check.If(m.Variance/m.I, "you divided the variance by I, and ε divides it by I²"),
				check.If(math.Sqrt(m.Epsilon()), "this is the relative standard deviation: ε is its square"),
				check.If(even.Epsilon(), "you treated the values as equally likely: weight each by its probability")))
		})
	}
}

type devFunc = func(I, eps float64, w []float64) float64

// Dev checks the mean squared error of any weights.
var Dev = check.Exercise[devFunc]{
	ID: "01-dev", Func: "Dev", Avoid: library,
	Criteria: []check.Criterion[devFunc]{
		{Name: "weights that add up to one", Marks: 3, Test: func(rng *rand.Rand, answer devFunc) error {
			return check.Repeat(trials, func(i int) error {
				w := draw.Vector(rng, size(i), -1, 1)
				w[0] += 1 - floats.Sum(w)
				return devAt(rng, answer, w)
			})
		}},
		{Name: "any weights", Marks: 5, Test: devOfAnyWeights},
		{Name: "accuracy when ε is tiny", Marks: 2, Test: devKeepsDigits},
	},
}

const (
	noBias    = "this is only the variance: Dev adds the squared bias"
	unsquared = "you added the bias: Dev adds its square"
)

func devOfAnyWeights(rng *rand.Rand, answer devFunc) error {
	return check.Repeat(trials, func(i int) error { return devAt(rng, answer, draw.Vector(rng, size(i), -1, 1)) })
}

func devAt(rng *rand.Rand, answer devFunc, w []float64) error {
	I, eps := draw.Signed(rng, 0.3, 4), draw.Between(rng, 0.2, 5)
	m := montecarlo.Moments{I: I, Variance: eps * I * I}
	want, bias, squares := montecarlo.Dev(m, w), montecarlo.Bias(m, w), floats.Dot(w, w)
	var in check.Inputs
	got := answer(I, eps, in.Slice(w))
	return in.Or(check.Number(fmt.Sprintf("Dev(%v, %v, %.3g)", I, eps, w), got, want, check.Tolerance,
		check.If(want-bias*bias, noBias),
		check.If(want/(I*I), "the factor I² in front is missing"),
		check.If(want-bias*bias+bias, unsquared),
		check.If(want-bias*bias+I*bias, unsquared),
		check.If(want-bias*bias+bias*bias/(I*I), "the bias is I(Σw − 1), so its square needs I² too"),
		check.If(want-I*I*squares, "the diagonal of C is 1 + ε, not ε"),
		check.If(want+I*I*squares, "you used 1 + ε where the variance needs ε")))
}

func devKeepsDigits(rng *rand.Rand, answer devFunc) error {
	return check.Repeat(trials, func(i int) error {
		eps, N := 1e-14*draw.Between(rng, 1, 9), size(i)
		got, want := answer(1, eps, montecarlo.OptimalWeights(eps, N)), eps/(eps+float64(N))
		if check.Close(got/want, 1, check.Tolerance) {
			return nil
		}
		why := "your formula is not Dev yet: pass the other criteria first"
		if devOfAnyWeights(rng, answer) == nil {
			why = "your formula is right, but rounding ruins it: add terms that are never negative, so that nothing cancels"
		}
		return check.Diagnosis(why, "With I = 1, ε = %.3g and %d optimal weights it gave %.8g, and should give %.8g", eps, N, got, want)
	})
}

type shrunkFunc = func(f []float64, eps float64) float64

// Shrunk checks the optimal estimate for a known ε.
var Shrunk = check.Exercise[shrunkFunc]{
	ID: "01-shrunk", Func: "Shrunk", Avoid: library,
	Criteria: []check.Criterion[shrunkFunc]{
		{Name: "a single run", Marks: 3, Test: shrunkWith(func(int) int { return 1 })},
		{Name: "any number of runs", Marks: 7, Test: shrunkWith(size)},
	},
}

func shrunkWith(runs func(trial int) int) func(*rand.Rand, shrunkFunc) error {
	return func(rng *rand.Rand, answer shrunkFunc) error {
		return check.Repeat(trials, func(i int) error {
			f, eps := draw.Vector(rng, runs(i), -2, 9), draw.Between(rng, 0.2, 5)
			N, sum := float64(len(f)), floats.Sum(f)
			var in check.Inputs
			got := answer(in.Slice(f), eps)
			return in.Or(check.Number(fmt.Sprintf("Shrunk(%v, %v)", f, eps), got,
				floats.Dot(montecarlo.OptimalWeights(eps, len(f)), f), check.Tolerance,
				check.If(sum/N, "this is the plain average. Do not rescale the weights to add up to one: the bias is what buys the smaller error"),
				check.If(sum/N/(eps+N), "you divided by N twice: the weight 1/(ε+N) goes on the sum, not on the average"),
				check.If(sum/N/(eps+1), "this shrinks the average as if it were one run: the factor on it is N/(ε+N)"),
				check.If(sum/(eps+1+N), "each weight is 1/(ε+N), and you used 1 + ε for ε")))
		})
	}
}

type correlatedFunc = func(I, eps, rho, a float64, N int) float64

// CorrelatedDev checks the mended line of a derivation for correlated runs.
var CorrelatedDev = check.Exercise[correlatedFunc]{
	ID: "01-correlated-dev", Func: "CorrelatedDev", Avoid: library,
	Criteria: []check.Criterion[correlatedFunc]{
		{Name: "two runs", Marks: 4, Test: correlatedWith(func(int) int { return 2 })},
		{Name: "any number of runs", Marks: 6, Test: correlatedWith(func(i int) int { return 1 + i/4 })},
	},
}

func correlatedWith(runs func(trial int) int) func(*rand.Rand, correlatedFunc) error {
	return func(rng *rand.Rand, answer correlatedFunc) error {
		return check.Repeat(trials, func(i int) error {
			I, eps, rho, a := draw.Signed(rng, 1.5, 4), draw.Between(rng, 0.2, 5), draw.Between(rng, 0.1, 0.9), draw.Between(rng, 0.1, 0.9)
			if i%4 == 3 { // no more than ten runs, so that they can all have this correlation
				rho, a = draw.Between(rng, -0.1, -0.05), draw.Signed(rng, 0.5, 1.5)
			}
			N := float64(runs(i))
			bias2 := I * I * (N*a - 1) * (N*a - 1)
			counting := func(pairs float64) float64 { return a*a*I*I*eps*(N+rho*pairs) + bias2 }
			return check.Number(fmt.Sprintf("CorrelatedDev(%v, %v, %v, %v, %v)", I, eps, rho, a, N),
				answer(I, eps, rho, a, runs(i)), counting(N*(N-1)), check.Tolerance,
				check.If(counting(N*(N-1)/2), "this still counts each pair once, and the double sum holds both (m, n) and (n, m)"),
				check.If(counting(N*N), "you counted the diagonal twice: only the terms with m ≠ n carry ρ"),
				check.If(counting(0), "this leaves out the covariances altogether"),
				check.If(counting(N*(N-1))-bias2, noBias))
		})
	}
}
