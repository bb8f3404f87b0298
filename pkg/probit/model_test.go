package probit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/probit"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/mat"
)

func TestBadInputIsNamed(t *testing.T) {
	k, x, y := rkhs.RBF(1), rkhs.Points([]float64{0, 1}), []float64{1, -1}
	model, rng := must(probit.New(k, x, y)), rand.New(rand.NewPCG(1, 1))
	ones := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }
	constant := func(c float64) rkhs.Kernel { return func(_, _ []float64) float64 { return c } }
	for want, call := range map[string]func(){
		"2*y[i] - 1":                   func() { must(probit.New(k, x, []float64{1, 0})) },
		"y[1] is 2":                    func() { must(probit.New(k, x, []float64{1, 2})) },
		"give one class the label":     func() { must(model.WithLabels([]float64{math.NaN(), 1})) },
		"2 inputs but 1 labels":        func() { must(probit.New(k, x, y[:1])) },
		"2 inputs but 3 labels":        func() { must(model.WithLabels(ones(3))) },
		"no labels":                    func() { must(probit.New(k, nil, nil)) },
		"no inputs":                    func() { must(probit.NewPrior(k, nil)) },
		"kernel is nil":                func() { must(probit.New(nil, x, y)) },
		"x[1] has 2 coordinates":       func() { must(probit.New(k, [][]float64{{0}, {0, 1}}, y)) },
		"missing":                      func() { must(probit.New(k, [][]float64{{0}, {math.NaN()}}, y)) },
		"kernel gave NaN":              func() { must(probit.New(constant(math.NaN()), x, y)) },
		"not positive semidefinite":    func() { must(probit.New(constant(-1), x, y)) },
		"negative eigenvalue":          func() { must(probit.NewPrior(constant(-0.1), x)) },
		"far too large":                func() { must(probit.New(constant(1e15), x, y)) },
		"past the limit of 2000":       func() { must(probit.New(k, rkhs.Points(ones(2001)), ones(2001))) },
		"at most 6 points":             func() { must(must(probit.New(k, rkhs.Points(ones(7)), ones(7))).Exact()) },
		"past the limit of 7":          func() { must(probit.Orthant(mat.NewDiagDense(8, ones(8)), ones(8))) },
		"3 rows":                       func() { must(probit.Orthant(mat.NewDiagDense(3, ones(3)), y)) },
		"did you mean K + I":           func() { must(probit.Orthant(mat.NewSymDense(2, ones(4)), y)) },
		"no draws":                     func() { must(model.FromDraws(nil)) },
		"draw 1 has 1 elements":        func() { must(model.FromDraws([][]float64{y, {1}})) },
		"draw 0 holds NaN":             func() { must(model.FromDraws([][]float64{{1, math.NaN()}})) },
		"pass each through DrawZ":      func() { must(model.FromDraws([][]float64{{1, 1}})) },
		"the state has 3 elements":     func() { model.Step(rng, ones(3)) },
		"new input has 2 coordinates,": func() { must(model.Laplace()).Probability(y) },
	} {
		expect.Panic(t, want, call)
	}
}

func TestModelSharesNothingWithItsCaller(t *testing.T) {
	x, y := rkhs.Points([]float64{0, 1}), []float64{1, -1}
	model := must(probit.New(rkhs.RBF(1), x, y))
	before := must(model.Exact()).Probability([]float64{0.2})
	x[0][0], y[0] = 5, -1
	must(model.WithLabels(y))
	if after := must(model.Exact()).Probability([]float64{0.2}); after != before {
		t.Errorf("the prediction changed from %v to %v", before, after)
	}
	model.Step(rand.New(rand.NewPCG(1, 1)), y)
	if !slices.Equal(y, []float64{-1, -1}) {
		t.Errorf("Step changed its argument to %v", y)
	}
}

func TestPriorHasCovarianceKWhenKIsSingular(t *testing.T) {
	k, x := rkhs.RBF(1).Scale(3), rkhs.Points([]float64{0, 0, 0.5, 2})
	prior, rng := must(probit.NewPrior(k, x)), rand.New(rand.NewPCG(6, 6))
	var products [4][4][]float64
	for range 20_000 {
		f := prior.Draw(rng)
		if math.Abs(f[0]-f[1]) > 1e-12 {
			t.Fatalf("f = %v differs at a repeated input", f)
		}
		for ij := range 16 {
			products[ij/4][ij%4] = append(products[ij/4][ij%4], f[ij/4]*f[ij%4])
		}
	}
	for ij := range 16 {
		nearMean(t, fmt.Sprintf("E f%d f%d", ij/4, ij%4), products[ij/4][ij%4], k(x[ij/4], x[ij%4]))
	}
}
