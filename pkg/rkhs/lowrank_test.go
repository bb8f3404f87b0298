package rkhs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestFactorMeetsItsTolerance(t *testing.T) {
	xs, _ := simulate(80, 2, 1)
	for name, k := range kernels {
		for _, tol := range []float64{1e-2, 1e-6, 1e-12} {
			K, L := rkhs.Gram(k, xs), rkhs.PivotedCholesky(k, xs, tol, len(xs))
			E := mat.NewSymDense(len(xs), nil)
			E.CopySym(K)
			for _, column := range L.Columns {
				E.SymRankOne(E, -1, mat.NewVecDense(len(xs), column))
			}
			worst := max(mat.Max(E), -mat.Min(E))
			if !L.Reached || L.Residual > tol*mat.Max(K) || math.Abs(worst-L.Residual) > 1e-13 {
				t.Errorf("%s at %g: K − LLᵀ reaches %g, and Residual is %g", name, tol, worst, L.Residual)
			}
		}
	}
}

func TestLowRankAgreesWithDense(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for name, k := range kernels {
		for _, dim := range []int{1, 3} {
			xs, y := simulate(150, dim, 1)
			at := append(randomPoints(rng, 20, dim), xs...)
			plain := fit(t, rkhs.Poisson{Kernel: k, Lambda: 0.1, Method: rkhs.Dense}, xs, y)
			fast := fit(t, rkhs.Poisson{Kernel: k, Lambda: 0.1, Method: rkhs.LowRank}, xs, y)
			if !floats.EqualApprox(means(fast, at), means(plain, at), 1e-7) {
				t.Errorf("%s in dimension %d: the means differ by %g", name, dim, floats.Distance(means(fast, at), means(plain, at), math.Inf(1)))
			}
		}
	}
}

func TestSlackBoundsTheOffsets(t *testing.T) {
	xs, y := simulate(150, 1, 1)
	p := rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1, Method: rkhs.LowRank, RankTolerance: 1e-4}
	m := fit(t, p, xs, y)
	alpha := floats.SubTo(make([]float64, len(y)), y, means(m, xs))
	floats.Scale(1/p.Lambda, alpha)
	if offset := floats.Distance(rkhs.Apply(rkhs.Gram(p.Kernel, xs), alpha), last(m).LogMeans, math.Inf(1)); offset > m.Slack || offset < m.Slack/1000 {
		t.Errorf("the largest offset is %g, and Slack is %g", offset, m.Slack)
	}
}

func TestAutoChooses(t *testing.T) {
	for _, c := range []struct {
		why  string
		n    int
		p    rkhs.Poisson
		want rkhs.Method
	}{
		{"few points", 200, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1}, rkhs.Dense},
		{"smooth kernel", 210, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1}, rkhs.LowRank},
		{"rough kernel", 210, rkhs.Poisson{Kernel: rkhs.Matern(0.5, 0.2), Lambda: 0.1}, rkhs.Dense},
		{"too much slack", 210, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1, RankTolerance: 1e-3}, rkhs.Dense},
	} {
		xs, y := simulate(c.n, 1, 1)
		if got := fit(t, c.p, xs, y).Method; got != c.want {
			t.Errorf("%s: chose %s, want %s", c.why, got, c.want)
		}
	}
}

func TestManyPointsFitInLinearMemory(t *testing.T) {
	const n = 100_000
	xs, y := simulate(n, 1, 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := fit(t, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1}, xs, y)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / n; each > 1000 {
		t.Errorf("allocated %d bytes for each point", each)
	}
	for _, x := range xs[:100] {
		if got, want := m.Mean(x), wave(x); math.Abs(got/want-1) > 0.05 {
			t.Errorf("the mean at %v is %v, and the truth %v", x, got, want)
		}
	}
}

func TestTooLargeAFitIsRefused(t *testing.T) {
	xs, y := simulate(rkhs.MaxDense+1, 1, 1)
	for method, want := range map[rkhs.Method]string{rkhs.Dense: "at most 5000 points", rkhs.Auto: "rank above 500"} {
		_, err := rkhs.Poisson{Kernel: rkhs.Matern(0.5, 0.2), Lambda: 0.1, Method: method}.Fit(xs, y)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not mention %q", err, want)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, c := range []struct {
		method rkhs.Method
		n      int
	}{{rkhs.Dense, 2000}, {rkhs.LowRank, 2000}, {rkhs.LowRank, 20_000}, {rkhs.LowRank, 100_000}} {
		b.Run(fmt.Sprintf("%s/%d", c.method, c.n), func(b *testing.B) {
			xs, y := simulate(c.n, 1, 1)
			b.ReportAllocs()
			for b.Loop() {
				fit(b, rkhs.Poisson{Kernel: rkhs.RBF(0.2), Lambda: 0.1, Method: c.method}, xs, y)
			}
		})
	}
}
