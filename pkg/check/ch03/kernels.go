package ch03

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"gonum.org/v1/gonum/floats"
)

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
