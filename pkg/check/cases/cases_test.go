package cases_test

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check/cases"
)

func TestValuesComeBack(t *testing.T) {
	for _, value := range []any{
		-0.1, 1e-300, math.Inf(-1), 3.0, -7, uint8(3), true, []bool{true, false}, []float64{}, [2]int{1, 2}, [][]float64{{1}, {}, {2, 3}},
		mat.NewVecDense(2, []float64{1, 2}), mat.NewDense(1, 2, []float64{1, 2}), []*mat.SymDense{mat.NewSymDense(2, []float64{1, 2, 2, 3})},
		mat.NewTriDense(2, mat.Lower, []float64{1, 0, 2, 3}), mat.NewDiagDense(2, []float64{1, 2}),
	} {
		in, from, to := cases.Inputs{}, reflect.New(reflect.TypeOf(value)), reflect.New(reflect.TypeOf(value))
		from.Elem().Set(reflect.ValueOf(value))
		in.Write("x", from.Interface())
		if in.Read("x", to.Interface()); !reflect.DeepEqual(to.Elem().Interface(), value) {
			t.Errorf("%v was written as %s, and read as %v", value, in["x"], to.Elem())
		}
	}
}

func TestResultsOfAnyType(t *testing.T) {
	type estimate struct {
		Mean  float64
		N     int
		cache []float64
	}
	out := cases.Function{}.Call(func() (estimate, mat.Dense, mat.Matrix, *mat.Dense, error, error) {
		return estimate{2, 3, []float64{1}}, *mat.NewDense(1, 1, []float64{4}), mat.NewDense(1, 2, []float64{5, 6}).T(), nil, nil, errors.New("no")
	}, nil)
	if want := []cases.Value{"[2. 3]", "[[4.]]", "[[5.] [6.]]", "nil", "nil", "error"}; !reflect.DeepEqual(out.Results, want) {
		t.Errorf("got %+v", out)
	}
}

func TestComparisons(t *testing.T) {
	for _, c := range []struct {
		want, got cases.Value
		upTo      string
		relative  bool
		right     bool
	}{
		{"2.", "2.00019", "", false, true},
		{"2.", "2.00021", "", false, false},
		{"0.02", "0.02009", "", false, true},
		{"1e-09", "0.", "", false, false},
		{"1e-17", "-2e-16", "", false, true}, // both are zero but for rounding
		{"1e-17", "-2e-16", "", true, false},
		{"[1e+15 0.]", "[1e+15 0.25]", "", false, true},
		{"[1000. 0.]", "[1000. 0.001]", "", false, false},
		{"100000", "100001", "", false, false},
		{"-Inf", "-Inf", "", false, true},
		{"-Inf", "-1e+300", "", false, false},
		{"1.", "NaN", "", false, false},
		{"[1. 2.]", "[[1. 2.]]", "", false, false},
		{"[1. 2.]", "]]][", "", false, false},
		{"[-Inf 1. 2.]", "[-Inf 1001. 1002.]", "constant", false, true},
		{"[1. 2.]", "[1000. 1001.01]", "constant", false, false},
		{"[1. 2.]", "[+Inf +Inf]", "constant", false, false},
		{"[1. -2.]", "[1e-30 -2e-30]", "factor", false, true},
		{"[1. -2.]", "[-1. 2.]", "factor", false, false},
		{"[1. -2.]", "[0. 0.]", "factor", false, false},
	} {
		r := cases.Record{Results: []string{""}, Criteria: []cases.Criterion{{
			Tolerance: 1e-4, Relative: c.relative, Compare: []cases.Comparison{{UpTo: c.upTo}}, Cases: []cases.Case{{Want: []cases.Value{c.want}}},
		}}}
		if found := r.Judge(0, []cases.Output{{Results: []cases.Value{c.got}}}); found.Right != c.right {
			t.Errorf("%+v: got %+v", c, found)
		}
		if r.Judge(0, nil).Right || r.Judge(0, make([]cases.Output, 1)).Right {
			t.Errorf("%+v: no results pass", c)
		}
	}
}
