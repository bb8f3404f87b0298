package probit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/probit"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A sampler takes one step in f.
type sampler func(rng *rand.Rand, m *probit.Model, f []float64) []float64

func state(f []float64, _ mcmc.Report[[]float64]) []float64 { return f }

var samplers = map[string]sampler{
	"Gibbs on z": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
		return m.DrawF(rng, m.Step(rng, m.DrawZ(rng, f)))
	},
	"Gibbs on z and f": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
		return m.DrawF(rng, m.DrawZ(rng, f))
	},
	"slice": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
		return state(mcmc.EllipticalSlice{Prior: m.DrawPrior, LogLikelihood: m.LogLikelihood}.Step(rng, f))
	},
	"pCN": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
		return state(mcmc.PCN{Prior: m.DrawPrior, LogLikelihood: m.LogLikelihood, Beta: 0.6}.Step(rng, f))
	},
}

// The estimates from separate runs are independent, so their scatter gives the error.
const runs, burnIn, kept = 40, 200, 1000

func run(rng *rand.Rand, m *probit.Model, step sampler) (posterior *probit.Sampled, fMean []float64) {
	f, fMean := make([]float64, m.Len()), make([]float64, m.Len())
	var zs [][]float64
	for n := range burnIn + kept {
		if f = step(rng, m, f); n >= burnIn {
			floats.AddScaled(fMean, 1.0/kept, f)
			zs = append(zs, m.DrawZ(rng, f))
		}
	}
	return must(m.FromDraws(zs)), fMean
}

// compareRuns compares each column of the estimates with its reference value.
func compareRuns(t *testing.T, what string, want []float64, estimate func() []float64) {
	t.Helper()
	columns := make([][]float64, len(want))
	for range runs {
		for j, v := range estimate() {
			columns[j] = append(columns[j], v)
		}
	}
	for j := range want {
		nearMean(t, fmt.Sprintf("%s: result %d", what, j), columns[j], want[j])
	}
}

func TestSamplersReference(t *testing.T) {
	cases, _ := reference.Load[gpCase, float64](t, "probit_gp")
	for i, c := range cases {
		m, want := c.model(), reference.Floats(slices.Concat(c.PNew, c.FMean, c.FMean))
		for name, step := range samplers {
			rng := rand.New(rand.NewPCG(uint64(i), 7))
			compareRuns(t, fmt.Sprintf("case %d, %s", i, name), want, func() []float64 {
				posterior, fMean := run(rng, m, step)
				return slices.Concat(at(posterior.Probability, c.XNew), at(posterior.Mean, c.X), fMean)
			})
		}
	}
}

// P(y) is the product of P(yₙ | y₁, …, yₙ₋₁), and P(y₁) = ½. Independent runs
// estimate the factors, so their product is unbiased.
func TestSampledEvidenceReference(t *testing.T) {
	cases, _ := reference.Load[gpCase, float64](t, "probit_gp")
	for i, c := range cases {
		for name, step := range samplers {
			rng := rand.New(rand.NewPCG(uint64(i), 8))
			compareRuns(t, fmt.Sprintf("case %d, %s", i, name), []float64{float64(c.Evidence)}, func() []float64 {
				evidence := 0.5
				for n := 1; n < len(c.X); n++ {
					posterior, _ := run(rng, gpCase{X: c.X[:n], Y: c.Y[:n], S2: c.S2, Ell: c.Ell}.model(), step)
					evidence *= 0.5 + c.Y[n]*(posterior.Probability(c.X[n:n+1])-0.5)
				}
				return []float64{evidence}
			})
		}
	}
}

