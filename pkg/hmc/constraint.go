package hmc

import (
	"fmt"
	"math"
	"slices"
)

// A Constraint says where each of some parameters may lie. It maps free
// coordinates u, which range over the whole line, to parameters x that obey it:
//
//	above a:          x = a + eᵘ
//	below b:          x = b − eᵘ
//	between a and b:  x = a + (b − a)/(1 + e⁻ᵘ)
//
// In an ordered run, each parameter is above the one before. Join constraints with slices.Concat.
type Constraint []bound

type bound struct {
	lo, hi  float64
	follows bool // lo is the parameter before
}

// Real leaves n parameters free.
func Real(n int) Constraint { return Bounded(n, math.Inf(-1), math.Inf(1)) }

// Positive keeps n parameters above zero.
func Positive(n int) Constraint { return Bounded(n, 0, math.Inf(1)) }

// Bounded keeps n parameters between lo and hi, either of which may be infinite.
// It panics unless lo < hi.
func Bounded(n int, lo, hi float64) Constraint {
	if n < 0 || !(lo < hi) {
		panic(fmt.Sprintf("hmc: cannot keep %d parameters between %v and %v", n, lo, hi))
	}
	return slices.Repeat(Constraint{{lo: lo, hi: hi}}, n)
}

// Ordered keeps n parameters in increasing order.
func Ordered(n int) Constraint { return Real(n).ordered() }

// PositiveOrdered keeps n parameters above zero and in increasing order.
func PositiveOrdered(n int) Constraint { return Positive(n).ordered() }

func (c Constraint) ordered() Constraint {
	for i := range c {
		c[i].follows = i > 0
	}
	return c
}

// limits returns the ends of parameter i's range, given those before it.
func (c Constraint) limits(x []float64, i int) (lo, hi float64) {
	if c[i].follows {
		return x[i-1], c[i].hi
	}
	return c[i].lo, c[i].hi
}

// transform returns x(u), dx/du, log|dx/du|, and the derivative of that log.
func transform(u, lo, hi float64) (x, slope, logSlope, dLogSlope float64) {
	switch noLo, noHi := math.IsInf(lo, -1), math.IsInf(hi, 1); {
	case noLo && noHi:
		return u, 1, 0, 0
	case noHi:
		e := math.Exp(u)
		return lo + e, e, u, 1
	case noLo:
		e := math.Exp(u)
		return hi - e, -e, u, 1
	}
	s := 1 / (1 + math.Exp(math.Abs(u))) // the share of the range that lies between x and the nearer end
	slope = (hi - lo) * s * (1 - s)
	if u > 0 {
		return hi - (hi-lo)*s, slope, math.Log(slope), 2*s - 1
	}
	return lo + (hi-lo)*s, slope, math.Log(slope), 1 - 2*s
}

// Constrain returns the parameters x for the free coordinates u.
func (c Constraint) Constrain(u []float64) []float64 {
	x := make([]float64, len(c))
	for i := range c {
		lo, hi := c.limits(x, i)
		x[i], _, _, _ = transform(u[i], lo, hi)
	}
	return x
}

// Unconstrain is the inverse of Constrain.
func (c Constraint) Unconstrain(x []float64) []float64 {
	u := slices.Clone(x)
	for i := range c {
		switch lo, hi := c.limits(x, i); {
		case finite(lo) && finite(hi):
			u[i] = math.Log((x[i] - lo) / (hi - x[i]))
		case finite(lo):
			u[i] = math.Log(x[i] - lo)
		case finite(hi):
			u[i] = math.Log(hi - x[i])
		}
	}
	return u
}

// Free turns a density of x into the density of u. It adds the log of the
// Jacobian, Σ log|dxᵢ/duᵢ|, and carries the gradient back by the chain rule.
// It calls logp only strictly within the bounds. The result has working space of
// its own, so each goroutine needs its own call.
func (c Constraint) Free(logp Density) Density {
	x, slope, dLogSlope := make([]float64, len(c)), make([]float64, len(c)), make([]float64, len(c))
	return func(u, grad []float64) float64 {
		var logJacobian, logSlope float64
		for i := range c {
			lo, hi := c.limits(x, i)
			x[i], slope[i], logSlope, dLogSlope[i] = transform(u[i], lo, hi)
			if !(lo < x[i] && x[i] < hi) { // by rounding or overflow
				return math.Inf(-1)
			}
			logJacobian += logSlope
		}
		value := logp(x, grad)
		for i := len(c) - 1; i >= 0; i-- {
			if c[i].follows { // to raise the one before is to raise this one too
				grad[i-1] += grad[i]
			}
			grad[i] = grad[i]*slope[i] + dLogSlope[i]
		}
		return value + logJacobian
	}
}

// outside returns the first parameter that is not strictly within its bounds, or −1.
func (c Constraint) outside(x []float64) int {
	for i := range c {
		if lo, hi := c.limits(x, i); !(lo < x[i] && x[i] < hi) {
			return i
		}
	}
	return -1
}
