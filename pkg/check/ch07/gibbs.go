package ch07

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/internal/categorical"
)

func sigma(t float64) float64 { return 1 / (1 + math.Exp(-t)) }

type spinUpFunc = func(W *mat.Dense, y []float64, i int) float64

// SpinUp asks for the Gibbs conditional under any square W.
var SpinUp = check.Exercise[spinUpFunc]{
	ID: "07-spin-up", Func: "SpinUp",
	Criteria: []check.Criterion[spinUpFunc]{
		{Name: "symmetric weights with a zero diagonal", Marks: 4, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return boltzmann.Random(rng, n, 0, 0.7).W
		})},
		{Name: "any square matrix", Marks: 4, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return build(n, n, func(_, _ int) float64 { return 0.7 * rng.NormFloat64() })
		})},
		{Name: "very large weights", Marks: 2, Test: spinUpOn(func(rng *rand.Rand, n int) mat.Matrix {
			return boltzmann.Random(rng, n, 0, 2000).W
		})},
	},
}

func spinUpOn(weights func(rng *rand.Rand, n int) mat.Matrix) func(*rand.Rand, spinUpFunc) error {
	return func(rng *rand.Rand, answer spinUpFunc) error {
		return check.Repeat(60, func(trial int) error {
			n := 2 + trial/15
			w, y, i := weights(rng, n), randomSpins(rng, n), rng.IntN(n)
			var row, column float64
			for j := range y {
				if j != i {
					row += w.At(i, j) * y[j]
					column += w.At(j, i) * y[j]
				}
			}
			const oneSided, diagonal = "W need not be symmetric: yᵢ meets yⱼ through both Wᵢⱼ and Wⱼᵢ", "the diagonal is in your sum: Wᵢᵢyᵢ² is the same for both values of yᵢ"
			t, own := row+column, 2*w.At(i, i)*y[i]
			var in check.Inputs
			call := fmt.Sprintf("SpinUp(%.3g, %v, %d)", check.Rows(w), y, i)
			return in.Or(check.Number(call, answer(in.Dense(w), in.Slice(y), i), sigma(t), tol,
				check.If(sigma(t/2), "the 2 in σ(2h) is missing: a spin that goes from −1 to +1 changes by 2"),
				check.If(sigma(-t), "this is the probability of −1"),
				check.If(sigma(2*t), "the exponent is twice too large: the model has ½ yᵀWy"),
				check.If(sigma(t+own), diagonal),
				check.If(sigma(2*row), oneSided), check.If(sigma(2*column), oneSided),
				check.If(sigma(2*row+own), oneSided), check.If(sigma(2*column+own), oneSided)))
		})
	}
}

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

func twoSpinsSettle(rng *rand.Rand, answer sweepFunc) error {
	const chains, sweeps = 4000, 12
	m := boltzmann.New(2, 0)
	m.W.SetSym(0, 1, 1)
	var in inputs
	lent, got := in.machine(m), 0.0
	for range chains {
		y, err := sweepFrom(rng, answer, lent, randomSpins(rng, 2), sweeps)
		if err != nil {
			return err
		}
		got += y[0] * y[1] / chains
	}
	near := func(want float64) bool { return math.Abs(got-want) <= margin(chains) }
	why := "the chain settles on the wrong distribution"
	switch {
	case near(math.Tanh(1)):
		return in.or(nil)
	case near(math.Tanh(0.5)):
		why = "the 2 in σ(2h) is missing"
	case near(0):
		why = "the spins stay independent: a unit must see the new values of those before it, which simultaneous updates do not allow"
	case near(-math.Tanh(1)):
		why = "the field pulls the wrong way: check its sign"
	}
	return in.or(check.Diagnosis(why, "Two spins with w = 1 had correlation %.3f after %d sweeps, and should have tanh 1 = 0.762.", got, sweeps))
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
