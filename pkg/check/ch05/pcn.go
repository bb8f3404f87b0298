package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/probit"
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
	return check.Repeat(2, func(i int) error {
		mean := []float64{uniform(rng, 5, 6), -uniform(rng, 5, 6)}
		f, beta := []float64{uniform(rng, 13, 14), -uniform(rng, 13, 14)}, uniform(rng, 0.55, 0.65)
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
		normal := func(centre float64) cdf {
			return func(x float64) float64 { return probit.Phi((x - centre) / (2 * beta)) }
		}
		keep, m, x := math.Sqrt(1-beta*beta), mean[i], f[i]
		call := fmt.Sprintf("With a flat likelihood, β = %.2f and a prior N(%.3g, 4), a step from %.3g", beta, m, x)
		return in.Or(follows(call, draws, normal(m+keep*(x-m)), "with a flat likelihood every proposal should be accepted, and have the law of the pCN move",
			check.If(normal(keep*x+beta*m), "the proposal turns about 0: subtract the prior's mean from f and from the draw, and add it back"),
			check.If(normal(m+keep*(x-m)+beta*m), "the draw from the prior still holds its mean"),
			check.If(normal(keep*x), "the proposal shrinks towards 0, not towards the prior's mean"),
			check.If(normal(keep*(x-m)), "the prior's mean was subtracted, but not added back"),
			check.If(normal(m+(1-beta)*(x-m)), "the squares of the two weights must sum to 1: use √(1 − β²)")))
	})
}

// pcnAcceptance uses a likelihood that takes one value at the start and another everywhere else.
func pcnAcceptance(rng *rand.Rand, answer pcnStep) error {
	ratios := []float64{uniform(rng, 0.25, 0.4), uniform(rng, 0.6, 0.75), 2}
	return check.Repeat(2*len(ratios), func(i int) error {
		f, mean, ratio, logStart := []float64{1, 2}, []float64{1, -1}, ratios[i%3], []float64{-1, -2000}[i/3]
		logL := func(g []float64) float64 {
			if slices.Equal(g, f) {
				return logStart
			}
			return logStart + math.Log(ratio)
		}
		moved, prior := 0.0, pairPrior(mean)
		for range sampleSize {
			if !slices.Equal(answer(rng, slices.Clone(f), slices.Clone(mean), 0.5, prior, logL), f) {
				moved++
			}
		}
		got, want := moved/sampleSize, min(1, ratio)
		if math.Abs(got-want) < 0.05 { // over six standard errors
			return nil
		}
		why := "a proposal should be accepted with probability min(1, L(f′)/L(f))"
		switch {
		case i >= 3:
			why = "the likelihoods underflow: subtract their logarithms before you exponentiate"
		case got == 1:
			why = "the chain always moves: after a rejection it must stay where it is, and that counts as a step"
		}
		return check.Diagnosis(why, "with log L(f) = %v and L(f′)/L(f) = %.2f, %.0f%% of steps moved, and %.0f%% should", logStart, ratio, 100*got, 100*want)
	})
}

func pcnGeweke(rng *rand.Rand, answer pcnStep) error {
	mean := []float64{1.5, -1}
	prior := pairPrior(mean)
	logLikelihood := func(f, y []float64) float64 { return probit.LogPhi(y[0]*f[0]) + probit.LogPhi(y[1]*f[1]) }
	var fault error
	err := mcmctest.Joint[[]float64, []float64]{
		Prior: prior, Data: probit.DrawLabels, LogLikelihood: logLikelihood,
		Step: func(rng *rand.Rand, f, y []float64) []float64 {
			next := answer(rng, f, slices.Clone(mean), 0.8, prior, func(f []float64) float64 { return logLikelihood(f, y) })
			if len(next) != 2 {
				fault = wrongLength(next)
				return f
			}
			return next
		},
		Statistics: mcmctest.Vector(2, nil, nil).Statistics,
		Chains:     10_000, Steps: 4,
	}.Geweke(rng)
	if fault != nil {
		return fault
	}
	return err
}
