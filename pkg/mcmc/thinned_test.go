package mcmc_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/mcmc"
)

func TestRunThinnedKeepsSomeOfRunsStates(t *testing.T) {
	calls := 0
	walk := mcmc.MH[float64]{LogP: func(x float64) float64 { calls++; return -x * x }, Proposal: mcmc.RandomWalk{Sigma: 1}}
	kept, rate := mcmc.RunThinned(rand.New(rand.NewPCG(1, 1)), walk, 0, 100, 30)
	if calls != 101 {
		t.Errorf("100 steps evaluated the target %d times", calls)
	}
	all := mcmc.Run(rand.New(rand.NewPCG(1, 1)), walk, 0, 100)
	if want := []float64{all.States[29], all.States[59], all.States[89]}; !slices.Equal(kept, want) || rate != all.AcceptanceRate() {
		t.Errorf("kept %v at the rate %v, want %v and %v", kept, rate, want, all.AcceptanceRate())
	}
	expect.Panic(t, "every 0 of 5", func() { mcmc.RunThinned(nil, walk, 0, 5, 0) })
	expect.Panic(t, "every 6 of 5", func() { mcmc.RunThinned(nil, walk, 0, 5, 6) })
}
