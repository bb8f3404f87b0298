package mcmctest

import (
	"math/rand/v2"
	"testing"
)

func TestFlowsMatchAPlainCount(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draws := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(rng.IntN(5))
		}
		return values
	}
	for _, chains := range []int{1, 63, 64, 65, 500} {
		trial := trial{pilot: draws(pilotDraws), before: draws(chains), after: draws(chains)}
		below := trial.regions()
		a, b := below[2], below[3].without(below[1]) // they overlap
		holds := func(r region, v float64) bool { return r.lo < v && v <= r.hi }
		var forward, back int
		for i, x := range trial.before {
			y := trial.after[i]
			switch there, home := holds(a, x) && holds(b, y), holds(b, x) && holds(a, y); {
			case there && !home:
				forward++
			case home && !there:
				back++
			}
		}
		if f := between(a, b); f.forward != forward || f.back != back {
			t.Errorf("of %d chains, the flows are %d and %d, want %d and %d", chains, f.forward, f.back, forward, back)
		}
	}
}
