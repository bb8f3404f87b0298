package probit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/probit"
	"gonum.org/v1/gonum/stat"
)

// relative reads a tolerance such as "1e-12, purely relative", and returns its comparison.
func relative(t *testing.T, tolerance any) func(what string, got, want float64) {
	number, _, _ := strings.Cut(fmt.Sprint(tolerance), ",")
	tol, err := strconv.ParseFloat(number, 64)
	if err != nil {
		t.Fatal(err)
	}
	return func(what string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tol*math.Abs(want)) {
			t.Errorf("%s = %.15g, want %.15g within a relative %g", what, got, want, tol)
		}
	}
}

func TestLogPhiReference(t *testing.T) {
	cases, tol := reference.Load[struct {
		Z      float64
		LogPhi float64 `json:"log_phi"`
	}, any](t, "log_phi")
	for _, c := range cases {
		relative(t, tol)(fmt.Sprintf("LogPhi(%v)", c.Z), probit.LogPhi(c.Z), c.LogPhi)
	}
}

func TestTruncatedNormalReference(t *testing.T) {
	cases, tol := reference.Load[struct {
		A, Variance float64
		Excess      float64 `json:"mean_minus_a"`
	}, any](t, "truncated_normal")
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range cases {
		excess, variance := probit.TruncatedMoments(c.A)
		relative(t, tol)(fmt.Sprintf("the excess over %v", c.A), excess, c.Excess)
		relative(t, tol)(fmt.Sprintf("the variance above %v", c.A), variance, c.Variance)

		const n = 200_000
		over, squares := make([]float64, n), make([]float64, n)
		for i := range n {
			over[i] = probit.TruncatedNormal(rng, c.A) - c.A
			squares[i] = (over[i] - c.Excess) * (over[i] - c.Excess)
		}
		nearMean(t, fmt.Sprintf("the sampled excess over %v", c.A), over, c.Excess)
		nearMean(t, fmt.Sprintf("the sampled variance above %v", c.A), squares, c.Variance)
	}
}

// nearMean fails unless independent values average to want within five standard errors.
func nearMean(t *testing.T, what string, values []float64, want float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(values, nil)
	if se := sd / math.Sqrt(float64(len(values))); !(math.Abs(mean-want) <= 5*se+1e-9) {
		t.Errorf("%s = %.6g ± %.2g, want %.6g", what, mean, se, want)
	}
}

// P(Z > z | Z > a) is uniform, so its first three powers average 1/2, 1/3 and 1/4.
func TestTruncatedNormalHasTheRightLaw(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, a := range []float64{math.Inf(-1), -1, 0, 1e-9, 0.4, 8.3, 38, 1e4} {
		var powers [3][]float64
		for range 30_000 {
			z := probit.TruncatedNormal(rng, a)
			if !(z > a) {
				t.Fatalf("drew %v, which is not above %v", z, a)
			}
			for p := range powers {
				powers[p] = append(powers[p], math.Exp(float64(p+1)*(probit.LogPhi(-z)-probit.LogPhi(-a))))
			}
		}
		for p := range powers {
			nearMean(t, fmt.Sprintf("moment %d above %v", p+1, a), powers[p], 1/float64(p+2))
		}
	}
}

func TestBranchesMeet(t *testing.T) {
	for _, z := range []float64{-30, 0} {
		below, above := probit.LogPhi(math.Nextafter(z, -100)), probit.LogPhi(math.Nextafter(z, 100))
		relative(t, 1e-14)(fmt.Sprintf("LogPhi just below %v", z), below, above)
	}
	e1, v1 := probit.TruncatedMoments(math.Nextafter(4, 0))
	e2, v2 := probit.TruncatedMoments(4)
	relative(t, 1e-11)("the excess just below 4", e1, e2)
	relative(t, 1e-11)("the variance just below 4", v1, v2)
}

func TestExtremeArguments(t *testing.T) {
	rng, inf := rand.New(rand.NewPCG(3, 3)), math.Inf(1)
	excess, variance := probit.TruncatedMoments(-inf)
	got := fmt.Sprint(probit.LogPhi(-inf), probit.LogPhi(inf) == 0, probit.LogPhi(math.NaN()), excess, variance,
		probit.TruncatedNormal(rng, inf), probit.TruncatedNormal(rng, math.NaN()), probit.TruncatedNormal(rng, 1e300))
	if want := "-Inf true NaN +Inf 1 NaN NaN 1e+300"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
