package montecarlo_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/montecarlo"
)

// at looks up each drawn state in a table.
func at(table, states []float64) []float64 {
	values := make([]float64, len(states))
	for n, s := range states {
		values[n] = table[int(s)]
	}
	return values
}

func TestImportanceIsUnbiasedOverEverySample(t *testing.T) {
	q := montecarlo.Law{Values: []float64{0, 1, 2, 3}, Probs: []float64{0.1, 0.2, 0.3, 0.4}}
	f := []float64{2, -3, 5, math.NaN()} // undefined where p = (0.5, 0.3, 0.2, 0) is zero
	logW := []float64{math.Log(0.5 / 0.1), math.Log(0.3 / 0.2), math.Log(0.2 / 0.3), math.Inf(-1)}
	got := q.Expect(4, func(x []float64) float64 { return montecarlo.Importance(at(f, x), at(logW, x)) })
	if want := 0.5*2 - 0.3*3 + 0.2*5; !(math.Abs(got-want) < 1e-12) {
		t.Errorf("the estimate's mean is %v, not %v", got, want)
	}
}

func TestWeightsMayBeOfAnySize(t *testing.T) {
	for _, shift := range []float64{0, -5000, 5000} {
		logW := []float64{shift, shift + math.Log(3), math.Inf(-1)}
		if got := montecarlo.SelfNormalised([]float64{2, 6, math.NaN()}, logW); !(math.Abs(got-5) < 1e-10) {
			t.Errorf("shift %v: the estimate is %v, not 5", shift, got)
		}
		if got := montecarlo.EffectiveSampleSize(logW); !(math.Abs(got-1.6) < 1e-10) {
			t.Errorf("shift %v: the effective size is %v, not 16/10", shift, got)
		}
	}
	if got := montecarlo.Importance([]float64{-1e-300}, []float64{310 * math.Ln10}); !(math.Abs(got/-1e10-1) < 1e-10) {
		t.Errorf("a weight of 1e310 on -1e-300 gives %v", got)
	}
}

// From N(1/2, 1) to N(0, 1), E w² = exp(1/4).
func TestEffectiveSizeTendsToItsLimit(t *testing.T) {
	q := distuv.Normal{Mu: 0.5, Sigma: 1, Src: rand.NewPCG(1, 2)}
	logW := make([]float64, 200_000)
	for n := range logW {
		x := q.Rand()
		logW[n] = distuv.UnitNormal.LogProb(x) - q.LogProb(x)
	}
	if got := montecarlo.EffectiveSampleSize(logW) / 200_000; math.Abs(got-math.Exp(-0.25)) > 0.01 {
		t.Errorf("the effective fraction is %v, not %v", got, math.Exp(-0.25))
	}
}

func TestControlVariateIsUnbiasedAndItsCoefficientIsBest(t *testing.T) {
	x := montecarlo.Law{Values: []float64{0, 1, 2, 3}, Probs: []float64{0.25, 0.25, 0.25, 0.25}}
	f, g := []float64{1, 2, 6, 7}, []float64{0, 3, 4, 9} // with means 4 and 4
	moment := func(c, power float64) float64 {
		return x.Expect(3, func(x []float64) float64 {
			return math.Pow(montecarlo.ControlVariate(at(f, x), at(g, x), 4, c)-4, power)
		})
	}
	best := montecarlo.ControlCoefficient(f, g)
	if bias := moment(best, 1); math.Abs(bias) > 1e-12 {
		t.Errorf("the bias is %v", bias)
	}
	if moment(best, 2) >= min(moment(best-1e-3, 2), moment(best+1e-3, 2)) {
		t.Errorf("c = %v does not minimise the variance", best)
	}
	if c := montecarlo.ControlCoefficient([]float64{1, 2, 3}, []float64{0.1, 0.1, 0.1}); c != 0 {
		t.Errorf("a constant control has the coefficient %v", c)
	}
}

func TestVarianceReductionNamesBadInput(t *testing.T) {
	one := []float64{1}
	for want, call := range map[string]func(){
		"1 values of f and 0 log weights": func() { montecarlo.Importance(one, nil) },
		"log weight 0 is NaN":             func() { montecarlo.SelfNormalised(one, []float64{math.NaN()}) },
		"every weight is zero":            func() { montecarlo.EffectiveSampleSize([]float64{math.Inf(-1)}) },
		"at least one draw":               func() { montecarlo.ControlVariate(nil, nil, 0, 1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, which does not say %q", got, want)
				}
			}()
			call()
		}()
	}
}

// A normal variable exceeds 5 about once in 3.5 million draws. Draws centred at 5 find that chance with 100,000.
func ExampleImportance() {
	q := distuv.Normal{Mu: 5, Sigma: 1, Src: rand.NewPCG(1, 2)}
	f, logW := make([]float64, 100_000), make([]float64, 100_000)
	for n := range f {
		x := q.Rand()
		logW[n] = distuv.UnitNormal.LogProb(x) - q.LogProb(x)
		if x > 5 {
			f[n] = 1
		}
	}
	fmt.Printf("%.0e, for a true %.2e\n", montecarlo.Importance(f, logW), distuv.UnitNormal.Survival(5))
	// Output: 3e-07, for a true 2.87e-07
}
