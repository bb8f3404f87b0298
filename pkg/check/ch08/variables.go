package ch08

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type whitenedFunc = func(score func([]float64) []float64, L *mat.Dense, z []float64) []float64

// WhitenedScore checks the score after a linear change of variables.
var WhitenedScore = check.Exercise[whitenedFunc]{
	ID: "08-whitened-score", Func: "WhitenedScore", Avoid: library,
	Criteria: []check.Criterion[whitenedFunc]{
		{Name: "right for a diagonal L", Marks: 4, Test: func(rng *rand.Rand, f whitenedFunc) error {
			return check.Repeat(trials, func(i int) error {
				d := 1 + i/10
				return compareWhitened(rng, f, mat.NewDiagDense(d, draw.Vector(rng, d, 1.5, 3)))
			})
		}},
		{Name: "right for any L", Marks: 6, Test: func(rng *rand.Rand, f whitenedFunc) error {
			return check.Repeat(trials, func(i int) error {
				d := 2 + i/10
				return compareWhitened(rng, f, mat.NewDense(d, d, draw.Vector(rng, d*d, -2, 2)))
			})
		}},
	},
}

func times(m mat.Matrix, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}

func compareWhitened(rng *rand.Rand, f whitenedFunc, l mat.Matrix) error {
	d, _ := l.Dims()
	z := draw.Vector(rng, d, 0.5, 2)
	s := coupled(times(l, z))
	var in check.Inputs
	call := fmt.Sprintf("With %s, WhitenedScore(score, %v, %v)", coupledText, check.Rows(l), z)
	return in.Or(check.Vector(call, f(coupled, in.Dense(l), in.Slice(z)), times(l.T(), s), check.Tolerance,
		check.If(coupled(z), "L is ignored"),
		check.If(s, "this is the score of x: the chain rule multiplies it by a matrix"),
		check.If(times(l, s), "the chain rule needs the transpose of L"),
		check.If(times(l.T(), coupled(z)), "score is called at z: it is a function of x, which is Lz"),
		check.If(times(l, coupled(times(l.T(), z))), "L and its transpose are swapped: x is Lz"),
		check.If(times(l.T(), coupled(times(l.T(), z))), "x is Lz, with no transpose")))
}

type coinFunc = func(heads, tails, u float64) (logP, slope float64)

// FreeCoin checks the density of a probability's logit.
var FreeCoin = check.Exercise[coinFunc]{
	ID: "08-free-coin", Func: "FreeCoin", Avoid: library,
	Criteria: []check.Criterion[coinFunc]{
		{Name: "the log density, up to a constant", Marks: 5, Test: func(rng *rand.Rand, f coinFunc) error {
			return check.Repeat(trials, func(i int) error {
				h, t, u, c := randomCoin(rng, i)
				got, _ := f(h, t, u)
				atZero, _ := f(h, t, 0)
				data, jacobian := h*math.Log(2*c)+t*math.Log(2*(1-c)), math.Log(4*c*(1-c))
				return check.Number(fmt.Sprintf("FreeCoin(%g, %g, %g)'s logP, less that at u = 0,", h, t, u), got-atZero, data+jacobian, check.Tolerance,
					check.If(data, "the Jacobian is missing: add the log of dc/du"),
					check.If(data-jacobian, "the Jacobian is upside down: the density of u is that of c times dc/du"),
					check.If(data+u, "adding u is the Jacobian for a positive parameter: here dc/du is c(1 − c)"),
					check.If(data+c*(1-c)-0.25, "add the log of the Jacobian, and not the Jacobian itself"),
					check.If(-data-jacobian, "logP has the wrong sign: it is a log density, not an energy"))
			})
		}},
		{Name: "its derivative", Marks: 5, Test: func(rng *rand.Rand, f coinFunc) error {
			return check.Repeat(trials, func(i int) error {
				h, t, u, c := randomCoin(rng, i)
				_, got := f(h, t, u)
				data, jacobian := h*(1-c)-t*c, 1-2*c
				return check.Number(fmt.Sprintf("FreeCoin(%g, %g, %g)'s slope", h, t, u), got, data+jacobian, check.Tolerance,
					check.If(data, "the Jacobian is missing from the slope"),
					check.If(data+1, "adding 1 is the Jacobian's slope for a positive parameter: here differentiate log c(1 − c)"),
					check.If((data+jacobian)/(c*(1-c)), "this is the derivative with respect to c: multiply by dc/du"),
					check.If(data/(c*(1-c)), "this is the derivative with respect to c, and has no Jacobian"),
					check.If(-data-jacobian, "the slope has the wrong sign"))
			})
		}},
	},
}

func randomCoin(rng *rand.Rand, trial int) (heads, tails, u, c float64) {
	u = draw.Between(rng, 0.8, 4) * float64(1-trial%2*2)
	return float64(2 + rng.IntN(4)), float64(7 + rng.IntN(9)), u, 1 / (1 + math.Exp(-u))
}
