package categorical

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
)

// fixed is a source that always gives the same bits.
type fixed uint64

func (f fixed) Uint64() uint64 { return uint64(f) }

func TestEachOutcomeTakesItsShareOfAnEvenGrid(t *testing.T) {
	law, counts := New([]float64{0, 3, 0, 0, 1, 4, 8, 0}), [8]int{}
	for u := range 64 {
		counts[law.Draw(rand.New(fixed(u<<47)))]++ // Float64 gives u/64
	}
	if want := [8]int{0, 12, 0, 0, 4, 16, 32, 0}; counts != want {
		t.Errorf("the counts are %v, want %v", counts, want)
	}
}

func TestAWeightOfZeroIsNotDrawnAtEitherEnd(t *testing.T) {
	for _, scale := range []float64{1, 0.1, 1.0 / 3, 1e-300, 1e300} {
		law := New([]float64{0, scale, 2 * scale, 0})
		if least, most := law.Draw(rand.New(fixed(0))), law.Draw(rand.New(fixed(math.MaxUint64))); least != 1 || most != 2 {
			t.Errorf("at the scale %g, the extreme draws are %d and %d, want 1 and 2", scale, least, most)
		}
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	for _, w := range [][]float64{nil, {0, 0}, {2, -1}, {1, math.NaN()}, {1, math.Inf(1)}} {
		expect.Panic(t, "must be non-negative", func() { New(w) })
		if IsLaw(w) {
			t.Errorf("%v is taken for a law", w)
		}
	}
	if !IsLaw([]float64{0.1, 0, 0.2, 0.7}) || IsLaw([]float64{0.5, 0.6}) {
		t.Error("a law must sum to 1, and may hold a 0")
	}
}
