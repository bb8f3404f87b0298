package probit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/probit"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

// On a few distinct points K can be inverted, so the definition can be used as it stands.
func TestLaplaceAgainstFiniteDifferences(t *testing.T) {
	c := gpCase{X: []float64{-1.5, -0.5, 0.5, 2}, Y: []float64{-1, 1, 1, -1}, S2: 5, Ell: 0.8}
	model := c.model()
	laplace := must(model.Laplace())
	prior, _ := distmv.NewNormal(make([]float64, 4), rkhs.Gram(rkhs.RBF(c.Ell).Scale(c.S2), rkhs.Points(c.X)), nil)
	energy := func(f []float64) float64 { return -model.LogLikelihood(f) - prior.LogProb(f) }

	mode := at(laplace.Mean, c.X)
	gradient := fd.Gradient(nil, energy, mode, &fd.Settings{Formula: fd.Central})
	reference.CompareAll(t, "the gradient at the mode", gradient, make([]reference.Number, 4), 1e-8)

	var hessian mat.SymDense
	var cov mat.Dense
	fd.Hessian(&hessian, energy, mode, &fd.Settings{Formula: fd.Central, Step: 1e-3})
	if err := cov.Inverse(&hessian); err != nil {
		t.Fatal(err)
	}
	for i, x := range rkhs.Points(c.X) {
		reference.Compare(t, "the variance", laplace.Variance(x), reference.Number(cov.At(i, i)), 1e-5)
		want := probit.Phi(mode[i] / math.Sqrt(1+cov.At(i, i)))
		reference.Compare(t, "the probability", laplace.Probability(x), reference.Number(want), 1e-5)
	}
	want := -energy(mode) + 2*math.Log(2*math.Pi) - math.Log(mat.Det(&hessian))/2
	reference.Compare(t, "the log evidence", laplace.LogEvidence, reference.Number(want), 1e-5)
}

// The mode solves f = Kg(f), for the gradient g of the log-likelihood.
func TestLaplaceFindsTheModeOfAwkwardData(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	const n = 60
	x, separable := make([]float64, n), make([]float64, n)
	for i := range n {
		x[i] = float64(i/3) - 9.5 // each input three times
		separable[i] = math.Copysign(1, x[i])
	}
	for name, y := range map[string][]float64{
		"separable": separable,
		"one class": slices.Repeat([]float64{-1}, n),
		"noise":     probit.DrawLabels(rng, make([]float64, n)),
	} {
		for _, s2 := range []float64{1e-6, 1, 1e3, 1e6} {
			laplace := must(gpCase{X: x, Y: y, S2: s2, Ell: 3}.model().Laplace())
			mode, g := at(laplace.Mean, x), mat.NewVecDense(n, nil)
			for i, f := range mode {
				g.SetVec(i, y[i]*math.Exp(-f*f/2)/math.Sqrt(2*math.Pi)/probit.Phi(y[i]*f))
			}
			var kg mat.VecDense
			kg.MulVec(rkhs.Gram(rkhs.RBF(3).Scale(s2), rkhs.Points(x)), g)
			for i, f := range mode {
				reference.Compare(t, fmt.Sprintf("%s, s2 = %v: (Kg)[%d]", name, s2, i), kg.AtVec(i), reference.Number(f), 1e-7*max(1, s2))
			}
		}
	}
}
