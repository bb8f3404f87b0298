package rkhs_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

var methods = []rkhs.Method{rkhs.Dense, rkhs.LowRank}

func fit(t testing.TB, p rkhs.Poisson, xs [][]float64, y []float64) *rkhs.Model {
	t.Helper()
	m, err := p.Fit(xs, y)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func last(m *rkhs.Model) rkhs.Iteration { return m.Iterations[len(m.Iterations)-1] }

func means(m *rkhs.Model, xs [][]float64) []float64 {
	mu := make([]float64, len(xs))
	for i, x := range xs {
		mu[i] = m.Mean(x)
	}
	return mu
}

func wave(x []float64) float64 { return math.Exp(1 + math.Sin(2*math.Pi*x[0])) }

// simulate draws n counts with mean scale·wave(x), at points in the unit cube.
func simulate(n, dim int, scale float64) ([][]float64, []float64) {
	rng := rand.New(rand.NewPCG(3, 3))
	xs, y := randomPoints(rng, n, dim), make([]float64, n)
	for i, x := range xs {
		y[i] = distuv.Poisson{Lambda: scale * wave(x), Src: rng}.Rand()
	}
	return xs, y
}

// J is concave, so a fit at which y − μ = λα is the maximum.
func TestHardCasesReachTheMaximum(t *testing.T) {
	xs, large := simulate(40, 1, 1e6)
	_, small := simulate(40, 1, 1)
	cliff, spike := make([]float64, 40), make([]float64, 40)
	for i, x := range xs {
		cliff[i] = 1e6 * math.Round(x[0])
	}
	spike[7] = 1e6
	for name, c := range map[string]struct {
		xs [][]float64
		y  []float64
	}{
		"one point":         {xs[:1], []float64{782}},
		"one input, often":  {slices.Repeat(xs[:1], 40), small},
		"each input twice":  {slices.Repeat(xs[:20], 2), small},
		"all zero":          {xs, make([]float64, 40)},
		"all a million":     {xs, slices.Repeat([]float64{1e6}, 40)},
		"noisy millions":    {xs, large},
		"zeros to millions": {xs, cliff},
		"one million alone": {xs, spike},
	} {
		for kernel, k := range kernels {
			t.Run(name+"/"+kernel, func(t *testing.T) {
				m := fit(t, rkhs.Poisson{Kernel: k, Lambda: 0.1}, c.xs, c.y)
				for i, mu := range means(m, c.xs) {
					if r := c.y[i] - mu - 0.1*m.Alpha[i]; math.Abs(r) > 1e-6*max(1, mu) {
						t.Fatalf("y − μ − λα = %g at point %d, where μ = %g", r, i, mu)
					}
				}
				for i, it := range m.Iterations[1:] {
					if before := m.Iterations[i].Objective; it.Objective < before-1e-6*max(1, math.Abs(before)) {
						t.Errorf("step %d lowered J from %v to %v", i+1, before, it.Objective)
					}
				}
				low := fit(t, rkhs.Poisson{Kernel: k, Lambda: 0.1, Method: rkhs.LowRank}, c.xs, c.y)
				if got, want := means(low, c.xs), means(m, c.xs); !floats.EqualApprox(got, want, 1e-6+low.Slack) {
					t.Errorf("low rank gives %v, dense %v", got, want)
				}
			})
		}
	}
}

func TestConvergenceIsQuadratic(t *testing.T) {
	xs, y := simulate(30, 1, 1)
	steps := fit(t, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1}, xs, y).Iterations
	if len(steps) > 10 {
		t.Errorf("took %d steps", len(steps)-1)
	}
	for i := 2; i < len(steps); i++ {
		if before := steps[i-1].Change; before < 0.5 && steps[i].Change > 2*before*before+1e-13 {
			t.Errorf("a step of %g followed one of %g", steps[i].Change, before)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	type problem struct {
		rkhs.Poisson
		xs [][]float64
		y  []float64
	}
	offDiagonal := func(v float64) rkhs.Kernel {
		return func(x, z []float64) float64 {
			if x[0] == z[0] {
				return 1
			}
			return v
		}
	}
	for want, spoil := range map[string]func(*problem){
		"y[1] is -1, but a count cannot be negative": func(p *problem) { p.y[1] = -1 },
		"y[1] is NaN":               func(p *problem) { p.y[1] = math.NaN() },
		"y[0] is +Inf":              func(p *problem) { p.y[0] = math.Inf(1) },
		"y[2] is 2.5":               func(p *problem) { p.y[2] = 2.5 },
		"xs[2] is [NaN]":            func(p *problem) { p.xs[2][0] = math.NaN() },
		"xs[1] has dimension 2":     func(p *problem) { p.xs[1] = []float64{1, 2} },
		"λ (Lambda) is 0":           func(p *problem) { p.Lambda = 0 },
		"λ (Lambda) is -1":          func(p *problem) { p.Lambda = -1 },
		"λ (Lambda) is NaN":         func(p *problem) { p.Lambda = math.NaN() },
		"3 inputs but 2 counts":     func(p *problem) { p.y = p.y[:2] },
		"no data":                   func(p *problem) { p.xs, p.y = nil, nil },
		"Kernel is not set":         func(p *problem) { p.Kernel = nil },
		`Method is "fast"`:          func(p *problem) { p.Method = "fast" },
		"RankTolerance is 1,":       func(p *problem) { p.RankTolerance = 1 },
		"MaxIterations is -1":       func(p *problem) { p.MaxIterations = -1 },
		"not converge in 2":         func(p *problem) { p.MaxIterations = 2 },
		"not positive semidefinite": func(p *problem) { p.Kernel = offDiagonal(3) },
		"kernel gives NaN":          func(p *problem) { p.Kernel = offDiagonal(math.NaN()) },
		"k(x, x) is -1":             func(p *problem) { p.Kernel = func(_, _ []float64) float64 { return -1 } },
		"kernel is 0":               func(p *problem) { p.Kernel = func(_, _ []float64) float64 { return 0 } },
	} {
		for _, method := range methods {
			p := problem{rkhs.Poisson{Kernel: rkhs.RBF(1), Lambda: 1, Method: method}, rkhs.Points([]float64{0, 1, 2}), []float64{4, 9, 2}}
			spoil(&p)
			if _, err := p.Fit(p.xs, p.y); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %v does not mention %q", method, err, want)
			}
		}
	}
}

func TestAFitLostToRoundingIsAnError(t *testing.T) {
	xs, y := simulate(40, 1, 1)
	if _, err := (rkhs.Poisson{Kernel: rkhs.RBF(1), Lambda: 1e-14}).Fit(xs, y); !errors.Is(err, rkhs.ErrNotConverged) {
		t.Errorf("error = %v", err)
	}
}

func TestCrossValidate(t *testing.T) {
	xs, y := simulate(25, 1, 3)
	p := rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.3}
	want := 0.0
	for i := range xs {
		m := fit(t, p, slices.Concat(xs[:i], xs[i+1:]), slices.Concat(y[:i], y[i+1:]))
		want += distuv.Poisson{Lambda: m.Mean(xs[i])}.LogProb(y[i]) / float64(len(y))
	}
	score := func(ell float64, folds int) (float64, error) {
		return rkhs.Poisson{Kernel: rkhs.RBF(ell), Lambda: p.Lambda}.CrossValidate(rand.New(rand.NewPCG(4, 4)), xs, y, folds)
	}
	if got, err := score(0.2, len(y)); err != nil || math.Abs(got-want) > 1e-9 {
		t.Errorf("leaving out one at a time gives %v, %v; want %v", got, err, want)
	}
	right, _ := score(0.2, 4)
	for _, ell := range []float64{0.005, 20} {
		if wrong, err := score(ell, 4); err != nil || wrong >= right {
			t.Errorf("ℓ = %v scores %v (%v), against %v for ℓ = 0.2", ell, wrong, err, right)
		}
	}
	for _, folds := range []int{1, len(y) + 1} {
		if _, err := score(0.2, folds); err == nil {
			t.Errorf("%d folds were accepted", folds)
		}
	}
}
