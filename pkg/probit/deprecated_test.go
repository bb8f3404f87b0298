package probit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/pkg/rkhs"
)

func TestSweepIsStep(t *testing.T) {
	z := []float64{-1, 1, 1}
	m, err := New(rkhs.RBF(1), rkhs.Points([]float64{0, 1, 2}), z)
	if err != nil {
		t.Fatal(err)
	}
	got, want := m.Sweep(rand.New(rand.NewPCG(1, 2)), z), m.Step(rand.New(rand.NewPCG(1, 2)), z)
	if !slices.Equal(got, want) || !slices.Equal(z, []float64{-1, 1, 1}) {
		t.Errorf("Sweep gave %v and left its argument as %v; Step gave %v", got, z, want)
	}
}
