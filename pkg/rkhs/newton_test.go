package rkhs_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/rkhs"
)

func TestFitMatchesThePlainVersion(t *testing.T) {
	for _, scale := range []float64{1, 1000} {
		xs, y := simulate(40, 1, scale)
		copy(xs, xs[30:]) // repeated inputs make K singular
		for name, k := range kernels {
			K := rkhs.Gram(k, xs)
			alpha, err := rkhs.Newton(K, y, 0.1)
			if err != nil {
				t.Fatalf("%s, counts near %g: %v", name, scale, err)
			}
			for _, method := range methods {
				m := fit(t, rkhs.Poisson{Kernel: k, Lambda: 0.1, Method: method}, xs, y)
				if gap := floats.Distance(last(m).LogMeans, rkhs.Apply(K, alpha), math.Inf(1)); !(gap < 1e-7+m.Slack) {
					t.Errorf("%s, counts near %g: the %s fit is %g from the plain one", name, scale, method, gap)
				}
			}
		}
	}
}

func TestFitTakesThePlainSteps(t *testing.T) {
	xs, y := simulate(30, 1, 20)
	K := rkhs.Gram(rkhs.RBF(0.2), xs)
	for _, method := range methods {
		alpha := make([]float64, len(y))
		for i, it := range fit(t, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1, Method: method}, xs, y).Iterations[1:] {
			d, err := rkhs.NewtonStep(K, y, alpha, 0.1)
			if err != nil {
				t.Fatal(err)
			}
			floats.AddScaled(alpha, it.Damping, d)
			if !floats.EqualApprox(rkhs.Apply(K, alpha), it.LogMeans, 1e-7) {
				t.Fatalf("%s: step %d is not the plain one", method, i+1)
			}
		}
	}
}

func TestNewtonStepSolvesNewtonsEquation(t *testing.T) {
	xs, y := simulate(12, 2, 1)
	K, alpha := rkhs.Gram(rkhs.Matern(1.5, 0.3), xs), slices.Repeat([]float64{0.3, -0.2, 0.1}, 4)
	d, err := rkhs.NewtonStep(K, y, alpha, 0.7)
	if err != nil {
		t.Fatal(err)
	}
	left := rkhs.Apply(rkhs.Hessian(K, alpha, 0.7), d)
	if floats.Add(left, rkhs.Gradient(K, y, alpha, 0.7)); !(floats.Norm(left, 2) < 1e-10) {
		t.Errorf("∇²J d + ∇J = %v, want 0", left)
	}
}

func TestNewtonSaysWhenItFails(t *testing.T) {
	one := mat.NewDense(1, 1, []float64{1})
	for _, y := range []float64{math.NaN(), math.Inf(1)} {
		if alpha, err := rkhs.Newton(one, []float64{y}, 1); !errors.Is(err, rkhs.ErrNotConverged) {
			t.Errorf("a count of %v gave %v and the error %v", y, alpha, err)
		}
	}
	expect.Panic(t, "λ is 0", func() { _, _ = rkhs.Newton(one, []float64{1}, 0) })
}
