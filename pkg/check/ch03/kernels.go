package ch03

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
)

type distanceFunc = func(k rkhs.Kernel, xs [][]float64, alpha []float64, zs [][]float64, beta []float64) float64

// RKHSDistance checks ‖f − g‖ for two sums of kernel functions.
var RKHSDistance = check.Exercise[distanceFunc]{
	ID: "03-distance", Func: "RKHSDistance",
	Criteria: []check.Criterion[distanceFunc]{
		{Name: "f and g share their centres", Marks: 4, Test: func(rng *rand.Rand, answer distanceFunc) error {
			return check.Repeat(trials, func(i int) error {
				xs := centres(rng, 2+i/5, 1)
				return tryDistance(rng, answer, rkhs.RBF(1), "RBF(1)", xs, xs)
			})
		}},
		{Name: "different centres, any kernel and dimension", Marks: 6, Test: func(rng *rand.Rand, answer distanceFunc) error {
			return check.Repeat(trials, func(i int) error {
				k, name, dim := rkhs.Matern(1.5, 1), "Matern(1.5, 1)", 1+i%3
				if i%2 == 1 {
					k, name = rkhs.Polynomial(2, 1), "Polynomial(2, 1)"
				}
				return tryDistance(rng, answer, k, name, centres(rng, 2+i/5, dim), centres(rng, 1+i/3, dim))
			})
		}},
	},
}

func centres(rng *rand.Rand, n, dim int) [][]float64 {
	xs := make([][]float64, n)
	for i := range xs {
		xs[i] = vector(dim, func(int) float64 { return draw.Between(rng, -1.5, 1.5) })
	}
	return xs
}

func tryDistance(rng *rand.Rand, answer distanceFunc, k rkhs.Kernel, name string, xs, zs [][]float64) error {
	alpha := vector(len(xs), func(int) float64 { return 1 + weight(rng) })
	beta := vector(len(zs), func(int) float64 { return weight(rng) / 4 })
	if len(xs) > 2 { // the smallest cases are easy to follow, and the rest have weights of any sign
		alpha = vector(len(xs), func(int) float64 { return 3 * weight(rng) })
		beta = vector(len(zs), func(int) float64 { return draw.Signed(rng, 2.2, 3) })
	}
	if len(xs) > 3 && rng.IntN(4) > 0 { // and most of the largest give a small distance
		floats.Scale(0.01, alpha)
		floats.Scale(0.01, beta)
	}
	ff := floats.Dot(alpha, rkhs.Apply(rkhs.Gram(k, xs), alpha))
	gg := floats.Dot(beta, rkhs.Apply(rkhs.Gram(k, zs), beta))
	fg := floats.Dot(alpha, rkhs.Apply(rkhs.Cross(k, xs, zs), beta))
	mistakes := []check.Mistake[float64]{
		check.If(ff-2*fg+gg, "this is the square of the distance: take its root"),
		check.If(math.Sqrt(ff+gg), "the cross term −2⟨f, g⟩ is missing"),
		check.If(math.Sqrt(ff-fg+gg), "the cross term ⟨f, g⟩ appears twice when you expand ⟨f − g, f − g⟩"),
		check.If(math.Sqrt(ff+2*fg+gg), "this is ‖f + g‖: look at the sign of the cross term"),
		check.If(math.Abs(math.Sqrt(ff)-math.Sqrt(gg)), "this is the difference of the norms, not the norm of the difference"),
	}
	if len(alpha) == len(beta) {
		mistakes = append(mistakes, check.If(floats.Distance(alpha, beta, 2),
			"this is the Euclidean distance between the weights: the RKHS norm weighs each pair of them by the kernel"))
	}
	var in check.Inputs
	lend := func(points [][]float64) (lent [][]float64) {
		for _, x := range points {
			lent = append(lent, in.Slice(x))
		}
		return lent
	}
	got := answer(k, lend(xs), in.Slice(alpha), lend(zs), in.Slice(beta))
	call := fmt.Sprintf("RKHSDistance(%s, %v, %.4g, %v, %.4g)", name, xs, alpha, zs, beta)
	return in.Or(check.Number(call, got, math.Sqrt(ff-2*fg+gg), check.Tolerance, mistakes...))
}

type witnessFunc = func(width float64) (xs, alpha []float64)

// BoxcarWitness checks a counterexample to the claim that the boxcar is a kernel.
var BoxcarWitness = check.Exercise[witnessFunc]{
	ID: "03-boxcar", Func: "BoxcarWitness",
	Criteria: []check.Criterion[witnessFunc]{
		{Name: "a negative αᵀKα at width 1", Marks: 6, Test: func(_ *rand.Rand, answer witnessFunc) error {
			return tryWitness(answer, 1)
		}},
		{Name: "and at any width", Marks: 4, Test: func(rng *rand.Rand, answer witnessFunc) error {
			return check.Repeat(trials, func(i int) error {
				return tryWitness(answer, draw.Between(rng, 1, 3)*math.Pow(10, float64(i%5-2)))
			})
		}},
	},
}

func tryWitness(answer witnessFunc, width float64) error {
	xs, alpha := answer(width)
	call := fmt.Sprintf("BoxcarWitness(%.4g) gave xs = %.4g and α = %.4g", width, xs, alpha)
	if len(xs) != len(alpha) || len(xs) == 0 || len(xs) > 100 {
		return check.Diagnosis("give from 1 to 100 points, and one weight for each", "%s", call)
	}
	if sum := floats.Sum(slices.Concat(xs, alpha)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return check.Diagnosis("every point and weight must be a finite number", "%s", call)
	}
	form, chained := 0.0, false
	near := func(x, z float64) bool { return math.Abs(x-z) < width }
	for i, x := range xs {
		for j, z := range xs {
			if near(x, z) {
				form += alpha[i] * alpha[j]
			} else if !chained {
				chained = slices.ContainsFunc(xs, func(m float64) bool { return near(x, m) && near(m, z) })
			}
		}
	}
	switch {
	case form < -1e-12*floats.Dot(alpha, alpha):
		return nil
	case !chained:
		return check.Diagnosis("no weights can work at these points: you need two that are out of each other's reach, "+
			"but both within reach of a third", "%s, so αᵀKα = %.4g", call, form)
	}
	return check.Diagnosis("these points can work, but these weights do not make αᵀKα negative", "%s, so αᵀKα = %.4g", call, form)
}
