// Package ch07 checks the exercises of chapter 07.
package ch07

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	LikelihoodGradient, SpinUp, MendedSweep, MendedStart, ClampedMoments, TernaryScore, ContrastiveDivergence,
}

// must unwraps a result of pkg/boltzmann on the checks' own small, valid inputs.
func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func randomSpins(rng *rand.Rand, n int) []float64 { return boltzmann.Draw(rng, make([]float64, n)) }

// randomRBM returns a restricted machine with random biases as well as weights.
func randomRBM(rng *rand.Rand, visible, hidden int, scale float64) boltzmann.RBM {
	r := boltzmann.RandomRBM(rng, visible, hidden, scale)
	for _, biases := range [][]float64{r.A, r.B} {
		for i := range biases {
			biases[i] = rng.NormFloat64()
		}
	}
	return r
}

// inputs lends machines as well as slices and matrices.
type inputs struct {
	check.Inputs
	lent, original *mat.SymDense
}

func (in *inputs) machine(m boltzmann.Machine) boltzmann.Machine {
	in.original, in.lent = m.W, mat.NewSymDense(m.Units(), nil)
	in.lent.CopySym(m.W)
	return boltzmann.Machine{Visible: m.Visible, W: in.lent}
}

func (in *inputs) rbm(r boltzmann.RBM) boltzmann.RBM {
	return boltzmann.RBM{W: in.Dense(r.W), A: in.Slice(r.A), B: in.Slice(r.B)}
}

func (in *inputs) or(err error) error {
	if in.lent != nil && !mat.Equal(in.lent, in.original) {
		return check.Diagnosis("your function changed the machine's weights", "m.W is shared with the caller. Put your result in a new matrix.")
	}
	return in.Or(err)
}

func describe(m boltzmann.Machine) string {
	return fmt.Sprintf("{Visible: %d, W: %.4g}", m.Visible, check.Rows(m.W))
}

func describeRBM(r boltzmann.RBM) string {
	return fmt.Sprintf("{W: %.4g, A: %.4g, B: %.4g}", check.Rows(r.W), r.A, r.B)
}

// build returns the matrix whose entries are given by f.
func build(rows, cols int, f func(i, j int) float64) mat.Matrix {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return f(i, j) }, m)
	return m
}
