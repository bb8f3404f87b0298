package langevin

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/markov"
)

func TestBalanceMatchesThePlainVersion(t *testing.T) {
	const n = 12
	rng := rand.New(rand.NewPCG(1, 2))
	for _, band := range []int{1, 3, n - 1} {
		P := mat.NewBandDense(n, n, band, band, nil)
		for i := range n {
			first, last := max(0, i-band), min(n-1, i+band)
			for j, p := range markov.RandomLaw(rng, last-first+1) {
				P.SetBand(i, first+j, p)
			}
		}
		want, err := markov.Stationary(P)
		if err != nil {
			t.Fatal(err)
		}
		got := balance(P)
		if floats.Scale(1/floats.Sum(got), got); !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("with a band of %d the law is %v, want %v", band, got, want)
		}
	}
}
