package probit_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/probit"
	"github.com/cribbook/crib/pkg/rkhs"
)

func Example() {
	x, y := rkhs.Points([]float64{-1, 0, 1.5}), []float64{1, 1, -1}
	model, err := probit.New(rkhs.RBF(1).Scale(4), x, y)
	if err != nil {
		log.Fatal(err)
	}
	exact, err := model.Exact()
	if err != nil {
		log.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	chain := mcmc.Run(rng, mcmc.TransitionFunc[[]float64](model.Step), y, 20_000)
	sampled, err := model.FromDraws(chain.States[100:])
	if err != nil {
		log.Fatal(err)
	}
	at := []float64{1}
	fmt.Printf("exact %.2f, sampled %.2f\n", exact.Probability(at), sampled.Probability(at))
	// Output: exact 0.38, sampled 0.38
}

func ExampleLogPhi() {
	fmt.Printf("%v %.3f\n", probit.Phi(-40), probit.LogPhi(-40))
	// Output: 0 -804.608
}
