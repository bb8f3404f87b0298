// Package boltzmann holds Boltzmann machines: distributions over vectors of
// spins, which are numbers equal to −1 or +1.
//
// A [Machine] may join any two units. An [RBM] joins only visible units to
// hidden ones, which makes it quick to sample and to train. Each can be solved
// exactly while it is small (see [MaxUnits]), and sampled at any size.
//
// A function that takes a data set checks it and returns an error. A function
// that takes one state runs in inner loops, and only panics on a wrong length.
package boltzmann

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// A Machine is the distribution P(y) = exp(½ yᵀWy) / 𝒵 over y = (x, z), where x
// holds the visible spins and z the hidden ones.
type Machine struct {
	Visible int           // D: the first D units are visible, and the rest hidden
	W       *mat.SymDense // the weights; the diagonal is taken to be zero
}

// New returns a machine whose weights are all zero.
func New(visible, hidden int) Machine {
	if visible < 1 || hidden < 0 {
		panic(fmt.Sprintf("boltzmann: a machine cannot have %d visible and %d hidden units", visible, hidden))
	}
	return Machine{visible, mat.NewSymDense(visible+hidden, nil)}
}

// Random returns a machine whose weights are independent draws from N(0, scale²).
func Random(rng *rand.Rand, visible, hidden int, scale float64) Machine {
	m := New(visible, hidden)
	for i := range m.Units() {
		for j := range i {
			m.W.SetSym(i, j, scale*rng.NormFloat64())
		}
	}
	return m
}

// Units returns D + K, the number of visible and hidden units together.
func (m Machine) Units() int { return m.W.SymmetricDim() }

// LogUnnormalised returns s(y) = ½ yᵀWy = Σ_{i<j} Wᵢⱼ yᵢ yⱼ, which is log P(y) + log 𝒵.
func (m Machine) LogUnnormalised(y []float64) float64 {
	mustHave(m.Units(), y)
	s := 0.0
	for i := range y {
		for j := range i {
			s += m.W.At(i, j) * y[i] * y[j]
		}
	}
	return s
}

// Field returns hᵢ = Σ_{j≠i} Wᵢⱼ yⱼ, the pull of the other units on unit i.
func (m Machine) Field(y []float64, i int) float64 {
	mustHave(m.Units(), y)
	h := 0.0
	for j := range y {
		if j != i {
			h += m.W.At(i, j) * y[j]
		}
	}
	return h
}

// Add moves the weights by rate times step, as one step of gradient ascent does.
func (m Machine) Add(rate float64, step mat.Symmetric) {
	var scaled mat.SymDense
	scaled.ScaleSym(rate, step)
	m.W.AddSym(m.W, &scaled)
}

// Pairs lists the entries of s above its diagonal, row by row: one for each weight.
func Pairs(s mat.Symmetric) []float64 {
	var pairs []float64
	for i := range s.SymmetricDim() {
		for j := i + 1; j < s.SymmetricDim(); j++ {
			pairs = append(pairs, s.At(i, j))
		}
	}
	return pairs
}
