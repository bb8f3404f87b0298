package ch04

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/target"
)

type scoreFunc = func(nu, mu, sigma, x float64) float64

// StudentScore checks the score of Student's t, with a location and a scale.
var StudentScore = check.Exercise[scoreFunc]{
	ID: "04-student-score", Func: "StudentScore", Avoid: library,
	Criteria: []check.Criterion[scoreFunc]{
		{Name: "right when μ = 0 and σ = 1", Marks: 5, Test: func(rng *rand.Rand, f scoreFunc) error {
			return check.Repeat(trials, func(i int) error { return compareScore(rng, f, i, 0, 1) })
		}},
		{Name: "right for any μ and σ", Marks: 5, Test: func(rng *rand.Rand, f scoreFunc) error {
			return check.Repeat(trials, func(i int) error {
				sigma := []float64{draw.Between(rng, 1.5, 3), draw.Between(rng, 0.2, 0.7)}[i%2]
				return compareScore(rng, f, i, draw.Signed(rng, 4, 6), sigma)
			})
		}},
	},
}

func compareScore(rng *rand.Rand, f scoreFunc, trial int, mu, sigma float64) error {
	nu, x := draw.Between(rng, 2.5, 9), draw.Signed(rng, 1.1, 3.5)
	if trial >= trials/2 { // heavy tails and light, near the centre and far from it
		nu, x = draw.Between(rng, 0.2, []float64{2, 40}[trial/2%2]), mu+draw.Signed(rng, 0.1, []float64{1, 30}[trial/4%2])
	}
	p, z := target.NewStudentT(nu), (x-mu)/sigma
	want := p.Score(z) / sigma
	return check.Number(fmt.Sprintf("StudentScore(%g, %g, %g, %g)", nu, mu, sigma, x), f(nu, mu, sigma, x), want, check.Tolerance,
		check.If(-want, "the sign is wrong: the score points uphill, towards μ"),
		check.If(want/2, "the result is half the score: the derivative of x² brings a 2"),
		check.If(want*nu, "a factor 1/ν is missing: the chain rule differentiates x²/ν"),
		check.If(want*sigma, "a factor 1/σ is missing: the chain rule differentiates (x − μ)/σ"),
		check.If(p.Score(x), "μ and σ are ignored"))
}

type lineFunc = func(nu float64, xs, ys []float64, a, b float64) (float64, []float64)

// RobustLine checks the log density and score of a line fitted with Student-t errors.
var RobustLine = check.Exercise[lineFunc]{
	ID: "04-robust-line", Func: "RobustLine", Avoid: library,
	Criteria: []check.Criterion[lineFunc]{
		{Name: "the log density, up to a constant", Marks: 4, Test: func(rng *rand.Rand, f lineFunc) error {
			return check.Repeat(trials, func(i int) error {
				var in check.Inputs
				c := randomLine(rng, i)
				got, _ := f(c.nu, in.Slice(c.xs), in.Slice(c.ys), c.a, c.b)
				atZero, _ := f(c.nu, in.Slice(c.xs), in.Slice(c.ys), 0, 0)
				var data, squares float64
				for n, y := range c.ys {
					data += c.noise.LogDensity(c.residual(n)) - c.noise.LogDensity(y)
					squares += sq(c.residual(n)) - sq(y)
				}
				prior := -(sq(c.a) + sq(c.b)) / 2
				return in.Or(check.Number(c.String()+"'s logP, less that at a = b = 0,", got-atZero, data+prior, check.Tolerance,
					check.If(data, "the prior is missing from logP"),
					check.If(-data-prior, "logP has the wrong sign: it is a log density, not a loss"),
					check.If(prior-squares/2, "the errors are Gaussian here: use the log density of Student's t")))
			})
		}},
		{Name: "the score", Marks: 6, Test: func(rng *rand.Rand, f lineFunc) error {
			return check.Repeat(trials, func(i int) error {
				var in check.Inputs
				c := randomLine(rng, i)
				_, got := f(c.nu, in.Slice(c.xs), in.Slice(c.ys), c.a, c.b)
				var da, db float64
				for n, x := range c.xs {
					da -= c.noise.Score(c.residual(n))
					db -= c.noise.Score(c.residual(n)) * x
				}
				return in.Or(check.Vector(c.String()+"'s score", got, []float64{da - c.a, db - c.b}, check.Tolerance,
					check.If([]float64{da, db}, "the prior is missing from the score"),
					check.If([]float64{-da - c.a, -db - c.b}, "the data's term has the wrong sign: raising a lowers each residual"),
					check.If([]float64{da - c.a, da - c.b}, "the derivative in b needs a factor xₙ from the chain rule"),
					check.If([]float64{db - c.b, da - c.a}, "the entries are swapped: the derivative in a comes first")))
			})
		}},
	},
}

type lineCase struct {
	nu, a, b float64
	xs, ys   []float64
	noise    target.StudentT
}

func randomLine(rng *rand.Rand, trial int) lineCase {
	n, nu := 2+trial/8, draw.Between(rng, 1, 8)
	if trial >= trials/2 { // loads of either sign, heavier tails and wilder readings
		nu = draw.Between(rng, 0.3, 3)
		return lineCase{nu, draw.Signed(rng, 0.2, 3), draw.Signed(rng, 0.2, 3), draw.Vector(rng, n, -4, 4), draw.Vector(rng, n, -40, 40), target.NewStudentT(nu)}
	}
	return lineCase{nu, draw.Signed(rng, 0.2, 0.9), draw.Signed(rng, 1, 2), draw.Vector(rng, n, 1.5, 4), draw.Vector(rng, n, -5, 5), target.NewStudentT(nu)}
}

