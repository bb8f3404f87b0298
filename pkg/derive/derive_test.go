package derive_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/derive"
)

type pair struct{ A, B float64 }

func randomPair(rng *rand.Rand, _ int) pair { return pair{rng.NormFloat64(), rng.NormFloat64()} }

func square() *derive.Derivation[pair, float64] {
	return derive.From(randomPair, `(a+b)^2`, func(p pair) float64 { return (p.A + p.B) * (p.A + p.B) })
}

func TestRelations(t *testing.T) {
	type chain = *derive.Derivation[pair, float64]
	expanded := func(p pair) float64 { return p.A*p.A + 2*p.A*p.B + p.B*p.B }
	bound := func(p pair) float64 { return 2*p.A*p.A + 2*p.B*p.B }
	withoutB2 := func(p pair) float64 { return p.A*p.A + 2*p.A*p.B }
	newA := func(rng *rand.Rand, p pair) pair { return pair{rng.NormFloat64(), p.B} }
	newB := func(rng *rand.Rand, p pair) pair { return pair{p.A, rng.NormFloat64()} }
	for name, c := range map[string]struct {
		add   func(chain)
		holds bool
	}{
		"equal":            {func(d chain) { d.Equal("", "", expanded) }, true},
		"unequal":          {func(d chain) { d.Equal("", "", bound) }, false},
		"slightly unequal": {func(d chain) { d.Equal("", "", func(p pair) float64 { return expanded(p) + 1e-6 }) }, false},
		"at most":          {func(d chain) { d.AtMost("", "", bound) }, true},
		"not at most":      {func(d chain) { d.AtMost("", "", withoutB2) }, false},
		"at least":         {func(d chain) { d.AtLeast("", "", withoutB2) }, true},
		"not at least":     {func(d chain) { d.AtLeast("", "", bound) }, false},
		"constant in a":    {func(d chain) { d.UpToConstant("", "", withoutB2, newA) }, true},
		"varies with b":    {func(d chain) { d.UpToConstant("", "", withoutB2, newB) }, false},
		"NaN":              {func(d chain) { d.AtMost("", "", func(pair) float64 { return math.NaN() }) }, false},
		"infinity":         {func(d chain) { d.Equal("", "", func(pair) float64 { return math.Inf(1) }) }, false},
	} {
		d := square()
		c.add(d)
		if err := d.Check().Err(); (err == nil) != c.holds {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type matrices struct{ A, B *mat.Dense }

func randomMatrices(rng *rand.Rand, size int) matrices {
	draw := func() *mat.Dense {
		m := mat.NewDense(size, size, nil)
		m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
		return m
	}
	return matrices{draw(), draw()}
}

func TestFirstFalseStepAndSmallestCounterexample(t *testing.T) {
	d := derive.From(randomMatrices, `(AB)^{-1}`, func(m matrices) mat.Matrix { return derive.Inverse(derive.Times(m.A, m.B)) })
	d.Equal(`B^{-1}A^{-1}`, "", func(m matrices) mat.Matrix { return derive.Times(derive.Inverse(m.B), derive.Inverse(m.A)) })
	d.Equal(`A^{-1}B^{-1}`, "", func(m matrices) mat.Matrix { return derive.Times(derive.Inverse(m.A), derive.Inverse(m.B)) })
	d.Equal(`A`, "", func(m matrices) mat.Matrix { return m.A })
	f := d.Check().Failure
	if f == nil || f.Step != 2 || len(strings.Fields(f.Here)) != 4 || !strings.HasPrefix(f.Instance, "A = [[") {
		t.Errorf("want a 2×2 counterexample at step 2, got %+v", f)
	}
}

func TestShapesMustAgree(t *testing.T) {
	d := derive.From(randomPair, "", func(pair) mat.Matrix { return derive.Ones(2) })
	d.Equal("", "", func(pair) mat.Matrix { return derive.Ones(2).T() })
	if d.Check().Err() == nil {
		t.Error("a column was equal to a row")
	}
	v := derive.From(randomPair, "", func(p pair) []float64 { return []float64{p.A, p.B} })
	v.Equal("", "", func(p pair) []float64 { return []float64{p.A} })
	if v.Check().Err() == nil {
		t.Error("vectors of different lengths were equal")
	}
}

func Example() {
	d := square()
	d.Equal(`a^2 + 2ab + b^2`, "multiply out", func(p pair) float64 { return p.A*p.A + 2*p.A*p.B + p.B*p.B })
	d.Equal(`a^2 + b^2`, "wishful thinking", func(p pair) float64 { return p.A*p.A + p.B*p.B })
	report := d.Check()
	fmt.Println("stopped at:", report.Steps[report.Failure.Step].Why)
	// Output: stopped at: wishful thinking
}

func ExampleScalar() {
	one := derive.Ones(3)
	C := derive.Plus(derive.Scaled(2, derive.Identity(3)), derive.Times(one, one.T()))
	w := derive.Column([]float64{1, 0, 1})
	fmt.Println(derive.Scalar(w.T(), C, w))
	// Output: 8
}
