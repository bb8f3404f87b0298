package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/probit"
)

type intervalSampler = func(rng *rand.Rand, a, b float64) float64

// NormalBetween checks a sampler of a standard normal Z given a < Z < b.
var NormalBetween = check.Exercise[intervalSampler]{
	ID: "05-normal-between", Func: "NormalBetween",
	Criteria: []check.Criterion[intervalSampler]{
		{Name: "is right near the middle", Marks: 4, Test: onIntervals(sampleSize, [][2]float64{{-1, 2.5}, {0.5, 1.45}, {-2, -0.3}, {-300, 300}, {-0.9, 0.04}, {-0.1, 0.85}, {1.5, 2.1}, {1.2, 30}})},
		{Name: "is right far into either tail", Marks: 4, Test: func(rng *rand.Rand, answer intervalSampler) error {
			if err := onIntervals(sampleSize/4, [][2]float64{{9, 9.2}, {-9.5, -9}, {40, 41}, {-90, -50}, {3, 4}, {-20, -4}})(rng, answer); err != nil {
				return err
			}
			return exactTails(rng, answer)
		}},
		{Name: "is right on narrow intervals", Marks: 4, Test: onIntervals(sampleSize, [][2]float64{{-1e-4, 1e-4}, {2, 2.0001}, {-5.001, -5}, {50, 50.018}, {-20.04, -20}})},
	},
}

// onIntervals takes size draws on each interval. A right answer may be slow in a
// tail, so fewer are taken there, and exactTails looks for the slight faults.
func onIntervals(size int, intervals [][2]float64) func(*rand.Rand, intervalSampler) error {
	return func(rng *rand.Rand, answer intervalSampler) error {
		return check.Repeat(len(intervals), func(i int) error {
			stretch := draw.Between(rng, 1.01, 1.05)
			a, b := stretch*intervals[i][0], stretch*intervals[i][1]
			call := fmt.Sprintf("NormalBetween(rng, %.6g, %.6g)", a, b)
			return rationed(rng, call, size, func(rng *rand.Rand) error {
				draws := make([]float64, size)
				for n := range draws {
					switch draws[n] = answer(rng, a, b); {
					case !finite(draws[n]):
						return check.Judge(false, "a draw is not finite", fmt.Sprintf("%s gave %v", call, draws[n]),
							check.If(max(a, -b) > 7 && finite(answer(rng, 1, 2)) && finite(answer(rng, -2, -1)),
								"a draw is not finite, though only far out. There Φ rounds to 0 or 1, and cannot be inverted or divided by"))
					case draws[n] < a || draws[n] > b:
						return check.Diagnosis("a draw is outside the interval", "%s gave %.6g", call, draws[n])
					}
				}
				if slices.Min(draws) == slices.Max(draws) {
					return check.Diagnosis("every draw is the same", "%s always gave %.6g", call, draws[0])
				}
				if ends := count(draws, a) + count(draws, b); ends > size/100 {
					return check.Diagnosis("draws pile up on an end of the interval: reject a draw that is outside, and do not move it",
						"%s gave an end point %d times in %d", call, ends, size)
				}
				return law.Follows(call, draws, between(0, 1, a, b), "the draws are in the interval, but do not have the normal shape there",
					check.If(law.Uniform(a, b), "the draws are uniform: accept each with probability proportional to φ"))
			})
		})
	}
}

// exactTails looks for the usual approximations to a normal tail, which are too
// close to it for a general test of this size. It draws until one of them, or the
// normal, is much the likelier (Wald's sequential test). By Ville's inequality, an
// approximation wins against right draws with probability below 1e-8.
func exactTails(rng *rand.Rand, answer intervalSampler) error {
	const convicted, acquitted, most = 18.5, -10, 20 * sampleSize
	exponential := func(a, rate float64) func(float64) float64 {
		return func(z float64) float64 { return math.Log(rate) - rate*(z-a) }
	}
	tails := []struct{ a, side float64 }{{5.1, 1}, {4.1, -1}, {8.1, 1}}
	return check.Repeat(len(tails), func(i int) error {
		a, side := tails[i].a, tails[i].side
		lo, hi := min(side*a, side*(a+8)), max(side*a, side*(a+8))
		logDensities := []func(float64) float64{
			exponential(a, a),
			exponential(a, (a+math.Sqrt(a*a+4))/2),
			func(z float64) float64 { return math.Log(z) + (a*a-z*z)/2 }, // Rayleigh's
		}
		if a > 8 { // the others would take too many draws
			logDensities = logDensities[:1]
		}
		logOdds, logMass, sum := make([]float64, len(logDensities)), probit.LogPhi(-a), 0.0
		for n := 1; n <= most && slices.Max(logOdds) > acquitted; n++ {
			z := side * answer(rng, lo, hi)
			for k, logDensity := range logDensities {
				logOdds[k] += logDensity(z) - distuv.UnitNormal.LogProb(z) + logMass
			}
			if sum += z; !(slices.Max(logOdds) < convicted) {
				excess, _ := probit.TruncatedMoments(a)
				return check.Diagnosis("the draws in a tail have nearly the normal shape, but not quite: an approximation will do only as a proposal, to be accepted or rejected",
					"%d calls of NormalBetween(rng, %g, %g) gave a mean of %.4f, and should give %.4f", n, lo, hi, side*sum/float64(n), side*(a+excess))
			}
		}
		return nil
	})
}

func count(xs []float64, value float64) (n int) {
	for _, x := range xs {
		if x == value {
			n++
		}
	}
	return n
}
