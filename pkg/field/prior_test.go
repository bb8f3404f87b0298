package field

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/rkhs"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(9, 9)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// dense returns K, entry by entry.
func dense(g Grid, k rkhs.Kernel, nugget float64) *mat.SymDense {
	points := make([][]float64, g.Len())
	for s := range points {
		points[s] = g.Point(s)
	}
	K := rkhs.Gram(k, points)
	for s := range points {
		K.SetSym(s, s, K.At(s, s)+nugget)
	}
	return K
}

var smallPriors = []struct {
	grid   Grid
	kernel rkhs.Kernel
	nugget float64
}{
	{Square(1), rkhs.RBF(1).Scale(3), 0},
	{Grid{1, 6, 2, 1}, rkhs.RBF(0.3), 0},
	{Grid{5, 1, 2, 1}, rkhs.RBF(0.3), 0.2},
	{Grid{3, 5, 2, 0.7}, rkhs.RBF(0.3).Scale(2.5), 0},
	{Grid{6, 4, 1, 3}, Separable(rkhs.Matern(0.5, 0.4), rkhs.Matern(1.5, 2)).Scale(4), 0},
	{Grid{4, 3, 1, 1}, Separable(rkhs.Polynomial(1, 1), rkhs.RBF(0.5)), 0.01},
	{Grid{4, 5, 1, 1}, rkhs.RBF(1e-4), 0},
	{Grid{9, 12, 1, 1}, rkhs.RBF(2).Scale(9), 1e-6},
	{Grid{7, 8, 1, 1}, rkhs.RBF(1e9), 1e-6},
}

func TestThePriorIsTheDenseOne(t *testing.T) {
	for i, c := range smallPriors {
		p, K, n := must(NewPrior(c.grid, c.kernel, c.nugget)), dense(c.grid, c.kernel, c.nugget), c.grid.Len()
		normal, ok := distmv.NewNormal(make([]float64, n), K, seeded())
		if !ok {
			t.Fatalf("prior %d has no dense form", i)
		}
		f := normal.Rand(nil)
		if got, want := must(p.LogDensity(f)), normal.LogProb(f); !(math.Abs(got-want) < 1e-5) {
			t.Errorf("prior %d: the log density is %v, want %v", i, got, want)
		}
		var Kf mat.VecDense
		Kf.MulVec(K, mat.NewVecDense(n, f))
		if got := p.Times(f); !floats.EqualApprox(got, Kf.RawVector().Data, 1e-11) {
			t.Errorf("prior %d: K f is %v, want %v", i, got, Kf.RawVector().Data)
		}
		want := normal.ScoreInput(nil, f)
		floats.Scale(-1, want)
		if got := must(p.Solve(f)); !(floats.Distance(got, want, 2) < 1e-5*floats.Norm(want, 2)) {
			t.Errorf("prior %d: K⁻¹ f is %v, want %v", i, got, want)
		}
	}
}

func TestDrawsHaveTheDenseCovariance(t *testing.T) {
	const draws = 4000
	for i, c := range smallPriors {
		p, K, n, rng := must(NewPrior(c.grid, c.kernel, c.nugget)), dense(c.grid, c.kernel, c.nugget), c.grid.Len(), seeded()
		S, squares := mat.NewSymDense(n, nil), 0.0
		for range draws {
			f := p.Draw(rng)
			S.SymRankOne(S, 1.0/draws, mat.NewVecDense(n, f))
			squares += floats.Dot(f, must(p.Solve(f))) / draws
		}
		for a := range n {
			for b := range n {
				if se := math.Sqrt(2 * K.At(a, a) * K.At(b, b) / draws); !(math.Abs(S.At(a, b)-K.At(a, b)) < 5*se) {
					t.Fatalf("prior %d: the covariance of sites %d and %d is %v, want %v", i, a, b, S.At(a, b), K.At(a, b))
				}
			}
		}
		// This sees the directions of small variance, which the entries above do not.
		if !(math.Abs(squares-float64(n)) < 5*math.Sqrt(2*float64(n)/draws)) {
			t.Errorf("prior %d: fᵀK⁻¹f averages %v, want %d", i, squares, n)
		}
	}
}

func TestASingularPriorDrawsAndSaysWhatNuggetGivesADensity(t *testing.T) {
	g := Grid{48, 64, 1, 1}
	for _, ell := range []float64{0.1, 0.3, 3, 1e3, 1e200} {
		k := rkhs.RBF(ell).Scale(4)
		p := must(NewPrior(g, k, 0))
		for _, side := range []factor{p.up, p.across} {
			var square mat.Dense
			square.Mul(side.root, side.root.T())
			if !mat.EqualApprox(&square, side.gram, 1e-12) || side.rank() > 40 {
				t.Errorf("ℓ = %v: a root of rank %d does not square to its Gram matrix, or kept rounding error", ell, side.rank())
			}
		}
		_, err := p.LogDensity(p.Draw(seeded()))
		_, advice, found := strings.Cut(fmt.Sprint(err), "a nugget of ")
		if _, again := p.Solve(make([]float64, g.Len())); !found || again == nil {
			t.Fatalf("ℓ = %v: the errors are %v and %v", ell, err, again)
		}
		p = must(NewPrior(g, k, must(strconv.ParseFloat(strings.Fields(advice)[0], 64))))
		f, n := p.Draw(seeded()), float64(g.Len())
		if squares := 2 * (must(p.LogDensity(make([]float64, len(f)))) - must(p.LogDensity(f))); !(math.Abs(squares-n) < 5*math.Sqrt(2*n)) {
			t.Errorf("ℓ = %v, with a nugget of %s: fᵀK⁻¹f is %v, want about %v", ell, advice, squares, n)
		}
	}
}

