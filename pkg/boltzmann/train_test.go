package boltzmann

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/dataset"
)

func clone(r RBM) RBM { return RBM{mat.DenseCopyOf(r.W), slices.Clone(r.A), slices.Clone(r.B)} }

// plainFit is Fit written with the RBM's own methods. It draws in the same order.
func plainFit(t Training, rng *rand.Rand, r RBM, data [][]float64) {
	data = slices.Clone(data)
	x, z := make([][]float64, t.Batch), make([][]float64, t.Batch)
	for pass := range t.Passes {
		rng.Shuffle(len(data), func(i, j int) { data[i], data[j] = data[j], data[i] })
		for batch := range slices.Chunk(data, t.Batch) {
			for n := range batch {
				if !t.Persistent || z[n] == nil {
					z[n] = Draw(rng, r.HiddenMeans(batch[n]))
				}
			}
			for range t.Steps {
				for n := range batch {
					x[n] = Draw(rng, r.VisibleMeans(z[n]))
				}
				for n := range batch {
					z[n] = Draw(rng, r.HiddenMeans(x[n]))
				}
			}
			before, c := clone(r), t.Rate*float64(t.Passes-pass)/float64(t.Passes*len(batch))
			for n := range batch {
				r.add(c, batch[n], before.HiddenMeans(batch[n]))
				r.add(-c, x[n], before.HiddenMeans(x[n]))
			}
		}
	}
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
		plain, watched := clone(fast), 0
		training.Watch = func(passes int) { watched += passes }
		if err := training.Fit(seeded(13), fast, data); err != nil {
			t.Fatal(err)
		}
		plainFit(training, seeded(13), plain, data)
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
