package hmc

import (
	"context"
	"errors"
	"io"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/testkit/need"
)

func mustSample(t *testing.T, dim int, logp Density, o Options) *Fit {
	t.Helper()
	o.Progress = io.Discard
	fit, err := Sample(seeded(1), dim, logp, o)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func (k known) verify(t *testing.T, o Options) *Fit {
	t.Helper()
	fit := mustSample(t, k.dim, k.logp, o)
	for i := range k.mean {
		mean, sd := stat.MeanStdDev(slices.Concat(fit.Traces(i)...), nil)
		if !(math.Abs(mean-k.mean[i]) < 0.15*k.sd[i] && math.Abs(sd/k.sd[i]-1) < 0.15) {
			t.Errorf("%s: x[%d] is %v ± %v, want %v ± %v", k.name, i, mean, sd, k.mean[i], k.sd[i])
		}
	}
	return fit
}

func TestHardTargetsNeedNoOptions(t *testing.T) {
	need.Time(t)
	for _, k := range hardTargets() {
		if fit := k.verify(t, Options{}); len(fit.Draws) != 4 || len(fit.Draws[3]) != 1000 {
			t.Errorf("%s: there are %d chains of %d draws", k.name, len(fit.Draws), len(fit.Draws[0]))
		}
	}
}

func TestMALAHasTheSameWarmUp(t *testing.T) {
	k := autoregressive("ridge", []float64{26, 0.6}, []float64{6, 0.006}, -0.9999)
	if s := k.verify(t, Options{Method: MALA, Thin: 1}).Stats[0][0]; s.Steps != 1 {
		t.Errorf("a transition took %d steps", s.Steps)
	}
}

func TestTheMetricIsDenseOnlyWhereThatPays(t *testing.T) {
	for _, c := range []struct {
		rho             float64
		diagonal, dense bool
	}{{0, false, false}, {0.99, false, true}, {0.99, true, false}} {
		k := autoregressive("", []float64{0, 0, 0}, []float64{1, 10, 100}, c.rho)
		m := mustSample(t, 3, k.logp, Options{Chains: 1, Draws: 1, Diagonal: c.diagonal}).Metrics[0]
		if dense := len(m.Axes) > 0; dense != c.dense {
			t.Errorf("%+v: the metric is %v", c, m)
		}
	}
}

func TestAStrandedChainIsMovedAndARealModeIsKept(t *testing.T) {
	for _, depth := range []float64{0, 200} {
		fit := mustSample(t, 1, func(x, grad []float64) float64 {
			grad[0] = math.Copysign(1000, x[0]) - x[0]
			return -grad[0]*grad[0]/2 + math.Copysign(depth/2, x[0])
		}, Options{Chains: 2, Starts: [][]float64{{1000}, {-1000}}})
		said := fit.Summary().String()
		if moved := depth > 0; strings.Contains(said, "Chains [1] were stranded") != moved || strings.Contains(said, "chains disagree") == moved {
			t.Errorf("with a second mode lower by %v:\n%s", depth, said)
		}
	}
	need.Time(t)
	if e := mustSample(t, 4, movingAverage(), Options{Chains: 8}).Summary().Parameters[2]; e.RHat > 1.01 || math.Abs(e.Mean) > 0.3 {
		t.Errorf("θ is %+v", e)
	}
}

func TestTheResultDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := mustSample(t, 2, bent, Options{WarmUp: 300, Draws: 50})
	runtime.GOMAXPROCS(4)
	if !reflect.DeepEqual(one, mustSample(t, 2, bent, Options{WarmUp: 300, Draws: 50})) {
		t.Error("the fits differ")
	}
}

func TestAnyLengthOfWarmUp(t *testing.T) {
	for n := 1; n < 3000; n++ {
		lengths, total := windows(n)
		for _, length := range lengths {
			total += length
		}
		if total != n {
			t.Fatalf("%d is divided into %v, which with the rest make %d", n, lengths, total)
		}
	}
	for _, n := range []int{1, 2, 30, 31} {
		if s := mustSample(t, 2, standard, Options{WarmUp: n, Draws: 1}).Summary(); len(s.Warnings) == 0 {
			t.Errorf("one draw is trusted:\n%v", s)
		}
	}
}

