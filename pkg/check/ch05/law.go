package ch05

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
	"github.com/cribbook/crib/pkg/probit"
)

// sampleSize is the number of independent draws that are compared with a law.
const sampleSize = 8000

// between returns the distribution function of N(mean, sd²) held to (lo, hi).
func between(mean, sd, lo, hi float64) law.CDF {
	a, b := (lo-mean)/sd, (hi-mean)/sd
	if b < 0 { // work in the upper tail, where the logarithms keep their digits
		mirror := between(-mean, sd, -hi, -lo)
		return func(x float64) float64 { return 1 - mirror(-x) }
	}
	above := probit.LogPhi(-a)
	whole := math.Expm1(probit.LogPhi(-b) - above)
	return func(x float64) float64 { return math.Expm1(probit.LogPhi((mean-x)/sd)-above) / whole }
}

// A ration is a source of random numbers that runs out.
type ration struct {
	rand.Source
	left int
}

var errRation = errors.New("the ration of random numbers ran out")

func (r *ration) Uint64() uint64 {
	if r.left--; r.left < 0 {
		panic(errRation)
	}
	return r.Source.Uint64()
}

// rationed runs test with a generator that allows 100 numbers for each of
// n draws, so that hopeless rejection sampling is named and not waited for.
func rationed(rng *rand.Rand, call string, n int, test func(*rand.Rand) error) (err error) {
	source := &ration{rng, 100 * n}
	defer func() {
		if source.left < 0 {
			_ = recover()
			err = check.Diagnosis("nearly every proposal is rejected, so the draws take too many random numbers",
				"%s took over 100 random numbers for each draw", call)
		}
	}()
	return test(rand.New(source))
}
