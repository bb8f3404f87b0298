package montecarlo

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Importance estimates E f(X) under a density p from independent draws xₙ of
// another density q, as the mean of wₙ f(xₙ). Here f[n] is f(xₙ), and logW[n]
// is the logarithm of the weight wₙ = p(xₙ)/q(xₙ). It is unbiased if p and q are
// normalised, and q is positive wherever fp is not zero.
func Importance(f, logW []float64) float64 {
	mustPair(f, logW, "log weights")
	top := largest(logW)
	if math.IsInf(top, -1) {
		return 0
	}
	sum := 0.0
	for n := range f {
		if w := math.Exp(logW[n] - top); w > 0 { // f need not be defined where p is zero
			sum += w * f[n]
		}
	}
	return math.Copysign(math.Exp(top+math.Log(math.Abs(sum)/float64(len(f)))), sum)
}

// SelfNormalised is [Importance] for weights that are known only up to a
// constant factor: Σ wₙ f(xₙ) / Σ wₙ. Its bias is of order 1/N.
func SelfNormalised(f, logW []float64) float64 {
	mustPair(f, logW, "log weights")
	sum := 0.0
	for n, w := range NormalisedWeights(logW) {
		if w > 0 {
			sum += w * f[n]
		}
	}
	return sum
}

// NormalisedWeights returns wₙ / Σ wₘ from log weights of any size.
// It panics if every weight is zero.
func NormalisedWeights(logW []float64) []float64 {
	top := largest(logW)
	if math.IsInf(top, -1) {
		panic("montecarlo: every weight is zero, so no draw fell where the target has mass")
	}
	w := make([]float64, len(logW))
	for n := range w {
		w[n] = math.Exp(logW[n] - top)
	}
	floats.Scale(1/floats.Sum(w), w)
	return w
}

// EffectiveSampleSize returns Kish's (Σ wₙ)² / Σ wₙ² from log weights. It is N
// for equal weights, and near 1 when one weight dominates. It knows nothing of f,
// and cannot see a region that no draw reached. It panics if every weight is zero.
func EffectiveSampleSize(logW []float64) float64 {
	w := NormalisedWeights(logW)
	return 1 / floats.Dot(w, w)
}

func largest(logW []float64) float64 {
	mustBeValid(0, len(logW))
	for n, l := range logW {
		if math.IsNaN(l) || math.IsInf(l, 1) {
			panic(fmt.Sprintf("montecarlo: log weight %d is %v", n, l))
		}
	}
	return floats.Max(logW)
}

func mustPair(f, other []float64, name string) {
	if len(f) != len(other) {
		panic(fmt.Sprintf("montecarlo: there are %d values of f and %d %s", len(f), len(other), name))
	}
	mustBeValid(0, len(f))
}
