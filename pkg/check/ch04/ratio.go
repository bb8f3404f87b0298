package ch04

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/target"
)

// terms are the pieces from which MALA's log ratio is built, rightly or wrongly.
type terms struct {
	logPx, logPy float64
	forth, back  float64 // log q(x, y) and log q(y, x), without their constant
	staleBack    float64 // back, with the score at x for the score at y
	flipped      float64 // back − forth, with the drift's sign wrong in both
	last         float64 // back − forth, in the last coordinate alone
}

func termsOf(p density, tau float64, x, y []float64) terms {
	t := terms{logPx: p.LogDensity(x), logPy: p.LogDensity(y)}
	sx, sy := p.Score(x), p.Score(y)
	for i := range x {
		d := y[i] - x[i]
		t.forth -= sq(d-tau*sx[i]) / (4 * tau)
		t.back -= sq(d+tau*sy[i]) / (4 * tau)
		t.last = (sq(d-tau*sx[i]) - sq(d+tau*sy[i])) / (4 * tau)
		t.staleBack -= sq(d+tau*sx[i]) / (4 * tau)
		t.flipped += (sq(d+tau*sx[i]) - sq(d-tau*sy[i])) / (4 * tau)
	}
	return t
}

func (t terms) logRatio() float64 { return t.logPy - t.logPx + t.back - t.forth }

// wrongRatios are the common ways to get the log ratio wrong.
var wrongRatios = []struct {
	of  func(terms) float64
	why string
}{
	{func(t terms) float64 { return t.logPy - t.logPx },
		"the ratio of proposal densities is missing: the drift makes q(x, y) differ from q(y, x)"},
	{func(t terms) float64 { return t.logPy - t.logPx + t.forth - t.back },
		"the proposal densities are swapped: the reverse move, from y to x, goes on top"},
	{func(t terms) float64 { return t.logPy - t.logPx + 2*(t.back-t.forth) },
		"log q has 2τ where it needs 4τ: a Gaussian divides by twice its variance, and the variance is 2τ"},
	{func(t terms) float64 { return t.logPy - t.logPx + t.staleBack - t.forth },
		"the reverse move uses the score at x: it starts from y, so it needs the score at y"},
	{func(t terms) float64 { return t.logPy - t.logPx + t.flipped },
		"the drift has the wrong sign inside q: subtract the whole mean, x + τ·score(x)"},
	{func(t terms) float64 { return t.logPy/t.logPx + t.back - t.forth },
		"this is a quotient of logs: the log of p(y)/p(x) is their difference"},
	{func(t terms) float64 { return t.logPy - t.logPx + t.last },
		"log q counts only the last coordinate: add up the terms with +="},
	{func(t terms) float64 { return -t.logRatio() },
		"the ratio is upside down: p(y) q(y, x) goes on top"},
}

// MALALogRatio checks the log of MALA's acceptance ratio on Student's t.
var MALALogRatio = check.Exercise[func(nu, tau, x, y float64) float64]{
	ID: "04-mala-log-ratio", Func: "MALALogRatio", Avoid: library,
	Criteria: []check.Criterion[func(nu, tau, x, y float64) float64]{
		{Name: "right for ordinary moves", Marks: 7, Test: func(rng *rand.Rand, f func(nu, tau, x, y float64) float64) error {
			return check.Repeat(trials, func(int) error {
				x := eitherSide(rng, 0.3, 2)
				return compareRatio(f, draw.Between(rng, 1, 8), draw.Between(rng, 0.6, 2), x, eitherSide(rng, 2.1, 4))
			})
		}},
		{Name: "right where the densities underflow", Marks: 3, Test: func(rng *rand.Rand, f func(nu, tau, x, y float64) float64) error {
			return check.Repeat(trials, func(int) error {
				nu, tau, x, y := draw.Between(rng, 500, 900), draw.Between(rng, 0.1, 0.3), eitherSide(rng, 200, 300), eitherSide(rng, 200, 300)
				if got := f(nu, tau, x, y); math.IsNaN(got) || math.IsInf(got, 0) {
					return check.Diagnosis("a density underflowed to 0: add and subtract logs, and never call Exp or Pow",
						"MALALogRatio(%g, %g, %g, %g) gave %g", nu, tau, x, y, got)
				}
				return compareRatio(f, nu, tau, x, y)
			})
		}},
	},
}

func compareRatio(f func(nu, tau, x, y float64) float64, nu, tau, x, y float64) error {
	p := target.NewStudentT(nu)
	t := termsOf(onTheLine{p}, tau, []float64{x}, []float64{y})
	t.logPx, t.logPy = t.logPx-p.LogDensity(0), t.logPy-p.LogDensity(0) // as the source writes log p
	want := t.logRatio()
	mistakes := []check.Mistake[float64]{
		check.If(min(0, want), "return the log ratio itself, before any minimum is taken"),
		check.If(math.Exp(want), "this is the ratio: return its log"),
		check.If(min(1, math.Exp(want)), "this is α: return the log ratio, before any minimum is taken"),
		check.If(t.logPy-t.logPx+tau*tau*(t.back-t.forth), "x/4*tau multiplies by τ: write x/(4*tau)"),
		check.If(want-t.back-math.Abs(x-y-tau*p.Score(y))/(4*tau), "the reverse proposal lacks its square"),
	}
	for _, m := range wrongRatios {
		mistakes = append(mistakes, check.If(m.of(t), m.why))
	}
	return check.Number(fmt.Sprintf("MALALogRatio(%g, %g, %g, %g)", nu, tau, x, y), f(nu, tau, x, y), want, tolerance, mistakes...)
}
