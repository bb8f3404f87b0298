package boltzmann

import (
	"slices"
	"testing"
)

func TestScoreIsLogUnnormalised(t *testing.T) {
	m, r, y := Random(seeded(1), 3, 1, 1), biasedRBM(seeded(2), 4, 3), []float64{1, -1, -1, 1}
	near(t, "scores", []float64{m.Score(y), r.Score(y)}, []float64{m.LogUnnormalised(y), r.LogUnnormalised(y)}, 0)
}

func TestSweepOverwritesAndStepDoesNot(t *testing.T) {
	m, start := Random(seeded(1), 20, 20, 0.1), slices.Repeat([]float64{1}, 40)
	y := slices.Clone(start)
	free, clamped := m.Step(seeded(2), y), m.StepClamped(seeded(2), y, 20)
	near(t, "the argument of Step", y, start, 0)
	near(t, "the clamped units", clamped[:20], start[:20], 0)
	if slices.Equal(free[:20], start[:20]) || slices.Equal(clamped[20:], start[20:]) {
		t.Errorf("free units did not move: %v and %v", free, clamped)
	}
	for units, want := range map[int][]float64{0: free, 20: clamped} {
		y := slices.Clone(start)
		m.Sweep(seeded(2), y, units)
		near(t, "the argument of Sweep", y, want, 0)
	}
}
