package ch05

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/probit"
	"gonum.org/v1/gonum/stat"
)

// sampleSize is the number of independent draws that are compared with a law.
const sampleSize = 4000

// A cdf is a distribution function.
type cdf = func(float64) float64

// between returns the distribution function of N(mean, sd²) held to (lo, hi).
func between(mean, sd, lo, hi float64) cdf {
	a, b := (lo-mean)/sd, (hi-mean)/sd
	if b < 0 { // work in the upper tail, where the logarithms keep their digits
		mirror := between(-mean, sd, -hi, -lo)
		return func(x float64) float64 { return 1 - mirror(-x) }
	}
	above := probit.LogPhi(-a)
	whole := math.Expm1(probit.LogPhi(-b) - above)
	return func(x float64) float64 { return math.Expm1(probit.LogPhi((mean-x)/sd)-above) / whole }
}

// follows returns nil if independent draws fit the law. Otherwise it names the
// first mistake whose law they fit, or failing that gives the diagnosis other.
func follows(call string, draws []float64, law cdf, other string, mistakes ...check.Mistake[cdf]) error {
	slices.Sort(draws)
	n := float64(len(draws))
	// By the Dvoretzky–Kiefer–Wolfowitz inequality, the right law is further
	// than this from the draws with probability below 1e-8.
	limit := math.Sqrt(math.Log(2/1e-8) / (2 * n))
	furthest := func(law cdf) (gap float64, at int) {
		for i := 0; i < len(draws); i += 8 {
			if d := math.Abs(law(draws[i]) - float64(i+1)/n); !(d <= gap) {
				gap, at = d, i
			}
		}
		return gap, at
	}
	gap, at := furthest(law)
	if gap <= limit {
		return nil
	}
	why := other
	for _, m := range mistakes {
		if gap, _ := furthest(m.Value); gap <= limit {
			why = m.Why
			break
		}
	}
	mean, sd := stat.MeanStdDev(draws, nil)
	count, _ := slices.BinarySearch(draws, math.Nextafter(draws[at], math.Inf(1)))
	return check.Diagnosis(why, "%s gave draws of mean %.4g and standard deviation %.3g. %.0f%% were at most %.6g, and %.0f%% should be",
		call, mean, sd, 100*float64(count)/n, draws[at], 100*law(draws[at]))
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
// sampleSize draws, so that hopeless rejection sampling is named and not waited for.
func rationed(rng *rand.Rand, call string, test func(*rand.Rand) error) (err error) {
	source := &ration{rng, 100 * sampleSize}
	defer func() {
		if source.left < 0 {
			_ = recover()
			err = check.Diagnosis("nearly every proposal is rejected: propose where the probability is, and do not divide densities that underflow to 0",
				"%s took over 100 random numbers for each draw", call)
		}
	}()
	return test(rand.New(source))
}
