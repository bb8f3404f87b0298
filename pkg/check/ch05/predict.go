package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/probit"
	"github.com/cribbook/crib/pkg/rkhs"
)

type predictor = func(K *mat.Dense, k []float64, kxx float64, zs [][]float64) float64

// ProbitPredict checks the probability of a new label, from draws of z.
var ProbitPredict = check.Exercise[predictor]{
	ID: "05-predict", Func: "ProbitPredict", Avoid: []string{"probit.New"},
	Criteria: []check.Criterion[predictor]{
		{Name: "is right for one draw", Marks: 6, Test: predictFrom(1, false)},
		{Name: "averages many draws", Marks: 4, Test: predictFrom(3, false)},
		{Name: "works when an input is repeated", Marks: 2, Test: predictFrom(1, true)},
	},
}

func predictFrom(draws int, repeated bool) func(*rand.Rand, predictor) error {
	return func(rng *rand.Rand, answer predictor) error {
		return check.Repeat(20, func(i int) error {
			x := make([]float64, 1+i/5)
			for n := range x {
				x[n] = float64(n) + draw.Between(rng, -0.2, 0.2)
			}
			if repeated {
				x = append(x, x[0])
			}
			// The kernel's height varies with the input, so that k(x, x) is no entry of K.
			height, at := draw.Between(rng, 1.5, 4), []float64{draw.Between(rng, 0.3, 0.7)}
			kernel := func(x, z []float64) float64 { return height * (1 + x[0]/2) * (1 + z[0]/2) * rkhs.RBF(0.8)(x, z) }
			if i%4 == 3 { // some covariances are negative
				kernel = func(x, z []float64) float64 { return height * (rkhs.RBF(0.8)(x, z) + math.Cos(2*(x[0]-z[0]))) }
			}
			points, draws := rkhs.Points(x), draws+(draws-1)*(i%3)
			K, k, kxx := rkhs.Cross(kernel, points, points), mat.Col(nil, 0, rkhs.Cross(kernel, points, [][]float64{at})), kernel(at, at)
			var in check.Inputs
			zs, lent := make([][]float64, draws), make([][]float64, draws)
			for s := range zs {
				for range x {
					zs[s] = append(zs[s], draw.Signed(rng, 0.3, 3))
				}
				lent[s] = in.Slice(zs[s])
			}
			call := fmt.Sprintf("ProbitPredict(%.5g, %.5g, %.5g, %v)", check.Rows(K), k, kxx, zs)
			got := answer(in.Dense(K), in.Slice(k), kxx, lent)

			means, v := conditional(K, 1, k, kxx, zs)
			noiseless, vNoiseless := conditional(K, 0, k, kxx, zs)
			want := averagePhi(means, math.Sqrt(1+v))
			return in.Or(check.Number(call, got, want, check.Tolerance,
				check.If(averagePhi(means, 1), "Φ(mean) ignores the uncertainty in f, so it is too confident: divide by √(1 + v)"),
				check.If(probit.Phi(stat.Mean(means, nil)), "Φ(mean) ignores the uncertainty in f, so it is too confident: divide by √(1 + v)"),
				check.If(averagePhi(noiseless, math.Sqrt(1+vNoiseless)), "you used K where the covariance of z is K + I: the noise adds 1 to each variance"),
				check.If(averagePhi(means, math.Sqrt(v)), "this is P(f > 0): the new label has noise of its own, so the variance is 1 + v"),
				check.If(averagePhi(means, 1+v), "divide by the standard deviation √(1 + v), not by the variance"),
				check.If(averagePhi(means, math.Sqrt(1+kxx)), "this uses the prior variance: knowing z lowers it by kᵀ(K + I)⁻¹k"),
				check.If(probit.Phi(stat.Mean(means, nil)/math.Sqrt(1+v)), "the draws were averaged before Φ: average the probabilities"),
				check.If(averagePhi(means, math.Sqrt(1+v-kxx+K.At(0, 0))), "the prior variance at the new input is kxx, not an entry of K"),
				check.If(want*float64(draws), "this is the sum over the draws, not their average"),
			))
		})
	}
}

// conditional returns the mean of f(x) given each z, and its variance, when z
// has covariance K + noise·I. They are NaN if that matrix is singular.
func conditional(K *mat.Dense, noise float64, k []float64, kxx float64, zs [][]float64) (means []float64, variance float64) {
	cov := mat.DenseCopyOf(K)
	for i := range k {
		cov.Set(i, i, K.At(i, i)+noise)
	}
	weights := make([]float64, len(k))
	if mat.NewVecDense(len(k), weights).SolveVec(cov, mat.NewVecDense(len(k), k)) != nil {
		weights[0] = math.NaN()
	}
	for _, z := range zs {
		means = append(means, floats.Dot(weights, z))
	}
	return means, kxx - floats.Dot(weights, k)
}

func averagePhi(means []float64, scale float64) float64 {
	sum := 0.0
	for _, m := range means {
		sum += probit.Phi(m / scale)
	}
	return sum / float64(len(means))
}
