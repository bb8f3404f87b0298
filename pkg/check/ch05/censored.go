package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/mcmctest"
)

type sweeper = func(rng *rand.Rand, A *mat.Dense, readings, z []float64) []float64

// CensoredSweep checks a Gibbs sweep for z ~ N(0, A⁻¹) given readings max(z, 0).
var CensoredSweep = check.Exercise[sweeper]{
	ID: "05-censored-sweep", Func: "CensoredSweep",
	Criteria: []check.Criterion[sweeper]{
		{Name: "draws one hidden value from its conditional law", Marks: 5, Test: oneHidden(1.5, alike, mixed)},
		{Name: "copes when its neighbours are far above 0", Marks: 2, Test: oneHidden(25, alike)},
		{Name: "preserves the joint law of several hidden values", Marks: 5, Test: severalHidden},
	},
}

// Two precision matrices. Under the first a large reading raises the mean of the
// others. Under the second it may lower it, and the variances are small.
var (
	alike = []float64{0.3, -0.12, -0.1, -0.12, 0.25, -0.08, -0.1, -0.08, 0.35}
	mixed = []float64{4, 1.5, -0.4, 1.5, 2.5, 0.8, -0.4, 0.8, 3}
)

// oneHidden hides each coordinate in turn, beside readings of about the given size.
func oneHidden(size float64, precisions ...[]float64) func(*rand.Rand, sweeper) error {
	return func(rng *rand.Rand, answer sweeper) error {
		return check.Repeat(3*len(precisions), func(trial int) error {
			i, A := trial%3, mat.NewDense(3, 3, precisions[trial/3])
			readings := []float64{size * draw.Between(rng, 1, 2), size * draw.Between(rng, 1, 2), size * draw.Between(rng, 1, 2)}
			readings[i] = 0
			z := slices.Clone(readings)
			z[i] = -draw.Between(rng, 4, 5)
			call := fmt.Sprintf("CensoredSweep(rng, %v, %.3g, %.3g)", check.Rows(A), readings, z)
			var in check.Inputs
			lentA, lentReadings, lentZ := in.Dense(A), in.Slice(readings), in.Slice(z)
			return in.Or(rationed(rng, call, sampleSize, func(rng *rand.Rand) error {
				draws := make([]float64, sampleSize)
				for n := range draws {
					next := answer(rng, lentA, lentReadings, lentZ)
					if why := misfit(next, readings); why != "" {
						return check.Diagnosis(why, "%s gave %.4g", call, next)
					}
					draws[n] = next[i]
				}
				precision := A.At(i, i)
				mean, sd := -mat.Dot(A.RowView(i), mat.NewVecDense(3, readings))/precision, 1/math.Sqrt(precision)
				negative := func(mean, sd float64) law.CDF { return between(mean, sd, math.Inf(-1), 0) }
				return law.Follows(fmt.Sprintf("For z[%d], %s", i, call), draws, negative(mean, sd), "the hidden value does not follow its conditional law",
					check.If(negative(mean, 1/precision), "1/Aᵢᵢ is the variance: the standard deviation is its square root"),
					check.If(negative(mean, math.Sqrt(precision)), "Aᵢᵢ is the precision: the variance is 1/Aᵢᵢ"),
					check.If(negative(mean, 1), "the variance is 1 only given f: given the other z it is 1/Aᵢᵢ"),
					check.If(negative(0, sd), "the mean is 0, so the other coordinates are ignored"),
					check.If(negative(mean*precision, sd), "the sum over the other coordinates has not been divided by Aᵢᵢ"),
					check.If(negative(-mean, sd), "the mean has the wrong sign"),
					check.If(negative(mean-z[i], sd), "the old zᵢ has crept into its own conditional mean: the sum leaves out j = i"))
			}))
		})
	}
}

// misfit says how a state contradicts the readings, or returns "" if it does not.
func misfit(z, readings []float64) string {
	if len(z) != len(readings) {
		return "the new state has the wrong length"
	}
	for i, reading := range readings {
		switch {
		case !finite(z[i]):
			return "the new state holds NaN or an infinity"
		case reading > 0 && z[i] != reading:
			return "a positive reading gives zᵢ exactly, so that coordinate must not change"
		case reading == 0 && z[i] >= 0:
			return "a reading of 0 hides a negative zᵢ: draw it from the normal held below 0"
		}
	}
	return ""
}

// severalHidden uses z ~ N(0, K + I) with Kᵢⱼ = 9 throughout. Its coordinates are
// so correlated that updating them all from the old state shows at once.
func severalHidden(rng *rand.Rand, answer sweeper) error {
	const c = 9.0 / 28
	A := mat.NewDense(3, 3, []float64{1 - c, -c, -c, -c, 1 - c, -c, -c, -c, 1 - c})
	exact := func(rng *rand.Rand) []float64 {
		for {
			f := 3 * rng.NormFloat64()
			if z := []float64{f + rng.NormFloat64(), f + rng.NormFloat64(), f + rng.NormFloat64()}; max(z[0], z[1]) < 0 {
				return z
			}
		}
	}
	var fault error
	sampler := mcmctest.Vector(3, exact, func(rng *rand.Rand, z []float64) []float64 {
		readings := []float64{0, 0, max(z[2], 0)}
		next := answer(rng, mat.DenseCopyOf(A), slices.Clone(readings), slices.Clone(z))
		if why := misfit(next, readings); why != "" {
			fault = check.Diagnosis(why, "with readings %.3g, one sweep went from %.3g to %.3g", readings, z, next)
			return z
		}
		if (next[0] == z[0]) != (next[1] == z[1]) {
			fault = check.Diagnosis("a hidden coordinate kept its value: a sweep redraws every one of them",
				"with readings %.3g, one sweep went from %.3g to %.3g", readings, z, next)
		}
		return next
	})
	sampler.Statistics = append(sampler.Statistics[:3:3],
		mcmctest.Statistic[[]float64]{Name: "z[0] − z[1]", Of: func(z []float64) float64 { return z[0] - z[1] }},
		mcmctest.Statistic[[]float64]{Name: "the sum", Of: func(z []float64) float64 { return z[0] + z[1] + z[2] }})
	sampler.Chains, sampler.Steps = 10_000, 3
	drift := sampler.Invariant(rng)
	switch {
	case fault != nil:
		return fault
	case drift != nil:
		return check.Judge(false, "the sweep does not preserve the joint law", strings.ReplaceAll(drift.Error(), "\n", ": "),
			check.If(oneHidden(1.5, alike)(rng, answer) == nil,
				"one hidden value is drawn rightly, but several are not: each update needs its conditional law given the newest values of the others"))
	}
	sampler.Chains = 500
	return sampler.Moves(rng)
}
