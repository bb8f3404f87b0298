package ch08

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type trajectoryFunc = func(score func([]float64) []float64, eps float64, steps int, x, p []float64) (y, r []float64)

// Trajectory checks a run of leapfrog steps.
var Trajectory = check.Exercise[trajectoryFunc]{
	ID: "08-trajectory", Func: "Trajectory", Avoid: library,
	Criteria: []check.Criterion[trajectoryFunc]{
		{Name: "one step", Marks: 4, Test: func(rng *rand.Rand, f trajectoryFunc) error {
			return check.Repeat(trials, func(i int) error { return compareTrajectory(rng, f, coupled, 1+i/10, 1) })
		}},
		{Name: "many steps", Marks: 4, Test: func(rng *rand.Rand, f trajectoryFunc) error {
			return check.Repeat(trials, func(i int) error { return compareTrajectory(rng, f, coupled, 1+i/10, 2+i%7) })
		}},
		{Name: "right with one score a step", Marks: 2, Test: func(rng *rand.Rand, f trajectoryFunc) error {
			const steps = 6
			calls := 0
			err := compareTrajectory(rng, f, func(x []float64) []float64 { calls++; return coupled(x) }, 2, steps)
			if err == nil && calls > steps+1 {
				return check.Diagnosis("the score that ends one step is worked out again to begin the next: keep it",
					"%d steps made %d calls of score, and need only %d", steps, calls, steps+1)
			}
			return err
		}},
	},
}

// A scheme is a step of a kick, a drift and a kick, each for a multiple of ε.
type scheme struct {
	first, drift, last float64
	stale              bool // the last kick uses the score from before the drift
}

var leapfrog = scheme{first: 0.5, drift: 1, last: 0.5}

// follow returns the final position, followed by the final momentum.
func (c scheme) follow(eps float64, steps int, x, p []float64) []float64 {
	y, r := slices.Clone(x), slices.Clone(p)
	for range steps {
		s := coupled(y)
		floats.AddScaled(r, c.first*eps, s)
		floats.AddScaled(y, c.drift*eps, r)
		if !c.stale {
			s = coupled(y)
		}
		floats.AddScaled(r, c.last*eps, s)
	}
	return append(y, r...)
}

func compareTrajectory(rng *rand.Rand, f trajectoryFunc, score func([]float64) []float64, dim, steps int) error {
	eps, x, p := draw.Between(rng, 0.1, 0.4), draw.Vector(rng, dim, 0.5, 2), draw.Vector(rng, dim, -2, -0.5)
	var in check.Inputs
	y, r := f(score, eps, steps, in.Slice(x), in.Slice(p))
	by := func(c scheme) []float64 { return c.follow(eps, steps, x, p) }
	want := by(leapfrog)
	end, momentum := want[:dim], want[dim:]
	call := fmt.Sprintf("With %s, Trajectory(score, %g, %d, %v, %v), as y and then r,", coupledText, eps, steps, x, p)
	return in.Or(check.Vector(call, slices.Concat(y, r), want, check.Tolerance,
		check.If(slices.Concat(x, p), "the particle did not move: return the new position and momentum"),
		check.If(by(scheme{-0.5, 1, -0.5, false}), "the kicks have the wrong sign: the score is the force, so add it"),
		check.If(by(scheme{1, 1, 1, false}), "each kick is whole: it should last for ε/2"),
		check.If(by(scheme{1, 1, 0, false}), "there is one whole kick: give half before the drift and half after"),
		check.If(by(scheme{0, 1, 1, false}), "there is one whole kick: give half before the drift and half after"),
		check.If(by(scheme{0, 1, 1, true}), "this is Euler's method: give half a kick before the drift and half after"),
		check.If(by(scheme{0.5, 1, 0, false}), "the second half kick is missing"),
		check.If(by(scheme{0.5, 0.5, 0.5, false}), "the drift is halved: it lasts for the whole of ε"),
		check.If(by(scheme{0.5, 1, 0.5, true}), "the second half kick uses the score at the old position"),
		check.If(slices.Concat(end, floats.AddScaledTo(make([]float64, dim), momentum, eps/2, coupled(end))), "the last kick is whole: it should be a half"),
		check.If(slices.Concat(end, floats.ScaleTo(make([]float64, dim), -1, momentum)), "the momentum is turned round: return it as it is"),
		check.If(slices.Concat(momentum, end), "the results are swapped: the position comes first"),
		check.If(leapfrog.follow(eps, 1, x, p), "only one step is taken: start each from the end of the last"),
		check.If(leapfrog.follow(eps, steps-1, x, p), "there is one step too few"),
		check.If(leapfrog.follow(eps, steps+1, x, p), "there is one step too many")))
}
