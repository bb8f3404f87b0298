package probit

import (
	"math"
	"math/rand/v2"
)

// logDensity returns log φ(z), where φ is the standard normal density.
func logDensity(z float64) float64 { return -z*z/2 - math.Log(2*math.Pi)/2 }

// Phi returns Φ(z), the probability that a standard normal variable is below z.
// It underflows to 0 near z = −38.5, so take its logarithm with [LogPhi].
func Phi(z float64) float64 {
	return math.Erfc(-z/math.Sqrt2) / 2
}

// LogPhi returns log Φ(z), with a small relative error in both tails.
func LogPhi(z float64) float64 {
	switch {
	case z > 0: // Φ(z) would round to 1
		return math.Log1p(-Phi(-z))
	case z > -30:
		return math.Log(Phi(z))
	default: // Φ(z) would underflow; it equals φ(z) / E[Z | Z > −z]
		excess, _ := TruncatedMoments(-z)
		return logDensity(z) - math.Log(excess-z)
	}
}

// TruncatedMoments returns the excess E[Z − a | Z > a] and the variance
// Var[Z | Z > a] of a standard normal Z. With r = φ(a)/Φ(−a) they are r − a and
// 1 − r(r − a).
func TruncatedMoments(a float64) (excess, variance float64) {
	if a < 4 {
		r := math.Exp(logDensity(a)) / Phi(-a)
		if r == 0 {
			return -a, 1
		}
		return r - a, 1 - r*(r-a)
	}
	// Both differences cancel for large a. Laplace's continued fraction
	// r − a = 1/(a + c), with c = 2/(a + 3/(a + …)), needs neither.
	c := 0.0
	for n := 60.0; n >= 2; n-- {
		c = n / (a + c)
	}
	excess = 1 / (a + c)
	return excess, excess * (c - excess)
}

// TruncatedNormal draws a standard normal Z given Z > a. It takes at most two
// tries on average, whatever a is. The tail uses the exponential proposal of
// Robert (1995), "Simulation of truncated normal variables".
func TruncatedNormal(rng *rand.Rand, a float64) float64 {
	if math.IsNaN(a) || math.IsInf(a, 1) {
		return math.NaN()
	}
	if a <= 0 {
		for {
			if z := rng.NormFloat64(); z > a {
				return z
			}
		}
	}
	rate := a/2 + math.Hypot(a/2, 1)
	for {
		z := a + rng.ExpFloat64()/rate
		if rng.Float64() < math.Exp(-(z-rate)*(z-rate)/2) {
			return z
		}
	}
}

// withSign draws from N(mean, sd²) given that the draw has the sign of y = ±1.
func withSign(rng *rand.Rand, y, mean, sd float64) float64 {
	return mean + y*sd*TruncatedNormal(rng, -y*mean/sd)
}
