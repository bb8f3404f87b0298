package ch04

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/target"
)

// A density is a target in any dimension.
type density interface {
	LogDensity(x []float64) float64
	Score(x []float64) []float64
	Draw(rng *rand.Rand) []float64
}

// onTheLine is Student's t as a density in one dimension.
type onTheLine struct{ t target.StudentT }

func (p onTheLine) LogDensity(x []float64) float64 { return p.t.LogDensity(x[0]) }
func (p onTheLine) Score(x []float64) []float64    { return []float64{p.t.Score(x[0])} }
func (p onTheLine) Draw(rng *rand.Rand) []float64  { return []float64{p.t.Draw(rng)} }

// A move is one step of an answer's sampler, seen from outside. The proposal is
// the new point at which the answer evaluated the target.
type move struct{ from, proposed, to []float64 }

// sigmas is the number of standard errors that a statistic may stray. A right
// answer goes further about twice in a thousand million tries.
const sigmas = 6

func near(got, want, standardError float64) bool { return math.Abs(got-want) <= sigmas*standardError }

// A jumpLaw is the regression of the proposed jumps y − x on the score at x. For
// a Langevin proposal the slope is τ, and the residuals are N(0, 2τ).
type jumpLaw struct {
	tau, slope, slopeError, sd float64
	residuals                  []float64
}

func fitJumps(p density, tau float64, moves []move) jumpLaw {
	var scores, jumps []float64
	var information float64
	for _, m := range moves {
		for i, s := range p.Score(m.from) {
			scores, jumps = append(scores, s), append(jumps, m.proposed[i]-m.from[i])
			information += s * s
		}
	}
	j := jumpLaw{tau: tau, residuals: jumps}
	_, j.slope = stat.LinearRegression(scores, jumps, nil, true)
	for i, s := range scores {
		j.residuals[i] -= j.slope * s
	}
	j.sd = stat.StdDev(j.residuals, nil)
	j.slopeError = j.sd/math.Sqrt(information) + 1e-9
	return j
}

func (j jumpLaw) checkDrift() error {
	is := func(slope float64) bool { return near(j.slope, slope, j.slopeError) }
	why := "the drift is not τ times the score"
	switch {
	case math.IsNaN(j.slope) || math.IsInf(j.slope, 0):
		return check.Diagnosis("the step gave NaN or an infinity", "τ was %g", j.tau)
	case is(j.tau):
		return nil
	case is(0):
		why = "there is no drift: add τ times the score"
	case is(-j.tau):
		why = "the drift goes downhill: the score already points uphill, so add it"
	case is(j.tau / 2):
		why = "the drift is halved: some books use τ/2 with noise √τ, but we use τ with noise √(2τ)"
	case is(1):
		why = "the score has not been multiplied by τ"
	}
	return check.Diagnosis(why, "At τ = %g the mean jump was %.2f times the score", j.tau, j.slope)
}

func (j jumpLaw) checkNoise() error {
	n, want := float64(len(j.residuals)), math.Sqrt(2*j.tau)
	is := func(sd float64) bool { return near(j.sd, sd, sd/math.Sqrt(2*n)+1e-9) }
	why := "the noise has the wrong scale: multiply a standard normal by √(2τ)"
	switch {
	case is(want):
		return j.checkShape(want)
	case is(0):
		why = "there is no noise: add √(2τ) times rng.NormFloat64()"
	case is(math.Sqrt(j.tau)):
		why = "the noise is √τ, not √(2τ): half the variance, so the chain samples something near p²"
	case is(2 * j.tau):
		why = "the noise is multiplied by its variance 2τ: take the square root"
	case is(math.Sqrt2 * j.tau), is(math.Sqrt2):
		why = "τ belongs under the square root: the noise is √(2τ)"
	case is(want / math.Sqrt(12)):
		why = "the noise is uniform: use rng.NormFloat64(), not rng.Float64()"
	}
	return check.Diagnosis(why, "At τ = %g its standard deviation was %.3f, and should be %.3f", j.tau, j.sd, want)
}

func (j jumpLaw) checkShape(sd float64) error {
	n := float64(len(j.residuals))
	for _, z := range []float64{-1.5, -0.5, 0, 0.5, 1.5} {
		var below float64
		for _, r := range j.residuals {
			if r < z*sd {
				below++
			}
		}
		// The extra error allows for the slope's being fitted.
		if want := distuv.UnitNormal.CDF(z); !near(below/n, want, 1.25*math.Sqrt(want*(1-want)/n)) {
			return check.Diagnosis("the noise is not a Gaussian with mean zero: use rng.NormFloat64()",
				"%.1f%% of it fell below %g standard deviations, and %.1f%% should", 100*below/n, z, 100*want)
		}
	}
	return nil
}

// checkProposals tests that the moves' proposals are Langevin steps.
func checkProposals(p density, tau float64, moves []move) error {
	j := fitJumps(p, tau, moves)
	if err := j.checkDrift(); err != nil {
		return err
	}
	return j.checkNoise()
}

// checkVerdicts tests that each proposal was accepted with MALA's probability,
// and if not looks for the wrong ratio that explains the verdicts.
func checkVerdicts(p density, tau float64, moves []move) error {
	pieces, accepted := make([]terms, len(moves)), make([]bool, len(moves))
	var count, expected float64
	for i, m := range moves {
		pieces[i], accepted[i] = termsOf(p, tau, m.from, m.proposed), !slices.Equal(m.to, m.from)
		if accepted[i] && !slices.Equal(m.to, m.proposed) {
			return check.Diagnosis("a step ended at neither x nor its proposal: on a rejection, stay at x and do not try again",
				"From %.4g it proposed %.4g, and ended at %.4g", m.from, m.proposed, m.to)
		}
		if accepted[i] {
			count++
		}
		expected += math.Exp(min(0, pieces[i].logRatio()))
	}
	n := float64(len(moves))
	why := "proposals are not accepted with probability min(1, exp(log ratio)): compare the log ratio with the log of a uniform draw"
	switch {
	case count == 0:
		why = "the chain never moves"
	case explains(terms.logRatio, pieces, accepted):
		return nil
	case count == n:
		why = "every proposal is accepted, so this is ULA: add the Metropolis–Hastings test"
	default:
		for _, m := range wrongRatios {
			if explains(m.of, pieces, accepted) {
				why = m.why
				break
			}
		}
	}
	return check.Diagnosis(why, "At τ = %g it accepted %.1f%% of its proposals. MALA would accept %.1f%% of them, and not always the same ones",
		tau, 100*count/n, 100*expected/n)
}

// explains reports whether the verdicts could have come from logRatio. No sure
// move may be refused, and in each third of the range of α the number accepted
// must be near the sum of the αs.
func explains(logRatio func(terms) float64, pieces []terms, accepted []bool) bool {
	var excess, variance [3]float64
	for i, t := range pieces {
		r := logRatio(t)
		if math.IsNaN(r) || r > 1e-9 && !accepted[i] {
			return false
		}
		alpha := math.Exp(min(0, r))
		third := min(2, int(3*alpha))
		excess[third] -= alpha
		variance[third] += alpha * (1 - alpha)
		if accepted[i] {
			excess[third]++
		}
	}
	for third := range excess {
		// The added 1 covers a third with too few moves for the normal approximation.
		if !near(excess[third], 0, math.Sqrt(variance[third])+1) {
			return false
		}
	}
	return true
}
