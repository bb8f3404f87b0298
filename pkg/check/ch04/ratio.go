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

type wrongRatio struct {
	of  func(terms) float64
	why string
}

// wrongRatios are the common ways to get the log ratio wrong.
var wrongRatios = []wrongRatio{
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
	{func(t terms) float64 { return t.back - t.forth },
		"the ratio of the target's densities is missing"},
	{func(t terms) float64 { return t.logPx - t.logPy + t.back - t.forth },
		"the target's densities are swapped: p(y) goes on top"},
	{func(t terms) float64 { return -t.logRatio() },
		"the ratio is upside down: p(y) q(y, x) goes on top"},
}

type ratioFunc = func(nu, tau, x, y float64) float64

// MALALogRatio checks the log of MALA's acceptance ratio on Student's t.
var MALALogRatio = check.Exercise[ratioFunc]{
	ID: "04-mala-log-ratio", Func: "MALALogRatio", Avoid: library,
	Criteria: []check.Criterion[ratioFunc]{
		{Name: "right for ordinary moves", Marks: 7, Test: ordinaryMoves},
		{Name: "right where the densities underflow", Marks: 3, Test: func(rng *rand.Rand, f ratioFunc) error {
			return check.Repeat(trials, func(int) error {
				nu, tau, x, y := draw.Between(rng, 500, 900), draw.Between(rng, 0.1, 0.3), draw.Signed(rng, 200, 300), draw.Signed(rng, 200, 300)
				if got := f(nu, tau, x, y); (math.IsNaN(got) || math.IsInf(got, 0)) && ordinaryMoves(rng, f) == nil {
					return check.Diagnosis("the formula is right, but a density underflowed to 0: add and subtract logs, and never form p or q",
						"MALALogRatio(%g, %g, %g, %g) gave %g", nu, tau, x, y, got)
				}
				return compareRatio(f, nu, tau, x, y)
			})
		}},
	},
}

func ordinaryMoves(rng *rand.Rand, f ratioFunc) error {
	return check.Repeat(trials, func(i int) error {
		x, y := draw.Signed(rng, 0.3, 2), draw.Signed(rng, 2.1, 4)
		if i%2 == 1 { // inwards as well as outwards
			x, y = y, x
		}
		return compareRatio(f, draw.Between(rng, 0.5, 8), draw.Between(rng, 0.1, 2), x, y)
	})
}

func compareRatio(f ratioFunc, nu, tau, x, y float64) error {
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
	return check.Number(fmt.Sprintf("MALALogRatio(%g, %g, %g, %g)", nu, tau, x, y), f(nu, tau, x, y), want, check.Tolerance, mistakes...)
}