func (c lineCase) residual(n int) float64 { return c.ys[n] - c.a - c.b*c.xs[n] }

func (c lineCase) String() string {
	return fmt.Sprintf("RobustLine(%g, %v, %v, %g, %g)", c.nu, c.xs, c.ys, c.a, c.b)
}

type logQFunc = func(tau float64, m, x, score, y []float64) float64

// ScaledLogQ checks the density of a Langevin proposal with a step for each coordinate.
var ScaledLogQ = check.Exercise[logQFunc]{
	ID: "04-scaled-log-q", Func: "ScaledLogQ", Avoid: library,
	Criteria: []check.Criterion[logQFunc]{
		{Name: "right when every mᵢ is 1", Marks: 4, Test: func(rng *rand.Rand, f logQFunc) error {
			return check.Repeat(trials, func(i int) error { return compareLogQ(rng, f, slices.Repeat([]float64{1}, 1+i/8)) })
		}},
		{Name: "right for any m", Marks: 6, Test: func(rng *rand.Rand, f logQFunc) error {
			return check.Repeat(trials, func(i int) error {
				return compareLogQ(rng, f, draw.Vector(rng, 1+i/8, []float64{1.5, 0.05}[min(1, i/8)], 5))
			})
		}},
	},
}

func compareLogQ(rng *rand.Rand, f logQFunc, m []float64) error {
	d, tau := len(m), draw.Between(rng, 0.1, 0.4)
	x, score, y, zero := draw.Vector(rng, d, -2, 0), draw.Vector(rng, d, 0.5, 1), draw.Vector(rng, d, 2.5, 4), make([]float64, d)
	if d > 1 {
		tau, x, score, y = draw.Between(rng, 0.05, 2), draw.Vector(rng, d, -3, 3), draw.Vector(rng, d, -3, 3), draw.Vector(rng, d, -3, 3)
	}
	// logQ gives the drift the factor sign·m^drift, and the variance m^variance.
	logQ := func(sign, drift, variance float64) (sum float64) {
		for i := range m {
			sum -= sq(y[i]-x[i]-sign*tau*math.Pow(m[i], drift)*score[i]) / (4 * tau * math.Pow(m[i], variance))
		}
		return sum
	}
	var in check.Inputs
	got := f(tau, in.Slice(m), in.Slice(x), in.Slice(score), in.Slice(y)) -
		f(tau, in.Slice(m), in.Slice(zero), in.Slice(zero), in.Slice(zero))
	call := fmt.Sprintf("ScaledLogQ(%g, %v, %v, %v, %v), less its value when x, score and y are zero,", tau, m, x, score, y)
	return in.Or(check.Number(call, got, logQ(1, 1, 1), check.Tolerance,
		check.If(2*logQ(1, 1, 1), "log q has 2τ where it needs 4τ: a Gaussian divides by twice its variance"),
		check.If(logQ(1, 1, 2)/(2*tau), "the variance 2τmᵢ is used as a standard deviation: take its root, or do not square it"),
		check.If(-logQ(1, 1, 1), "the sign is wrong: log q falls as y moves away from the mean"),
		check.If(logQ(-1, 1, 1), "the drift has the wrong sign: subtract the whole mean from y"),
		check.If(logQ(0, 1, 1), "the drift is missing from the mean"),
		check.If(logQ(1, 0, 1), "mᵢ is missing from the drift"),
		check.If(logQ(1, 1, 0), "mᵢ is missing from the variance"),
		check.If(logQ(1, 1, 2), "the variance has mᵢ² where it needs mᵢ")))
}

type varianceFunc = func(sigma, tau float64) float64

// ImplicitVariance checks the mended stationary variance of the implicit scheme.
var ImplicitVariance = check.Exercise[varianceFunc]{
	ID: "04-implicit-variance", Func: "ImplicitVariance", Avoid: library,
	Criteria: []check.Criterion[varianceFunc]{
		{Name: "right for short steps", Marks: 5, Test: func(rng *rand.Rand, f varianceFunc) error {
			return check.Repeat(trials, func(int) error { return compareVariance(f, draw.Between(rng, 1.2, 3), draw.Between(rng, 0.1, 1)) })
		}},
		{Name: "right for steps at which ULA explodes", Marks: 5, Test: func(rng *rand.Rand, f varianceFunc) error {
			return check.Repeat(trials, func(int) error { return compareVariance(f, draw.Between(rng, 0.3, 0.9), draw.Between(rng, 2, 20)) })
		}},
	},
}

func compareVariance(f varianceFunc, sigma, tau float64) error {
	v := sq(sigma)
	h := tau / v
	return check.Number(fmt.Sprintf("ImplicitVariance(%g, %g)", sigma, tau), f(sigma, tau), v/(1+h/2), check.Tolerance,
		check.If(v*sq(1+h)/(1+h/2), "the noise has not been divided by 1 + h, as the rest of the step has"),
		check.If(v*(1+h)/(1+h/2), "dividing the noise by 1 + h divides its variance by (1 + h)²"),
		check.If(v/(1-h/2), "this is ULA's variance: the implicit step takes the score at the new point"),
		check.If(v, "this is the target's variance: the implicit scheme is biased too"),
		check.If(math.Sqrt(v/(1+h/2)), "this is the standard deviation: return the variance"))
}
