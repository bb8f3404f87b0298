package check

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A Mistake pairs the value that a known error produces with its diagnosis.
type Mistake[V any] struct {
	Value V
	Why   string
}

// If returns the Mistake "an answer equal to value went wrong for this reason".
func If[V any](value V, why string) Mistake[V] { return Mistake[V]{value, why} }

// Close reports whether |got − want| ≤ tol·max(1, |want|). NaN is close to nothing.
func Close(got, want, tol float64) bool {
	return got == want || !math.IsInf(want, 0) && math.Abs(got-want) <= tol*max(1, math.Abs(want))
}

// Number returns nil if got is Close to want. Otherwise it returns the diagnosis
// of the first mistake that explains got, followed by the evidence. The text call
// describes the input, as in "Epsilon([1 2], [0.5 0.5])".
func Number(call string, got, want, tol float64, mistakes ...Mistake[float64]) error {
	same := func(a, b float64) bool { return Close(a, b, tol) }
	if same(got, want) {
		return nil
	}
	return diagnose(fmt.Sprintf("%s gave %.6g, and should give %.6g", call, got, want), got, []float64{got}, same, mistakes)
}

// Vector is Number for a slice.
func Vector(call string, got, want []float64, tol float64, mistakes ...Mistake[[]float64]) error {
	same := func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(x, y float64) bool { return Close(x, y, tol) })
	}
	if same(got, want) {
		return nil
	}
	evidence := fmt.Sprintf("%s gave %.5g, and should give %.5g", call, got, want)
	if len(got) != len(want) {
		evidence = fmt.Sprintf("%s gave %d numbers, and should give %d", call, len(got), len(want))
	}
	return diagnose(evidence, got, got, same, mistakes)
}

// Matrix is Number for a matrix.
func Matrix(call string, got *mat.Dense, want mat.Matrix, tol float64, mistakes ...Mistake[mat.Matrix]) error {
	r, c := want.Dims()
	if got == nil || got.IsEmpty() {
		return fmt.Errorf("%s gave no matrix, and should give one of size %d×%d", call, r, c)
	}
	same := func(a, b mat.Matrix) bool { return mat.EqualApprox(a, b, tol) }
	if same(got, want) {
		return nil
	}
	rows := Rows(got)
	evidence := fmt.Sprintf("%s gave %.4g, and should give %.4g", call, rows, Rows(want))
	return diagnose(evidence, mat.Matrix(got), slices.Concat(rows...), same, mistakes)
}

// Rows returns the rows of m, which print on one line.
func Rows(m mat.Matrix) [][]float64 {
	r, _ := m.Dims()
	rows := make([][]float64, r)
	for i := range rows {
		rows[i] = mat.Row(nil, i, m)
	}
	return rows
}

// diagnose puts the diagnosis on the first line and the evidence on the second,
// so that a marker can count diagnoses across a class.
func diagnose[V any](evidence string, got V, numbers []float64, same func(a, b V) bool, mistakes []Mistake[V]) error {
	for _, m := range mistakes {
		if same(got, m.Value) {
			return Diagnosis(m.Why, "%s", evidence)
		}
	}
	if slices.ContainsFunc(numbers, math.IsNaN) {
		return Diagnosis("the result holds NaN: look for 0/0, ∞ − ∞, or the log or root of a negative number", "%s", evidence)
	}
	return errors.New(evidence)
}

// Diagnosis returns an error of two lines: why, which names a mistake in words
// that do not depend on the input, and then the evidence for it.
func Diagnosis(why, evidence string, args ...any) error {
	return errors.New(why + "\n" + fmt.Sprintf(evidence, args...))
}

// Inputs lends copies of a check's inputs to an answer, and notices if the
// answer changes them. The zero value is ready to use.
type Inputs struct {
	unchanged []func() bool
}

// Slice returns a copy of xs to pass to an answer.
func (in *Inputs) Slice(xs []float64) []float64 {
	lent := slices.Clone(xs)
	in.unchanged = append(in.unchanged, func() bool { return slices.Equal(lent, xs) })
	return lent
}

// Dense returns a copy of m to pass to an answer.
func (in *Inputs) Dense(m mat.Matrix) *mat.Dense {
	lent := mat.DenseCopyOf(m)
	in.unchanged = append(in.unchanged, func() bool { return mat.Equal(lent, m) })
	return lent
}

// Or returns an error if a copy has been changed, and otherwise err.
func (in *Inputs) Or(err error) error {
	for _, unchanged := range in.unchanged {
		if !unchanged() {
			return Diagnosis("your function changed one of its arguments",
				"A slice or matrix is shared with the caller. Work on a copy: slices.Clone or mat.DenseCopyOf.")
		}
	}
	return err
}

// Repeat calls try with 0, 1, …, n−1, and returns its first error. Let the
// input grow with i, so that a student is shown a small failing case.
func Repeat(n int, try func(i int) error) error {
	for i := range n {
		if err := try(i); err != nil {
			return err
		}
	}
	return nil
}
