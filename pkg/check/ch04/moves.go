package ch04

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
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

// shifted is a density moved by the same amount along every axis, so that no
// term of a step can vanish or pass for another.
type shifted struct {
	density
	by float64
}

func (p shifted) LogDensity(x []float64) float64 { return p.density.LogDensity(plus(x, -p.by)) }
func (p shifted) Score(x []float64) []float64    { return p.density.Score(plus(x, -p.by)) }
func (p shifted) Draw(rng *rand.Rand) []float64  { return plus(p.density.Draw(rng), p.by) }

func plus(x []float64, c float64) []float64 {
	x = slices.Clone(x)
	floats.AddConst(c, x)
	return x
}

// A move is one step of an answer's sampler, seen from outside. The proposal is
// the first new point at which the answer evaluated the target.
type move struct {
	from, proposed, to []float64
	retried            bool // it ended at a later new point
}

// A jumpLaw describes proposed jumps y − x as a slope times the score at x, plus
// noise. For a Langevin proposal the slope is τ, and the noise is N(0, 2τ).
type jumpLaw struct {
	tau, slope, slopeError float64
	noise                  []float64
}

// fitJumps regresses the jumps on the score that each move should have used.
func fitJumps(tau float64, moves []move, score func(move int) []float64) jumpLaw {
	var scores, jumps []float64
	for k, m := range moves {
		for i, s := range score(k) {
			scores, jumps = append(scores, s), append(jumps, m.proposed[i]-m.from[i])
		}
	}
	j := jumpLaw{tau: tau, noise: jumps}
	_, j.slope = stat.LinearRegression(scores, jumps, nil, true)
	floats.AddScaled(j.noise, -j.slope, scores)
	j.slopeError = stat.StdDev(j.noise, nil) / floats.Norm(scores, 2)
	return j
}

func (j jumpLaw) drifts(slope float64) bool { return law.Near(j.slope, slope, j.slopeError+1e-9) }

func (j jumpLaw) isLangevin() bool {
	return j.drifts(j.tau) && law.Of(j.noise).Fits(law.Normal(0, math.Sqrt(2*j.tau)))
}

func (j jumpLaw) checkDrift() error {
	if math.IsNaN(j.slope) || math.IsInf(j.slope, 0) {
		return check.Diagnosis("the step gave NaN or an infinity", "τ was %g", j.tau)
	}
	// A slope names a mistake only if it is sharp, and leaves no other drift in the noise.
	mean, sd := stat.MeanStdDev(j.noise, nil)
	clean := j.slopeError < j.tau/20 && law.Near(mean, 0, sd/math.Sqrt(float64(len(j.noise)))+1e-9)
	is := func(slope float64) bool { return clean && j.drifts(slope) }
	return check.Judge(j.drifts(j.tau), "the drift is not τ times the score", fmt.Sprintf("At τ = %g the mean jump was %.3f times the score", j.tau, j.slope),
		check.If(is(0), "there is no drift: add τ times the score"),
		check.If(is(-j.tau), "the drift goes downhill: the score already points uphill, so add it"),
		check.If(is(j.tau/2), "the drift is halved: some books use τ/2 with noise √τ, but we use τ with noise √(2τ)"),
		check.If(is(1), "the score has not been multiplied by τ"))
}

func (j jumpLaw) checkNoise() error {
	s, sd := law.Of(j.noise), math.Sqrt(2*j.tau)
	is := func(sd float64) bool { return s.Fits(law.Normal(0, sd)) }
	const underRoot = "τ belongs under the square root: the noise is √(2τ)"
	return check.Judge(is(sd), "apart from its drift, the jump is not a Gaussian with mean 0 and variance 2τ",
		fmt.Sprintf("At τ = %g, the jumps less their drift gave %s", j.tau, s.Against(law.Normal(0, sd))),
		check.If(floats.Norm(j.noise, math.Inf(1)) < 1e-9, "there is no noise: add √(2τ) times rng.NormFloat64()"),
		check.If(is(math.Sqrt(j.tau)), "the noise is √τ, not √(2τ): it has half the variance that it should"),
		check.If(is(2*j.tau), "the noise is multiplied by its variance 2τ: take the square root"),
		check.If(is(math.Sqrt2*j.tau), underRoot),
		check.If(is(math.Sqrt2), underRoot),
		check.If(is(2*math.Sqrt(j.tau)), "the 2 belongs under the square root: the noise is √(2τ)"),
		check.If(is(1), "the noise is a standard normal: multiply it by √(2τ)"),
		check.If(s.Fits(law.Uniform(0, sd)), "the noise is uniform: use rng.NormFloat64(), not rng.Float64()"))
}

// checkProposals tests that the moves' proposals are Langevin steps.
func checkProposals(p density, tau float64, moves []move) error {
	j := fitJumps(tau, moves, func(k int) []float64 { return p.Score(moves[k].from) })
	if err := j.checkDrift(); err != nil {
		return err
	}
	return j.checkNoise()
}
