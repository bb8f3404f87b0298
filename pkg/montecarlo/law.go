package montecarlo

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/cribbook/crib/pkg/internal/categorical"
)

// A Law says that f(X) equals Values[k] with probability Probs[k]. Its methods
// panic, with the reason, unless Probs is a distribution over Values.
type Law struct {
	Values, Probs []float64
}

// RandomLaw returns a law on k values between −1 and 4, with a mean of at least ¼.
func RandomLaw(rng *rand.Rand, k int) Law {
	for {
		l := Law{make([]float64, k), make([]float64, k)}
		for i := range k {
			l.Values[i], l.Probs[i] = 5*rng.Float64()-1, 0.1+rng.Float64()
		}
		floats.Scale(1/floats.Sum(l.Probs), l.Probs)
		if l.Moments().I >= 0.25 {
			return l
		}
	}
}

// Moments returns the mean and variance of f(X).
func (l Law) Moments() Moments {
	l.mustBeValid()
	I := stat.Mean(l.Values, l.Probs)
	return Moments{I, stat.MomentAbout(2, l.Values, I, l.Probs)}
}

// Draw returns N independent values of f(X).
func (l Law) Draw(rng *rand.Rand, N int) []float64 {
	l.mustBeValid()
	pick := categorical.New(l.Probs)
	f := make([]float64, N)
	for n := range f {
		f[n] = l.Values[pick.Draw(rng)]
	}
	return f
}

// MaxSamples is the largest number of samples that Expect will list.
const MaxSamples = 10_000_000

// Expect returns E g(f₁, …, f_N) for N independent draws. It is exact: it lists
// every possible sample, and weights each by its probability.
func (l Law) Expect(N int, g func(f []float64) float64) float64 {
	l.mustBeValid()
	if N < 1 || math.Pow(float64(len(l.Values)), float64(N)) > MaxSamples {
		panic(fmt.Sprintf("montecarlo: cannot list %d^%d samples; the limit is %d", len(l.Values), N, MaxSamples))
	}
	sizes, choice, f := make([]int, N), make([]int, N), make([]float64, N)
	for n := range sizes {
		sizes[n] = len(l.Values)
	}
	total := 0.0
	for samples := combin.NewCartesianGenerator(sizes); samples.Next(); {
		p := 1.0
		for n, k := range samples.Product(choice) {
			f[n] = l.Values[k]
			p *= l.Probs[k]
		}
		total += p * g(f)
	}
	return total
}

func (l Law) mustBeValid() {
	if len(l.Values) == 0 || len(l.Values) != len(l.Probs) {
		panic(fmt.Sprintf("montecarlo: a law has %d values and %d probabilities", len(l.Values), len(l.Probs)))
	}
	if !categorical.IsLaw(l.Probs) {
		panic(fmt.Sprintf("montecarlo: the probabilities %v must be non-negative and sum to 1", l.Probs))
	}
}
