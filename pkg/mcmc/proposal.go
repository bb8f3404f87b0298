package mcmc

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/internal/categorical"
)

// A Proposal is a density q(x, y) of candidates y for each current state x.
type Proposal[S any] interface {
	// Draw returns a draw from q(x, ·). It must not change x.
	Draw(rng *rand.Rand, x S) S
	// LogDensity returns log q(x, y), for the move from x to y. It includes
	// the normalising constant, so that proposals can be mixed.
	LogDensity(x, y S) float64
}

// RandomWalk proposes y ~ N(x, σ²) on the real line.
type RandomWalk struct {
	Sigma float64 // the step's standard deviation, which must be positive
}

// Draw returns x + σz, for a standard normal z.
func (q RandomWalk) Draw(rng *rand.Rand, x float64) float64 {
	mustBePositive("Sigma", q.Sigma)
	return x + q.Sigma*rng.NormFloat64()
}

// LogDensity returns log N(y; x, σ²).
func (q RandomWalk) LogDensity(x, y float64) float64 {
	z := (y - x) / q.Sigma
	return -z*z/2 - math.Log(q.Sigma*math.Sqrt2*math.SqrtPi)
}

// RandomWalkVec proposes y ~ N(x, σ²I) in any dimension.
type RandomWalkVec struct {
	Sigma float64 // each coordinate's standard deviation, which must be positive
}

// Draw returns x + σz, for a standard normal vector z.
func (q RandomWalkVec) Draw(rng *rand.Rand, x []float64) []float64 {
	mustBePositive("Sigma", q.Sigma)
	y := make([]float64, len(x))
	for i := range x {
		y[i] = x[i] + q.Sigma*rng.NormFloat64()
	}
	return y
}

// LogDensity returns log N(y; x, σ²I).
func (q RandomWalkVec) LogDensity(x, y []float64) float64 {
	var squares float64
	for i := range x {
		squares += (y[i] - x[i]) * (y[i] - x[i])
	}
	return -squares/(2*q.Sigma*q.Sigma) - float64(len(x))*math.Log(q.Sigma*math.Sqrt2*math.SqrtPi)
}

// Finite proposes among the states 0, …, n−1.
type Finite struct {
	Q mat.Matrix // Q[x][y] is the probability of proposing y from x; rows sum to 1
}

// Draw returns y with probability Q[x][y]. It panics if row x is not a
// probability distribution.
func (q Finite) Draw(rng *rand.Rand, x int) int {
	row := mat.Row(nil, x, q.Q)
	for y, p := range row {
		if !(p >= 0) {
			panic(fmt.Sprintf("mcmc: Q[%d][%d] is %g, which is not a probability", x, y, p))
		}
	}
	if !categorical.IsLaw(row) {
		panic(fmt.Sprintf("mcmc: row %d of Q sums to %g, not 1", x, floats.Sum(row)))
	}
	return categorical.New(row).Draw(rng)
}

// LogDensity returns log Q[x][y].
func (q Finite) LogDensity(x, y int) float64 {
	return math.Log(q.Q.At(x, y))
}

// mustBePositive stops a sampler whose scale would leave it silently stuck.
func mustBePositive(name string, v float64) {
	if !(v > 0) || math.IsInf(v, 1) {
		panic(fmt.Sprintf("mcmc: %s is %g, but must be positive and finite", name, v))
	}
}
