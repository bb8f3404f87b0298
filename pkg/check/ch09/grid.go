package ch09

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type timesFunc = func(A, B *mat.Dense, v []float64) []float64

// GridTimes checks the product of a Kronecker product and a vector.
var GridTimes = check.Exercise[timesFunc]{
	ID: "09-times", Func: "GridTimes", Avoid: library,
	Criteria: []check.Criterion[timesFunc]{
		{Name: "right for square factors of one size", Marks: 5, Test: func(rng *rand.Rand, f timesFunc) error {
			return check.Repeat(trials, func(i int) error { n := 2 + i/10; return compareTimes(rng, f, n, n, n, n) })
		}},
		{Name: "right for factors of any shapes", Marks: 5, Test: func(rng *rand.Rand, f timesFunc) error {
			return check.Repeat(trials, func(i int) error { return compareTimes(rng, f, 2+i%2, 2+i/4%3, 3+i/2%3, 3-i/3%3) })
		}},
	},
}

// compareTimes gives A the shape m × p, and B the shape n × q.
func compareTimes(rng *rand.Rand, f timesFunc, m, p, n, q int) error {
	A, B := mat.NewDense(m, p, draw.Vector(rng, m*p, -3, 3)), mat.NewDense(n, q, draw.Vector(rng, n*q, -3, 3))
	v := draw.Vector(rng, p*q, -3, 3)
	times := func(left, right mat.Matrix) []float64 {
		var K mat.Dense
		K.Kronecker(left, right)
		var product mat.VecDense
		product.MulVec(&K, mat.NewVecDense(len(v), v))
		return product.RawVector().Data
	}
	mistakes := []check.Mistake[[]float64]{
		check.If(times(B, A), "this is B ⊗ A: v holds the rows of V, not its columns, so A acts on the left"),
	}
	if n == q {
		mistakes = append(mistakes, check.If(times(A, B.T()), "B lacks its transpose: the product is A V Bᵀ"))
	}
	if m == p {
		mistakes = append(mistakes, check.If(times(A.T(), B), "A should not be transposed: the product is A V Bᵀ"))
	}
	var in check.Inputs
	got := f(in.Dense(A), in.Dense(B), in.Slice(v))
	return in.Or(check.Vector(fmt.Sprintf("GridTimes(%v, %v, %v)", check.Rows(A), check.Rows(B), v), got, times(A, B), check.Tolerance, mistakes...))
}

type logDetFunc = func(lambda, mu []float64, nugget float64) float64

// GridLogDet checks the log determinant of a Kronecker product with a nugget.
var GridLogDet = check.Exercise[logDetFunc]{
	ID: "09-log-det", Func: "GridLogDet", Avoid: library,
	Criteria: []check.Criterion[logDetFunc]{
		{Name: "right with no nugget", Marks: 3, Test: func(rng *rand.Rand, f logDetFunc) error {
			return check.Repeat(trials, func(i int) error { return compareLogDet(rng, f, 2+i%3, 3+i/10, 0) })
		}},
		{Name: "right with a nugget", Marks: 4, Test: func(rng *rand.Rand, f logDetFunc) error {
			return check.Repeat(trials, func(i int) error { return compareLogDet(rng, f, 2+i%3, 3+i/10, draw.Between(rng, 0.3, 0.8)) })
		}},
		{Name: "right on a large grid, where many eigenvalues are zero", Marks: 3, Test: func(rng *rand.Rand, f logDetFunc) error {
			lambda, mu := make([]float64, 40), make([]float64, 50)
			copy(lambda, draw.Vector(rng, 8, 1.5, 4))
			copy(mu, draw.Vector(rng, 9, 1.5, 4))
			var in check.Inputs
			got, want := f(in.Slice(lambda), in.Slice(mu), 1e-6), logDet(lambda, mu, 1e-6)
			return in.Or(check.Judge(check.Close(got, want, check.Tolerance), "",
				fmt.Sprintf("On a 40 × 50 grid with a nugget of 1e-6, GridLogDet gave %g, and should give %g", got, want),
				check.If(math.IsInf(got, -1), "the log of zero was taken: add the nugget to each eigenvalue, and add up logs, since their product underflows")))
		}},
	},
}

func logDet(lambda, mu []float64, nugget float64) (sum float64) {
	for _, l := range lambda {
		for _, m := range mu {
			sum += math.Log(l*m + nugget)
		}
	}
	return sum
}

func compareLogDet(rng *rand.Rand, f logDetFunc, m, n int, nugget float64) error {
	lambda, mu := draw.Vector(rng, m, 1.2, 2), draw.Vector(rng, n, 2.2, 3)
	raised := func(xs []float64) []float64 {
		up := append([]float64(nil), xs...)
		floats.AddConst(nugget, up)
		return up
	}
	one := []float64{1}
	a, b, want := logDet(lambda, one, 0), logDet(mu, one, 0), logDet(lambda, mu, nugget)
	mistakes := []check.Mistake[float64]{
		check.If(math.Exp(want), "this is the determinant: return its log"),
		check.If(logDet(lambda, mu, 0), "the nugget is ignored"),
		check.If(logDet(raised(lambda), raised(mu), 0), "the nugget is added to the factors: add it to each product of their eigenvalues"),
		check.If(logDet(lambda, mu, nugget*nugget), "the nugget is a variance already: do not square it"),
	}
	if nugget == 0 {
		mistakes = append(mistakes,
			check.If(a+b, "each eigenvalue is counted once, but it is paired with every one of the other factor's"),
			check.If(float64(m)*a+float64(n)*b, "the powers are swapped: each eigenvalue of A comes once for each of B's"))
	}
	var in check.Inputs
	got := f(in.Slice(lambda), in.Slice(mu), nugget)
	return in.Or(check.Number(fmt.Sprintf("GridLogDet(%v, %v, %g)", lambda, mu, nugget), got, want, check.Tolerance, mistakes...))
}
