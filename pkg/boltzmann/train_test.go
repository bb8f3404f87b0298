package boltzmann

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/pkg/dataset"
)

func TestTheRateFallsInAStraightLine(t *testing.T) {
	var rates, sizes []float64
	Training{Passes: 4, Batch: 2, Rate: 8}.climb(seeded(1), randomData(seeded(2), 3, 1), func(_ *rand.Rand, batch [][]float64, rate float64) {
		rates, sizes = append(rates, rate), append(sizes, float64(len(batch)))
	})
	near(t, "rates", rates, []float64{8, 8, 6, 6, 4, 4, 2, 2}, 0)
	near(t, "batch sizes", sizes, slices.Repeat([]float64{2, 1}, 4), 0)
}

func TestFitMatchesThePlainVersion(t *testing.T) {
	data := randomData(seeded(11), 143, 70)
	original := slices.Concat(data...)
	for _, training := range []Training{
		{Passes: 3, Batch: 5, Rate: 0.01, Steps: 1},
		{Passes: 3, Batch: 5, Rate: 0.01, Steps: 1, Persistent: true},
		{Passes: 2, Batch: 1, Rate: 0.01, Steps: 3},
		{Passes: 4, Batch: 200, Rate: 0.01, Steps: 2, Persistent: true},
	} {
		fast := biasedRBM(seeded(12), 70, 5)
		plain, watched := fast.clone(), 0
		training.Watch = func(passes int) { watched += passes }
		if err := training.Fit(seeded(13), fast, data); err != nil {
			t.Fatal(err)
		}
		training.Watch = nil
		if err := training.FitPlain(seeded(13), plain, data); err != nil {
			t.Fatal(err)
		}
		near(t, "parameters", parameters(fast), parameters(plain), 1e-12)
		near(t, "the caller's data", slices.Concat(data...), original, 0)
		if want := training.Passes * (training.Passes + 1) / 2; watched != want {
			t.Errorf("the arguments of Watch sum to %d, want %d", watched, want)
		}
	}
}

func digits() (train, heldOut [][]float64) {
	images, _ := dataset.Digits()
	spins := Threshold(images, 8)
	return spins[:1500], spins[1500:]
}

func TestFitLearnsTheDigits(t *testing.T) {
	train, heldOut := digits()
	for _, persistent := range []bool{false, true} {
		rng := seeded(14)
		r := must(Untrained(rng, train, 12))
		if err := (Training{Passes: 20, Batch: 10, Rate: 0.02, Steps: 1, Persistent: persistent}).Fit(rng, r, train); err != nil {
			t.Fatal(err)
		}
		// Independent pixels score about −24.6 an image.
		if got := must(r.LogLikelihood(heldOut)) / float64(len(heldOut)); !(got > -22) {
			t.Errorf("persistent=%v: held-out log-likelihood %.2f an image, want above −22", persistent, got)
		}
	}
}

// BenchmarkFit trains on the digits, and reports the held-out pseudo-log-likelihood of an image.
func BenchmarkFit(b *testing.B) {
	train, heldOut := digits()
	for _, size := range [][2]int{{16, 10}, {64, 10}, {64, 50}, {256, 10}} {
		b.Run(fmt.Sprintf("hidden=%d/batch=%d", size[0], size[1]), func(b *testing.B) {
			var r RBM
			for b.Loop() {
				rng := seeded(15)
				r = must(Untrained(rng, train, size[0]))
				if err := (Training{Passes: 20, Batch: size[1], Rate: 0.02, Steps: 1, Persistent: true}).Fit(rng, r, train); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(must(r.PseudoLogLikelihood(heldOut))/float64(len(heldOut)), "score")
		})
	}
}
