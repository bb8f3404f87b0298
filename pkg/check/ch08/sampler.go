package ch08

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
)

type stepFunc = func(rng *rand.Rand, logP, score func(float64) float64, eps float64, steps int, x float64) float64

// HMCStep checks the mended transition.
var HMCStep = check.Exercise[stepFunc]{
	ID: "08-hmc-step", Func: "HMCStep", Avoid: library,
	Criteria: []check.Criterion[stepFunc]{
		{Name: "it moves, and leaves the target invariant", Marks: 6, Test: invariant},
		{Name: "it is right, and follows the whole trajectory", Marks: 4, Test: func(rng *rand.Rand, f stepFunc) error {
			if err := invariant(rng, f); err != nil {
				return err
			}
			return travels(rng, f)
		}},
	},
}

var gaussian = target.Normal{Mu: 0, Sigma: 1}

// The steps are long, so that a fault in the energy shows.
const longStep, fewSteps = 1.6, 3

func invariant(rng *rand.Rand, f stepFunc) error {
	s := mcmctest.Scalar(gaussian.Draw, func(rng *rand.Rand, x float64) float64 {
		return f(rng, gaussian.LogDensity, gaussian.Score, longStep, fewSteps, x)
	})
	s.Chains = 500
	if err := s.Moves(rng); err != nil {
		return err
	}
	if err := checkVerdicts(watch(rng, f)); err != nil {
		return err
	}
	// A symmetric target hides some faults. This is the log of an exponential variable, moved along by 3.
	logP := func(x float64) float64 { return x - math.Exp(x-3) }
	score := func(x float64) float64 { return 1 - math.Exp(x-3) }
	s.Exact, s.Chains = func(rng *rand.Rand) float64 { return 3 + math.Log(rng.ExpFloat64()) }, 8000
	s.Step = func(rng *rand.Rand, x float64) float64 { return f(rng, logP, score, 1.1, 2, x) }
	return s.Invariant(rng)
}

// travels tests the mean end of a trajectory with short steps. On a standard
// Gaussian, a time T takes x to x cos T + p sin T.
func travels(rng *rand.Rand, f stepFunc) error {
	const eps, x, n = 0.25, 3, 2000
	for _, steps := range []int{4, 7} {
		var mean float64
		for range n {
			mean += f(rng, gaussian.LogDensity, gaussian.Score, eps, steps, x) / n
		}
		// Six standard errors are 0.14, and the few rejections add up to 0.1. One step more or less makes 0.55.
		if want := x * math.Cos(eps*float64(steps)); !(math.Abs(mean-want) < 0.3) {
			return check.Diagnosis("the trajectory covers the wrong distance: take all the steps, each of size ε, and no more",
				"On a standard Gaussian, %d steps of %g from %d ended at %.2f on average, and should end near %.2f", steps, eps, x, mean, want)
		}
	}
	return nil
}

// A flight is a leapfrog trajectory on the standard Gaussian, from (x, p) to (y, r).
type flight struct {
	x, p, y, r float64
	accepted   bool
}

// fall is the fall in energy, if the last momentum has a further kick of the given length.
func (t flight) fall(kick float64) float64 {
	r := t.r - kick*longStep*t.y
	return (t.x*t.x + t.p*t.p - t.y*t.y - r*r) / 2
}

var wrongRatios = []struct {
	of  func(flight) float64
	why string
}{
	{func(flight) float64 { return 0 }, "it never rejects: the leapfrog's error in the energy must be paid for"},
	{func(t flight) float64 { return t.fall(0.5) }, "the last kick is whole: it should be a half, like the first"},
	{func(t flight) float64 { return t.fall(-0.5) }, "the last half kick is missing"},
	{func(t flight) float64 { return t.fall(1) }, "the last half kick is added to a whole one: it should take its place"},
	{func(t flight) float64 { return (t.x*t.x - t.y*t.y) / 2 }, "the test leaves out the kinetic energy"},
	{func(t flight) float64 { return -t.fall(0) }, "the ratio is upside down: a rise in energy should be penalised"},
}

// watch takes single steps, and finds each momentum from the first new point at
// which the score is asked for. It returns nil for an answer whose moves are not
// those of the lesson's leapfrog, which may be right all the same.
func watch(rng *rand.Rand, f stepFunc) []flight {
	flights := make([]flight, 6000)
	for i := range flights {
		x := gaussian.Draw(rng)
		first := x
		end := f(rng, gaussian.LogDensity, func(y float64) float64 {
			if first == x {
				first = y
			}
			return -y
		}, longStep, fewSteps, x)
		p := (first-x)/longStep + longStep/2*x
		t := flight{x, p, x, p, end != x}
		for range fewSteps {
			t.r -= longStep / 2 * t.y
			t.y += longStep * t.r
			t.r -= longStep / 2 * t.y
		}
		if t.accepted && !check.Close(end, t.y, check.Tolerance) {
			return nil
		}
		flights[i] = t
	}
	return flights
}

// fits reports whether the verdicts could come from the given log ratio: none is
// impossible, and the number accepted is within six standard deviations. It is
// counted twice, the second time by the final kinetic energy, to see a fault in that.
func fits(flights []flight, logRatio func(flight) float64) bool {
	var excess, variance [2]float64
	for _, t := range flights {
		alpha := min(1, math.Exp(logRatio(t)))
		surprise := -alpha
		if t.accepted {
			surprise++
		} else if alpha == 1 {
			return false
		}
		for k, weight := range [2]float64{1, min(t.r*t.r, 2)} {
			excess[k] += weight * surprise
			variance[k] += weight * weight * alpha * (1 - alpha)
		}
	}
	return math.Abs(excess[0]) <= 6*math.Sqrt(variance[0]) && math.Abs(excess[1]) <= 6*math.Sqrt(variance[1])
}

func checkVerdicts(flights []flight) error {
	if fits(flights, func(t flight) float64 { return t.fall(0) }) {
		return nil
	}
	why := "the proposals are the leapfrog's, but are not accepted with probability min(1, exp(−ΔH))"
	for _, wrong := range wrongRatios {
		if fits(flights, wrong.of) {
			why = wrong.why
			break
		}
	}
	var accepted, due, needless float64
	for _, t := range flights {
		due += min(1, math.Exp(t.fall(0)))
		if t.accepted {
			accepted++
		} else if t.fall(0) >= 0 {
			needless++
		}
	}
	return check.Diagnosis(why, "Of %d trajectories on a standard Gaussian it accepted %.0f, where about %.0f are due, and rejected %.0f whose energy had fallen",
		len(flights), accepted, due, needless)
}
