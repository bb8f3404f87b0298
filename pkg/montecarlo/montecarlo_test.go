package montecarlo_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/montecarlo"
)

func TestReference(t *testing.T) {
	type number = reference.Number
	cases, tol := reference.Load[struct {
		Values, Probs []number
		N             int
		I, Eps, Bias  number
		WOpt          number   `json:"w_opt"`
		DevOpt        number   `json:"dev_opt"`
		DevMean       number   `json:"dev_mean"`
		WProbe        []number `json:"w_probe"`
		DevProbe      number   `json:"dev_probe"`
	}, float64](t, "optimal_weights")
	for _, c := range cases {
		m := montecarlo.Law{Values: reference.Floats(c.Values), Probs: reference.Floats(c.Probs)}.Moments()
		w := montecarlo.OptimalWeights(m.Epsilon(), c.N)
		if len(w) != c.N {
			t.Fatalf("%d weights for N = %d", len(w), c.N)
		}
		for _, wn := range w {
			reference.Compare(t, "w_opt", wn, c.WOpt, tol)
		}
		reference.Compare(t, "I", m.I, c.I, tol)
		reference.Compare(t, "eps", m.Epsilon(), c.Eps, tol)
		reference.Compare(t, "bias", montecarlo.Bias(m, w), c.Bias, tol)
		reference.Compare(t, "dev_opt", montecarlo.Dev(m, w), c.DevOpt, tol)
		reference.Compare(t, "dev_mean", montecarlo.Dev(m, montecarlo.OptimalWeights(0, c.N)), c.DevMean, tol)
		reference.Compare(t, "dev_probe", montecarlo.Dev(m, reference.Floats(c.WProbe)), c.DevProbe, tol)
	}
}

func normals(rng *rand.Rand, n int) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = rng.NormFloat64()
	}
	return xs
}

func TestAgainstEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		law, N := montecarlo.RandomLaw(rng, 2+i%3), 1+i%5
		m, w := law.Moments(), normals(rng, N)
		dev := law.Expect(N, func(f []float64) float64 { return math.Pow(floats.Dot(w, f)-m.I, 2) })
		reference.Compare(t, "Dev", montecarlo.Dev(m, w), reference.Number(dev), 1e-12)

		c := montecarlo.C(m.Epsilon(), N)
		a, b := rng.IntN(N), rng.IntN(N)
		product := law.Expect(N, func(f []float64) float64 { return f[a] * f[b] })
		reference.Compare(t, "I²C", m.I*m.I*c.At(a, b), reference.Number(product), 1e-12)

		var cw mat.VecDense
		cw.MulVec(c, mat.NewVecDense(N, montecarlo.OptimalWeights(m.Epsilon(), N)))
		reference.Compare(t, "Cw", cw.AtVec(a), 1, 1e-12)
	}
}

func TestDevKeepsItsDigitsWhenEpsilonIsTiny(t *testing.T) {
	const eps, N = 1e-14, 10
	got := montecarlo.Dev(montecarlo.Moments{I: 1, Variance: eps}, montecarlo.OptimalWeights(eps, N))
	reference.Compare(t, "Dev over its closed form", got/(eps/(eps+N)), 1, 1e-12)
}

func TestShermanMorrison(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for N := 1; N < 9; N++ {
		a := mat.NewDense(N, N, normals(rng, N*N))
		u, v := mat.NewVecDense(N, normals(rng, N)), mat.NewVecDense(N, normals(rng, N))
		var inverse, want mat.Dense
		if err := inverse.Inverse(a); err != nil {
			t.Fatal(err)
		}
		a.RankOne(a, 1, u, v)
		if err := want.Inverse(a); err != nil {
			t.Fatal(err)
		}
		if got, err := montecarlo.ShermanMorrison(&inverse, u, v); err != nil || !mat.EqualApprox(got, &want, 1e-8) {
			t.Errorf("N = %d: got %v, %v", N, got, err)
		}
	}
	one, e := mat.NewDiagDense(2, []float64{1, 1}), mat.NewVecDense(2, []float64{1, 0})
	if _, err := montecarlo.ShermanMorrison(one, e, mat.NewVecDense(2, []float64{-1, 0})); !errors.Is(err, montecarlo.ErrSingular) {
		t.Errorf("a singular update gave %v", err)
	}
	if _, err := montecarlo.ShermanMorrison(one, e, mat.NewVecDense(3, nil)); err == nil {
		t.Error("a vector of the wrong length was accepted")
	}
}

// Chapter 01 quotes these two ratios.
func TestPlugInLosesAndWins(t *testing.T) {
	const N, runs = 10, 200_000
	rng := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct{ eps, ratio float64 }{{1, 1.21}, {10, 0.81}} {
		ratios := make([]float64, runs)
		for r := range ratios {
			f := normals(rng, N)
			floats.Scale(math.Sqrt(c.eps), f)
			floats.AddConst(1, f)
			ratios[r] = math.Pow(montecarlo.PlugIn(f)-1, 2) / (c.eps / N)
		}
		mean, sd := stat.MeanStdDev(ratios, nil)
		if math.Abs(mean-c.ratio) > 0.005+4*sd/math.Sqrt(runs) {
			t.Errorf("ε = %v: ratio %.3f, want %v", c.eps, mean, c.ratio)
		}
	}
	for _, c := range []struct {
		f    []float64
		want reference.Number
	}{{[]float64{0, 0}, 0}, {[]float64{-1, 1}, 0}, {[]float64{3}, 3}, {[]float64{0, 2}, 2.0 / 3}} {
		reference.Compare(t, fmt.Sprint("PlugIn", c.f), montecarlo.PlugIn(c.f), c.want, 1e-15)
	}
}

func TestDrawFollowsTheLaw(t *testing.T) {
	law := montecarlo.Law{Values: []float64{0, 2, 14}, Probs: []float64{0.6, 0.3, 0.1}}
	const N = 100_000
	m := law.Moments()
	if got := stat.Mean(law.Draw(rand.New(rand.NewPCG(7, 8)), N), nil); math.Abs(got-m.I) > 4*math.Sqrt(m.Variance/N) {
		t.Errorf("mean %v, want %v", got, m.I)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	coin := montecarlo.Law{Values: []float64{0, 1}, Probs: []float64{0.5, 0.5}}
	for want, call := range map[string]func(){
		"cannot be -1":      func() { montecarlo.C(-1, 2) },
		"cannot be NaN":     func() { montecarlo.OptimalWeights(math.NaN(), 2) },
		"at least one draw": func() { montecarlo.PlugIn(nil) },
		"sum to 1":          func() { montecarlo.Law{Values: []float64{1}, Probs: []float64{2}}.Moments() },
		"0 probabilities":   func() { montecarlo.Law{Values: []float64{1}}.Moments() },
		"the limit":         func() { coin.Expect(100, floats.Sum) },
	} {
		expect.Panic(t, want, call)
	}
}

func ExampleOptimalWeights() {
	coin := montecarlo.Law{Values: []float64{0, 1}, Probs: []float64{0.5, 0.5}}.Moments()
	w := montecarlo.OptimalWeights(coin.Epsilon(), 2)
	fmt.Printf("weights %.3f: Dev %.4f, against %.4f for the mean\n",
		w, montecarlo.Dev(coin, w), montecarlo.Dev(coin, []float64{0.5, 0.5}))
	// Output: weights [0.333 0.333]: Dev 0.0833, against 0.1250 for the mean
}
