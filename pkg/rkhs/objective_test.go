package rkhs_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	y, alpha, lambda := []float64{0, 3, 1, 8}, []float64{0.1, -0.2, 0.15, 0.05}, 0.7
	for name, k := range kernels {
		K := rkhs.Gram(k, randomPoints(rng, len(y), 2))
		J := func(a []float64) float64 { return rkhs.Objective(K, y, a, lambda) }
		want := fd.Gradient(nil, J, alpha, &fd.Settings{Formula: fd.Central})
		if got := rkhs.Gradient(K, y, alpha, lambda); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%s: gradient %v, want %v", name, got, want)
		}
		H := mat.NewDense(len(y), len(y), nil)
		fd.Jacobian(H, func(g, a []float64) { copy(g, rkhs.Gradient(K, y, a, lambda)) }, alpha, &fd.JacobianSettings{Formula: fd.Central})
		if got := rkhs.Hessian(K, alpha, lambda); !mat.EqualApprox(got, H, 1e-6) {
			t.Errorf("%s: Hessian %v, want %v", name, got, H)
		}
	}
}

func TestReference(t *testing.T) {
	type number = reference.Number
	cases, tol := reference.Load[struct {
		Note           string
		X, Y, Mu       []number
		S2, Ell, Lam   number
		Objective      *number
		XNew           []number `json:"x_new"`
		MuNew          []number `json:"mu_new"`
		AlphaProbe     []number `json:"alpha_probe"`
		ObjectiveProbe *number  `json:"objective_probe"`
		GradientProbe  []number `json:"gradient_probe"`
		HessianProbe   []number `json:"hessian_row0_probe"`
		FirstStep      []number `json:"f_first_step"`
	}, map[string]float64](t, "kernel_poisson")
	for _, c := range cases {
		t.Run(c.Note, func(t *testing.T) {
			one := func(what string, got float64, want *number, tol float64) {
				if want != nil {
					reference.Compare(t, what, got, *want, tol)
				}
			}
			all := func(what string, got []float64, want []number, tol float64) {
				if want != nil {
					reference.CompareAll(t, what, got, want, tol)
				}
			}
			xs, y, lambda := rkhs.Points(reference.Floats(c.X)), reference.Floats(c.Y), float64(c.Lam)
			k := rkhs.RBF(float64(c.Ell)).Scale(float64(c.S2))
			if c.AlphaProbe != nil {
				K, alpha := rkhs.Gram(k, xs), reference.Floats(c.AlphaProbe)
				one("objective at the probe", rkhs.Objective(K, y, alpha, lambda), c.ObjectiveProbe, tol["*_probe"])
				all("gradient", rkhs.Gradient(K, y, alpha, lambda), c.GradientProbe, tol["*_probe"])
				all("Hessian", rkhs.Hessian(K, alpha, lambda).RawRowView(0), c.HessianProbe, tol["*_probe"])
			}
			for _, method := range methods {
				m := fit(t, rkhs.Poisson{Kernel: k, Lambda: lambda, Method: method}, xs, y)
				name, first := string(method)+": ", m.Iterations[1]
				undamped := floats.ScaleTo(make([]float64, len(y)), 1/first.Damping, first.LogMeans)
				all(name+"first step", undamped, c.FirstStep, tol["other"])
				one(name+"objective", last(m).Objective, c.Objective, tol["other"])
				all(name+"mu", means(m, xs), c.Mu, tol["other"])
				all(name+"mu_new", means(m, rkhs.Points(reference.Floats(c.XNew))), c.MuNew, tol["other"])
			}
		})
	}
}
