package law

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/check"
)

// A Step is one Metropolis–Hastings step on the line from a given state, made
// rightly or wrongly. Its law is found by quadrature, so an answer may use its
// random numbers in any way.
type Step struct {
	// Propose turns a standard normal into a candidate, or into NaN to draw again.
	Propose func(z float64) float64
	// LogRatio is the log of the ratio by which the candidate y is accepted.
	LogRatio func(y float64) float64
	// Retry says that a rejection leads to another candidate.
	Retry bool
}

// Proposing returns s with another proposal.
func (s Step) Proposing(propose func(z float64) float64) Step { s.Propose = propose; return s }

// Accepting returns s with another ratio.
func (s Step) Accepting(logRatio func(y float64) float64) Step { s.LogRatio = logRatio; return s }

// Slips returns the mistakes that can be made in any test for acceptance.
func (s Step) Slips() []check.Mistake[Step] {
	return []check.Mistake[Step]{
		check.If(s.Accepting(func(float64) float64 { return math.Inf(-1) }), "the chain never moves"),
		check.If(s.Accepting(func(float64) float64 { return 0 }), "every proposal is accepted"),
		check.If(Step{s.Propose, s.LogRatio, true}, Dropped),
		check.If(s.Accepting(func(y float64) float64 { return math.Log(max(0, s.LogRatio(y))) }), Unlogged),
		check.If(s.Accepting(func(y float64) float64 { return -s.LogRatio(y) }), "the ratio is upside down: the candidate's density goes on top"),
		check.If(s.Accepting(func(y float64) float64 { return math.Log(-math.Expm1(min(0, s.LogRatio(y)))) }), Reversed),
	}
}

// The diagnoses of slips that checks on other spaces name too.
const (
	Dropped  = "rejected steps are dropped: after a rejection the next state is the current one again"
	Unlogged = "the log ratio is compared with u itself: compare it with log u"
	Reversed = "the test is the wrong way round: accept when log u is below the log ratio"
)

// below returns the chance that the step from x ends below each cut, by the midpoint rule.
func (s Step) below(x float64, cuts []float64) []float64 {
	const h = 0.01
	chances, total := make([]float64, len(cuts)), 0.0
	add := func(end, mass float64) {
		total += mass
		for i, cut := range cuts {
			if end < cut {
				chances[i] += mass
			}
		}
	}
	for z := -5 + h/2; z < 5; z += h {
		if y := s.Propose(z); !math.IsNaN(y) {
			mass, alpha := distuv.UnitNormal.Prob(z), math.Exp(min(0, s.LogRatio(y)))
			add(y, mass*alpha)
			if !s.Retry {
				add(x, mass*(1-alpha))
			}
		}
	}
	floats.Scale(1/total, chances)
	return chances
}

// Steps is the number of times that [Step.Compare] calls an answer.
const Steps = 10_000

// Compare is [check.Number] for where next ends, when it should be the step s
// from x. The text setting describes the target and the proposal.
func (s Step) Compare(setting string, x float64, next func() float64, symptom string, mistakes ...check.Mistake[Step]) error {
	// A chain that stays put, give or take rounding, is between the first two cuts.
	cuts := []float64{x - 1e-9*math.Abs(x) - 1e-12, x + 1e-9*math.Abs(x) + 1e-12}
	for _, z := range []float64{-2, -1.3, -0.7, -0.3, 0.3, 0.7, 1.3, 2} {
		cuts = append(cuts, s.Propose(z))
	}
	got := make([]float64, len(cuts))
	for range Steps {
		end := next()
		if math.IsNaN(end) {
			return check.Diagnosis("a step gave NaN", "That was %s, from %g", setting, x)
		}
		for i, cut := range cuts {
			if end < cut {
				got[i] += 1.0 / Steps
			}
		}
	}
	stays := func(below []float64) float64 { return below[1] - below[0] }
	near := func(share, p float64) bool {
		const quadrature = 0.001 // the error of the midpoint rule, as a standard error
		return Near(share, p, math.Sqrt(math.Abs(p*(1-p))/Steps)+quadrature)
	}
	fits := func(want []float64) bool { return near(stays(got), stays(want)) && slices.EqualFunc(got, want, near) }
	var matches []check.Mistake[bool]
	for _, m := range mistakes {
		matches = append(matches, check.If(fits(m.Value.below(x, cuts)), m.Why))
	}
	want, worst := s.below(x, cuts), 2
	for i := worst; i < len(cuts); i++ {
		if math.Abs(got[i]-want[i]) > math.Abs(got[worst]-want[worst]) {
			worst = i
		}
	}
	return check.Judge(fits(want), symptom, fmt.Sprintf("Of the steps from %g %s, %.0f%% stayed put and %.0f%% ended below %.3g. Those should be %.0f%% and %.0f%%",
		x, setting, 100*stays(got), 100*got[worst], cuts[worst], 100*stays(want), 100*want[worst]), matches...)
}
