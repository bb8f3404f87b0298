package ch06

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

// draws is the number of sweeps from each start.
const draws = 10_000

type sweepFunc = func(rng *rand.Rand, c, a, b float64) (float64, float64)

// RivalSweep asks for a Gibbs sweep on the density exp(−a − b − cab).
var RivalSweep = check.Exercise[sweepFunc]{
	ID: "06-rival-sweep", Func: "RivalSweep",
	Criteria: []check.Criterion[sweepFunc]{
		{Name: "a is redrawn given b", Marks: 5, Test: sweepTest(judgeA)},
		{Name: "b is redrawn given the new a", Marks: 5, Test: sweepTest(judgeB)},
	},
}

// sweeps holds the ends of many sweeps from one start.
type sweeps struct {
	c, a, b    float64
	newA, newB []float64
}

// exponential reports whether each values[i] could be an exponential draw with rate(i).
func exponential(values []float64, rate func(i int) float64) bool {
	uniform := make([]float64, len(values))
	for i, v := range values {
		uniform[i] = -math.Expm1(-rate(i) * v)
	}
	return law.Of(uniform).Fits(law.Uniform(0, 1))
}

const rateAsMean = "the rate is used as a mean: divide a standard exponential draw by the rate"

func (s sweeps) evidence() string {
	return fmt.Sprintf("%d sweeps from a = %g, b = %g with c = %g gave means of %.3g for a and %.3g for b",
		draws, s.a, s.b, s.c, stat.Mean(s.newA, nil), stat.Mean(s.newB, nil))
}

func judgeA(s sweeps) error {
	is := func(rate float64) bool { return exponential(s.newA, func(int) float64 { return rate }) }
	return check.Judge(is(1+s.c*s.b), "the new a does not follow its conditional law", s.evidence(),
		check.If(is(1/(1+s.c*s.b)), rateAsMean),
		check.If(is(s.c*s.b), "the rate has lost its 1: the term −a of the exponent involves a too"),
		check.If(is(1+s.c*s.a), "a is drawn given the old a: its conditional law depends on b"),
		check.If(exponential(s.newA, func(i int) float64 { return 1 + s.c*s.newB[i] }), "b is redrawn first: that is a valid sweep, but the exercise asks for a first"))
}

func judgeB(s sweeps) error {
	is := func(rate func(a float64) float64) bool {
		return exponential(s.newB, func(i int) float64 { return rate(s.newA[i]) })
	}
	err := check.Judge(is(func(a float64) float64 { return 1 + s.c*a }), "the new b does not follow its conditional law", s.evidence(),
		check.If(is(func(float64) float64 { return 1 + s.c*s.a }), "b is drawn given the old a: the second move must start where the first one ended"),
		check.If(is(func(a float64) float64 { return s.c * a }), "the rate has lost its 1: the term −b of the exponent involves b too"),
		check.If(is(func(a float64) float64 { return 1 / (1 + s.c*a) }), rateAsMean))
	if err == nil && !fresh(s) {
		return check.Diagnosis("the random number behind b is tied to the one behind a: each move needs a fresh draw", "%s", s.evidence())
	}
	return err
}

// fresh reports whether b is below its conditional median as often when the new a is small as when it is large.
func fresh(s sweeps) bool {
	median, small, both := slices.Sorted(slices.Values(s.newA))[draws/2], 0.0, 0.0
	for i, a := range s.newA {
		if a <= median {
			small++
			if (1+s.c*a)*s.newB[i] < math.Ln2 {
				both++
			}
		}
	}
	return law.Near(both/small, 0.5, 0.5/math.Sqrt(small))
}

func sweepTest(judge func(sweeps) error) func(*rand.Rand, sweepFunc) error {
	return func(rng *rand.Rand, answer sweepFunc) error {
		starts := []sweeps{{c: 3, a: draw.Between(rng, 4, 5), b: 0.5}, {c: 8, a: 0.3, b: draw.Between(rng, 0.05, 0.1)}, {c: 0.5, a: 1.5, b: 6}}
		return check.Repeat(len(starts), func(trial int) error {
			s := starts[trial]
			s.newA, s.newB = make([]float64, draws), make([]float64, draws)
			for i := range draws {
				s.newA[i], s.newB[i] = answer(rng, s.c, s.a, s.b)
			}
			return judge(s)
		})
	}
}
