package ch09

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type surveyFunc = func(f []float64, sites []int, hours, counts []float64) float64

// SurveyLogLikelihood checks the likelihood of counts that were made with unequal effort.
var SurveyLogLikelihood = check.Exercise[surveyFunc]{
	ID: "09-survey", Func: "SurveyLogLikelihood", Avoid: library,
	Criteria: []check.Criterion[surveyFunc]{
		{Name: "right when each visit lasts an hour", Marks: 4, Test: func(rng *rand.Rand, f surveyFunc) error {
			return check.Repeat(trials, func(i int) error { return compareSurvey(rng, f, slices.Repeat([]float64{1}, 1+i/6), false) })
		}},
		{Name: "right for visits of any length, and for a site that is visited twice", Marks: 6, Test: func(rng *rand.Rand, f surveyFunc) error {
			return check.Repeat(trials, func(i int) error { return compareSurvey(rng, f, draw.Vector(rng, 1+i/6, 1.5, 4), i%2 == 1) })
		}},
	},
}

// compareSurvey compares the change from one field to another, so that any constant passes.
func compareSurvey(rng *rand.Rand, answer surveyFunc, hours []float64, revisit bool) error {
	n := len(hours)
	sites, counts := rng.Perm(n + 1)[:n], make([]float64, n)
	for i := range sites {
		sites[i]++
		counts[i] = float64(rng.IntN(7))
	}
	if counts[0] += 2; revisit {
		sites[n-1] = sites[0]
	}
	f, g := draw.Vector(rng, n+2, 0.6, 1.5), draw.Vector(rng, n+2, -1.5, -0.2)
	change := func(term func(i int, f []float64) float64) (sum float64) {
		for i := range n {
			sum += term(i, f) - term(i, g)
		}
		return sum
	}
	poisson := func(mean func(hours, f float64) float64) float64 {
		return change(func(i int, f []float64) float64 {
			m := mean(hours[i], f[sites[i]])
			return counts[i]*math.Log(m) - m
		})
	}
	var in check.Inputs
	call := func(f []float64) float64 {
		return answer(in.Slice(f), slices.Clone(sites), in.Slice(hours), in.Slice(counts))
	}
	got, want := call(f)-call(g), poisson(func(h, f float64) float64 { return h * math.Exp(f) })
	text := fmt.Sprintf("With the sites %v, hours %v and counts %v, SurveyLogLikelihood at %v less that at %v", sites, hours, counts, f, g)
	return in.Or(check.Number(text, got, want, check.Tolerance,
		check.If(-want, "the sign is wrong: return the log-likelihood, not its negative"),
		check.If(poisson(func(_, f float64) float64 { return math.Exp(f) }), "the hours are missing from the mean that is subtracted"),
		check.If(poisson(func(h, f float64) float64 { return math.Exp(h * f) }), "the hours multiply exp(f), and not f"),
		check.If(poisson(func(h, f float64) float64 { return math.Exp(h + f) }), "it is the log of the hours that is added to f"),
		check.If(change(func(i int, f []float64) float64 { return counts[i] * f[sites[i]] }), "the mean is not subtracted, so a higher field always looks better"),
		check.If(change(func(i int, f []float64) float64 { return counts[i]*f[i] - hours[i]*math.Exp(f[i]) }), "visit n was to sites[n], so its field is f[sites[n]] and not f[n]")))
}

type scoreFunc = func(logP *mat.Dense) float64

// HeldOutScore checks the mean log predictive score.
var HeldOutScore = check.Exercise[scoreFunc]{
	ID: "09-score", Func: "HeldOutScore", Avoid: library,
	Criteria: []check.Criterion[scoreFunc]{
		{Name: "right for ordinary probabilities", Marks: 7, Test: func(rng *rand.Rand, f scoreFunc) error {
			return check.Repeat(trials, func(i int) error { return compareScore(rng, f, 3+i/10, 2+i%4) })
		}},
		{Name: "right when one observation is very improbable", Marks: 3, Test: func(rng *rand.Rand, f scoreFunc) error {
			logP := mat.NewDense(3, 2, draw.Vector(rng, 6, -4, -0.5))
			logP.SetCol(1, []float64{draw.Between(rng, -2100, -2000), draw.Between(rng, -901, -900), draw.Between(rng, -902, -901)})
			var in check.Inputs
			got, want := f(in.Dense(logP)), score(logP)
			return in.Or(check.Judge(check.Close(got, want, check.Tolerance), "",
				fmt.Sprintf("HeldOutScore(%v) gave %g, and should give %g", check.Rows(logP), got, want),
				check.If(math.IsInf(got, 0) || math.IsNaN(got), "exp underflows or overflows: take each column's largest entry out first, as floats.LogSumExp does")))
		}},
	},
}

func score(logP mat.Matrix) (mean float64) {
	draws, held := logP.Dims()
	for j := range held {
		mean += (floats.LogSumExp(mat.Col(nil, j, logP)) - math.Log(float64(draws))) / float64(held)
	}
	return mean
}

func compareScore(rng *rand.Rand, f scoreFunc, draws, held int) error {
	logP := mat.NewDense(draws, held, draw.Vector(rng, draws*held, -6, -0.2))
	T, H, want := float64(draws), float64(held), score(logP)
	joint := mat.NewDense(draws, 1, nil)
	for t, row := range check.Rows(logP) {
		joint.Set(t, 0, floats.Sum(row))
	}
	var in check.Inputs
	return in.Or(check.Number(fmt.Sprintf("HeldOutScore(%v)", check.Rows(logP)), f(in.Dense(logP)), want, check.Tolerance,
		check.If(mat.Sum(logP)/(T*H), "this averages the logs: average the probabilities over the draws, and then take the log"),
		check.If(want+math.Log(T), "the probabilities are added up, but not divided by the number of draws"),
		check.If(want*H, "this is the total: return the mean over the observations"),
		check.If(score(logP.T()), "rows and columns are swapped: a row is a draw, and a column is an observation"),
		check.If(score(joint)/H, "this scores the observations together: score each by itself")))
}
