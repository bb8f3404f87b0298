package check_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
)

type lastFunc = func(xs []float64) float64

func lastOf(xs ...float64) func(*rand.Rand, lastFunc) error {
	return func(_ *rand.Rand, answer lastFunc) error {
		var in check.Inputs
		got := answer(in.Slice(xs))
		return in.Or(check.Number(fmt.Sprintf("Last(%v)", xs), got, xs[len(xs)-1], 1e-12, check.If(xs[0], "that is the first")))
	}
}

var last = check.Exercise[lastFunc]{ID: "last", Func: "Last", Criteria: []check.Criterion[lastFunc]{
	{Name: "one number", Marks: 1, Test: lastOf(5)},
	{Name: "several", Marks: 2, Test: lastOf(1, 2, 3)},
}}

func TestVerdicts(t *testing.T) {
	var finished atomic.Bool
	defer finished.Store(true)
	for _, c := range []struct {
		answer any
		status check.Status
		marks  int
		says   string
	}{
		{func(xs []float64) float64 { return xs[len(xs)-1] }, check.Passed, 3, ""},
		{func([]float64) float64 { panic(check.Stub) }, check.NotAttempted, 0, "keep the name Last"},
		{func(xs []float64) float64 { return xs[0] }, check.Failed, 1, "that is the first\nLast([1 2 3]) gave 1"},
		{func(xs []float64) float64 { return xs[2] }, check.Failed, 2, "panicked: runtime error: index out of range"},
		{func([]float64) float64 { return math.NaN() }, check.Failed, 0, "holds NaN"},
		{func(xs []float64) float64 { defer clear(xs); return xs[len(xs)-1] }, check.Failed, 0, "changed one of its arguments"},
		{func([]float64) float64 { runtime.Goexit(); return 0 }, check.Failed, 0, "without returning"},
		{func([]float64) float64 { panic(strings.Repeat("long", 1e5)) }, check.Failed, 0, "…"},
		{func([]int) int { return 0 }, check.Failed, 0, "asks for func([]float64) float64"},
		{func([]float64) float64 {
			for !finished.Load() {
				runtime.Gosched()
			}
			return 0
		}, check.Failed, 0, "did not finish"},
	} {
		r := last.Check(c.answer, 1)
		if earned, available := r.Marks(); r.Status != c.status || earned != c.marks || available != 3 || !strings.Contains(fmt.Sprint(r), c.says) {
			t.Errorf("got %+v, want %s with %d marks, saying %q", r, c.status, c.marks, c.says)
		}
	}
}

func TestShapes(t *testing.T) {
	square := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	for want, err := range map[string]error{
		"<nil>":          check.Matrix("M", square, square, 0),
		"transposed":     check.Matrix("M", square, square.T(), 0, check.If[mat.Matrix](square, "transposed")),
		"no matrix":      check.Matrix("M", nil, square, 0),
		"gave 1 numbers": check.Vector("V", []float64{1}, []float64{1, 2}, 0),
		"give -Inf":      check.Number("N", 0, math.Inf(-1), 1e-9),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
