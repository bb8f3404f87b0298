package ch06

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
	"gonum.org/v1/gonum/floats"
)

// By the Dvoretzky–Kiefer–Wolfowitz inequality, the distribution function of this
// many independent draws strays further than slack from the truth, anywhere,
// less than once in 20 million.
const (
	draws = 10_000
	slack = 0.03
)

// shareBelow returns the share of values below each cut.
func shareBelow(values, cuts []float64) []float64 {
	shares := make([]float64, len(cuts))
	for i, cut := range cuts {
		for _, v := range values {
			if v < cut {
				shares[i]++
			}
		}
		shares[i] /= float64(len(values))
	}
	return shares
}

func agree(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return check.Close(a, b, slack) })
}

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
	cuts := []float64{0, 0.1, 0.3, 0.5, 0.7, 0.9}
	return agree(shareBelow(uniform, cuts), cuts)
}

const rateAsMean = "the rate is used as a mean: divide a standard exponential draw by the rate"

func judgeA(s sweeps) string {
	switch {
	case exponential(s.newA, func(int) float64 { return 1 + s.c*s.b }):
		return ""
	case exponential(s.newA, func(int) float64 { return 1 / (1 + s.c*s.b) }):
		return rateAsMean
	case exponential(s.newA, func(i int) float64 { return 1 + s.c*s.newB[i] }):
		return "b is redrawn first: that is a valid sweep, but the exercise asks for a first"
	}
	return "the new a does not follow its conditional law: collect the terms of the exponent that involve a"
}

func judgeB(s sweeps) string {
	switch {
	case exponential(s.newB, func(i int) float64 { return 1 + s.c*s.newA[i] }):
		if !fresh(s) {
			return "b reuses the random number that made a: each move needs a fresh draw"
		}
		return ""
	case exponential(s.newB, func(int) float64 { return 1 + s.c*s.a }):
		return "b is drawn given the old a: the second move must start where the first one ended"
	case exponential(s.newB, func(i int) float64 { return 1 / (1 + s.c*s.newA[i]) }):
		return rateAsMean
	}
	return "the new b does not follow its conditional law: collect the terms of the exponent that involve b"
}

// fresh reports whether b is below its conditional median as often when the new a is small as when it is large.
func fresh(s sweeps) bool {
	median, both := slices.Sorted(slices.Values(s.newA))[draws/2], 0.0
	for i, a := range s.newA {
		if a < median && (1+s.c*a)*s.newB[i] < math.Ln2 {
			both++
		}
	}
	return check.Close(both/draws, 0.25, slack)
}

func sweepTest(judge func(sweeps) string) func(*rand.Rand, sweepFunc) error {
	return func(rng *rand.Rand, answer sweepFunc) error {
		for _, s := range []sweeps{{c: 3, a: 4 + rng.Float64(), b: 0.5}, {c: 8, a: 0.1, b: 0.05 + 0.05*rng.Float64()}, {c: 0.5, a: 1, b: 6}} {
			s.newA, s.newB = make([]float64, draws), make([]float64, draws)
			for i := range draws {
				s.newA[i], s.newB[i] = answer(rng, s.c, s.a, s.b)
			}
			if why := judge(s); why != "" {
				return check.Diagnosis(why, "seen in %d sweeps from a = %.3g, b = %.3g with c = %g; the first gave a = %.3g, b = %.3g",
					draws, s.a, s.b, s.c, s.newA[0], s.newB[0])
			}
		}
		return nil
	}
}

type stepFunc = func(rng *rand.Rand, logPhi, sigma func(float64) float64, x float64) float64

// VaryingStep asks for a random walk with a state-dependent step size to be mended.
var VaryingStep = check.Exercise[stepFunc]{
	ID: "06-varying-step", Func: "VaryingStep", Avoid: []string{"mcmc"},
	Criteria: []check.Criterion[stepFunc]{
		{Name: "one step has the right law", Marks: 5, Test: varyingLaw},
		{Name: "moves, and preserves the target", Marks: 5, Test: varyingInvariant},
	},
}

func logNormal(x float64) float64 { return -x * x / 2 }

// bySign is the step size 0.5 below 0, and 2 elsewhere.
func bySign(x float64) float64 {
	if x < 0 {
		return 0.5
	}
	return 2
}

