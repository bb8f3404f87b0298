package mcmc_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/mcmc"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

// ar1Trace returns a stationary AR(1) series of unit variance, whose ρₖ is φᵏ.
func ar1Trace(rng *rand.Rand, phi float64, n int) []float64 {
	x := []float64{rng.NormFloat64()}
	for len(x) < n {
		x = append(x, phi*x[len(x)-1]+math.Sqrt(1-phi*phi)*rng.NormFloat64())
	}
	return x
}

func TestDiagnosticsAgreeWithArviZ(t *testing.T) {
	data, err := os.ReadFile("testdata/arviz.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct {
			Name                  string
			ESS, Bulk, MCSE, RHat *float64
			Traces                [][]float64
		}
	}
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("read %d cases: %v", len(file.Cases), err)
	}
	for _, c := range file.Cases {
		compare := func(what string, got float64, want *float64) {
			if !scalar.EqualWithinRel(got, *want, 1e-9) {
				t.Errorf("%s: %s = %v, and ArviZ gives %v", c.Name, what, got, *want)
			}
		}
		compare("ESS", mcmc.ESS(c.Traces...), c.ESS)
		compare("BulkESS", mcmc.BulkESS(c.Traces...), c.Bulk)
		compare("MCSE", mcmc.MCSE(c.Traces...), c.MCSE)
		if len(c.Traces) > 1 { // ArviZ gives no R̂ for one chain
			compare("RHat", mcmc.RHat(c.Traces...), c.RHat)
		}
	}
}

func TestDiagnosticsOnAR1(t *testing.T) {
	const n = 50_000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, phi := range []float64{-0.5, 0, 0.5, 0.9} {
		a, b := ar1Trace(rng, phi, n), ar1Trace(rng, phi, n)
		for k, rho := range mcmc.Autocorrelation(a, 10) {
			if want := math.Pow(phi, float64(k)); math.Abs(rho-want) > 0.04 {
				t.Errorf("φ = %v: ρ at lag %d is %v, want %v", phi, k, rho, want)
			}
		}
		ess := 2 * n * (1 - phi) / (1 + phi)
		got := []float64{mcmc.ESS(a, b) / ess, mcmc.BulkESS(a, b) / ess, mcmc.MCSE(a, b) * math.Sqrt(ess)}
		if !floats.EqualApprox(got, []float64{1, 1, 1}, 0.12) {
			t.Errorf("φ = %v: ESS, BulkESS and MCSE are %.3f times their closed forms", phi, got)
		}
		if r := mcmc.RHat(a, b); !(math.Abs(r-1) < 0.005) {
			t.Errorf("φ = %v: R̂ = %v", phi, r)
		}
	}
}

func TestMCSECoversTheMean(t *testing.T) {
	rng, covered := rand.New(rand.NewPCG(3, 4)), 0
	for range 400 {
		if x := ar1Trace(rng, 0.8, 1000); math.Abs(stat.Mean(x, nil)) < 1.96*mcmc.MCSE(x) {
			covered++
		}
	}
	if covered < 364 || covered > 394 {
		t.Errorf("%d of 400 95%% intervals held the mean", covered)
	}
}

func TestAutocorrelationByHand(t *testing.T) {
	if got := mcmc.Autocorrelation([]float64{1, 2, 3, 4}, math.MaxInt); !floats.EqualApprox(got, []float64{1, 0.25, -0.3, -0.45}, 1e-12) {
		t.Errorf("got %v", got)
	}
	if got := mcmc.Autocorrelation(slices.Repeat([]float64{0.1}, 7), 1); !math.IsNaN(got[1]) {
		t.Errorf("a constant trace gave %v", got)
	}
}

func TestAutocorrelationMatchesThePlainSum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 63, 64, 65, 300} {
		x := mcmc.Run(rng, mcmc.Unadjusted[float64]{Proposal: mcmc.RandomWalk{Sigma: 1}}, 50, n).States
		mean, variance := stat.PopMeanVariance(x, nil)
		for k, got := range mcmc.Autocorrelation(x, n) {
			want := 0.0
			for i := range n - k {
				want += (x[i] - mean) * (x[i+k] - mean) / (float64(n) * variance)
			}
			if !(math.Abs(got-want) < 1e-10) {
				t.Fatalf("of %d values, the correlation at lag %d is %g, want %g", n, k, got, want)
			}
		}
	}
}

func TestDiagnosticsOfUselessTraces(t *testing.T) {
	for name, f := range map[string]func(...[]float64) float64{"ESS": mcmc.ESS, "BulkESS": mcmc.BulkESS, "MCSE": mcmc.MCSE, "RHat": mcmc.RHat} {
		for _, traces := range [][][]float64{nil, {{}}, {{1, 2, 3}}, {{2, 2, 2, 2}}, {{1, 2, 3, math.NaN()}}, {{1, 2, 3, math.Inf(1)}}} {
			if got := f(traces...); !math.IsNaN(got) {
				t.Errorf("%s(%v) = %v, want NaN", name, traces, got)
			}
		}
		expect.Panic(t, "equally long", func() { f([]float64{1, 2, 3, 4}, []float64{1, 2, 3, 4, 5}) })
	}
	if r := mcmc.RHat([]float64{1, 1, 1, 1}, []float64{2, 2, 2, 2}); !(r > 100) {
		t.Errorf("two stuck chains have R̂ = %v", r)
	}
}

// Each value is repeated four times, so about a quarter of them are worth having.
func ExampleESS() {
	rng := rand.New(rand.NewPCG(1, 2))
	var trace []float64
	for range 10_000 {
		x := rng.NormFloat64()
		trace = append(trace, x, x, x, x)
	}
	fmt.Printf("%.0f steps for each effective sample\n", float64(len(trace))/mcmc.ESS(trace))
	// Output: 4 steps for each effective sample
}
