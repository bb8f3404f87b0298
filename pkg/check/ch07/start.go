package ch07

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
)

type startFunc = func(rng *rand.Rand, visible, hidden int) boltzmann.Machine

// MendedStart asks for starting weights from which hidden units can learn.
var MendedStart = check.Exercise[startFunc]{
	ID: "07-mend-start", Func: "MendedStart",
	Avoid: []string{"boltzmann.Random"},
	Criteria: []check.Criterion[startFunc]{
		{Name: "every hidden unit has a gradient to follow", Marks: 5, Test: startOn(hiddenUnitsLearn)},
		{Name: "no two hidden units learn the same thing", Marks: 5, Test: startOn(hiddenUnitsDiffer)},
	},
}

// startOn gives test each hidden unit's weights to the visible units, after one
// step of gradient ascent from the answer's machine, and the gradient of those weights.
func startOn(test func(m boltzmann.Machine, weights, gradients [][]float64) error) func(*rand.Rand, startFunc) error {
	return func(rng *rand.Rand, answer startFunc) error {
		return check.Repeat(4, func(trial int) error {
			visible, hidden := 3+trial%2, 2+trial/2
			m := answer(rng, visible, hidden)
			if m.W == nil || m.Visible != visible || m.Units() != visible+hidden {
				return check.Diagnosis("the machine has the wrong size: start from boltzmann.New(visible, hidden)",
					"It should have %d visible and %d hidden units.", visible, hidden)
			}
			if slices.ContainsFunc(boltzmann.Pairs(m.W), func(w float64) bool { return !(math.Abs(w) <= 8) }) {
				return check.Diagnosis("the weights are so large that the units are frozen: keep them well below 1", "MendedStart gave %s.", describe(m))
			}
			g := must(m.Gradient([][]float64{randomSpins(rng, visible)}))
			weights, gradients := make([][]float64, hidden), make([][]float64, hidden)
			for k := range hidden {
				for i := range visible {
					weights[k] = append(weights[k], m.W.At(i, visible+k)+0.1*g.At(i, visible+k))
					gradients[k] = append(gradients[k], g.At(i, visible+k))
				}
			}
			return test(m, weights, gradients)
		})
	}
}

const negligible = 1e-12

func hiddenUnitsLearn(m boltzmann.Machine, _, gradients [][]float64) error {
	for k, g := range gradients {
		if floats.Norm(g, 2) < negligible {
			return check.Diagnosis("a hidden unit's weights to the visible units have zero gradient: if they start at zero, they stay there",
				"See unit %d of %s.", m.Visible+k, describe(m))
		}
	}
	return nil
}

func hiddenUnitsDiffer(m boltzmann.Machine, weights, _ [][]float64) error {
	for k, w := range weights {
		for l, other := range weights[:k] {
			mirrored := floats.ScaleTo(make([]float64, len(w)), -1, other)
			if min(floats.Distance(w, other, 2), floats.Distance(w, mirrored, 2)) < negligible {
				return check.Diagnosis("two hidden units are twins: equal or opposite weights get equal or opposite gradients, so they never part",
					"See units %d and %d of %s.", m.Visible+l, m.Visible+k, describe(m))
			}
		}
	}
	return nil
}