func logVarying(x, y float64) float64 { return target.Normal{Mu: x, Sigma: bySign(x)}.LogDensity(y) }

// stepLaw returns the chance that one step from x ends below each cut, if
// logQRatio is used for the move to y. It integrates by the midpoint rule.
func stepLaw(x float64, cuts []float64, logQRatio func(y float64) float64) []float64 {
	const h = 0.01
	below := make([]float64, len(cuts))
	add := func(end, mass float64) {
		for i, cut := range cuts {
			if end < cut {
				below[i] += mass
			}
		}
	}
	for y := -10 + h/2; y < 10; y += h {
		mass, alpha := h*math.Exp(logVarying(x, y)), min(1, math.Exp(logNormal(y)-logNormal(x)+logQRatio(y)))
		add(y, mass*alpha)
		add(x, mass*(1-alpha))
	}
	return below
}

func varyingLaw(rng *rand.Rand, answer stepFunc) error {
	cuts := []float64{-1, -0.5, 0, 0.5, 1, 1.5}
	for _, x := range []float64{0.3, -0.1, 1.2} {
		ends := make([]float64, draws)
		for i := range ends {
			ends[i] = answer(rng, logNormal, bySign, x)
		}
		right := func(y float64) float64 { return logVarying(y, x) - logVarying(x, y) }
		got, want := shareBelow(ends, cuts), stepLaw(x, cuts, right)
		if agree(got, want) {
			continue
		}
		why := "the step does not have the law of Metropolis–Hastings with the proposal N(x, σ(x)²)"
		withVariance := func(power float64) func(float64) float64 {
			logQ := func(x, y float64) float64 { return -(y-x)*(y-x)/(2*bySign(x)) - power*math.Log(bySign(x)) }
			return func(y float64) float64 { return logQ(y, x) - logQ(x, y) }
		}
		const asVariance = "σ is used as a variance in q: the exponent divides by 2σ², and the factor in front is 1/σ"
		nearest := math.Inf(1)
		for _, m := range []check.Mistake[func(float64) float64]{
			check.If(func(y float64) float64 { return -right(y) }, "the q ratio is upside down: the move back from y to x goes on top"),
			check.If(func(y float64) float64 { return right(y) + math.Log(bySign(y)/bySign(x)) }, "the factor 1/σ is left out of q: it differs at x and y, so it does not cancel"),
			check.If(func(float64) float64 { return 0 }, "the q ratio is missing: the move there uses σ(x), but the move back uses σ(y)"),
			check.If(func(y float64) float64 { return right(y) + math.Log(bySign(y)/bySign(x))/2 }, asVariance),
			check.If(withVariance(1), asVariance), check.If(withVariance(0.5), asVariance),
		} {
			if law := stepLaw(x, cuts, m.Value); agree(got, law) && floats.Distance(got, law, 2) < nearest {
				why, nearest = m.Why, floats.Distance(got, law, 2)
			}
		}
		return check.Diagnosis(why, "on N(0, 1), with σ = 0.5 below 0 and 2 elsewhere, steps from %g ended below %g with frequencies %.2f, and should with %.2f", x, cuts, got, want)
	}
	return nil
}

func varyingInvariant(rng *rand.Rand, answer stepFunc) error {
	sigma := func(x float64) float64 { return 1.6 + 1.3*math.Tanh(2*x) }
	s := mcmctest.Scalar((*rand.Rand).NormFloat64, func(rng *rand.Rand, x float64) float64 { return answer(rng, logNormal, sigma, x) })
	s.Chains = 500
	if err := s.Moves(rng); err != nil {
		return err
	}
	far := mcmctest.Scalar((*rand.Rand).NormFloat64, func(rng *rand.Rand, x float64) float64 {
		return answer(rng, func(x float64) float64 { return logNormal(x) - 2000 }, sigma, x)
	})
	far.Chains = 500
	if far.Moves(rng) != nil {
		return check.Diagnosis("the densities underflow: subtract their logs before you exponentiate", "with log φ(x) = −x²/2 − 2000, the chain did not move")
	}
	s.Chains = draws
	return s.Invariant(rng)
}
