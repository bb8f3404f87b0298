package ch08

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type acceptanceFunc = func(mass []float64, logPx float64, p []float64, logPy float64, r []float64) float64

// EnergyAcceptance checks the acceptance probability of a trajectory with a diagonal mass matrix.
var EnergyAcceptance = check.Exercise[acceptanceFunc]{
	ID: "08-acceptance", Func: "EnergyAcceptance", Avoid: library,
	Criteria: []check.Criterion[acceptanceFunc]{
		{Name: "right when every mass is 1", Marks: 4, Test: unitMasses},
		{Name: "right for any masses", Marks: 4, Test: func(rng *rand.Rand, f acceptanceFunc) error {
			return check.Repeat(trials, func(i int) error { return compareAcceptance(rng, f, draw.Vector(rng, 1+i/10, 1.5, 4), i) })
		}},
		{Name: "right, and 0 for a trajectory that blew up", Marks: 2, Test: func(rng *rand.Rand, f acceptanceFunc) error {
			if err := unitMasses(rng, f); err != nil {
				return err
			}
			for _, end := range [][2]float64{{math.NaN(), 1}, {-1, math.NaN()}, {math.Inf(-1), 1}} {
				if got := f([]float64{1, 2}, -1, []float64{1, 1}, end[0], []float64{1, end[1]}); got != 0 {
					return check.Diagnosis("a trajectory that blew up must be rejected: return 0 if the change in energy is NaN",
						"EnergyAcceptance([1 2], -1, [1 1], %v, [1 %v]) gave %v", end[0], end[1], got)
				}
			}
			return nil
		}},
	},
}

func unitMasses(rng *rand.Rand, f acceptanceFunc) error {
	return check.Repeat(trials, func(i int) error { return compareAcceptance(rng, f, slices.Repeat([]float64{1}, 1+i/10), i) })
}

// compareAcceptance begins with a move whose height and speed both rise. Slips
// in either then give different values, and the minimum hides few of them.
func compareAcceptance(rng *rand.Rand, f acceptanceFunc, mass []float64, trial int) error {
	logPx, logPy := draw.Between(rng, -1.2, -1), draw.Between(rng, -1.5, -1.3)
	p, r := draw.Vector(rng, len(mass), 0.1, 0.6), draw.Vector(rng, len(mass), -2, -1.5)
	if trial%2 == 1 {
		logPx, logPy = logPy, logPx
	}
	if trial%4 >= 2 {
		p, r = r, p
	}
	kinetic := func(power float64) (fall float64) {
		for i, m := range mass {
			fall += (p[i]*p[i] - r[i]*r[i]) / 2 * math.Pow(m, power)
		}
		return fall
	}
	alpha := func(fall float64) float64 { return min(1, math.Exp(fall)) }
	gain := logPy - logPx
	fall := gain + kinetic(-1)
	var in check.Inputs
	got := f(in.Slice(mass), logPx, in.Slice(p), logPy, in.Slice(r))
	return in.Or(check.Number(fmt.Sprintf("EnergyAcceptance(%v, %g, %v, %g, %v)", mass, logPx, p, logPy, r), got, alpha(fall), check.Tolerance,
		check.If(math.Exp(fall), "a probability is at most 1: take the minimum"),
		check.If(min(0, fall), "this is a logarithm: return the probability"),
		check.If(alpha(-fall), "a rise in energy should be penalised: the ratio is upside down, or the kinetic energy has the wrong sign"),
		check.If(alpha(gain), "the kinetic energy is missing"),
		check.If(alpha(kinetic(-1)-gain), "the potential energy is minus the log density"),
		check.If(alpha(gain+2*kinetic(-1)), "the kinetic energy lacks its factor ½"),
		check.If(alpha(gain+kinetic(0)), "the masses are ignored"),
		check.If(alpha(gain+kinetic(1)), "the kinetic energy is p²/(2M): divide by the mass"),
		check.If(alpha(gain+kinetic(-2)), "the mass is the momentum's variance: do not square it")))
}
