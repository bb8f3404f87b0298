package hmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Metric is the change of variables x = Origin + L y, chosen so that the target
// is about as wide as a standard Gaussian in every direction of y. To sample y
// with unit masses is to sample x with the mass matrix (L Lᵀ)⁻¹.
//
// L stretches y along each of the Axes, and then scales each coordinate. With no
// axes it is diagonal.
type Metric struct {
	Origin, Scale []float64
	Axes          []Axis // at right angles to each other
}

// An Axis is a unit vector, and the factor by which a metric stretches it.
type Axis struct {
	Direction []float64
	Stretch   float64
}

// Whiten returns the density of y, whose gradient is Lᵀ times that of x. The
// result has working space of its own, so each goroutine needs its own call.
func (m Metric) Whiten(logp Density) Density {
	x := make([]float64, len(m.Origin))
	return func(y, grad []float64) float64 {
		value := logp(m.position(x, y), grad)
		floats.Mul(grad, m.Scale)
		m.stretch(grad)
		return value
	}
}

// Position returns x = Origin + L y.
func (m Metric) Position(y []float64) []float64 { return m.position(make([]float64, len(y)), y) }

func (m Metric) position(x, y []float64) []float64 {
	copy(x, y)
	m.stretch(x)
	for i := range x {
		x[i] = m.Origin[i] + m.Scale[i]*x[i]
	}
	return x
}

func (m Metric) stretch(v []float64) {
	for _, a := range m.Axes {
		floats.AddScaled(v, (a.Stretch-1)*floats.Dot(a.Direction, v), a.Direction)
	}
}

// restore turns a point of y back into a point of x.
func (m Metric) restore(y Point) Point {
	score := slices.Clone(y.Score)
	for _, a := range m.Axes {
		floats.AddScaled(score, (1/a.Stretch-1)*floats.Dot(a.Direction, score), a.Direction)
	}
	floats.Div(score, m.Scale)
	return Point{X: m.Position(y.X), LogP: y.LogP, Score: score}
}

// logVolume returns log det L.
func (m Metric) logVolume() (sum float64) {
	for _, s := range m.Scale {
		sum += math.Log(s)
	}
	for _, a := range m.Axes {
		sum += math.Log(a.Stretch)
	}
	return sum
}
