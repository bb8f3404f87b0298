package mcmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/target"
)

// langevinOfOne is the vector proposal for a density on the line.
func langevinOfOne(logP, score func(float64) float64, tau float64) *mcmc.LangevinVec {
	return mcmc.NewLangevinVec(
		func(x []float64) float64 { return logP(x[0]) },
		func(x []float64) []float64 { return []float64{score(x[0])} }, tau)
}

func TestMALALogRatioMatchesTheReference(t *testing.T) {
	type ratioCase struct {
		Nu, Tau, X, Y reference.Number
		LogRatio      reference.Number `json:"log_ratio"`
	}
	cases, tol := reference.Load[ratioCase, float64](t, "mala_log_ratio")
	for _, c := range cases {
		p, x, y := target.NewStudentT(float64(c.Nu)), float64(c.X), float64(c.Y)
		q := mcmc.NewLangevin(p.LogDensity, p.Score, float64(c.Tau))
		reference.Compare(t, fmt.Sprintf("scalar %+v", c), mcmc.MALA(q).LogRatio(q.At(x), q.At(y)), c.LogRatio, tol)
		v := langevinOfOne(p.LogDensity, p.Score, float64(c.Tau))
		reference.Compare(t, fmt.Sprintf("vector %+v", c), mcmc.MALA(v).LogRatio(v.At([]float64{x}), v.At([]float64{y})), c.LogRatio, tol)
	}
}

func TestLangevinDensitiesAreNormalised(t *testing.T) {
	step := func(x, y float64) reference.Number {
		return reference.Number(distuv.Normal{Mu: 0.7 * x, Sigma: math.Sqrt(0.6)}.LogProb(y))
	}
	line, plane := target.Normal{Mu: 0, Sigma: 1}, target.StandardNormal{Dim: 2}
	q, v := mcmc.NewLangevin(line.LogDensity, line.Score, 0.3), mcmc.NewLangevinVec(plane.LogDensity, plane.Score, 0.3)
	reference.Compare(t, "scalar", q.LogDensity(q.At(2), q.At(-1)), step(2, -1), 1e-12)
	reference.Compare(t, "vector", v.LogDensity(v.At([]float64{2, 3}), v.At([]float64{-1, 0})), step(2, -1)+step(3, 0), 1e-12)
}

func TestAStepEvaluatesTheTargetOnce(t *testing.T) {
	var densities, scores int
	logP := func(x float64) float64 { densities++; return -x * x / 2 }
	score := func(x float64) float64 { scores++; return -x }
	rng, q, v := rand.New(rand.NewPCG(1, 2)), mcmc.NewLangevin(logP, score, 1.5), langevinOfOne(logP, score, 1.5)
	x, xs := q.At(0), v.At([]float64{0})
	for name, run := range map[string]func(){
		"scalar ULA":  func() { mcmc.Run(rng, mcmc.ULA(q), x, 100) },
		"scalar MALA": func() { mcmc.Run(rng, mcmc.MALA(q), x, 100) },
		"vector ULA":  func() { mcmc.Run(rng, mcmc.ULA(v), xs, 100) },
		"vector MALA": func() { mcmc.Run(rng, mcmc.MALA(v), xs, 100) },
	} {
		densities, scores = 0, 0
		if run(); densities != 100 || scores != 100 {
			t.Errorf("100 steps of %s evaluated %d densities and %d scores", name, densities, scores)
		}
	}
}

func TestOnAGaussianULAIsTooWideAndMALAIsExact(t *testing.T) {
	const tau = 0.6
	rng, p := rand.New(rand.NewPCG(1, 2)), target.StandardNormal{Dim: 5}
	q := mcmc.NewLangevinVec(p.LogDensity, p.Score, tau)
	spread := func(sampler mcmc.Transition[mcmc.Point[[]float64]]) func() float64 {
		return func() float64 {
			x := mcmc.Run(rng, sampler, q.At([]float64{1, 1, 1, 1, 1}), 40).States[39].X
			return floats.Dot(x, x) / 5
		}
	}
	expectMean(t, "ULA's variance", 4000, 1/(1-tau/2), spread(mcmc.ULA(q)))
	expectMean(t, "MALA's variance", 4000, 1, spread(mcmc.MALA(q)))
}

func TestMALARejectsWhereTheTargetIsUndefined(t *testing.T) {
	// Gamma(2, 1), whose log density is NaN below 0.
	q := mcmc.NewLangevin(func(x float64) float64 { return math.Log(x) - x }, func(x float64) float64 { return 1/x - 1 }, 1)
	rng := rand.New(rand.NewPCG(1, 2))
	expectMean(t, "the mean", 10_000, 2, func() float64 {
		xs := mcmc.Positions(mcmc.Run(rng, mcmc.MALA(q), q.At(rng.ExpFloat64()+rng.ExpFloat64()), 10))
		if floats.Min(xs) <= 0 {
			t.Fatalf("the chain left the support: %v", xs)
		}
		return xs[9]
	})
}

func TestScalarMALAAllocatesNothing(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(1, 2)), target.NewStudentT(5)
	q := mcmc.NewLangevin(p.LogDensity, p.Score, 0.5)
	mala, x := mcmc.MALA(q), q.At(0)
	if n := testing.AllocsPerRun(100, func() { x, _ = mala.Step(rng, x) }); n != 0 {
		t.Errorf("a step allocates %g times", n)
	}
}

// BenchmarkMALA times Run on Student's t, with the cost of keeping the states.
func BenchmarkMALA(b *testing.B) {
	const steps = 100_000
	rng, p := rand.New(rand.NewPCG(1, 2)), target.NewStudentT(5)
	q := mcmc.NewLangevin(p.LogDensity, p.Score, 0.5)
	for b.Loop() {
		mcmc.Run(rng, mcmc.MALA(q), q.At(0), steps)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
}

func ExampleMALA() {
	rng, p := rand.New(rand.NewPCG(1, 2)), target.Normal{Mu: 0, Sigma: 1}
	q := mcmc.NewLangevin(p.LogDensity, p.Score, 1)
	ula := mcmc.Positions(mcmc.Run(rng, mcmc.ULA(q), q.At(0), 100_000))
	mala := mcmc.Positions(mcmc.Run(rng, mcmc.MALA(q), q.At(0), 100_000))
	fmt.Printf("variance %.1f unadjusted, %.1f adjusted\n", stat.Variance(ula, nil), stat.Variance(mala, nil))
	// Output: variance 2.0 unadjusted, 1.0 adjusted
}
