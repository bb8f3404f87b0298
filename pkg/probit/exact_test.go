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
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

type gpCase struct {
	X, Y     []float64
	S2, Ell  float64
	XNew     []float64 `json:"x_new"`
	Evidence reference.Number
	PNew     []reference.Number `json:"p_new"`
	FMean    []reference.Number `json:"f_mean"`
}

func (c gpCase) model() *probit.Model {
	return must(probit.New(rkhs.RBF(c.Ell).Scale(c.S2), rkhs.Points(c.X), c.Y))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func at(f func([]float64) float64, xs []float64) []float64 {
	values := make([]float64, len(xs))
	for i, x := range xs {
		values[i] = f([]float64{x})
	}
	return values
}

func TestExactReference(t *testing.T) {
	cases, tol := reference.Load[gpCase, float64](t, "probit_gp")
	for i, c := range cases {
		exact := must(c.model().Exact())
		reference.Compare(t, fmt.Sprintf("case %d: evidence", i), exact.Evidence, c.Evidence, tol)
		reference.CompareAll(t, fmt.Sprintf("case %d: p_new", i), at(exact.Probability, c.XNew), c.PNew, tol)
		reference.CompareAll(t, fmt.Sprintf("case %d: f_mean", i), at(exact.Mean, c.X), c.FMean, tol)
	}
}

// With every input the same, f is one number, and each answer is a single integral.
func TestRepeatedInputsAgainstQuadrature(t *testing.T) {
	for _, s2 := range []float64{0.01, 3, 1e4} {
		for _, y := range [][]float64{{1, 1, 1, 1}, {1, -1, 1, 1, -1}, {-1, -1, -1, 1, -1, -1}} {
			integral := func(g func(float64) float64) (sum float64) {
				sd := math.Sqrt(s2)
				edges := []float64{-9 * sd, -min(9, 4*sd), min(9, 4*sd), 9 * sd}
				for e := range 3 {
					sum += quad.Fixed(func(f float64) float64 {
						p := g(f) * math.Exp(-f*f/(2*s2)) / math.Sqrt(2*math.Pi*s2)
						for _, label := range y {
							p *= probit.Phi(label * f)
						}
						return p
					}, edges[e], edges[e+1], 200, nil, 0)
				}
				return sum
			}
			evidence := integral(func(float64) float64 { return 1 })
			exact := must(gpCase{X: make([]float64, len(y)), Y: y, S2: s2, Ell: 1}.model().Exact())
			what := fmt.Sprintf("s2 = %v, y = %v: ", s2, y)
			reference.Compare(t, what+"evidence", exact.Evidence, reference.Number(evidence), 1e-12)
			reference.Compare(t, what+"probability", exact.Probability([]float64{0}), reference.Number(integral(probit.Phi)/evidence), 1e-9)
			mean := integral(func(f float64) float64 { return f }) / evidence
			reference.Compare(t, what+"mean", exact.Mean([]float64{0}), reference.Number(mean), 1e-7)
		}
	}
}

// Summing over the last sign gives the probability in one dimension fewer.
func TestOrthantsAreConsistent(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for n := 2; n <= probit.MaxExact+1; n++ {
		root := mat.NewDense(n, n+1, nil)
		root.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, root)
		var cov mat.SymDense
		cov.SymOuterK(1, root)
		y := probit.DrawLabels(rng, make([]float64, n-1))
		sum := must(probit.Orthant(&cov, append(slices.Clone(y), 1))) + must(probit.Orthant(&cov, append(slices.Clone(y), -1)))
		want := must(probit.Orthant(cov.SliceSym(0, n-1), y))
		reference.Compare(t, fmt.Sprintf("the sum in %d dimensions", n), sum, reference.Number(want), 1e-12)
	}
}

// With all correlations ½, zᵢ = uᵢ − u₀, and u₀ is the least of n + 1 with probability 1/(n + 1).
func TestOrthantAtCorrelationOneHalf(t *testing.T) {
	for n := 1; n <= probit.MaxExact+1; n++ {
		cov := mat.NewSymDense(n, slices.Repeat([]float64{1}, n*n))
		for i := range n {
			cov.SetSym(i, i, 2)
		}
		got := must(probit.Orthant(cov, slices.Repeat([]float64{1}, n)))
		reference.Compare(t, fmt.Sprintf("%d dimensions", n), got, reference.Number(1/float64(n+1)), 1e-13)
	}
}