func TestKroneckerIsGonums(t *testing.T) {
	A, B := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 7}), mat.NewDense(4, 2, []float64{1, -1, 2, 0, 3, 5, -2, 4})
	v := []float64{3, 1, 4, 1, 5, 9}
	var product mat.Dense
	product.Kronecker(A, B)
	var want mat.VecDense
	want.MulVec(&product, mat.NewVecDense(6, v))
	if got := Kronecker(A, B, v); !floats.Equal(got, want.RawVector().Data) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	g, k := Square(3), rkhs.RBF(0.3)
	errorOf := func(_ any, err error) error { return err }
	p, nan := must(NewPrior(g, k, 0)), math.NaN()
	for words, err := range map[string]error{
		"0 rows":                    errorOf(NewPrior(Grid{}, k, 0)),
		"from 1 to 1024":            errorOf(NewPrior(Square(1<<30), k, 0)),
		"Width is 0":                errorOf(NewPrior(Grid{Rows: 2, Cols: 2}, k, 0)),
		"kernel is nil":             errorOf(NewPrior(g, nil, 0)),
		"nugget is -1":              errorOf(NewPrior(g, k, -1)),
		"nugget is NaN":             errorOf(NewPrior(g, k, nan)),
		"field.Separable":           errorOf(NewPrior(g, rkhs.Matern(1.5, 0.3), 0)),
		"variance of 0":             errorOf(NewPrior(g, func(_, _ []float64) float64 { return 0 }, 0)),
		"add up to NaN":             errorOf(NewPrior(g, func(p, q []float64) float64 { return math.Sqrt(0.1 - floats.Distance(p, q, 2)) }, 0)),
		"not positive semidefinite": errorOf(NewPrior(g, func(p, q []float64) float64 { return 1 + floats.Distance(p, q, 2) }, 0)),
		"has 4 values":              errorOf(p.LogDensity(make([]float64, 4))),
		"point 1 is [1.5 0]":        errorOf(g.Count([][]float64{{0, 0}, {1.5, 0}})),
		"point 0 is [NaN 0]":        errorOf(g.Sites([][]float64{{nan, 0}})),
		"2 sites but 1 values":      errorOf(Observe(g, Probit(), []int{0, 1}, []float64{1})),
		"no site 9":                 errorOf(Observe(g, Probit(), []int{9}, []float64{1})),
		"no site -1":                errorOf(Simulate(seeded(), g, Probit(), []int{-1}, make([]float64, 9))),
		"+1 or −1":                  errorOf(Observe(g, Probit(), []int{0}, []float64{0})),
		"value 0 is 1.5":            errorOf(Observe(g, Poisson(1), []int{0}, []float64{1.5})),
		"value 0 is -1":             errorOf(Observe(g, Poisson(1), []int{0}, []float64{-1})),
		"not observed":              errorOf(Observe(g, Gaussian(1), []int{0}, []float64{nan})),
		"no LogP":                   errorOf(Observe(g, Law{}, nil, nil)),
		"no Draw":                   errorOf(Simulate(seeded(), g, Law{}, nil, make([]float64, 9))),
		"is 800 at site 0":          errorOf(Simulate(seeded(), Square(1), Poisson(1), []int{0}, []float64{800})),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the error is %v, want one with %q", err, words)
		}
	}
	data := must(Observe(g, Probit(), []int{0}, []float64{1}))
	for words, call := range map[string]func(){
		"has 2 values":   func() { p.Times(make([]float64, 2)) },
		"has 16 values":  func() { data.LogLikelihood(make([]float64, 16)) },
		"has 3 values":   func() { data.LogPredictive([][]float64{{1, 2, 3}}) },
		"first 2 of 1":   func() { data.Split(2) },
		"v has 0 values": func() { Kronecker(p.up.u, p.across.u, nil) },
		"no draws":       func() { Moments(nil, nil) },
		"draw 1 has 1":   func() { Moments([][]float64{{1, 2}, {1}}, nil) },
		"deviation is 0": func() { Gaussian(0) },
		"rate is -1":     func() { Poisson(-1) },
		"no site 9":      func() { g.Point(9) },
	} {
		expect.Panic(t, words, call)
	}
}

func TestPointsFallInTheirCells(t *testing.T) {
	g := Grid{Rows: 2, Cols: 100, Width: 1, Height: 4}
	counts := must(g.Count([][]float64{{0, 0}, {1, 4}, {0.29, 1.9}, {0.295, 0}, g.Point(137)}))
	if counts[0] != 1 || counts[199] != 1 || counts[29] != 2 || counts[137] != 1 || !floats.Equal(g.Point(137), []float64{0.375, 3}) {
		t.Errorf("site 137 is at %v, and the counts are %v", g.Point(137), counts)
	}
}

func TestNearestSpreadsEachObservation(t *testing.T) {
	data := must(Observe(Grid{1, 8, 8, 1}, Gaussian(1), []int{0, 3}, []float64{5, 7}))
	for within, want := range map[float64]string{0: "[5 NaN NaN 7 NaN NaN NaN NaN]", 2.5: "[5 5 7 7 7 7 NaN NaN]"} {
		if got := fmt.Sprint(data.Nearest(within)); got != want {
			t.Errorf("within %v: got %s, want %s", within, got, want)
		}
	}
}
