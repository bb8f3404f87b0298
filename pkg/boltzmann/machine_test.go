package boltzmann

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/testkit/reference"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func randomData(rng *rand.Rand, n, visible int) [][]float64 {
	data := make([][]float64, n)
	for i := range data {
		data[i] = Draw(rng, make([]float64, visible))
	}
	return data
}

func fromPairs(visible, hidden int, pairs []float64) Machine {
	m := New(visible, hidden)
	for i := range m.Units() {
		for j := i + 1; j < m.Units(); j++ {
			m.W.SetSym(i, j, pairs[0])
			pairs = pairs[1:]
		}
	}
	return m
}

func near(t *testing.T, what string, got, want []float64, tol float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tol) {
		t.Errorf("%s = %.6g, want %.6g within %g", what, got, want, tol)
	}
}

// unbiased fails unless the mean of independent estimates is within five of its standard errors of want.
func unbiased(t *testing.T, what string, repeats int, estimate func() []float64, want []float64) {
	t.Helper()
	draws := mat.NewDense(repeats, len(want), nil)
	for r := range repeats {
		draws.SetRow(r, estimate())
	}
	for i := range want {
		mean, sd := stat.MeanStdDev(mat.Col(nil, i, draws), nil)
		if tol := 5*sd/math.Sqrt(float64(repeats)) + 1e-9; !(math.Abs(mean-want[i]) <= tol) {
			t.Errorf("%s[%d] = %.4g, want %.4g within %.2g", what, i, mean, want[i], tol)
		}
	}
}

func TestReference(t *testing.T) {
	cases, tol := reference.Load[struct {
		D, K     int
		Upper    []reference.Number `json:"W_upper"`
		Data     [][]float64
		LogZ     reference.Number `json:"log_Z"`
		Loglik   reference.Number
		Gradient []reference.Number
	}, float64](t, "boltzmann")
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			m := fromPairs(c.D, c.K, reference.Floats(c.Upper))
			reference.Compare(t, "log Z", must(m.LogZ()), c.LogZ, tol)
			reference.Compare(t, "log-likelihood", must(m.LogLikelihood(c.Data)), c.Loglik, tol)
			reference.CompareAll(t, "gradient", Pairs(must(m.Gradient(c.Data))), c.Gradient, tol)
		})
	}
}

func TestGradientIsTheSlope(t *testing.T) {
	rng := seeded(1)
	for hidden := range 4 {
		m, data := Random(rng, 3, hidden, 0.8), randomData(rng, 4, 3)
		slope := fd.Gradient(nil, func(w []float64) float64 {
			return must(fromPairs(3, hidden, w).LogLikelihood(data))
		}, Pairs(m.W), &fd.Settings{Formula: fd.Central})
		near(t, "gradient", Pairs(must(m.Gradient(data))), slope, 1e-7)
	}
}

func TestTwoSpins(t *testing.T) {
	for _, w := range []float64{-1, 0, 1, 800} {
		m := fromPairs(2, 0, []float64{w})
		m.W.SetSym(0, 0, 5) // which must be ignored
		near(t, "correlation", Pairs(must(m.Correlations(nil))), []float64{math.Tanh(w)}, 1e-12)
		near(t, "field", []float64{m.Field([]float64{1, -1}, 0)}, []float64{-w}, 0)
	}
}

func TestSampledGradients(t *testing.T) {
	rng, run := seeded(2), Run{BurnIn: 30, Sweeps: 100}
	m, data := Random(rng, 3, 2, 0.5), randomData(rng, 5, 3)
	m.W.SetSym(3, 4, 0.7)
	unbiased(t, "N+1 runs", 200, func() []float64 { return Pairs(must(m.SampleGradient(rng, data, run))) }, Pairs(must(m.Gradient(data))))

	m.W.SetSym(3, 4, 0)
	want := must(m.Gradient(data))
	want.SetSym(3, 4, 0)
	unbiased(t, "one run", 200, func() []float64 { return Pairs(must(m.OneRunGradient(rng, data, run))) }, Pairs(want))
}

func TestAddClimbs(t *testing.T) {
	rng := seeded(3)
	m, data := Random(rng, 3, 2, 0.5), randomData(rng, 5, 3)
	before, g := must(m.LogLikelihood(data)), must(m.Gradient(data))
	m.Add(1e-6, g)
	near(t, "gain", []float64{(must(m.LogLikelihood(data)) - before) / 1e-6}, []float64{floats.Dot(Pairs(g), Pairs(g))}, 1e-4)
}

func TestStatesCountInBinary(t *testing.T) {
	near(t, "states", slices.Concat(must(States(2))...), []float64{-1, -1, -1, 1, 1, -1, 1, 1}, 0)
	if n := len(must(States(0))); n != 1 {
		t.Errorf("no spins have %d states, want 1", n)
	}
}

func second[V any](_ V, err error) error { return err }

func TestLargeSumsAreRefused(t *testing.T) {
	rng := seeded(4)
	m, r := New(MaxUnits, 1), RandomRBM(rng, 64, MaxUnits+1, 1)
	narrow, wide := randomData(rng, 1, MaxUnits), randomData(rng, 1, 64)
	for i, err := range []error{
		second(States(64)), second(m.LogZ()), second(m.LogLikelihood(narrow)), second(m.Gradient(narrow)), second(m.Correlations(nil)),
		second(r.LogZ()), second(r.LogLikelihood(wide)), second(r.Gradient(wide)), second(r.MeanCD(wide, 1)),
	} {
		if !errors.Is(err, ErrTooLarge) {
			t.Errorf("call %d gave %v, want ErrTooLarge", i, err)
		}
	}
	if _, err := m.Correlations(narrow[0]); err != nil {
		t.Errorf("clamped units need no enumeration, but: %v", err)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	rng := seeded(5)
	m, r, run := Random(rng, 2, 2, 1), RandomRBM(rng, 2, 2, 1), Run{Sweeps: 1}
	good, fit := [][]float64{{1, -1}}, Training{Passes: 1, Batch: 1, Rate: 1, Steps: 1}
	for want, err := range map[string]error{
		"2b−1":            second(m.Gradient([][]float64{{0, 1}})),
		"not NaN":         second(m.Correlations([]float64{math.NaN()})),
		"Threshold":       fit.Fit(rng, r, [][]float64{{16, 3}}),
		"no data":         second(m.LogLikelihood(nil)),
		"data[1] has 1":   second(r.PseudoLogLikelihood([][]float64{{1, 1}, {1}})),
		"cannot clamp":    second(m.Correlations([]float64{1, 1, 1, 1, 1})),
		"Sweeps ≥ 1":      second(m.SampleGradient(rng, good, Run{})),
		"are joined":      second(m.OneRunGradient(rng, good, run)),
		"0 for unknown":   second(r.Complete(rng, []float64{0.5, 1}, run)),
		"be positive":     Training{}.Fit(rng, r, good),
		"cannot take -1":  second(r.MeanCD(good, -1)),
		"cannot be -1 un": second(States(-1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one that says %q", err, want)
		}
	}
}
