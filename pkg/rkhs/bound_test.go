package rkhs_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/rkhs"
)

// worstShare fits both ways, and returns the largest error in a prediction as a share of its bound.
func worstShare(t *testing.T, p rkhs.Poisson, xs [][]float64, y []float64) float64 {
	t.Helper()
	p.Method = rkhs.Dense
	exact, err := p.Fit(xs, y)
	if err != nil {
		t.Fatal(err)
	}
	p.Method = rkhs.LowRank
	m, err := p.Fit(xs, y)
	if err != nil {
		t.Fatal(err)
	}
	misfit, kappa := 0.0, 0.0
	for i, x := range xs {
		misfit, kappa = misfit+math.Abs(y[i]-m.Mean(x)), max(kappa, p.Kernel(x, x))
	}
	share := 0.0
	for at := -1.0; at <= 2; at += 0.01 {
		x := []float64{at}
		if stated := math.Sqrt(p.RankTolerance*kappa*p.Kernel(x, x)) * misfit / p.Lambda; m.ErrorBound(x) > stated*1.001 {
			t.Fatalf("at %v the bound is %g, above the stated %g", x, m.ErrorBound(x), stated)
		}
		if exact.ErrorBound(x) != 0 {
			t.Fatalf("the dense fit has a bound of %g", exact.ErrorBound(x))
		}
		share = max(share, math.Abs(m.LogMean(x)-exact.LogMean(x))/m.ErrorBound(x))
	}
	return share
}

func TestPredictionsKeepToTheirBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 1))
	for _, mean := range []float64{3, 5000} {
		var (
			xs [][]float64
			y  []float64
		)
		for range 150 {
			x := rng.Float64()
			xs, y = append(xs, []float64{x}), append(y, distuv.Poisson{Lambda: mean * math.Exp(math.Sin(6*x)), Src: rng}.Rand())
		}
		for _, tolerance := range []float64{1e-3, 1e-6, 1e-9, 1e-12} {
			for _, lambda := range []float64{0.1, 100} {
				p := rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: lambda, RankTolerance: tolerance}
				if share := worstShare(t, p, xs, y); !(share <= 1) {
					t.Errorf("mean %v, tolerance %v, λ = %v: an error is %.3g times its bound", mean, tolerance, lambda, share)
				}
			}
		}
	}
}

// One large count beside the only pivot leaves nothing to cancel.
func TestTheBoundOnPredictionsIsNearlyReached(t *testing.T) {
	for _, tolerance := range []float64{1e-4, 1e-10} {
		kernel := func(a, b []float64) float64 { return 9 * rkhs.RBF(0.2)(a, b) }
		p := rkhs.Poisson{Kernel: kernel, Lambda: 1000, RankTolerance: tolerance}
		share := worstShare(t, p, [][]float64{{0}, {0.19 * math.Sqrt(tolerance)}}, []float64{1, 50})
		if !(share > 0.5 && share <= 1) {
			t.Errorf("tolerance %v: the worst error is %.3g of its bound", tolerance, share)
		}
	}
}
