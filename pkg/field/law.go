package field

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/probit"
)

// A Law says how an observation y depends on the field's value f at its site.
type Law struct {
	LogP func(y, f float64) float64              // log p(y | f), with its constant
	Draw func(rng *rand.Rand, f float64) float64 // for Simulate; it may be nil

	valid func(y float64) bool // nil if any finite y will do
	wants string
}

// Gaussian is the law of a noisy value, y ~ N(f, σ²). It panics unless σ > 0.
func Gaussian(sigma float64) Law {
	mustBePositive("the noise's standard deviation", sigma)
	constant := -math.Log(sigma * math.Sqrt(2*math.Pi))
	return Law{
		LogP: func(y, f float64) float64 { return constant - (y-f)*(y-f)/(2*sigma*sigma) },
		Draw: func(rng *rand.Rand, f float64) float64 { return f + sigma*rng.NormFloat64() },
	}
}

// Probit is the law of a label, which is +1 with probability Φ(f) and otherwise −1.
func Probit() Law {
	return Law{
		LogP:  func(y, f float64) float64 { return probit.LogPhi(y * f) },
		Draw:  func(rng *rand.Rand, f float64) float64 { return math.Copysign(1, f+rng.NormFloat64()) },
		valid: func(y float64) bool { return y == 1 || y == -1 },
		wants: "a label must be +1 or −1",
	}
}

// Poisson is the law of a count with mean rate · exp(f), so that the rate is the
// mean count where the field is 0. It panics unless the rate is positive.
func Poisson(rate float64) Law {
	mustBePositive("the rate", rate)
	logRate := math.Log(rate)
	return Law{
		LogP: func(y, f float64) float64 {
			logFactorial, _ := math.Lgamma(y + 1)
			return y*(logRate+f) - rate*math.Exp(f) - logFactorial
		},
		Draw: func(rng *rand.Rand, f float64) float64 {
			mean := rate * math.Exp(f)
			if !finite(mean) {
				return math.NaN()
			}
			return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
		},
		valid: func(y float64) bool { return y >= 0 && y == math.Floor(y) },
		wants: "a count must be a whole number, at least 0",
	}
}

func mustBePositive(name string, v float64) {
	if !positive(v) {
		panic(fmt.Sprintf("field: %s is %v, but must be positive and finite", name, v))
	}
}
