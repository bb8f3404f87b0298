// Package ch00 checks the exercises of chapter 00, on the Go that the course needs.
package ch00

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{RunningMean, NormalAverage, CentreColumns}

const trials = 20

type normalAverage = func(rng *rand.Rand, f func(float64) float64, mu, sigma float64, n int) float64

// NormalAverage checks the average of f over n draws from N(μ, σ²).
var NormalAverage = check.Exercise[normalAverage]{
	ID: "00-normal-average", Func: "NormalAverage",
	Criteria: []check.Criterion[normalAverage]{
		{Name: "averages f over n draws", Marks: 4, Test: averagesValues},
		{Name: "draws from N(μ, σ²)", Marks: 4, Test: drawsNormals},
		{Name: "takes its randomness from rng", Marks: 2, Test: usesGenerator},
	},
}

func averagesValues(rng *rand.Rand, answer normalAverage) error {
	return check.Repeat(trials, func(i int) error {
		var xs, values []float64
		n := 1 + (i+2)%trials
		got := answer(rng, func(x float64) float64 {
			xs, values = append(xs, x), append(values, 3-x*x)
			return 3 - x*x
		}, 1, 2, n)
		if len(values) != n {
			return check.Diagnosis("call f once for each draw", "with n = %d, the number of calls was %d", n, len(values))
		}
		return check.Number(fmt.Sprintf("with f's values at %.4g, NormalAverage", values), got, stat.Mean(values, nil), check.Tolerance,
			check.If(floats.Sum(values), "this is the sum: divide it by n"),
			check.If(float64(1/n)*floats.Sum(values), "the result is 0: in Go, 1/n is a division of integers"),
			check.If(values[n-1]/float64(n), "only the last value counts: add to the total with +="),
			check.If(stat.Mean(xs, nil), "this averages the draws, not the values of f"))
	})
}

// drawsNormals looks at the points where f is called.
func drawsNormals(rng *rand.Rand, answer normalAverage) error {
	const n = 20_000
	settings := [][2]float64{{float64(5 + rng.IntN(5)), float64(3 + rng.IntN(3))}, {draw.Between(rng, -5, -2), draw.Between(rng, 0.2, 0.4)}}
	return check.Repeat(len(settings), func(i int) error {
		var xs []float64
		mu, sigma := settings[i][0], settings[i][1]
		answer(rng, func(x float64) float64 { xs = append(xs, x); return x }, mu, sigma, n)
		if len(xs) < n/2 {
			return check.Diagnosis("call f once for each draw", "with n = %d, the number of calls was %d", n, len(xs))
		}
		if floats.Min(xs) == floats.Max(xs) {
			return check.Diagnosis("every draw is the same: each pass inside the loop needs a new one", "with mu = %v and sigma = %v, they were all %.6g", mu, sigma, xs[0])
		}
		const asItStands = "sigma is the standard deviation: multiply by it as it stands"
		return law.Follows(fmt.Sprintf("mu = %v and sigma = %v", mu, sigma), xs, law.Normal(mu, sigma), "the draws are not normal with mean mu and standard deviation sigma",
			check.If(law.Uniform(mu, mu+sigma), "the draws are uniform: rng.NormFloat64() is the normal one"),
			check.If(law.Normal(mu, sigma*sigma), asItStands),
			check.If(law.Normal(mu, math.Sqrt(sigma)), asItStands),
			check.If(law.Normal(mu, 1), "the spread is wrong: multiply a standard normal draw by sigma"),
			check.If(law.Normal(0, sigma), "the centre is 0: add mu"),
			check.If(law.Normal(0, 1), "the draws are standard normal: multiply by sigma, and add mu"),
			check.If(law.Normal(sigma, math.Abs(mu)), "mu and sigma have changed places"),
			check.If(law.Normal(sigma*mu, sigma), "the centre is wrong: add mu after multiplying by sigma"))
	})
}

func usesGenerator(rng *rand.Rand, answer normalAverage) error {
	seed := rng.Uint64()
	run := func(stream uint64) float64 { return answer(rand.New(rand.NewPCG(seed, stream)), math.Sin, 0, 1, 10) }
	first, again, other := run(1), run(1), run(2)
	switch {
	case math.IsNaN(first):
		return check.Diagnosis("the result is NaN", "that was with f = sin, mu = 0, sigma = 1 and n = 10")
	case first != again:
		return check.Diagnosis("the same seed gave two results: take every draw from rng, as in rng.NormFloat64(), and none from rand", "they were %.6g and %.6g", first, again)
	case first == other:
		return check.Diagnosis("the result does not depend on rng", "two seeds both gave %.6g", first)
	}
	return nil
}
