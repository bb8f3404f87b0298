package target_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/target"
)

func TestDensitiesOnTheLineAgreeWithThemselves(t *testing.T) {
	for _, p := range []interface {
		LogDensity(float64) float64
		Score(float64) float64
		CDF(float64) float64
		Draw(*rand.Rand) float64
	}{
		target.Normal{Mu: 1, Sigma: 2}, target.TwoModes{Mu: 3}, target.TwoModes{Mu: -0.5},
		target.NewStudentT(0.3), target.NewStudentT(1), target.NewStudentT(5), target.NewStudentT(400),
	} {
		rng := rand.New(rand.NewPCG(1, 2))
		draws := make([]float64, 20_000)
		for i := range draws {
			draws[i] = p.Draw(rng)
		}
		slices.Sort(draws)
		for _, x := range []float64{-4, -1, 0, 0.3, 2, 7} {
			if want := fd.Derivative(p.LogDensity, x, &fd.Settings{Formula: fd.Central}); !(math.Abs(p.Score(x)-want) < 1e-6) {
				t.Errorf("%#v: Score(%g) = %g, want %g", p, x, p.Score(x), want)
			}
			area := quad.Fixed(func(s float64) float64 { return math.Exp(p.LogDensity(s)) }, -5, x, 200, nil, 0)
			if want := p.CDF(x) - p.CDF(-5); !(math.Abs(area-want) < 1e-9) {
				t.Errorf("%#v: the density integrates to %g up to %g, want %g", p, area, x, want)
			}
			if got := stat.CDF(x, stat.Empirical, draws, nil); !(math.Abs(got-p.CDF(x)) < 0.015) {
				t.Errorf("%#v: %g of the draws are below %g, want %g", p, got, x, p.CDF(x))
			}
		}
		if far := p.LogDensity(1e6); math.IsInf(far, 0) || math.IsNaN(far) {
			t.Errorf("%#v: LogDensity(1e6) = %g", p, far)
		}
	}
}

func TestDensitiesInThePlaneAgreeWithThemselves(t *testing.T) {
	for _, p := range []interface {
		LogDensity([]float64) float64
		Score([]float64) []float64
		Draw(*rand.Rand) []float64
	}{target.StandardNormal{Dim: 2}, target.Correlated{Rho: -0.8}, target.Banana{Bend: 0.7}} {
		expect := func(f func(x []float64) float64) float64 {
			return quad.Fixed(func(a float64) float64 {
				return quad.Fixed(func(b float64) float64 {
					x := []float64{a, b}
					return f(x) * math.Exp(p.LogDensity(x))
				}, -8, 32, 150, nil, 0)
			}, -6, 6, 150, nil, 0)
		}
		if total := expect(func([]float64) float64 { return 1 }); !(math.Abs(total-1) < 1e-6) {
			t.Errorf("%#v integrates to %g", p, total)
		}
		rng := rand.New(rand.NewPCG(1, 2))
		for k, f := range []func(x []float64) float64{
			func(x []float64) float64 { return x[1] },
			func(x []float64) float64 { return x[1] * x[1] },
			func(x []float64) float64 { return x[0] * x[1] },
			func(x []float64) float64 { return x[0] * x[0] * x[1] },
		} {
			values := make([]float64, 10_000)
			for i := range values {
				values[i] = f(p.Draw(rng))
			}
			if mean, sd := stat.MeanStdDev(values, nil); !(math.Abs(mean-expect(f)) < 5*sd/100) {
				t.Errorf("%#v: moment %d of the draws is %g, want %g", p, k, mean, expect(f))
			}
		}
		x := p.Draw(rng)
		if want := fd.Gradient(nil, p.LogDensity, x, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(p.Score(x), want, 1e-6) {
			t.Errorf("%#v: Score(%v) = %v, want %v", p, x, p.Score(x), want)
		}
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	for want, use := range map[string]func(){
		"ν is 0":        func() { target.NewStudentT(0) },
		"ν is NaN":      func() { target.NewStudentT(math.NaN()) },
		"Sigma is 0":    func() { target.Normal{}.LogDensity(1) },
		"Rho is 1":      func() { target.Correlated{Rho: 1}.Score([]float64{0, 0}) },
		"3 coordinates": func() { target.Banana{}.LogDensity([]float64{1, 2, 3}) },
	} {
		expect.Panic(t, want, use)
	}
}

func ExampleStudentT() {
	cauchy := target.NewStudentT(1)
	fmt.Printf("p(0) = %.4f, score(2) = %.1f\n", math.Exp(cauchy.LogDensity(0)), cauchy.Score(2))
	// Output: p(0) = 0.3183, score(2) = -0.8
}
