package target

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLogMatchesThePlainVersion(t *testing.T) {
	us := []float64{1, 2, 0.3, math.MaxFloat64}
	for i := range logTable { // each side of every seam in the table
		c := 1 + float64(i+1)/(1<<logBits)
		us = append(us, c, math.Nextafter(c, 0), math.Nextafter(c, 3))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		us = append(us, 1+math.Exp(80*rng.Float64()-40), math.Exp(700*rng.Float64()))
	}
	for _, u := range us {
		if got, want := log(u), math.Log(u); !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
			t.Fatalf("log(%v) = %v, want %v", u, got, want)
		}
	}
	if !math.IsInf(log(math.Inf(1)), 1) || !math.IsInf(log(0), -1) || !math.IsNaN(log(math.NaN())) {
		t.Errorf("the logs of +Inf, 0 and NaN are %v, %v and %v", log(math.Inf(1)), log(0), log(math.NaN()))
	}
}
