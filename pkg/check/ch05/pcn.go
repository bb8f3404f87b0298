package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
)

type pcnStep = func(rng *rand.Rand, f, mean []float64, beta float64, prior func(*rand.Rand) []float64, logL func([]float64) float64) []float64

// MendedPCN checks a pCN step for a prior whose mean is not 0.
var MendedPCN = check.Exercise[pcnStep]{
	ID: "05-mended-pcn", Func: "MendedPCN", Avoid: []string{"mcmc.PCN", "mcmc.EllipticalSlice"},
	Criteria: []check.Criterion[pcnStep]{
		{Name: "proposes a move that preserves the prior", Marks: 4, Test: pcnProposal},
		{Name: "accepts with the right probability", Marks: 4, Test: pcnAcceptance},
		{Name: "passes Geweke's test", Marks: 4, Test: pcnGeweke},
	},
}

// pairPrior draws two correlated coordinates, each of standard deviation 2.
func pairPrior(mean []float64) func(*rand.Rand) []float64 {
	return func(rng *rand.Rand) []float64 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		return []float64{mean[0] + 2*a, mean[1] + 1.2*a + 1.6*b}
	}
}

func wrongLength(next []float64) error {
	return check.Diagnosis("the new state has the wrong length", "MendedPCN gave %d numbers for a state of 2", len(next))
}

func pcnProposal(rng *rand.Rand, answer pcnStep) error {
	return check.Repeat(3, func(trial int) error {
		i, beta := trial%2, []float64{0.6, 0.25, 0.9}[trial]+draw.Between(rng, -0.05, 0.05)
		mean := []float64{draw.Between(rng, 5, 6), -draw.Between(rng, 5, 6)}
		f := []float64{draw.Between(rng, 13, 14), -draw.Between(rng, 13, 14)}
		var in check.Inputs
		lentF, lentMean, prior := in.Slice(f), in.Slice(mean), pairPrior(mean)
		draws := make([]float64, sampleSize)
		for n := range draws {
			next := answer(rng, lentF, lentMean, beta, prior, func([]float64) float64 { return 0 })
			if len(next) != 2 {
				return wrongLength(next)
			}
			draws[n] = next[i]
		}
		normal := func(centre float64) law.CDF { return law.Normal(centre, 2*beta) }
		keep, m, x := math.Sqrt(1-beta*beta), mean[i], f[i]
		call := fmt.Sprintf("With a flat likelihood, β = %.2f and a prior N(%g, 4), a step from %g", beta, m, x)
		return in.Or(law.Follows(call, draws, normal(m+keep*(x-m)), "with a flat likelihood every proposal should be accepted, and have the law of the pCN move",
			check.If(normal(keep*x+beta*m), "the proposal turns about 0: subtract the prior's mean from f and from the draw, and add it back"),
			check.If(normal(m+keep*(x-m)+beta*m), "the draw from the prior still holds its mean"),
			check.If(normal(keep*x), "the proposal shrinks towards 0, not towards the prior's mean"),
			check.If(normal(keep*(x-m)), "the prior's mean was subtracted, but not added back"),
			check.If(normal(m+(1-beta)*(x-m)), "the squares of the two weights must sum to 1: use √(1 − β²)")))
	})
}

// pcnAcceptance uses a likelihood that takes one value at the start and another
// everywhere else. It tries values near 1, and then the same ratios far below it.
func pcnAcceptance(rng *rand.Rand, answer pcnStep) error {
	ratios := []float64{draw.Between(rng, 0.25, 0.4), draw.Between(rng, 0.6, 0.75), 2}
	from := func(logStart float64, symptom string) error {
		return check.Repeat(len(ratios), func(i int) error { return acceptanceAt(rng, answer, logStart, ratios[i], symptom) })
	}
	if err := from(-1.5, "a proposal should be accepted with probability min(1, L(f′)/L(f))"); err != nil {
		return err
	}
	return from(-2000, "the rule is right until the likelihoods underflow: subtract their logarithms before you exponentiate")
}

func acceptanceAt(rng *rand.Rand, answer pcnStep, logStart, ratio float64, symptom string) error {
	f, mean := []float64{3, 2}, []float64{1, -1}
	var atStart, atCentred bool
	logL := func(g []float64) float64 {
		atCentred = atCentred || floats.EqualApprox(g, []float64{f[0] - mean[0], f[1] - mean[1]}, 1e-12)
		if floats.EqualApprox(g, f, 1e-12) {
			atStart = true
			return logStart
		}
		return logStart + math.Log(ratio)
	}
	var moved, proposals float64
	prior := func(rng *rand.Rand) []float64 { proposals++; return pairPrior(mean)(rng) }
	for range sampleSize {
		if !floats.EqualApprox(answer(rng, slices.Clone(f), slices.Clone(mean), 0.5, prior, logL), f, 1e-12) {
			moved++
		}
	}
	if !atStart && moved > 0 {
		return check.Judge(false, "the likelihood is never evaluated at f", fmt.Sprintf("from f = %v with the prior's mean at %v, no step called logL(%v)", f, mean, f),
			check.If(atCentred, "the likelihood is evaluated at the centred vector f − m: only the proposal is centred, and logL takes f itself"))
	}
	got, want := moved/sampleSize, min(1, ratio)
	is := func(p float64) bool { return law.Near(got, p, math.Sqrt(p*(1-p)/sampleSize)) }
	evidence := fmt.Sprintf("with log L(f) = %v and L(f′)/L(f) = %.2f, %.0f%% of steps moved, and %.0f%% should", logStart, ratio, 100*got, 100*want)
	if logStart < -700 { // a rule that is right elsewhere matches no mistake
		return check.Judge(is(want), symptom, evidence)
	}
	return check.Judge(is(want), symptom, evidence,
		check.If(got == 0, "the chain never moves"),
		check.If(got == 1 && (ratio > 1 || proposals > sampleSize), "the chain always moves: after a rejection it must stay where it is, and that counts as a step"),
		check.If(got == 1, "every proposal is accepted"),
		check.If(is(min(1, 1/ratio)), "the ratio is upside down: the proposal's likelihood goes on top"),
		check.If(is(max(0, math.Log(ratio))), law.Unlogged),
		check.If(is(1-want), law.Reversed))
}

func pcnGeweke(rng *rand.Rand, answer pcnStep) error {
	mean := []float64{1.5, -1}
	prior := pairPrior(mean)
	// Noisy readings say more about f than labels do, so faults show sooner.
	const noise = 1.5
	readings := func(rng *rand.Rand, f []float64) []float64 {
		return []float64{f[0] + noise*rng.NormFloat64(), f[1] + noise*rng.NormFloat64()}
	}
	logLikelihood := func(f, y []float64) float64 {
		a, b := (y[0]-f[0])/noise, (y[1]-f[1])/noise
		return -(a*a + b*b) / 2
	}
	var fault error
	err := mcmctest.Joint[[]float64, []float64]{
		Prior: prior, Data: readings, LogLikelihood: logLikelihood,
		Step: func(rng *rand.Rand, f, y []float64) []float64 {
			next := answer(rng, f, slices.Clone(mean), 0.8, prior, func(f []float64) float64 { return logLikelihood(f, y) })
			if len(next) != 2 {
				fault = wrongLength(next)
				return f
			}
			return next
		},
		Statistics: mcmctest.Vector(2, nil, nil).Statistics,
		Chains:     15_000, Steps: 3,
	}.Geweke(rng)
	if fault != nil {
		return fault
	}
	return err
}
