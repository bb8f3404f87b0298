package markov

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// RandomLaw returns a law on n states, all of them possible, to try a claim on.
func RandomLaw(rng *rand.Rand, n int) []float64 {
	law := make([]float64, n)
	for x := range law {
		law[x] = 0.1 + rng.Float64()
	}
	floats.Scale(1/floats.Sum(law), law)
	return law
}

// RandomMatrix returns a transition matrix whose n rows are each a [RandomLaw].
func RandomMatrix(rng *rand.Rand, n int) *mat.Dense {
	p := mat.NewDense(n, n, nil)
	for x := range n {
		p.SetRow(x, RandomLaw(rng, n))
	}
	return p
}
