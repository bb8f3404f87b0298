package langevin_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/langevin"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/target"
)

// compareSampled allows a mean of independent values five standard errors.
func compareSampled(t *testing.T, what string, values []float64, want reference.Number, tol float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(values, nil)
	reference.Compare(t, what, mean, want, tol+5*sd/math.Sqrt(float64(len(values))))
}

func TestAcceptanceRateMatchesTheReference(t *testing.T) {
	cases, tol := reference.Load[struct{ Nu, Tau, Rate reference.Number }, float64](t, "mala_acceptance_rate")
	for _, c := range cases {
		nu, tau := float64(c.Nu), float64(c.Tau)
		t.Run(fmt.Sprintf("ν=%g,τ=%g", nu, tau), func(t *testing.T) {
			rate, err := langevin.AcceptanceRate(nu, tau)
			if err != nil {
				t.Fatal(err)
			}
			reference.Compare(t, "the rate by quadrature", rate, c.Rate, tol)

			// Chains that start from exact draws are stationary and independent.
			rng, p := rand.New(rand.NewPCG(1, 2)), target.NewStudentT(nu)
			q := mcmc.NewLangevin(p.LogDensity, p.Score, tau)
			rates := make([]float64, 4000)
			for i := range rates {
				rates[i] = mcmc.Run(rng, mcmc.MALA(q), q.At(p.Draw(rng)), 50).AcceptanceRate()
			}
			compareSampled(t, "the simulated rate", rates, c.Rate, tol)
		})
	}
}

func compareVariance(t *testing.T, what string, got float64, want *reference.Number, tol float64) {
	t.Helper()
	if want != nil {
		reference.Compare(t, what, got, *want, tol)
	} else if !math.IsInf(got, 1) {
		t.Errorf("%s = %g, want +Inf", what, got)
	}
}

func TestStationaryMatchesTheReference(t *testing.T) {
	type ulaCase struct {
		Nu, Tau  reference.Number
		Inside   *reference.Number `json:"p_abs_lt_1"`
		Outside  *reference.Number `json:"p_abs_gt_3"`
		Variance *reference.Number
		Target   []*reference.Number
	}
	cases, tol := reference.Load[ulaCase, float64](t, "ula_stationary")
	for _, c := range cases {
		nu, tau := float64(c.Nu), float64(c.Tau)
		t.Run(fmt.Sprintf("ν=%g,τ=%g", nu, tau), func(t *testing.T) {
			law, err := langevin.Stationary(nu, tau)
			if err != nil {
				t.Fatal(err)
			}
			reference.Compare(t, "P(|x|<1)", law.Within(1), *c.Inside, tol)
			reference.Compare(t, "P(|x|>3)", 1-law.Within(3), *c.Outside, tol)
			compareVariance(t, "the variance", law.Variance(), c.Variance, tol)

			p := target.NewStudentT(nu)
			reference.Compare(t, "the target's P(|x|<1)", p.CDF(1)-p.CDF(-1), *c.Target[0], tol)
			reference.Compare(t, "the target's P(|x|>3)", 2*p.CDF(-3), *c.Target[1], tol)
			compareVariance(t, "the target's variance", p.Variance(), c.Target[2], tol)

			// ULA keeps the target's tails, so from exact draws only the middle
			// has to settle, and the first half of each run lets it.
			rng, q := rand.New(rand.NewPCG(3, 4)), mcmc.NewLangevin(p.LogDensity, p.Score, tau)
			steps := 2 * int(100/min(1, tau))
			for _, sampler := range []struct {
				name            string
				transition      mcmc.Transition[mcmc.Point[float64]]
				inside, outside reference.Number
			}{
				{"ULA", mcmc.ULA(q), *c.Inside, *c.Outside},
				{"MALA", mcmc.MALA(q), *c.Target[0], *c.Target[1]},
			} {
				inside, outside := make([]float64, 1000), make([]float64, 1000)
				for i := range inside {
					for _, x := range mcmc.Run(rng, sampler.transition, q.At(p.Draw(rng)), steps).States[steps/2:] {
						if math.Abs(x.X) < 1 {
							inside[i] += 2 / float64(steps)
						} else if math.Abs(x.X) > 3 {
							outside[i] += 2 / float64(steps)
						}
					}
				}
				compareSampled(t, sampler.name+"'s sampled P(|x|<1)", inside, sampler.inside, tol)
				compareSampled(t, sampler.name+"'s sampled P(|x|>3)", outside, sampler.outside, tol)
			}
		})
	}
}

// A stationary step leaves E[x²] alone, which for b = −score comes to
// E[xb − τb²/2] = 1. With infinite variance the tails supply the same identity.
func TestStationaryLawBalancesDriftAndNoise(t *testing.T) {
	for _, c := range [][2]float64{{0.5, 0.3}, {1, 3}, {2.5, 0.01}, {8, 5}, {5, 12}, {1000, 1}} {
		nu, tau := c[0], c[1]
		law, err := langevin.Stationary(nu, tau)
		if err != nil {
			t.Fatal(err)
		}
		p := target.NewStudentT(nu)
		expect := func(f func(float64) float64) float64 {
			return quad.Fixed(func(u float64) float64 {
				x := math.Sinh(u)
				return 2 * f(x) * law.Density(x) * math.Cosh(u)
			}, 0, 40, 200, nil, 0)
		}
		what := fmt.Sprintf("at ν=%g, τ=%g, ", nu, tau)
		reference.Compare(t, what+"the total probability", expect(func(float64) float64 { return 1 }), 1, 1e-5)
		reference.Compare(t, what+"the balance", expect(func(x float64) float64 {
			b := -p.Score(x)
			return x*b - tau*b*b/2
		}), 1, 1e-5)
		between := 2 * quad.Fixed(law.Density, 100, 1000, 100, nil, 0)
		reference.Compare(t, what+"P(100<|x|<1000)", law.Within(1000)-law.Within(100), reference.Number(between), 1e-5)
	}
}

func TestParametersOutOfRangeAreNamed(t *testing.T) {
	for _, c := range []struct {
		nu, tau float64
		want    string
	}{{0, 1, "ν is 0"}, {math.NaN(), 1, "ν is NaN"}, {5, -1, "τ is -1"}, {5, 1e9, "τ is 1e+09"}} {
		_, rateErr := langevin.AcceptanceRate(c.nu, c.tau)
		_, lawErr := langevin.Stationary(c.nu, c.tau)
		for _, err := range []error{rateErr, lawErr} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error that says %q", err, c.want)
			}
		}
	}
	if _, err := langevin.Stationary(0.1, 50); err == nil || !strings.Contains(err.Error(), "smaller step") {
		t.Errorf("got %v, want a refusal of the grid", err)
	}
}

func ExampleStationary() {
	law, _ := langevin.Stationary(5, 0.5)
	p := target.NewStudentT(5)
	fmt.Printf("P(|x| < 1) is %.3f under ULA and %.3f under the target\n", law.Within(1), p.CDF(1)-p.CDF(-1))
	// Output: P(|x| < 1) is 0.554 under ULA and 0.637 under the target
}

func ExampleAcceptanceRate() {
	rate, _ := langevin.AcceptanceRate(5, 0.5)
	fmt.Printf("%.3f\n", rate)
	// Output: 0.930
}
