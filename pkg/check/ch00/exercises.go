// Package ch00 checks the exercises of chapter 00, on the Go that the course needs.
package ch00

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{RunningMean, NormalAverage, CentreColumns}

const trials = 20

// digits draws n different whole numbers from 1 upwards, which a student can add by hand.
func digits(rng *rand.Rand, n int) []float64 {
	xs := make([]float64, n)
	for i, k := range rng.Perm(n + 7)[:n] {
		xs[i] = float64(k + 1)
	}
	return xs
}

// numbers draws digits for the first trials, and then fractions of either sign.
func numbers(rng *rand.Rand, trial, n int) []float64 {
	if trial < trials/2 {
		return digits(rng, n)
	}
	return draw.Vector(rng, n, -9, 9)
}

// RunningMean checks the means of the first 1, 2, 3, … numbers of a slice.
var RunningMean = check.Exercise[func(xs []float64) []float64]{
	ID: "00-running-mean", Func: "RunningMean",
	Criteria: []check.Criterion[func([]float64) []float64]{
		{Name: "gives each mean so far", Marks: 6, Test: func(rng *rand.Rand, answer func([]float64) []float64) error {
			return check.Repeat(trials, func(i int) error {
				xs := numbers(rng, i, 3+i)
				return runningMeans(xs, answer(new(check.Inputs).Slice(xs)))
			})
		}},
		{Name: "does so at any length, and leaves xs alone", Marks: 4, Test: func(rng *rand.Rand, answer func([]float64) []float64) error {
			return check.Repeat(trials, func(i int) error {
				var in check.Inputs
				xs := numbers(rng, i, (i+3)%trials)
				return in.Or(runningMeans(xs, answer(in.Slice(xs))))
			})
		}},
	},
}

func runningMeans(xs, got []float64) error {
	n := len(xs)
	want, sums, byIndex, byLength := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range xs {
		want[i], sums[i] = stat.Mean(xs[:i+1], nil), floats.Sum(xs[:i+1])
		byIndex[i], byLength[i] = sums[i]/float64(i), sums[i]/float64(n)
	}
	return check.Vector(fmt.Sprintf("RunningMean(%v)", xs), got, want, check.Tolerance,
		check.If(sums, "these are the running sums: divide each by the number of terms in it"),
		check.If(byIndex, "indices start at 0, so the sum up to index i has i+1 terms"),
		check.If(byLength, "each sum is divided by the whole length, not by the number of terms so far"),
		check.If(append(make([]float64, n), want...), "make([]float64, n) already holds n zeros, and append adds after them"))
}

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

// CentreColumns checks the subtraction from each column of a matrix of its mean.
var CentreColumns = check.Exercise[func(data *mat.Dense) *mat.Dense]{
	ID: "00-centre-columns", Func: "CentreColumns",
	Criteria: []check.Criterion[func(*mat.Dense) *mat.Dense]{
		{Name: "subtracts each column's mean", Marks: 5, Test: func(rng *rand.Rand, answer func(*mat.Dense) *mat.Dense) error {
			return check.Repeat(trials, func(i int) error {
				data := table(rng, i)
				return centred(data, answer(mat.DenseCopyOf(data)))
			})
		}},
		{Name: "does so without changing data", Marks: 5, Test: func(rng *rand.Rand, answer func(*mat.Dense) *mat.Dense) error {
			return check.Repeat(trials, func(i int) error {
				var in check.Inputs
				data := table(rng, i)
				return in.Or(centred(data, answer(in.Dense(data))))
			})
		}},
	},
}

func table(rng *rand.Rand, trial int) *mat.Dense {
	rows, cols := 1+(1+trial/4)%5, 1+(trial+1)%4
	return mat.NewDense(rows, cols, numbers(rng, trial, rows*cols))
}

func centred(data, got *mat.Dense) error {
	minus := func(term func(i, j int) float64) mat.Matrix {
		var m mat.Dense
		m.Apply(func(i, j int, v float64) float64 { return v - term(i, j) }, data)
		return &m
	}
	rows, cols := data.Dims()
	want := minus(func(_, j int) float64 { return stat.Mean(mat.Col(nil, j, data), nil) })
	return check.Matrix(fmt.Sprintf("CentreColumns(%v)", check.Rows(data)), got, want, check.Tolerance,
		check.If[mat.Matrix](data, "nothing was subtracted"),
		check.If(minus(func(_, j int) float64 { return float64(1/rows) * floats.Sum(mat.Col(nil, j, data)) }),
			"nothing was subtracted: look for a division of integers, which rounds down to 0"),
		check.If(minus(func(_, j int) float64 { return -stat.Mean(mat.Col(nil, j, data), nil) }), "the means are added, not subtracted"),
		check.If(minus(func(_, j int) float64 { return floats.Sum(mat.Col(nil, j, data)) / float64(cols) }),
			"each column's sum is divided by the number of columns: it has one term for each row"),
		check.If(minus(func(_, j int) float64 { return floats.Sum(mat.Col(nil, j, data)) }), "this subtracts each column's sum, not its mean"),
		check.If(minus(func(i, _ int) float64 { return stat.Mean(mat.Row(nil, i, data), nil) }), "this centres the rows, not the columns"))
}
