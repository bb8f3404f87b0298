package ch07

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/internal/categorical"
)

type sweepFunc = func(rng *rand.Rand, m boltzmann.Machine, y []float64) []float64

// MendedSweep asks for a Gibbs sweep, in place of one that updates all units at once.
var MendedSweep = check.Exercise[sweepFunc]{
	ID: "07-mend-sweep", Func: "MendedSweep",
	Avoid: []string{"boltzmann.Machine.Step", "boltzmann.Machine.StepClamped", "boltzmann.Machine.Sweep"},
	Criteria: []check.Criterion[sweepFunc]{
		{Name: "two spins reach the right correlation", Marks: 5, Test: twoSpinsSettle},
		{Name: "four spins keep their distribution, and all move", Marks: 5, Test: func(rng *rand.Rand, answer sweepFunc) error {
			if err := fourSpinsStay(rng, answer); err != nil {
				return err
			}
			return oneSweepVisitsAll(rng, answer)
		}},
	},
}

// sweepFrom runs an answer for some sweeps, and checks the form of each state.
func sweepFrom(rng *rand.Rand, answer sweepFunc, m boltzmann.Machine, start []float64, sweeps int) ([]float64, error) {
	y := slices.Clone(start)
	for range sweeps {
		y = answer(rng, m, y)
		if len(y) != len(start) || slices.ContainsFunc(y, func(v float64) bool { return math.Abs(v) != 1 }) {
			return nil, check.Diagnosis("a sweep must return one spin, −1 or +1, for each unit", "For %d units it returned %v.", len(start), y)
		}
	}
	return y, nil
}

// margin is how far the mean of n independent spins may stray from its
// expectation. By Hoeffding's inequality it strays further with probability
// below 2e-9.
func margin(n int) float64 { return math.Sqrt(42 / float64(n)) }

const chainsOfTwo = 4000

// correlation returns the mean of y₀y₁ after some sweeps of two spins joined by w.
func correlation(rng *rand.Rand, answer sweepFunc, w float64, start func() []float64, sweeps int) (mean float64, err error) {
	m := boltzmann.New(2, 0)
	m.W.SetSym(0, 1, w)
	var in inputs
	lent := in.machine(m)
	for range chainsOfTwo {
		y, err := sweepFrom(rng, answer, lent, start(), sweeps)
		if err != nil {
			return 0, err
		}
		mean += y[0] * y[1] / chainsOfTwo
	}
	return mean, in.or(nil)
}

func twoSpinsSettle(rng *rand.Rand, answer sweepFunc) error {
	const sweeps = 12
	return check.Repeat(2, func(i int) error {
		w := []float64{1, -0.5}[i]
		got, err := correlation(rng, answer, w, func() []float64 { return randomSpins(rng, 2) }, sweeps)
		if err != nil {
			return err
		}
		// Several faults settle on the same correlation. One sweep from a known start tells them apart.
		alike, err1 := correlation(rng, answer, w, func() []float64 { return []float64{1, 1} }, 1)
		unlike, err2 := correlation(rng, answer, w, func() []float64 { return []float64{1, -1} }, 1)
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		near := func(a, b float64) bool { return math.Abs(a-b) <= margin(chainsOfTwo) }
		settles := func(c float64) bool { return near(got, c) && near(alike, c) && near(unlike, c) }
		t := math.Tanh(w)
		return check.Judge(near(got, t), "the chain settles on the wrong distribution",
			fmt.Sprintf("Two spins with w = %g had correlation %.3f after %d sweeps, and should have tanh w = %.3f.", w, got, sweeps, t),
			check.If(settles(math.Tanh(w/2)), "the 2 in σ(2h) is missing"),
			check.If(settles(-t), "the field pulls the wrong way: check its sign"),
			check.If(near(alike, t*t) && near(unlike, -t*t),
				"the spins stay independent: a unit must see the new values of those before it, which simultaneous updates do not allow"))
	})
}

func fourSpinsStay(rng *rand.Rand, answer sweepFunc) error {
	const chains, sweeps = 8000, 4
	m := boltzmann.New(3, 1)
	order := rng.Perm(4)
	for i, w := range []float64{0.7, -0.6, 0.5, -0.3} { // a ring
		m.W.SetSym(order[i], order[(i+1)%4], w)
	}
	states := must(boltzmann.States(4))
	weights := make([]float64, len(states))
	for s, y := range states {
		weights[s] = math.Exp(m.LogUnnormalised(y))
	}
	exact := categorical.New(weights)
	var in inputs
	var got [4][4]float64
	var means, memory [4]float64
	lent := in.machine(m)
	for range chains {
		s := exact.Draw(rng)
		y, err := sweepFrom(rng, answer, lent, states[s], sweeps)
		if err != nil {
			return err
		}
		for i := range y {
			means[i] += y[i] / chains
			memory[i] += y[i] * states[s][i] / chains
			for j := range i {
				got[i][j] += y[i] * y[j] / chains
			}
		}
	}
	const drifts = "the sweep does not preserve P"
	want := must(m.Correlations(nil))
	for i := range 4 {
		if memory[i] > 0.9 {
			return check.Diagnosis("a unit hardly ever changes: a sweep redraws every unit, visible or hidden", "Unit %d of %s kept its value.", i, describe(m))
		}
		if math.Abs(means[i]) > margin(chains) {
			return check.Diagnosis(drifts, "From exact draws of %s, %d sweeps moved the mean of unit %d from 0 to %.3f.", describe(m), sweeps, i, means[i])
		}
		for j := range i {
			if math.Abs(got[i][j]-want.At(i, j)) > margin(chains) {
				return check.Diagnosis(drifts, "From exact draws of %s, %d sweeps moved the correlation of units %d and %d from %.3f to %.3f.",
					describe(m), sweeps, j, i, want.At(i, j), got[i][j])
			}
		}
	}
	return in.or(nil)
}

// oneSweepVisitsAll uses a machine with no weights, where a unit that has been
// redrawn is a fair coin, and so remembers nothing of its start.
func oneSweepVisitsAll(rng *rand.Rand, answer sweepFunc) error {
	const chains = 2000
	m := boltzmann.New(3, 1)
	var memory [4]float64
	for range chains {
		start := randomSpins(rng, 4)
		y, err := sweepFrom(rng, answer, m, start, 1)
		if err != nil {
			return err
		}
		for i := range y {
			memory[i] += y[i] * start[i] / chains
		}
	}
	if i := floats.MaxIdx(memory[:]); memory[i] > margin(chains) {
		return check.Diagnosis("a sweep misses some units: each call must redraw every unit once",
			"With W = 0, unit %d kept its value in %.0f%% of sweeps, and should in 50%%.", i, 50+50*memory[i])
	}
	return nil
}
