// Package num is arithmetic that carries exact derivatives, of any order, along
// with its values.
package num

import "math"

// A Num is a real number, perhaps with infinitesimal parts: a + bε, where
// ε² = 0, and a and b may have infinitesimals of lower tags. Then
// f(a + bε) = f(a) + f′(a) b ε, so that a derivative is exact.
type Num struct {
	V    float64 // the real part
	dual *dual
}

type dual struct {
	tag  int
	a, b Num
}

// Of returns the plain number v.
func Of(v float64) Num { return Num{V: v} }

// NaN is the value of what is undefined.
func NaN() Num { return Of(math.NaN()) }

// Nudge returns x + ε. The tag must be above every tag in use.
func Nudge(x Num, tag int) Num { return join(tag, x, Of(1)) }

// Slope returns the coefficient of the ε with the highest tag in use.
func Slope(x Num, tag int) Num {
	if math.IsNaN(x.V) {
		return NaN()
	}
	_, b := x.split(tag)
	return b
}

// Plain reports whether x has no infinitesimal part.
func (x Num) Plain() bool { return x.dual == nil }

// Size adds up the absolute values of all the parts of x.
func (x Num) Size() float64 {
	if x.dual == nil {
		return math.Abs(x.V)
	}
	return x.dual.a.Size() + x.dual.b.Size()
}

// Map applies f to each part of x.
func (x Num) Map(f func(float64) float64) Num {
	if x.dual == nil {
		return Of(f(x.V))
	}
	return join(x.dual.tag, x.dual.a.Map(f), x.dual.b.Map(f))
}

func join(tag int, a, b Num) Num { return Num{a.V, &dual{tag, a, b}} }

func (x Num) split(tag int) (a, b Num) {
	if x.dual == nil || x.dual.tag != tag {
		return x, Num{}
	}
	return x.dual.a, x.dual.b
}

func top(x, y Num) int {
	if x.dual == nil || y.dual != nil && y.dual.tag > x.dual.tag {
		return y.dual.tag
	}
	return x.dual.tag
}

// Add returns x + y.
func Add(x, y Num) Num {
	if x.dual == nil && y.dual == nil {
		return Num{V: x.V + y.V}
	}
	t := top(x, y)
	xa, xb := x.split(t)
	ya, yb := y.split(t)
	return join(t, Add(xa, ya), Add(xb, yb))
}

// Mul returns xy.
func Mul(x, y Num) Num {
	switch {
	case x.dual == nil && y.dual == nil:
		return Num{V: x.V * y.V}
	case x.dual == nil:
		return join(y.dual.tag, Mul(x, y.dual.a), Mul(x, y.dual.b))
	case y.dual == nil:
		return Mul(y, x)
	}
	t := top(x, y)
	xa, xb := x.split(t)
	ya, yb := y.split(t)
	return join(t, Mul(xa, ya), Add(Mul(xa, yb), Mul(xb, ya)))
}

// Scale returns cx.
func Scale(c float64, x Num) Num { return Mul(Of(c), x) }

// Neg returns -x.
func Neg(x Num) Num { return Scale(-1, x) }

// Sub returns x - y.
func Sub(x, y Num) Num { return Add(x, Neg(y)) }

// Div returns x/y, which is undefined if y is 0.
func Div(x, y Num) Num {
	switch {
	case y.V == 0:
		return NaN()
	case x.dual == nil && y.dual == nil:
		return Num{V: x.V / y.V}
	}
	return Mul(x, Pow(y, Of(-1)))
}

// Pow returns x to the power y.
func Pow(x, y Num) Num {
	switch {
	case math.IsNaN(x.V) || math.IsNaN(y.V):
		return NaN()
	case y.dual != nil:
		return Exp(Mul(y, Log(x)))
	case y.V == 0:
		return Of(1)
	case y.V == 2:
		return Mul(x, x)
	case x.dual == nil:
		return Of(math.Pow(x.V, y.V))
	}
	d := x.dual
	return join(d.tag, Pow(d.a, y), Mul(Scale(y.V, Pow(d.a, Of(y.V-1))), d.b))
}

// chain applies the function f, whose derivative is slope.
func chain(x Num, f func(float64) float64, slope func(Num) Num) Num {
	if x.dual == nil {
		return Of(f(x.V))
	}
	return join(x.dual.tag, chain(x.dual.a, f, slope), Mul(slope(x.dual.a), x.dual.b))
}
