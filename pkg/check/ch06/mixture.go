package ch06

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/markov"
	"github.com/cribbook/crib/pkg/target"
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
	logPhi := func(x float64) float64 { return 2 - 30*gap + logNormal(x-0.5) }
	return func(rng *rand.Rand, answer alphaFunc) error {
		return check.Repeat(60, func(trial int) error {
			k := 2 + trial/20
			p := slices.Repeat([]float64{1 / float64(k)}, k)
			if unequal {
				p = markov.RandomLaw(rng, k)
			}
			leans, widths, logQ := draw.Vector(rng, k, -1.5, 1.5), draw.Vector(rng, k, 0.7, 1.3), make([]func(x, y float64) float64, k)
			if gap > 0 { // otherwise the widest would lead in both directions, and its weight would cancel
				widths = slices.Repeat(widths[:1], k)
			}
			for i := range logQ {
				logQ[i] = func(x, y float64) float64 { return target.Normal{Mu: x + leans[i], Sigma: widths[i]}.LogDensity(y) }
			}
			x, y := draw.Between(rng, -2, 2)-gap/2, draw.Between(rng, -2, 2)+gap/2
			var in check.Inputs
			got := answer(logPhi, in.Slice(p), slices.Clone(logQ), x, y)

			there, back := make([]float64, k), make([]float64, k)
			for i, q := range logQ {
				there[i], back[i] = q(x, y), q(y, x)
			}
			uphill := logPhi(y) - logPhi(x)
			want := min(0, uphill+logMixture(p, back)-logMixture(p, there))
			call := fmt.Sprintf("With log φ(x) = %g − (x − ½)²/2, p = %.5g and qᵢ = N(x + mᵢ, sᵢ²) for m = %v and s = %v, the move from %.4g to %.4g",
				logPhi(0.5), p, leans, widths, x, y)
			if gap > 0 && !finite(got) && finite(answer(logNormal, slices.Clone(p), slices.Clone(logQ), 0.3, 1)) {
				return check.Diagnosis("the densities underflow to 0: keep them as logs, and add those of the proposals with floats.LogSumExp",
					"%s gave %g, and should give %.6g", call, got, want)
			}
			return in.Or(check.Number(call, got, want, check.Tolerance, alphaMistakes(p, there, back, uphill)...))
		})
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// alphaMistakes takes the log densities of each proposal there and back, and log φ(y)/φ(x).
func alphaMistakes(p, there, back []float64, uphill float64) []check.Mistake[float64] {
	qRatio := logMixture(p, back) - logMixture(p, there)
	unlogged := func(logs []float64) float64 { return floats.LogSumExp(floats.AddTo(make([]float64, len(p)), p, logs)) }
	ratios := []check.Mistake[float64]{
		check.If(uphill+unlogged(back)-unlogged(there), "the weights are added to log densities: add log p[i], not p[i]"),
		check.If(uphill+floats.LogSumExp(back)-floats.LogSumExp(there), "the weights p are left out: they do not cancel when proposals overlap"),
		check.If(uphill, "the q ratio is missing: these proposals are not symmetric"),
		check.If(qRatio, "the φ ratio is missing"),
		check.If(uphill-qRatio, "the q ratio is upside down: the move back from y to x goes on top"),
		check.If(-uphill-qRatio, "the whole ratio is upside down: φ(y) q(y, x) goes on top"),
		check.If(uphill+floats.Dot(p, back)-floats.Dot(p, there), "this averages the logs: the mixture averages the densities"),
	}
	for i := range p {
		ratios = append(ratios, check.If(uphill+back[i]-there[i], "this is (5), for one proposal: (4) adds up all of them"))
	}
	mistakes := []check.Mistake[float64]{
		check.If(uphill+qRatio, "the ratio is not capped: α is at most 1, so its log is at most 0"),
		check.If(min(1, math.Exp(uphill+qRatio)), "this is α itself: return its log, which is capped at 0"),
		check.If(min(1, uphill+qRatio), "the log is capped at 1: α is at most 1, so its log is at most 0"),
	}
	for _, m := range ratios {
		mistakes = append(mistakes, check.If(min(0, m.Value), m.Why))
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