func TestWalls(t *testing.T) {
	for _, beyond := range []float64{math.Inf(-1), math.NaN(), math.Inf(1)} {
		k := known{"half a Gaussian", 1, func(x, grad []float64) float64 {
			if x[0] < 0 {
				return beyond
			}
			return standard(x, grad)
		}, []float64{math.Sqrt(2 / math.Pi)}, []float64{math.Sqrt(1 - 2/math.Pi)}}
		said := k.verify(t, Options{}).Summary().String()
		if !strings.Contains(said, "had a divergence") || strings.Contains(said, "logp was NaN") == (beyond < 0) {
			t.Errorf("with %v beyond the wall:\n%s", beyond, said)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	constant := func(value float64) Density { return func(_, _ []float64) float64 { return value } }
	for _, c := range []struct {
		logp Density
		o    Options
		want string
	}{
		{constant(math.NaN()), Options{}, "logp is NaN"},
		{constant(math.Inf(-1)), Options{}, "logp is -Inf"},
		{func(_, g []float64) float64 { g[1] = math.NaN(); return 0 }, Options{}, "the gradient for x[1] is NaN"},
		{func(x, _ []float64) float64 { return x[2] }, Options{}, "index out of range"},
		{func(x, g []float64) float64 { return []float64{standard(x, g)}[int(x[0]/2.5)] }, Options{}, "logp panicked at x = ["},
		{standard, Options{Starts: [][]float64{{1, -1}}, Constraints: []Constraint{Positive(2)}}, "x[1] is -1"},
		{standard, Options{Starts: [][]float64{{1}}}, "a start has 1"},
		{standard, Options{Constraints: []Constraint{Positive(1)}}, "cover 1"},
		{standard, Options{Names: []string{"a", "a"}}, "name of its own"},
		{standard, Options{Draws: -1}, "negative"},
		{standard, Options{Accept: 1}, "between 0 and 1"},
		{nil, Options{}, "log density"},
	} {
		if fit, err := Sample(seeded(1), 2, c.logp, c.o); fit != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %v, want %q", err, c.want)
		}
	}
}

func TestAWrongGradientIsNamed(t *testing.T) {
	for _, k := range hardTargets()[4:] {
		for name, spoil := range map[string]func(g float64) float64{
			"sign": func(g float64) float64 { return -g }, "scale": func(g float64) float64 { return 1.02 * g },
			"lost term": func(g float64) float64 { return g + 1 },
		} {
			if name == "lost term" && k.name != "a trend over calendar years" {
				continue // it shows only after a warm-up
			}
			_, err := Sample(seeded(1), k.dim, func(x, grad []float64) float64 {
				value := k.logp(x, grad)
				grad[k.dim-1] = spoil(grad[k.dim-1])
				return value
			}, Options{Progress: io.Discard})
			if wrong, ok := errors.AsType[*GradientError](err); !ok || wrong.Coordinate != k.dim-1 || wrong.Others != nil {
				t.Errorf("%s, %s: %v", k.name, name, err)
			}
		}
	}
}

func TestARightGradientIsNeverRefused(t *testing.T) {
	rng := seeded(1)
	corner := known{"corner", 1, func(x, grad []float64) float64 { grad[0] = -math.Copysign(1, x[0]); return -math.Abs(x[0]) }, nil, nil}
	offset := known{"offset", 2, func(x, grad []float64) float64 { return 1e13 + standard(x, grad) }, nil, nil}
	for _, k := range append(hardTargets(), corner, offset) {
		for i := range 60 {
			x := make([]float64, k.dim)
			for j := range x {
				x[j] = float64(i%6) * rng.NormFloat64()
			}
			if err := CheckGradient(k.logp, x); err != nil {
				t.Fatalf("%s: %v", k.name, err)
			}
		}
	}
}

func TestAnInterruptedRunKeepsItsDrawsAndShowsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 12*time.Second)
		defer cancel()
		var progress strings.Builder
		var calls atomic.Int64
		fit, err := Sample(seeded(1), 2, func(x, grad []float64) float64 {
			calls.Add(1)
			time.Sleep(10 * time.Millisecond)
			return standard(x, grad)
		}, Options{WarmUp: 50, Context: ctx, Progress: &progress})
		if !errors.Is(err, context.DeadlineExceeded) || fit == nil || len(fit.Draws[0]) != len(fit.Draws[3]) || fit.Gradients != int(calls.Load()) {
			t.Fatalf("the error is %v, and the fit %v", err, fit)
		}
		if strings.Count(progress.String(), "of 4200") != 2 {
			t.Errorf("the progress was %q", &progress)
		}
	})
}

