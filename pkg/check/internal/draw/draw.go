// Package draw makes the checks' random inputs. They have two decimals, so a
// diagnosis prints them exactly and a student can try them by hand.
package draw

import (
	"math"
	"math/rand/v2"
)

// Between returns a number from lo to hi.
func Between(rng *rand.Rand, lo, hi float64) float64 {
	return math.Round(100*(lo+(hi-lo)*rng.Float64())) / 100
}

// Vector returns n numbers from lo to hi.
func Vector(rng *rand.Rand, n int, lo, hi float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = Between(rng, lo, hi)
	}
	return v
}

// Sign returns −1 or +1.
func Sign(rng *rand.Rand) float64 { return float64(2*rng.IntN(2) - 1) }

// Signed returns a number of either sign, whose size is from lo to hi.
func Signed(rng *rand.Rand, lo, hi float64) float64 { return Sign(rng) * Between(rng, lo, hi) }
