package num

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Exp returns eˣ.
func Exp(x Num) Num { return chain(x, math.Exp, Exp) }

// Log returns the natural logarithm.
func Log(x Num) Num { return chain(x, log, func(x Num) Num { return Pow(x, Of(-1)) }) }

// log scales a subnormal number first: on amd64, math.Log gives about −709 for them all.
func log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// Sqrt returns the square root.
func Sqrt(x Num) Num { return Pow(x, Of(0.5)) }

// Abs returns |x|.
func Abs(x Num) Num { return Scale(math.Copysign(1, x.V), x) }

// Sin returns the sine.
func Sin(x Num) Num { return chain(x, math.Sin, Cos) }

// Cos returns the cosine.
func Cos(x Num) Num { return chain(x, math.Cos, func(x Num) Num { return Neg(Sin(x)) }) }

// Sinh returns the hyperbolic sine.
func Sinh(x Num) Num { return chain(x, math.Sinh, Cosh) }

// Cosh returns the hyperbolic cosine.
func Cosh(x Num) Num { return chain(x, math.Cosh, Sinh) }

// Tanh returns the hyperbolic tangent.
func Tanh(x Num) Num { return chain(x, math.Tanh, func(x Num) Num { return Pow(Cosh(x), Of(-2)) }) }

// Asin returns the inverse sine.
func Asin(x Num) Num {
	return chain(x, math.Asin, func(x Num) Num { return Pow(Sub(Of(1), Mul(x, x)), Of(-0.5)) })
}

// Atan returns the inverse tangent.
func Atan(x Num) Num {
	return chain(x, math.Atan, func(x Num) Num { return Pow(Add(Of(1), Mul(x, x)), Of(-1)) })
}

// Density returns φ(x), the standard normal density.
func Density(x Num) Num { return Scale(1/math.Sqrt(2*math.Pi), Exp(Scale(-0.5, Mul(x, x)))) }

// Phi returns Φ(x), the standard normal distribution function.
func Phi(x Num) Num {
	return chain(x, func(v float64) float64 { return math.Erfc(-v/math.Sqrt2) / 2 }, Density)
}

// Probit returns Φ⁻¹(p).
func Probit(p Num) Num {
	if !(0 < p.V && p.V < 1) {
		return NaN()
	}
	return chain(p, mathext.NormalQuantile, func(p Num) Num { return Pow(Density(Probit(p)), Of(-1)) })
}

// Erf returns the error function.
func Erf(x Num) Num {
	return chain(x, math.Erf, func(x Num) Num { return Scale(2/math.SqrtPi, Exp(Neg(Mul(x, x)))) })
}

// Gamma returns Γ(x).
func Gamma(x Num) Num {
	if x.V <= 0 && x.V == math.Floor(x.V) {
		return NaN()
	}
	return chain(x, math.Gamma, func(x Num) Num { return Mul(Gamma(x), Polygamma(0, x)) })
}

// Polygamma returns the nth derivative of ψ = Γ′/Γ, for x > 0.
func Polygamma(n int, x Num) Num {
	if !(x.V > 0) {
		return NaN()
	}
	f := func(v float64) float64 {
		if n > 0 {
			return math.Pow(-1, float64(n+1)) * math.Gamma(float64(n+1)) * mathext.Zeta(float64(n+1), v)
		}
		sum := 0.0
		for ; v < 40; v++ { // gonum's series reaches full precision only this far out
			sum -= 1 / v
		}
		return sum + mathext.Digamma(v)
	}
	return chain(x, f, func(x Num) Num { return Polygamma(n+1, x) })
}

// LowerGamma returns γ(a, x), the integral of tᵃ⁻¹e⁻ᵗ from 0 to x. It has no derivative in a.
func LowerGamma(a, x Num) Num {
	if !a.Plain() || !(a.V > 0 && a.V < 170 && x.V >= 0) {
		return NaN()
	}
	return chain(x, func(v float64) float64 { return mathext.GammaIncReg(a.V, min(v, 1e6)) * math.Gamma(a.V) },
		func(x Num) Num { return Mul(Pow(x, Of(a.V-1)), Exp(Neg(x))) })
}

// LowerBeta returns B(x; a, b), the integral of tᵃ⁻¹(1-t)ᵇ⁻¹ from 0 to x. It has no derivative in a or b.
func LowerBeta(x, a, b Num) Num {
	if !a.Plain() || !b.Plain() || !(a.V > 0 && b.V > 0 && a.V+b.V < 170 && 0 <= x.V && x.V <= 1) {
		return NaN()
	}
	return chain(x, func(v float64) float64 { return mathext.RegIncBeta(a.V, b.V, v) * mathext.Beta(a.V, b.V) },
		func(x Num) Num { return Mul(Pow(x, Of(a.V-1)), Pow(Sub(Of(1), x), Of(b.V-1))) })
}

// Binomial returns n choose k.
func Binomial(n, k Num) Num {
	if !k.Plain() || k.V != math.Floor(k.V) || k.V > 5000 {
		return Div(Gamma(Add(n, Of(1))), Mul(Gamma(Add(k, Of(1))), Gamma(Add(Sub(n, k), Of(1)))))
	}
	if k.V < 0 {
		return Of(0)
	}
	c := Of(1)
	for j := 0.0; j < k.V; j++ {
		c = Div(Mul(c, Sub(n, Of(j))), Of(j+1))
	}
	return c
}
