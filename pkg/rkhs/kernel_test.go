package rkhs_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

func randomPoints(rng *rand.Rand, n, dim int) [][]float64 {
	xs := make([][]float64, n)
	for i := range xs {
		for range dim {
			xs[i] = append(xs[i], rng.Float64())
		}
	}
	return xs
}

var kernels = map[string]rkhs.Kernel{
	"RBF":        rkhs.RBF(0.4).Scale(2),
	"Matern 0.5": rkhs.Matern(0.5, 0.4),
	"Matern 1.5": rkhs.Matern(1.5, 0.4),
	"Matern 2.5": rkhs.Matern(2.5, 0.4),
	"polynomial": rkhs.Polynomial(3, 1),
}

func TestGramIsSemidefiniteInAnyDimension(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, k := range kernels {
		for _, dim := range []int{1, 2, 7} {
			xs := randomPoints(rng, 25, dim)
			K := rkhs.Gram(k, xs)
			if !mat.Equal(K, rkhs.Cross(k, xs, xs)) {
				t.Errorf("%s in dimension %d: Gram and Cross differ", name, dim)
			}
			var eigen mat.EigenSym
			if !eigen.Factorize(K, false) || eigen.Values(nil)[0] < -1e-10 {
				t.Errorf("%s in dimension %d: eigenvalues %v", name, dim, eigen.Values(nil))
			}
		}
	}
}

// The general Matérn kernel is 2^(1−ν)/Γ(ν) s^ν K_ν(s), and the Bessel function
// is K_ν(s) = ∫ exp(−s cosh u) cosh(νu) du over u > 0.
func TestMaternAgreesWithTheBesselForm(t *testing.T) {
	x, z := []float64{1, 2}, []float64{4, 6} // 5 apart
	for _, nu := range []float64{0.5, 1.5, 2.5} {
		s := math.Sqrt(2*nu) * 5 / 3
		bessel := quad.Fixed(func(u float64) float64 { return math.Exp(-s*math.Cosh(u)) * math.Cosh(nu*u) }, 0, 8, 200, nil, 0)
		want := math.Pow(2, 1-nu) / math.Gamma(nu) * math.Pow(s, nu) * bessel
		if got := rkhs.Matern(nu, 3)(x, z); math.Abs(got-want) > 1e-12 {
			t.Errorf("ν = %v: got %v, want %v", nu, got, want)
		}
	}
}

func TestKernelValues(t *testing.T) {
	x, z := []float64{1, 2}, []float64{4, 6}
	if got, want := rkhs.RBF(5).Scale(3)(x, z), 3/math.Sqrt(math.E); math.Abs(got-want) > 1e-14 {
		t.Errorf("RBF = %v, want %v", got, want)
	}
	if got := rkhs.Polynomial(2, 1)(x, z); got != 17*17 {
		t.Errorf("polynomial = %v, want 289", got)
	}
}

func TestBadKernelArgumentsAreNamed(t *testing.T) {
	for want, call := range map[string]func(){
		"length scale is 0":   func() { rkhs.RBF(0) },
		"length scale is NaN": func() { rkhs.Matern(0.5, math.NaN()) },
		"ν is 1,":             func() { rkhs.Matern(1, 1) },
		"c ≥ 0":               func() { rkhs.Polynomial(2, -1) },
		"scale is -1":         func() { rkhs.RBF(1).Scale(-1) },
		"dimensions 1 and 2":  func() { rkhs.RBF(1)([]float64{0}, []float64{0, 1}) },
	} {
		expect.Panic(t, want, call)
	}
}