func TestSweepAloneWithRepeatedInputsAndOneClass(t *testing.T) {
	rng, xNew := rand.New(rand.NewPCG(1, 9)), []float64{0, 0.7, 4}
	for _, y := range [][]float64{{1, 1, 1, 1, 1}, {1, -1, 1, -1, -1}} {
		m := gpCase{X: []float64{0, 0, 0, 1, 1}, Y: y, S2: 3, Ell: 1}.model()
		exact := must(m.Exact())
		compareRuns(t, fmt.Sprint(y), slices.Concat(at(exact.Probability, xNew), at(exact.Mean, xNew)), func() []float64 {
			chain := mcmc.Run(rng, mcmc.TransitionFunc[[]float64](m.Step), y, burnIn+kept)
			posterior := must(m.FromDraws(chain.States[burnIn:]))
			return slices.Concat(at(posterior.Probability, xNew), at(posterior.Mean, xNew))
		})
	}
}

// Weighting draws from the prior by the likelihood is a route that needs no z.
func TestVarianceAgainstImportanceSampling(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 10))
	m := gpCase{X: []float64{0, 1}, Y: []float64{1, -1}, S2: 3, Ell: 1}.model()
	prior := must(probit.NewPrior(rkhs.RBF(1).Scale(3), rkhs.Points([]float64{0, 1, -0.4})))
	compareRuns(t, "the difference in variance", []float64{0}, func() []float64 {
		values, weights := make([]float64, 5000), make([]float64, 5000)
		for n := range values {
			f := prior.Draw(rng)
			values[n], weights[n] = f[2], math.Exp(m.LogLikelihood(f[:2]))
		}
		posterior, _ := run(rng, m, samplers["slice"])
		return []float64{posterior.Variance([]float64{-0.4}) - stat.PopVariance(values, weights)}
	})
}

func geweke(step sampler) error {
	m := gpCase{X: []float64{0, 0, 0.7, 2}, Y: []float64{1, 1, 1, 1}, S2: 3, Ell: 1}.model()
	return mcmctest.Joint[[]float64, *probit.Model]{
		Prior:         m.DrawPrior,
		Data:          func(rng *rand.Rand, f []float64) *probit.Model { return must(m.WithLabels(probit.DrawLabels(rng, f))) },
		Step:          func(rng *rand.Rand, f []float64, m *probit.Model) []float64 { return step(rng, m, f) },
		LogLikelihood: func(f []float64, m *probit.Model) float64 { return m.LogLikelihood(f) },
		Statistics:    mcmctest.Vector(m.Len(), nil, nil).Statistics,
	}.Geweke(rand.New(rand.NewPCG(1, 11)))
}

func TestGewekeAcceptsEachSampler(t *testing.T) {
	for name, step := range samplers {
		if err := geweke(step); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestGewekeCatchesFaultySamplers(t *testing.T) {
	for name, step := range map[string]sampler{
		"ignores the labels": func(rng *rand.Rand, m *probit.Model, _ []float64) []float64 { return m.DrawPrior(rng) },
		"takes z for f":      func(rng *rand.Rand, m *probit.Model, f []float64) []float64 { return m.Step(rng, m.DrawZ(rng, f)) },
		"takes f for z":      func(rng *rand.Rand, m *probit.Model, f []float64) []float64 { return m.DrawF(rng, m.Step(rng, f)) },
		"slices with the likelihood squared": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
			twice := func(f []float64) float64 { return 2 * m.LogLikelihood(f) }
			return state(mcmc.EllipticalSlice{Prior: m.DrawPrior, LogLikelihood: twice}.Step(rng, f))
		},
		"is pCN with 1 − β for √(1 − β²)": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
			next := m.DrawPrior(rng)
			floats.Scale(0.5, next)
			floats.AddScaled(next, 0.5, f)
			if mcmc.Accept(rng, m.LogLikelihood(next)-m.LogLikelihood(f)) {
				return next
			}
			return f
		},
		"is pCN with rejections dropped": func(rng *rand.Rand, m *probit.Model, f []float64) []float64 {
			for {
				if next, report := (mcmc.PCN{Prior: m.DrawPrior, LogLikelihood: m.LogLikelihood, Beta: 0.8}).Step(rng, f); report.Accepted {
					return next
				}
			}
		},
	} {
		if geweke(step) == nil {
			t.Errorf("a sampler that %s passed", name)
		}
	}
}
