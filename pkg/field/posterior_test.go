package field

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/rkhs"
)

func samplers(p *Prior, d *Data) map[string]mcmc.Transition[[]float64] {
	return map[string]mcmc.Transition[[]float64]{
		"pCN":   mcmc.PCN{Prior: p.Draw, LogLikelihood: d.LogLikelihood, Beta: 0.6},
		"slice": mcmc.EllipticalSlice{Prior: p.Draw, LogLikelihood: d.LogLikelihood},
	}
}

var laws = map[string]Law{"Gaussian": Gaussian(0.7), "probit": Probit(), "Poisson": Poisson(2.5)}

func TestLawsAreGonums(t *testing.T) {
	for name, want := range map[string]float64{
		"Gaussian": distuv.Normal{Mu: -0.4, Sigma: 0.7}.LogProb(3),
		"Poisson":  distuv.Poisson{Lambda: 2.5 * math.Exp(-0.4)}.LogProb(3),
	} {
		if got := laws[name].LogP(3, -0.4); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if got, want := Probit().LogP(-1, 0.4), math.Log(distuv.UnitNormal.Survival(0.4)); !(math.Abs(got-want) < 1e-12) {
		t.Errorf("probit: got %v, want %v", got, want)
	}
}

func TestSamplersAreReversibleForTheExactGaussianPosterior(t *testing.T) {
	g, k := Grid{2, 3, 1.5, 1}, rkhs.RBF(0.6).Scale(2)
	data := must(Observe(g, Gaussian(0.7), []int{1, 5, 1}, []float64{1.2, -0.8, 0.5}))
	var precision, covariance mat.Dense
	if err := precision.Inverse(dense(g, k, 0.1)); err != nil {
		t.Fatal(err)
	}
	mean := mat.NewVecDense(6, nil)
	for n, s := range data.Sites {
		precision.Set(s, s, precision.At(s, s)+1/0.49)
		mean.SetVec(s, mean.AtVec(s)+data.Values[n]/0.49)
	}
	if err := covariance.Inverse(&precision); err != nil {
		t.Fatal(err)
	}
	mean.MulVec(&covariance, mean)
	exact, _ := distmv.NewNormal(mean.RawVector().Data, mat.NewSymDense(6, covariance.RawMatrix().Data), rand.NewPCG(1, 1))
	for name, transition := range samplers(must(NewPrior(g, k, 0.1)), data) {
		s := mcmctest.Vector(6, func(*rand.Rand) []float64 { return exact.Rand(nil) }, func(rng *rand.Rand, f []float64) []float64 {
			next, _ := transition.Step(rng, f)
			return next
		})
		s.Chains = 5000
		if err := errors.Join(s.Invariant(seeded()), s.Reversible(seeded()), s.Moves(seeded())); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// With one observation the posterior at its site is an integral over a line, and
// the mean elsewhere is in proportion to the prior's covariance.
func TestPosteriorsMatchQuadrature(t *testing.T) {
	g, k := Grid{3, 4, 1, 1}, rkhs.RBF(0.5).Scale(1.5)
	for law, y := range map[string]float64{"Gaussian": 1.3, "probit": -1, "Poisson": 7} {
		var mass, first, second, again float64
		for f := -10.0; f < 10; f += 0.01 {
			p := math.Exp(laws[law].LogP(y, f))
			w := p * math.Exp(-f*f/3)
			mass, first, second, again = mass+w, first+w*f, second+w*f*f, again+w*p
		}
		mean := first / mass
		data := must(Observe(g, laws[law], []int{6}, []float64{y}))
		for name, transition := range samplers(must(NewPrior(g, k, 0)), data) {
			draws, _ := mcmc.RunThinned(seeded(), transition, make([]float64, 12), 40_000, 5)
			means, sds := Moments(draws, nil)
			squares, _ := Moments(draws, func(f float64) float64 { return f * f })
			got := []float64{means[6], sds[6], squares[6], means[1], data.LogPredictive(draws)[0]}
			want := []float64{mean, math.Sqrt(second/mass - mean*mean), second / mass, mean * k(g.Point(1), g.Point(6)) / 1.5, math.Log(again / mass)}
			if !floats.EqualApprox(got, want, 0.06) {
				t.Errorf("%s, %s: got %.3f, want %.3f", law, name, got, want)
			}
		}
	}
}

func TestGeweke(t *testing.T) {
	g := Grid{3, 4, 1, 1}
	p := must(NewPrior(g, rkhs.RBF(5), 0))
	for law := range laws {
		for _, name := range []string{"pCN", "slice"} {
			joint := mcmctest.Joint[[]float64, *Data]{
				Prior: p.Draw,
				Data:  func(rng *rand.Rand, f []float64) *Data { return must(Simulate(rng, g, laws[law], []int{0, 7, 7}, f)) },
				Step: func(rng *rand.Rand, f []float64, d *Data) []float64 {
					next, _ := samplers(p, d)[name].Step(rng, f)
					return next
				},
				LogLikelihood: func(f []float64, d *Data) float64 { return d.LogLikelihood(f) },
				Statistics:    []mcmctest.Statistic[[]float64]{{Name: "sum", Of: floats.Sum}, {Name: "largest", Of: floats.Max}},
				Chains:        4000,
			}
			if err := joint.Geweke(seeded()); err != nil {
				t.Errorf("%s, %s: %v", law, name, err)
			}
		}
	}
}

// All that is ever allocated bounds the peak. A short length scale is the worst case.
func TestALargeGridFitsIn200MB(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	g, rng := Square(256), seeded()
	p := must(NewPrior(g, rkhs.RBF(0.005), 1e-6))
	f := p.Draw(rng)
	if back := p.Times(must(p.Solve(f))); !floats.EqualApprox(back, f, 1e-8) || !finite(must(p.LogDensity(f))) {
		t.Error("K K⁻¹ f is not f, or f has no density")
	}
	data := must(Simulate(rng, g, Poisson(1), rng.Perm(g.Len())[:g.Len()/4], f))
	for _, transition := range samplers(p, data) {
		draws, _ := mcmc.RunThinned(rng, transition, f, 4, 2)
		Moments(draws, nil)
	}
	runtime.ReadMemStats(&after)
	if mb := (after.TotalAlloc - before.TotalAlloc) >> 20; mb >= 200 {
		t.Errorf("allocated %d MB", mb)
	} else {
		t.Logf("allocated %d MB", mb)
	}
}
