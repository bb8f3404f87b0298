package boltzmann_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/boltzmann"
)

// Two spins joined by a weight w have correlation tanh w.
func ExampleMachine_Correlations() {
	m := boltzmann.New(2, 0)
	m.W.SetSym(0, 1, 1)
	c, err := m.Correlations(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", c.At(0, 1))
	// Output: 0.762
}

// A machine learns two patterns, and completes one of them from its first spin.
func ExampleTraining_Fit() {
	rng := rand.New(rand.NewPCG(1, 2))
	data := [][]float64{{1, 1, -1, -1}, {-1, -1, 1, 1}}
	r := boltzmann.RandomRBM(rng, 4, 2, 0.01)
	if err := (boltzmann.Training{Passes: 500, Batch: 2, Rate: 0.05, Steps: 1}).Fit(rng, r, data); err != nil {
		log.Fatal(err)
	}
	means, err := r.Complete(rng, []float64{1, 0, 0, 0}, boltzmann.Run{BurnIn: 500, Sweeps: 5000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", means)
	// Output: [1 1 -1 -1]
}
