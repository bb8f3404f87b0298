package rkhs

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// system returns a positive definite matrix in both forms, and a right-hand side.
func system(n int) (*mat.SymDense, triangle, []float64) {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	xs, r := make([]float64, n), make([]float64, n)
	for i := range xs {
		xs[i], r[i] = rng.Float64(), rng.NormFloat64()
	}
	K, A := Gram(Matern(0.5, 0.2), Points(xs)), newTriangle(n)
	for i, row := range A {
		K.SetSym(i, i, 1.1)
		for j := range row {
			row[j] = K.At(i, j)
		}
	}
	return K, A, r
}

func TestFactoriseMatchesGonum(t *testing.T) {
	for _, n := range []int{1, 2, band - 1, band, band + 1, band + 2, 3*band + 7, 12*band + 1} {
		K, A, r := system(n)
		var plain mat.Cholesky
		if !plain.Factorize(K) || !A.factorise() {
			t.Fatalf("size %d: not factorised", n)
		}
		var want mat.VecDense
		if err := plain.SolveVecTo(&want, mat.NewVecDense(n, r)); err != nil {
			t.Fatal(err)
		}
		if A.solve(r); !floats.EqualApprox(r, want.RawVector().Data, 1e-10) {
			t.Errorf("size %d: the solution is off by %g", n, floats.Distance(r, want.RawVector().Data, math.Inf(1)))
		}
	}
}

func TestFactoriseIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, one, _ := system(15*band + 1)
	one.factorise()
	runtime.GOMAXPROCS(3)
	_, three, _ := system(len(one))
	three.factorise()
	if !slices.EqualFunc(one, three, slices.Equal) {
		t.Error("one core and three give different factors")
	}
}

func TestFactoriseRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, bad := range []float64{50, math.NaN()} {
		_, A, _ := system(3 * band)
		if A[2*band+5][3] = bad; A.factorise() {
			t.Errorf("a matrix with %v off the diagonal was factorised", bad)
		}
	}
}
