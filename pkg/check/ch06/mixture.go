package ch06

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/markov"
	"github.com/cribbook/crib/pkg/target"
	"gonum.org/v1/gonum/floats"
)

type alphaFunc = func(logPhi func(float64) float64, p []float64, logQ []func(x, y float64) float64, x, y float64) float64

// MixtureLogAlpha asks for the log of the acceptance probability (4).
var MixtureLogAlpha = check.Exercise[alphaFunc]{
	ID: "06-mixture-alpha", Func: "MixtureLogAlpha", Avoid: []string{"mcmc"},
	Criteria: []check.Criterion[alphaFunc]{
		{Name: "equal weights", Marks: 3, Test: alphaTest(false, 0)},
		{Name: "unequal weights", Marks: 4, Test: alphaTest(true, 0)},
		{Name: "densities too small for a float64", Marks: 3, Test: alphaTest(true, 60)},
	},
}

// alphaTest tries leaning Gaussian proposals, with x and y about gap apart.
func alphaTest(unequal bool, gap float64) func(*rand.Rand, alphaFunc) error {
	return func(rng *rand.Rand, answer alphaFunc) error {
		try := func(trial int) (got float64, err error) {
			k := 2 + trial/20
			p, leans := slices.Repeat([]float64{1 / float64(k)}, k), make([]float64, k)
			if unequal {
				p = markov.RandomLaw(rng, k)
			}
			logQ := make([]func(x, y float64) float64, k)
			for i := range logQ {
				leans[i] = rng.NormFloat64()
				logQ[i] = func(x, y float64) float64 { return target.Normal{Mu: x + leans[i], Sigma: 1}.LogDensity(y) }
			}
			x, y := rng.NormFloat64()-gap/2, rng.NormFloat64()+gap/2
			var in check.Inputs
			got = answer(logNormal, in.Slice(p), slices.Clone(logQ), x, y)

			there, back := make([]float64, k), make([]float64, k)
			for i, q := range logQ {
				there[i], back[i] = q(x, y), q(y, x)
			}
			uphill, qRatio := logNormal(y)-logNormal(x), logMixture(p, back)-logMixture(p, there)
			want := min(0, uphill+qRatio)
			call := fmt.Sprintf("With φ(x) = exp(−x²/2), p = %.3g and qᵢ = N(x + mᵢ, 1) for m = %.3g, the move from %.4g to %.4g", p, leans, x, y)
			if gap > 0 && (math.IsNaN(got) || math.IsInf(got, 0)) {
				return got, check.Diagnosis("the densities underflow to 0: add them as logs, with floats.LogSumExp", "%s gave %g, and should give %.6g", call, got, want)
			}
			return got, in.Or(check.Number(call, got, want, 1e-9, alphaMistakes(p, there, back, uphill)...))
		}
		// Many mistakes give 0 once capped, so report another failure if there is one.
		var capped error
		for trial := range 60 {
			got, err := try(trial)
			if err != nil && got != 0 {
				return err
			}
			capped = cmp.Or(capped, err)
		}
		return capped
	}
}

// alphaMistakes takes the log densities of each proposal there and back, and log φ(y)/φ(x).
func alphaMistakes(p, there, back []float64, uphill float64) []check.Mistake[float64] {
	qRatio := logMixture(p, back) - logMixture(p, there)
	unlogged := func(logs []float64) float64 { return floats.LogSumExp(floats.AddTo(make([]float64, len(p)), p, logs)) }
	mistakes := []check.Mistake[float64]{
		check.If(uphill+qRatio, "the ratio is not capped: α is at most 1, so its log is at most 0"),
		check.If(min(1, math.Exp(uphill+qRatio)), "this is α, or is capped at 1 as α is: return its log, which is capped at 0"),
		check.If(min(1, uphill+qRatio), "the log is capped at 1: α is at most 1, so its log is at most 0"),
		check.If(uphill+unlogged(back)-unlogged(there), "the weights are added to log densities: add log p[i], not p[i]"),
		check.If(uphill+floats.LogSumExp(back)-floats.LogSumExp(there), "the weights p are left out: they do not cancel when proposals overlap"),
		check.If(uphill, "the q ratio is missing: these proposals are not symmetric"),
		check.If(uphill-qRatio, "the q ratio is upside down: the move back from y to x goes on top"),
		check.If(uphill+floats.Dot(p, back)-floats.Dot(p, there), "this averages the logs: the mixture averages the densities"),
	}
	for i := range p {
		mistakes = append(mistakes, check.If(uphill+back[i]-there[i], "this is (5), for one proposal: (4) adds up all of them"))
	}
	return mistakes
}

// logMixture returns log Σᵢ p[i]·exp(logs[i]).
func logMixture(p, logs []float64) float64 {
	terms := make([]float64, len(p))
	for i := range p {
		terms[i] = math.Log(p[i]) + logs[i]
	}
	return floats.LogSumExp(terms)
}
