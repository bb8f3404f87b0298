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

// A startTest is given each hidden unit's weights to the visible units, after one
// step of gradient ascent from the answer's machine, and the gradient of those weights.
type startTest = func(m boltzmann.Machine, weights, gradients [][]float64) error

// startOn draws many starts of each size. A sound rule may be unlucky now and
// then, so it fails only if every start of some size does.
func startOn(test startTest) func(*rand.Rand, startFunc) error {
	const starts = 24
	sizes := [][2]int{{6, 2}, {5, 3}, {4, 5}}
	return func(rng *rand.Rand, answer startFunc) error {
		var weights []float64
		var failure error
		for _, size := range sizes {
			var faults []error
			for range starts {
				m := answer(rng, size[0], size[1])
				if m.W == nil || m.Visible != size[0] || m.Units() != size[0]+size[1] {
					return check.Diagnosis("the machine has the wrong size: start from boltzmann.New(visible, hidden)",
						"It should have %d visible and %d hidden units.", size[0], size[1])
				}
				weights = append(weights, slices.DeleteFunc(boltzmann.Pairs(m.W), func(w float64) bool { return w == 0 })...)
				if err := afterOneStep(rng, m, test); err != nil {
					faults = append(faults, err)
				}
			}
			if failure == nil && len(faults) == starts {
				failure = faults[0]
			}
		}
		if rms := floats.Norm(weights, 2) / math.Sqrt(float64(max(1, len(weights)))); !(rms < 1.5) {
			return check.Diagnosis("the weights are not small, so the units start out frozen", "Their root mean square was %.3g, and should be below 1.5.", rms)
		}
		return failure
	}
}

func afterOneStep(rng *rand.Rand, m boltzmann.Machine, test startTest) error {
	hidden := m.Units() - m.Visible
	g := must(m.Gradient([][]float64{randomSpins(rng, m.Visible)}))
	weights, gradients := make([][]float64, hidden), make([][]float64, hidden)
	for k := range hidden {
		for i := range m.Visible {
			weights[k] = append(weights[k], m.W.At(i, m.Visible+k)+0.1*g.At(i, m.Visible+k))
			gradients[k] = append(gradients[k], g.At(i, m.Visible+k))
		}
	}
	return test(m, weights, gradients)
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