func TestConstraints(t *testing.T) {
	bounds := []Constraint{Positive(1), Bounded(1, 2, 5), Bounded(1, math.Inf(-1), 0), Ordered(2), PositiveOrdered(2)}
	half, halfSD, root := math.Sqrt(2/math.Pi), math.Sqrt(1-2/math.Pi), 1/math.Sqrt(math.Pi)
	k := known{"constrained", 7, func(x, grad []float64) float64 {
		value := standard(x[:1], grad[:1]) + standard(x[2:5], grad[2:5])
		grad[5], grad[6] = -1, -1
		return value - x[5] - x[6]
	}, []float64{half, 3.5, -half, -root, root, 0.5, 1.5},
		[]float64{halfSD, math.Sqrt(0.75), halfSD, math.Sqrt(1 - 1/math.Pi), math.Sqrt(1 - 1/math.Pi), 0.5, math.Sqrt(1.25)}}
	k.verify(t, Options{Constraints: bounds})
	all, rng := slices.Concat(bounds...), seeded(1)
	for range 20 {
		u := Launch(rng, Point{X: make([]float64, 7)}).P
		if err := CheckGradient(all.Free(k.logp), u); err != nil {
			t.Fatal(err)
		}
		if back := all.Unconstrain(all.Constrain(u)); !slices.EqualFunc(u, back, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("%v came back as %v", u, back)
		}
	}
}

func TestTheSummarySaysWhenNotToTrustIt(t *testing.T) {
	need.Time(t)
	for _, c := range []struct {
		dim  int
		logp Density
		o    Options
		want string
	}{
		{2, standard, Options{}, "no reason to distrust"},
		{2, standard, Options{Draws: 30}, "effective sample size is below 400"},
		{2, bent, Options{MaxDepth: 1}, "reached MaxDepth"},
		{1, student(1, 0, 1), Options{}, "Use the quantiles"},
		{10, funnel(10, 3).logp, Options{}, "E-BFMI is as low"},
		{1, func(_, _ []float64) float64 { return 0 }, Options{MaxDepth: 3}, "Do not trust"},
	} {
		if said := mustSample(t, c.dim, c.logp, c.o).Summary().String(); !strings.Contains(said, c.want) {
			t.Errorf("want %q in\n%s", c.want, said)
		}
	}
}

func TestEstimatesOfIndependentDraws(t *testing.T) {
	draws := Launch(seeded(1), Point{X: make([]float64, 40_000)}).P
	e := Summarise("z", draws[:20_000], draws[20_000:])
	for i, c := range [][3]float64{{e.Mean, 0, 0.02}, {e.MCSE, 0.005, 3e-4}, {e.SD, 1, 0.02}, {e.Q5, -1.645, 0.04}, {e.Median, 0, 0.03},
		{e.Q95, 1.645, 0.04}, {e.BulkESS, 4e4, 4e3}, {e.TailESS, 4e4, 4e3}, {e.RHat, 1, 1e-3}, {EBFMI(draws), 2, 0.05}} {
		if !(math.Abs(c[0]-c[1]) < c[2]) {
			t.Errorf("value %d is %v, want %v", i, c[0], c[1])
		}
	}
}

func TestCSV(t *testing.T) {
	fit := &Fit{Names: []string{"b[0]", "t[1]", "a, b"}, Draws: [][][]float64{{{0.1, 2, 1e-300}}},
		Stats: [][]Stats{{{LogP: -1, Accept: 0.5, StepSize: 0.25, Depth: 2, Steps: 3, Divergent: true, Energy: 4}}}}
	const stats, row = "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,", "-1,0.5,0.25,2,3,1,4,0.1,2,1e-300\n"
	var all, one strings.Builder
	if err := fit.WriteCSV(&all); err != nil || all.String() != "chain,draw,"+stats+"b[0],t[1],\"a, b\"\n0,0,"+row {
		t.Errorf("wrote %q, with the error %v", &all, err)
	}
	if err := fit.WriteStanCSV(&one, 0); err != nil || !strings.HasSuffix(one.String(), stats+"b.1,t.1,\"a, b\"\n"+row) || fit.WriteStanCSV(&one, 1) == nil {
		t.Errorf("wrote %q, with the error %v", &one, err)
	}
}
