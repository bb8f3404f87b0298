package markov_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/testkit/reference"
	"github.com/cribbook/crib/pkg/markov"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func matrixOf(rows ...[]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

type exactRows [][]reference.Number

func (r exactRows) dense() *mat.Dense {
	return mat.NewDense(len(r), len(r), reference.Floats(slices.Concat(r...)))
}

func TestReferenceMH(t *testing.T) {
	cases, tol := reference.Load[struct {
		P              []reference.Number
		Q1, Q2, T1, T2 exactRows
		Product        exactRows          `json:"T1_then_T2"`
		Imbalance      reference.Number   `json:"T1_then_T2_imbalance"`
		Biased         exactRows          `json:"state_dep"`
		Stationary     []reference.Number `json:"state_dep_stationary"`
	}, float64](t, "finite_chains")
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			pi := reference.Floats(c.P)
			for name, pair := range map[string][2]exactRows{"T1": {c.Q1, c.T1}, "T2": {c.Q2, c.T2}} {
				p := markov.MH(pi, pair[0].dense())
				reference.CompareAll(t, name, p.RawMatrix().Data, slices.Concat(pair[1]...), tol)
				reference.CompareAll(t, "π"+name, markov.Step(pi, p), c.P, tol)
				reference.Compare(t, name+" imbalance", markov.Imbalance(pi, p), 0, tol)
			}
			reference.Compare(t, "imbalance", markov.Imbalance(pi, c.Product.dense()), c.Imbalance, tol)
			law, err := markov.Stationary(c.Biased.dense())
			if err != nil {
				t.Fatal(err)
			}
			reference.CompareAll(t, "stationary", law, c.Stationary, tol)
		})
	}
}

func TestMHConvergesToARandomTarget(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 1; n <= 20; n++ {
		pi := markov.RandomLaw(rng, n)
		p := markov.MH(pi, markov.RandomMatrix(rng, n))
		got, err := markov.Stationary(p)
		if err != nil || !floats.EqualApprox(got, pi, 1e-12) || markov.Distances(markov.RandomLaw(rng, n), pi, p, 500)[500] > 1e-10 {
			t.Errorf("the chain for %v settles at %v, %v", pi, got, err)
		}
	}
}

func TestMHLeavesImpossibleStates(t *testing.T) {
	q := matrixOf([]float64{0, 1, 0}, []float64{0.5, 0, 0.5}, []float64{0, 1, 0})
	p := markov.MH([]float64{0, 0, 7}, q)
	if want := matrixOf([]float64{0, 1, 0}, []float64{0.5, 0, 0.5}, []float64{0, 0, 1}); !mat.Equal(p, want) {
		t.Errorf("got\n%v", mat.Formatted(p))
	}
	if pi, err := markov.Stationary(p); err != nil || !slices.Equal(pi, []float64{0, 0, 1}) {
		t.Errorf("Stationary = %v, %v", pi, err)
	}
}

func TestStationaryAcrossADeepValley(t *testing.T) {
	want := []float64{0.25, 1e-30, 0.75}
	q := matrixOf([]float64{0.5, 0.5, 0}, []float64{0.5, 0, 0.5}, []float64{0, 0.5, 0.5})
	got, err := markov.Stationary(markov.MH(want, q))
	if err != nil || !floats.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-13 }) {
		t.Errorf("got %v, %v", got, err)
	}
}

// With flip probabilities a and b, λ₂ = 1 − a − b and the distance from state 0 is |λ₂|ⁿ·a/(a+b).
func TestTwoStates(t *testing.T) {
	for _, c := range [][2]float64{{0.1, 0.3}, {0.9, 0.8}, {1, 1}, {0.5, 0.5}} {
		a, b := c[0], c[1]
		p, rate := matrixOf([]float64{1 - a, a}, []float64{b, 1 - b}), math.Abs(1-a-b)
		if gap, err := markov.SpectralGap(p); err != nil || math.Abs(gap-(1-rate)) > 1e-12 {
			t.Errorf("%v: gap = %v, %v", c, gap, err)
		}
		var want []float64
		for n := range 7 {
			want = append(want, math.Pow(rate, float64(n))*a/(a+b))
		}
		if got := markov.Distances([]float64{1, 0}, []float64{b / (a + b), a / (a + b)}, p, 6); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%v: distances = %v, want %v", c, got, want)
		}
	}
}

// Every pattern of possible steps on three states, against powers of the matrix.
func TestStructureByEnumeration(t *testing.T) {
	for pattern := range 7 * 7 * 7 {
		p := mat.NewDense(3, 3, nil)
		for x, steps := range []int{1 + pattern%7, 1 + pattern/7%7, 1 + pattern/49} {
			row := []float64{float64(steps & 1), float64(steps >> 1 & 1), float64(steps >> 2)}
			p.SetRow(x, floats.ScaleTo(row, 1/floats.Sum(row), row))
		}
		var power mat.Dense
		visits, returns := mat.NewDense(3, 3, nil), []int{}
		for n := 1; n <= 9; n++ {
			power.Pow(p, n)
			visits.Add(visits, &power)
			if power.At(0, 0) > 0 {
				returns = append(returns, n)
			}
		}
		period := 0
		for d := 1; d <= 3 && len(returns) > 0; d++ {
			if !slices.ContainsFunc(returns, func(n int) bool { return n%d != 0 }) {
				period = d
			}
		}
		irreducible := mat.Min(visits) > 0
		if markov.Irreducible(p) != irreducible || markov.Period(p, 0) != period {
			t.Fatalf("want irreducible %v and period %d for\n%v", irreducible, period, mat.Formatted(p))
		}
		if gap, err := markov.SpectralGap(p); err != nil || irreducible && (gap > 1e-9) != (period == 1) {
			t.Fatalf("gap = %v, %v with period %d for\n%v", gap, err, period, mat.Formatted(p))
		}
	}
}

func TestStationaryNamesTheProblem(t *testing.T) {
	for want, p := range map[string]*mat.Dense{
		"not unique":        matrixOf([]float64{1, 0}, []float64{0, 1}),
		"row 1 sums to 0.9": matrixOf([]float64{1, 0}, []float64{0.4, 0.5}),
		"[0,1] is -1":       matrixOf([]float64{2, -1}, []float64{0, 1}),
		"[0,0] is NaN":      matrixOf([]float64{math.NaN()}),
		"1×2":               matrixOf([]float64{0.5, 0.5}),
	} {
		if _, err := markov.Stationary(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func ExampleMH() {
	flip := mat.NewDense(2, 2, []float64{0, 1, 1, 0})
	p := markov.MH([]float64{1, 4}, flip)
	pi, _ := markov.Stationary(p)
	fmt.Println(p.RawMatrix().Data, pi)
	// Output: [0 1 0.25 0.75] [0.2 0.8]
}
