// Package ch03 checks the exercises of chapter 03.
package ch03

import (
	"fmt"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/mat"
)

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{
	RKHSDistance, BoxcarWitness, PoissonObjective, PoissonGradient, EuclideanHessian, SafeNewton, BinomialStep,
}

// trials is the number of random inputs for each criterion.
const trials = 20

// fitters would do any exercise on the fit.
var fitters = []string{"rkhs.Poisson", "rkhs.Newton", "rkhs.NewtonStep", "rkhs.Objective", "rkhs.Gradient", "rkhs.Hessian"}

// A problem is a regression problem, with a value of α at which to try an answer.
type problem struct {
	x, y, alpha []float64
	K           *mat.SymDense
	lambda      float64
	height      float64 // k(x, x)
}

// newProblem returns a problem that grows with trial. Its inputs are far enough
// apart for K to be well conditioned, and close enough that K is unlike I.
func newProblem(rng *rand.Rand, trial int) problem {
	p := problem{lambda: draw.Between(rng, 0.2, 0.9), height: draw.Between(rng, 1.2, 1.8)}
	if trial%3 == 2 {
		p.lambda, p.height = draw.Between(rng, 1.5, 4), draw.Between(rng, 0.6, 0.9)
	}
	for i := range 2 + trial/5 {
		p.x = append(p.x, float64(i)+draw.Between(rng, 0, 0.3))
		p.y = append(p.y, float64(rng.IntN(7)))
		p.alpha = append(p.alpha, weight(rng))
	}
	p.y[0] += 2
	p.K = rkhs.Gram(p.kernel(), rkhs.Points(p.x))
	return p
}

func (p problem) kernel() rkhs.Kernel { return rkhs.RBF(1).Scale(p.height) }

// repeatInput makes the last input the same as the first, so that K is singular.
func (p *problem) repeatInput() {
	p.x[len(p.x)-1] = p.x[0]
	p.K = rkhs.Gram(p.kernel(), rkhs.Points(p.x))
}

func (p problem) String() string {
	return fmt.Sprintf("K = %.3g, y = %v, α = %v, λ = %v", check.Rows(p.K), p.y, p.alpha, p.lambda)
}

// lend passes copies of K, y and α to try, and notices if it changes them.
func (p problem) lend(try func(K *mat.SymDense, y, alpha []float64) error) error {
	var in check.Inputs
	n := len(p.x)
	K := mat.NewSymDense(n, in.Slice(p.K.RawSymmetric().Data))
	return in.Or(try(K, in.Slice(p.y), in.Slice(p.alpha)))
}

// weight returns a number of either sign that is not near 0.
func weight(rng *rand.Rand) float64 { return draw.Signed(rng, 0.1, 0.7) }

// vector returns (f(0), …, f(n−1)).
func vector(n int, f func(i int) float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = f(i)
	}
	return v
}
