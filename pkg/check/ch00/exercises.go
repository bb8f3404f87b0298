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
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{RunningMean, NormalAverage, CentreColumns}

const (
	trials    = 20
	tolerance = 1e-9
)

// digits draws n different whole numbers from 1 upwards, which a student can add by hand.
func digits(rng *rand.Rand, n int) []float64 {
	xs := make([]float64, n)
	for i, k := range rng.Perm(n + 7)[:n] {
		xs[i] = float64(k + 1)
	}
	return xs
}

// RunningMean checks the means of the first 1, 2, 3, … numbers of a slice.
var RunningMean = check.Exercise[func(xs []float64) []float64]{
	ID: "00-running-mean", Func: "RunningMean",
	Criteria: []check.Criterion[func([]float64) []float64]{
		{Name: "gives each mean so far", Marks: 6, Test: func(rng *rand.Rand, answer func([]float64) []float64) error {
			return check.Repeat(trials, func(i int) error {
				xs := digits(rng, 3+i)
				return runningMeans(xs, answer(new(check.Inputs).Slice(xs)))
			})
		}},
		{Name: "does so at any length, and leaves xs alone", Marks: 4, Test: func(rng *rand.Rand, answer func([]float64) []float64) error {
			return check.Repeat(trials, func(i int) error {
				var in check.Inputs
				xs := digits(rng, (i+3)%trials)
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
	return check.Vector(fmt.Sprintf("RunningMean(%v)", xs), got, want, tolerance,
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
		n := 3 + i
		got := answer(rng, func(x float64) float64 {
			xs, values = append(xs, x), append(values, 1+x*x)
			return 1 + x*x
		}, 1, 2, n)
		if len(values) != n {
			return check.Diagnosis("call f once for each draw", "with n = %d, the number of calls was %d", n, len(values))
		}
		return check.Number(fmt.Sprintf("with f's values at %.4g, NormalAverage", values), got, stat.Mean(values, nil), tolerance,
			check.If(floats.Sum(values), "this is the sum: divide it by n"),
			check.If(0.0, "the result is 0: in Go, 1/n is a division of integers"),
			check.If(values[n-1]/float64(n), "only the last value counts: add to the total with +="),
			check.If(stat.Mean(xs, nil), "this averages the draws, not the values of f"))
	})
}

// drawsNormals looks at the points where f is called. Each bound is over six standard errors.
func drawsNormals(rng *rand.Rand, answer normalAverage) error {
	const n = 20_000
	var xs []float64
	mu, sigma := float64(5+rng.IntN(5)), float64(2+rng.IntN(3))
	answer(rng, func(x float64) float64 { xs = append(xs, x); return x }, mu, sigma, n)
	if len(xs) < n {
		return check.Diagnosis("call f once for each draw", "with n = %d, the number of calls was %d", n, len(xs))
	}
	mean, sd := stat.MeanStdDev(xs, nil)
	near := func(a, b float64) bool { return math.Abs(a/b-1) < 0.04 }
	var why string
	switch {
	case floats.Min(xs) == floats.Max(xs):
		why = "every draw is the same: draw inside the loop"
	case math.Abs(stat.ExKurtosis(xs, nil)+1.2) < 0.2:
		why = "the draws are uniform: rng.NormFloat64() is the normal one"
	case near(sd, sigma*sigma) || near(sd, math.Sqrt(sigma)):
		why = "sigma is the standard deviation: multiply by it as it stands"
	case !near(sd, sigma):
		why = "the spread is wrong: multiply a standard normal draw by sigma"
	case math.Abs(mean-mu) > 7*sigma/math.Sqrt(n):
		why = "the centre is wrong: add mu after multiplying by sigma"
	case math.Abs(stat.ExKurtosis(xs, nil)) > 0.4:
		why = "the draws are not normal: use rng.NormFloat64()"
	default:
		return nil
	}
	return check.Diagnosis(why, "with mu = %v and sigma = %v, the draws had mean %.3g and standard deviation %.3g", mu, sigma, mean, sd)
}

func usesGenerator(rng *rand.Rand, answer normalAverage) error {
	seed := rng.Uint64()
	run := func(stream uint64) float64 { return answer(rand.New(rand.NewPCG(seed, stream)), math.Sin, 0, 1, 10) }
	first, again, other := run(1), run(1), run(2)
	switch {
	case math.IsNaN(first):
		return check.Diagnosis("the result is NaN", "that was with f = sin, mu = 0, sigma = 1 and n = 10")
	case first != again:
		return check.Diagnosis("the same seed gave two results: write rng.NormFloat64(), not rand.NormFloat64()", "they were %.6g and %.6g", first, again)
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
	rows, cols := 2+trial/4, 1+(trial+1)%4
	return mat.NewDense(rows, cols, digits(rng, rows*cols))
}

func centred(data, got *mat.Dense) error {
	minus := func(term func(i, j int) float64) mat.Matrix {
		var m mat.Dense
		m.Apply(func(i, j int, v float64) float64 { return v - term(i, j) }, data)
		return &m
	}
	want := minus(func(_, j int) float64 { return stat.Mean(mat.Col(nil, j, data), nil) })
	return check.Matrix(fmt.Sprintf("CentreColumns(%v)", check.Rows(data)), got, want, tolerance,
		check.If[mat.Matrix](data, "nothing was subtracted: look for a division of integers, which rounds down to 0"),
		check.If(minus(func(_, j int) float64 { return floats.Sum(mat.Col(nil, j, data)) }), "this subtracts each column's sum, not its mean"),
		check.If(minus(func(i, _ int) float64 { return stat.Mean(mat.Row(nil, i, data), nil) }), "this centres the rows, not the columns"))
}
