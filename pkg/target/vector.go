package target

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// StandardNormal is N(0, I) in Dim dimensions.
type StandardNormal struct {
	Dim int
}

// LogDensity returns −‖x‖²/2 − (d/2) log 2π.
func (p StandardNormal) LogDensity(x []float64) float64 {
	mustHaveDim(x, p.Dim)
	return -floats.Dot(x, x)/2 - float64(p.Dim)/2*math.Log(2*math.Pi)
}

// Score returns −x.
func (p StandardNormal) Score(x []float64) []float64 {
	mustHaveDim(x, p.Dim)
	return floats.ScaleTo(make([]float64, p.Dim), -1, x)
}

// Draw returns an exact draw.
func (p StandardNormal) Draw(rng *rand.Rand) []float64 {
	x := make([]float64, p.Dim)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

// Correlated is the Gaussian in the plane with zero means, unit variances and
// correlation ρ.
type Correlated struct {
	Rho float64 // strictly between −1 and 1
}

// LogDensity returns log N(x₁; 0, 1) + log N(x₂; ρx₁, 1−ρ²).
func (p Correlated) LogDensity(x []float64) float64 {
	mustHaveDim(x, 2)
	r, v := x[1]-p.Rho*x[0], p.conditionalVariance()
	return -(x[0]*x[0]+r*r/v+math.Log(v))/2 - math.Log(2*math.Pi)
}

// Score returns (ρx₂ − x₁, ρx₁ − x₂) / (1−ρ²).
func (p Correlated) Score(x []float64) []float64 {
	mustHaveDim(x, 2)
	v := p.conditionalVariance()
	return []float64{(p.Rho*x[1] - x[0]) / v, (p.Rho*x[0] - x[1]) / v}
}

// Draw returns an exact draw.
func (p Correlated) Draw(rng *rand.Rand) []float64 {
	x1 := rng.NormFloat64()
	return []float64{x1, p.Rho*x1 + math.Sqrt(p.conditionalVariance())*rng.NormFloat64()}
}

func (p Correlated) conditionalVariance() float64 {
	if !(math.Abs(p.Rho) < 1) {
		panic(fmt.Sprintf("target: Rho is %g, but must lie strictly between −1 and 1", p.Rho))
	}
	return 1 - p.Rho*p.Rho
}

// Banana is a standard Gaussian in the plane, bent along a parabola:
// x₁ ~ N(0, 1) and x₂ | x₁ ~ N(b(x₁² − 1), 1). Both means are 0.
type Banana struct {
	Bend float64 // b; 1 gives a clear curve, and 0 none
}

// LogDensity returns −(x₁² + r²)/2 − log 2π, where r = x₂ − b(x₁² − 1).
func (p Banana) LogDensity(x []float64) float64 {
	r := p.residual(x)
	return -(x[0]*x[0]+r*r)/2 - math.Log(2*math.Pi)
}

// Score returns (2b·x₁·r − x₁, −r).
func (p Banana) Score(x []float64) []float64 {
	r := p.residual(x)
	return []float64{2*p.Bend*x[0]*r - x[0], -r}
}

// Draw returns an exact draw.
func (p Banana) Draw(rng *rand.Rand) []float64 {
	x1 := rng.NormFloat64()
	return []float64{x1, p.Bend*(x1*x1-1) + rng.NormFloat64()}
}

func (p Banana) residual(x []float64) float64 {
	mustHaveDim(x, 2)
	return x[1] - p.Bend*(x[0]*x[0]-1)
}

func mustHaveDim(x []float64, dim int) {
	if len(x) != dim {
		panic(fmt.Sprintf("target: x has %d coordinates, but the density is in %d dimensions", len(x), dim))
	}
}
