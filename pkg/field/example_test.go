package field_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/field"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/rkhs"
)

// Three cells of a strip were searched, and we ask what to expect in two others.
func Example() {
	grid := field.Grid{Rows: 8, Cols: 16, Width: 2, Height: 1}
	prior, err := field.NewPrior(grid, rkhs.RBF(0.5), 0)
	if err != nil {
		log.Fatal(err)
	}
	data, err := field.Observe(grid, field.Poisson(5), []int{0, 2, 127}, []float64{19, 23, 1})
	if err != nil {
		log.Fatal(err)
	}
	slice := mcmc.EllipticalSlice{Prior: prior.Draw, LogLikelihood: data.LogLikelihood}
	draws, _ := mcmc.RunThinned(rand.New(rand.NewPCG(1, 1)), slice, make([]float64, grid.Len()), 20_000, 10)
	means, _ := field.Moments(draws[200:], func(f float64) float64 { return 5 * math.Exp(f) })
	fmt.Printf("between the first two: %.0f; beside the third: %.0f\n", means[1], means[126])
	// Output: between the first two: 21; beside the third: 2
}
