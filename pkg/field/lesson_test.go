package field

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/dataset"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/rkhs"
)

// These are the numbers in the worked answers to chapter 09's project.
func TestTheBrambleProject(t *testing.T) {
	canes, _ := dataset.Brambles()
	ground, counts := Grid{18, 18, 9, 9}, must(Square(18).Count(canes))
	sites, values := seeded().Perm(ground.Len()), make([]float64, ground.Len())
	for n, site := range sites {
		values[n] = counts[site]
	}
	c, w := stat.MeanVariance(values[:162], nil)
	if v := math.Log(1 + (w-c)/(c*c)); math.Abs(v-0.8) > 0.05 || math.Abs(c*math.Exp(-v/2)-1.6) > 0.05 {
		t.Errorf("v is %v and the rate %v, want 0.8 and 1.6", v, c*math.Exp(-v/2))
	}
	seen, held := must(Observe(ground, Poisson(1.6), sites, values)).Split(162)
	scores := func(ell, nugget float64) []float64 {
		prior := must(NewPrior(ground, rkhs.RBF(ell).Scale(0.8-nugget), nugget))
		pcn := mcmc.PCN{Prior: prior.Draw, LogLikelihood: seen.LogLikelihood, Beta: 0.12}
		draws, accepted := mcmc.RunThinned(rand.New(rand.NewPCG(1, 1)), pcn, make([]float64, ground.Len()), 50_000, 50)
		if math.Abs(accepted-0.25) > 0.05 {
			t.Errorf("pCN accepted %v, want about a quarter", accepted)
		}
		return held.LogPredictive(draws[100:])
	}
	gains := floats.SubTo(make([]float64, 162), scores(1, 0.4), scores(0.5, 0))
	if gain, sd := stat.MeanStdDev(gains, nil); gain < 0 || gain > 0.1 || gain > 2*sd/math.Sqrt(162) {
		t.Errorf("the nugget gains %v ± %v, want a few hundredths and at most two standard errors", gain, sd/math.Sqrt(162))
	}
}
