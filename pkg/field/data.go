package field

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Data are observations of a field, independent given the field. Make them with
// [Observe] or [Simulate].
type Data struct {
	Grid   Grid
	Law    Law
	Sites  []int     // where each observation was made; a site may come more than once
	Values []float64 // what was seen there
}

// Observe returns the data that values[n] was seen at sites[n].
func Observe(g Grid, law Law, sites []int, values []float64) (*Data, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if law.LogP == nil {
		return nil, errors.New("field: the law has no LogP: use Gaussian, Probit or Poisson, or write one")
	}
	if len(sites) != len(values) {
		return nil, fmt.Errorf("field: there are %d sites but %d values", len(sites), len(values))
	}
	for n, y := range values {
		switch {
		case sites[n] < 0 || sites[n] >= g.Len():
			return nil, g.noSite(sites[n])
		case !finite(y):
			return nil, fmt.Errorf("field: value %d is %v: leave out a site that was not observed", n, y)
		case law.valid != nil && !law.valid(y):
			return nil, fmt.Errorf("field: value %d is %v, but %s", n, y, law.wants)
		}
	}
	return &Data{g, law, slices.Clone(sites), slices.Clone(values)}, nil
}

// Simulate draws one observation of the field f at each of the sites.
func Simulate(rng *rand.Rand, g Grid, law Law, sites []int, f []float64) (*Data, error) {
	if err := errors.Join(g.check(), g.holds(f)); err != nil {
		return nil, err
	}
	if law.Draw == nil {
		return nil, errors.New("field: the law has no Draw")
	}
	values := make([]float64, len(sites))
	for n, site := range sites {
		if site < 0 || site >= g.Len() {
			return nil, g.noSite(site)
		}
		if values[n] = law.Draw(rng, f[site]); !finite(values[n]) {
			return nil, fmt.Errorf("field: the field is %v at site %d, which gives the observation %v", f[site], site, values[n])
		}
	}
	return Observe(g, law, sites, values)
}

// LogLikelihood returns Σₙ log p(yₙ | f at site n). It panics unless f has one
// value for each site of the grid.
func (d *Data) LogLikelihood(f []float64) float64 {
	if err := d.Grid.holds(f); err != nil {
		panic(err)
	}
	sum := 0.0
	for n, site := range d.Sites {
		sum += d.Law.LogP(d.Values[n], f[site])
	}
	return sum
}

// Split returns the first n observations, and the rest. It panics unless n is
// from 0 to their number.
func (d *Data) Split(n int) (first, rest *Data) {
	if n < 0 || n > len(d.Sites) {
		panic(fmt.Sprintf("field: cannot take the first %d of %d observations", n, len(d.Sites)))
	}
	return &Data{d.Grid, d.Law, d.Sites[:n:n], d.Values[:n:n]}, &Data{d.Grid, d.Law, d.Sites[n:], d.Values[n:]}
}

// LogPredictive returns, for each observation, the log of its probability
// averaged over the draws. The draws should come from a posterior that has not
// seen these data. It panics if there are none, or one is of the wrong size.
func (d *Data) LogPredictive(draws [][]float64) []float64 {
	if err := d.Grid.holds(firstOf(draws)); err != nil {
		panic(err)
	}
	scores, logPs := make([]float64, len(d.Sites)), make([]float64, len(draws))
	for n, site := range d.Sites {
		for t, f := range draws {
			logPs[t] = d.Law.LogP(d.Values[n], f[site])
		}
		scores[n] = floats.LogSumExp(logPs) - math.Log(float64(len(draws)))
	}
	return scores
}
