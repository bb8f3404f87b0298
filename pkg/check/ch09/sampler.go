package ch09

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type ratioFunc = func(a, b float64, z, y []float64) float64

// ShrinkLogRatio checks the log acceptance ratio of the proposal az + bξ on a standard Gaussian.
var ShrinkLogRatio = check.Exercise[ratioFunc]{
	ID: "09-shrink-ratio", Func: "ShrinkLogRatio", Avoid: library,
	Criteria: []check.Criterion[ratioFunc]{
		{Name: "right when b = 1", Marks: 4, Test: func(rng *rand.Rand, f ratioFunc) error {
			return check.Repeat(trials, func(i int) error { return compareRatio(rng, f, 1+i/10, 1) })
		}},
		{Name: "right for any a and b", Marks: 6, Test: func(rng *rand.Rand, f ratioFunc) error {
			return check.Repeat(trials, func(i int) error { return compareRatio(rng, f, 1+i/10, draw.Between(rng, 0.2, 0.5)) })
		}},
	},
}

func compareRatio(rng *rand.Rand, f ratioFunc, n int, b float64) error {
	a, z, y := draw.Between(rng, 0.3, 0.8), draw.Vector(rng, n, 0.3, 1.3), draw.Vector(rng, n, -3, -1.5)
	if rng.IntN(2) == 0 {
		z, y = y, z
	}
	target := (floats.Dot(z, z) - floats.Dot(y, y)) / 2
	proposal := -target * (1 - a*a) / (b * b)
	want := target + proposal
	var in check.Inputs
	got := f(a, b, in.Slice(z), in.Slice(y))
	return in.Or(check.Number(fmt.Sprintf("ShrinkLogRatio(%g, %g, %v, %v)", a, b, z, y), got, want, check.Tolerance,
		check.If(target, "this is the target's ratio alone: the proposal is not symmetric"),
		check.If(proposal, "this is the proposal's ratio alone: add the target's"),
		check.If(-want, "the ratio is upside down"),
		check.If(target-proposal, "the proposal's ratio is upside down: the move back goes on top"),
		check.If(2*want, "the factor ½ is missing"),
		check.If(target+proposal*b, "the proposal's variance is b², not b"),
		check.If(min(0, want), "return the log ratio as it is, without the minimum")))
}

type stepFunc = func(rng *rand.Rand, drawPrior func(*rand.Rand) []float64, logPrior, logL func([]float64) float64, beta float64, f []float64) []float64

// FieldStep checks the mended pCN step.
var FieldStep = check.Exercise[stepFunc]{
	ID: "09-field-step", Func: "FieldStep", Avoid: library,
	Criteria: []check.Criterion[stepFunc]{
		{Name: "its proposal preserves the prior", Marks: 5, Test: func(rng *rand.Rand, f stepFunc) error {
			return check.Repeat(4, func(int) error { _, err := newMove(rng).rate(rng, f, 0.5, 200); return err })
		}},
		{Name: "it makes that proposal, and accepts it with the right probability", Marks: 5, Test: func(rng *rand.Rand, f stepFunc) error {
			gains := []float64{-1.2, -0.3, -2.5, 0.4, -0.7}
			return check.Repeat(len(gains), func(i int) error { return compareAcceptance(rng, f, gains[i], i%2 == 1) })
		}},
	},
}

// A move is one step whose draw from the prior is fixed, so that its proposal is known.
type move struct {
	beta  float64
	f, nu []float64
}

// newMove returns a move that shrinks a large state, so that the prior favours it.
func newMove(rng *rand.Rand) move {
	return move{draw.Between(rng, 0.55, 0.7), []float64{draw.Between(rng, 4, 5), draw.Between(rng, -4, -3)}, []float64{draw.Between(rng, -1, -0.6), draw.Between(rng, 0.3, 0.6)}}
}

// logPrior is that of two independent sites, each of variance 4.
func logPrior(f []float64) float64 { return -floats.Dot(f, f)/8 - math.Log(8*math.Pi) }

func (m move) mix(keep, add float64) []float64 {
	return []float64{keep*m.f[0] + add*m.nu[0], keep*m.f[1] + add*m.nu[1]}
}

func (m move) gamma() float64 { return math.Sqrt(1 - m.beta*m.beta) }

// rate returns the share of n steps that moved, when the log-likelihood is
// greater by gain anywhere but at f. It fails if one moved to the wrong place.
func (m move) rate(rng *rand.Rand, step stepFunc, gain float64, n int) (float64, error) {
	logL := func(f []float64) float64 {
		if slices.Equal(f, m.f) {
			return -3
		}
		return -3 + gain
	}
	near := func(x, y []float64) bool { return floats.EqualApprox(x, y, check.Tolerance) }
	var in check.Inputs
	lent, moved := in.Slice(m.f), 0.0
	for range n {
		next := step(rng, func(*rand.Rand) []float64 { return slices.Clone(m.nu) }, logPrior, logL, m.beta, lent)
		if err := in.Or(nil); err != nil {
			return 0, err
		}
		if slices.Equal(next, m.f) {
			continue
		}
		moved++
		if want := m.mix(m.gamma(), m.beta); !near(next, want) && !near(next, m.mix(m.gamma(), -m.beta)) { // −ν has the law of ν
			return 0, check.Vector(fmt.Sprintf("With β = %g and the draw ν = %v, a step from %v", m.beta, m.nu, m.f), next, want, check.Tolerance,
				check.If(m.mix(1-m.beta, m.beta), "the weights add up to 1, but it is their squares that must"),
				check.If(m.mix(1, m.beta), "this is the random walk: shrink the old field"),
				check.If(m.mix(1-m.beta*m.beta, m.beta), "the old field's weight lacks its square root"),
				check.If(m.mix(math.Sqrt(1-m.beta), math.Sqrt(m.beta)), "this preserves the prior, but the draw's weight should be β and not its root"),
				check.If(m.mix(m.beta, m.gamma()), "the two weights are swapped: β multiplies the draw"))
		}
	}
	if moved == 0 && gain > 0 {
		return 0, check.Diagnosis("it never moves, even when the likelihood rises", "With β = %g and the draw ν = %v, %d steps from %v all stayed there", m.beta, m.nu, n, m.f)
	}
	return moved / float64(n), nil
}

func compareAcceptance(rng *rand.Rand, step stepFunc, gain float64, outwards bool) error {
	const n = 4000
	m := newMove(rng)
	if outwards {
		m.f, m.nu = m.nu, m.f
	}
	got, err := m.rate(rng, step, gain, n)
	if err != nil {
		return err
	}
	fits := func(logRatio float64) bool { // within six standard deviations
		p := min(1, math.Exp(logRatio))
		return math.Abs(got-p) <= 6*math.Sqrt(p*(1-p)/n)
	}
	prior := logPrior(m.mix(m.gamma(), m.beta)) - logPrior(m.f)
	return check.Judge(fits(gain), "the proposal is right, but is not accepted with probability min(1, L(f′)/L(f))",
		fmt.Sprintf("Where the log-likelihood changes by %g, it accepted %.3f of its proposals, and should accept %.3f", gain, got, min(1, math.Exp(gain))),
		check.If(fits(gain+prior), "the prior is counted twice: the proposal already preserves it, so accept by the likelihood alone"),
		check.If(fits(prior), "it accepts by the prior, and ignores the likelihood"),
		check.If(fits(-gain), "the ratio is upside down"),
		check.If(fits(0), "it never rejects, so it samples the prior"))
}
