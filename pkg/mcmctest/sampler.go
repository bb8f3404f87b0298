// Package mcmctest tests anyone's Markov chain sampler, on states of any type.
// Each test returns nil, or an error that says what it saw.
//
// The states of one long chain are correlated, so ordinary error bars on them
// are too narrow. These tests start many short chains from exact draws instead.
// The chains are independent, and the p-values are exact: a correct sampler
// fails a test with probability at most [Level], however slowly it mixes.
//
// A pass is evidence, not proof. Small steps hide faults, so test with large ones.
package mcmctest

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/internal/categorical"
)

// Level bounds the probability that one test rejects a correct sampler.
const Level = 1e-6

// A Sampler is a transition under test, with the target that it should preserve.
type Sampler[S any] struct {
	// Exact returns a new, independent draw from the target.
	Exact func(rng *rand.Rand) S
	// Step takes one step from x. It may overwrite x.
	Step func(rng *rand.Rand, x S) S
	// Statistics are all that the tests see of a state.
	Statistics []Statistic[S]
	// Chains is the number of independent chains. Zero means 20,000.
	Chains int
	// Steps is the length of each chain in Invariant and Moves. Zero means 5.
	Steps int
}

// A Statistic is a number computed from a state, with a name for messages.
type Statistic[S any] struct {
	Name string
	Of   func(x S) float64
}

// Scalar returns a Sampler on the real line that watches x itself.
func Scalar(exact func(*rand.Rand) float64, step func(*rand.Rand, float64) float64) Sampler[float64] {
	return Sampler[float64]{Exact: exact, Step: step, Statistics: []Statistic[float64]{
		{"x", func(x float64) float64 { return x }},
	}}
}

// Vector returns a Sampler on vectors of length dim. It watches each coordinate,
// the product of each with the next, and the squared length.
func Vector(dim int, exact func(*rand.Rand) []float64, step func(*rand.Rand, []float64) []float64) Sampler[[]float64] {
	s := Sampler[[]float64]{Exact: exact, Step: step}
	watch := func(name string, of func([]float64) float64) {
		s.Statistics = append(s.Statistics, Statistic[[]float64]{name, of})
	}
	for i := range dim {
		watch(fmt.Sprintf("x[%d]", i), func(x []float64) float64 { return x[i] })
	}
	for i := range dim - 1 {
		watch(fmt.Sprintf("x[%d]·x[%d]", i, i+1), func(x []float64) float64 { return x[i] * x[i+1] })
	}
	watch("|x|²", func(x []float64) float64 { return floats.Dot(x, x) })
	return s
}

// Discrete returns a Sampler on the states 0, 1, …, whose target is
// proportional to weights. It watches the number of the state.
func Discrete(weights []float64, step func(*rand.Rand, int) int) Sampler[int] {
	return Sampler[int]{Exact: categorical.New(weights).Draw, Step: step, Statistics: []Statistic[int]{
		{"the state", func(x int) float64 { return float64(x) }},
	}}
}
