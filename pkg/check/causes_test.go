package check_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
)

// squaring asks for x², on the inputs of each criterion.
func squaring(criteria ...[]float64) (e check.Exercise[func(float64) float64]) {
	for _, xs := range criteria {
		e.Criteria = append(e.Criteria, check.Criterion[func(float64) float64]{Marks: 1, Test: func(_ *rand.Rand, f func(float64) float64) error {
			return check.Repeat(len(xs), func(i int) error {
				x := xs[i]
				return check.Number("Square", f(x), x*x, check.Tolerance, check.If(2*x, "doubled"), check.If(x*x*x, "cubed"), check.If(-x*x, "negated"))
			})
		}})
	}
	return e
}

func TestACauseMustExplainEveryInput(t *testing.T) {
	for name, c := range map[string]struct {
		inputs [][]float64
		answer func(float64) float64
		want   string // the first criterion's message
	}{
		"it does":                   {[][]float64{{1, 2, 3}, {4}}, func(x float64) float64 { return 2 * x }, "doubled\nSquare gave 2, and should give 1"},
		"only the first":            {[][]float64{{1, 3}}, func(x float64) float64 { return x + 1 }, "Square gave 2, and should give 1"},
		"only the first criterion":  {[][]float64{{1}, {3}}, func(x float64) float64 { return x + 1 }, "Square gave 2, and should give 1"},
		"only the failures":         {[][]float64{{3, -3}}, func(x float64) float64 { return x * math.Abs(x) }, "Square gave -9, and should give 9"},
		"two fit the first":         {[][]float64{{-1, 3}}, func(x float64) float64 { return -x * x }, "negated\nSquare gave -1, and should give 1"},
		"a later input gives NaN":   {[][]float64{{3, -3}}, func(x float64) float64 { return 2 * math.Pow(math.Sqrt(x), 2) }, "doubled\nSquare gave 6, and should give 9"},
		"a later input has a panic": {[][]float64{{1, 9}}, func(x float64) float64 { return []float64{0, 2}[int(x)] }, "doubled\nSquare gave 2, and should give 1"},
	} {
		if got := squaring(c.inputs...).Check(c.answer, 1).Criteria[0].Message; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOneAnswerRulesOutNothingForTheNext(t *testing.T) {
	e := squaring([]float64{1, 3})
	e.Check(func(x float64) float64 { return x * x }, 1)
	if got := e.Check(func(x float64) float64 { return 2 * x }, 1).Criteria[0].Message; !strings.HasPrefix(got, "doubled\n") {
		t.Errorf("got %q", got)
	}
}

func TestEvidenceShowsTheDifference(t *testing.T) {
	got, want := mat.NewDense(2, 2, []float64{7, 2, 3.5, 7}), mat.NewDense(2, 2, []float64{0, 2, 3, 0})
	for says, err := range map[string]error{
		"N gave 0.8891301, and should give 0.8891302":                  check.Number("N", 0.8891301, 0.8891302, 1e-9),
		"V gave [1 2.0000001], and should give [1 2]":                  check.Vector("V", []float64{1, 2.0000001}, []float64{1, 2}, 1e-9),
		"M gave 3.5 at (1, 0), and should give 3":                      check.Entries("M", got, want, func(i, j int) bool { return i != j }, 1e-9),
		"M gave a matrix of size 2×2, and should give one of size 1×2": check.Matrix("M", got, want.Slice(0, 1, 0, 2), 1e-9),
		"seen\nthe case": check.Judge(false, "seen", "the case", check.If(false, "a cause")),
	} {
		if err == nil || err.Error() != says {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if err := check.Entries("M", got, want, func(i, j int) bool { return i < j }, 1e-9); err != nil {
		t.Errorf("an entry that does not count was judged: %v", err)
	}
}
