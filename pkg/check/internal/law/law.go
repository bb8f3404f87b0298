// Package law compares an answer's random draws with the law that they should have.
package law

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/check"
)

// Near reports whether got is within six standard errors of want. A right
// answer strays further about twice in a thousand million tries.
func Near(got, want, standardError float64) bool { return math.Abs(got-want) <= 6*standardError }

// A CDF is a continuous distribution function.
type CDF = func(float64) float64

// Normal returns the distribution function of N(mean, sd²).
func Normal(mean, sd float64) CDF { return distuv.Normal{Mu: mean, Sigma: sd}.CDF }

// Uniform returns the distribution function of the uniform law from lo to hi.
func Uniform(lo, hi float64) CDF { return distuv.Uniform{Min: lo, Max: hi}.CDF }

// A Sample holds thousands of independent draws, in increasing order.
type Sample []float64

// Of returns the sample of these draws.
func Of(draws []float64) Sample { return slices.Sorted(slices.Values(draws)) }

// stride spares the distribution function all but one draw in so many.
const stride = 8

// Fits reports whether the draws could have the distribution function F. If they
// do, u = F(x) is uniform. The largest gap finds a fault in one place, and the
// first two moments of u find a slight shift or stretch of the whole.
func (s Sample) Fits(F CDF) bool {
	n := float64(len(s))
	var first, second, count float64
	for i := stride / 2; i < len(s); i += stride {
		u := F(s[i]) - 0.5
		first, second, count = first+u, second+u*u, count+1
	}
	// By the Dvoretzky–Kiefer–Wolfowitz inequality, the right law has a larger
	// gap with probability below 1e-8.
	gap, _ := s.furthest(F)
	return gap <= math.Sqrt(math.Log(2/1e-8)/(2*n)) &&
		Near(first/count, 0, math.Sqrt(1/(12*n))) && Near(second/count, 1.0/12, math.Sqrt(1/(180*n)))
}

// furthest returns the largest gap between F and the share of draws up to one of them, and that draw.
func (s Sample) furthest(F CDF) (gap, at float64) {
	for i := 0; i < len(s) && !math.IsNaN(gap); i += stride {
		if d := math.Abs(F(s[i]) - float64(i+1)/float64(len(s))); !(d <= gap) {
			gap, at = d, s[i]
		}
	}
	return gap, at
}

// Against says how the draws differ from F, in words that follow "gave".
func (s Sample) Against(F CDF) string {
	_, at := s.furthest(F)
	mean, sd := stat.MeanStdDev(s, nil)
	count, _ := slices.BinarySearch(s, math.Nextafter(at, math.Inf(1)))
	return fmt.Sprintf("draws of mean %.4g and standard deviation %.3g. %.1f%% were at most %.6g, and %.1f%% should be",
		mean, sd, 100*float64(count)/float64(len(s)), at, 100*F(at))
}

// Follows is [check.Number] for independent draws and their law.
func Follows(call string, draws []float64, F CDF, symptom string, mistakes ...check.Mistake[CDF]) error {
	s := Of(draws)
	var matches []check.Mistake[bool]
	for _, m := range mistakes {
		matches = append(matches, check.If(s.Fits(m.Value), m.Why))
	}
	return check.Judge(s.Fits(F), symptom, call+" gave "+s.Against(F), matches...)
}
