package check

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Tolerance is the tolerance that the course's exercises state. It forgives
// rounding, and the jitter that people add to a matrix before they invert it.
const Tolerance = 1e-4

// Close reports whether |got − want| ≤ tol·max(1, |want|). NaN is close to nothing.
func Close(got, want, tol float64) bool {
	return got == want || !math.IsInf(want, 0) && math.Abs(got-want) <= tol*max(1, math.Abs(want))
}

// Number returns nil if got is Close to want. Otherwise it returns the evidence,
// after the diagnosis of the first [Mistake] that explains got. The text call
// describes the input, as in "Epsilon([1 2], [0.5 0.5])".
func Number(call string, got, want, tol float64, mistakes ...Mistake[float64]) error {
	return compare(got, want, tol, mistakes, func(v float64) []float64 { return []float64{v} }, func(_, digits int) string {
		return fmt.Sprintf("%s gave %.*g, and should give %.*g", call, digits, got, digits, want)
	})
}

// Vector is Number for a slice.
func Vector(call string, got, want []float64, tol float64, mistakes ...Mistake[[]float64]) error {
	return compare(got, want, tol, mistakes, func(v []float64) []float64 { return v }, func(_, digits int) string {
		if len(got) != len(want) {
			return fmt.Sprintf("%s gave %d numbers, and should give %d", call, len(got), len(want))
		}
		return fmt.Sprintf("%s gave %.*g, and should give %.*g", call, digits, got, digits, want)
	})
}

// Matrix is Number for a matrix.
func Matrix(call string, got *mat.Dense, want mat.Matrix, tol float64, mistakes ...Mistake[mat.Matrix]) error {
	if err := sameShape(call, got, want); err != nil {
		return err
	}
	numbers := func(m mat.Matrix) []float64 { return slices.Concat(Rows(m)...) }
	return compare(mat.Matrix(got), want, tol, mistakes, numbers, func(_, digits int) string {
		return fmt.Sprintf("%s gave %.*g, and should give %.*g", call, digits, Rows(got), digits, Rows(want))
	})
}

// Entries is Matrix for only the entries that count. Its evidence is the first
// wrong one, so it also suits a matrix that is too large to print.
func Entries(call string, got *mat.Dense, want mat.Matrix, counts func(i, j int) bool, tol float64, mistakes ...Mistake[mat.Matrix]) error {
	if err := sameShape(call, got, want); err != nil {
		return err
	}
	var places [][2]int
	rows, cols := want.Dims()
	for k := range rows * cols {
		if i, j := k/cols, k%cols; counts(i, j) {
			places = append(places, [2]int{i, j})
		}
	}
	numbers := func(m mat.Matrix) (entries []float64) {
		for _, at := range places {
			entries = append(entries, m.At(at[0], at[1]))
		}
		return entries
	}
	return compare(mat.Matrix(got), want, tol, mistakes, numbers, func(wrong, digits int) string {
		i, j := places[wrong][0], places[wrong][1]
		return fmt.Sprintf("%s gave %.*g at (%d, %d), and should give %.*g", call, digits, got.At(i, j), i, j, digits, want.At(i, j))
	})
}

func sameShape(call string, got *mat.Dense, want mat.Matrix) error {
	rows, cols := want.Dims()
	if got == nil || got.IsEmpty() {
		return fmt.Errorf("%s gave no matrix, and should give one of size %d×%d", call, rows, cols)
	}
	if r, c := got.Dims(); r != rows || c != cols {
		return fmt.Errorf("%s gave a matrix of size %d×%d, and should give one of size %d×%d", call, r, c, rows, cols)
	}
	return nil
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

// compare judges values by their numbers. If they differ, evidence is given the
// index of the first wrong number, and enough digits to show that it is wrong.
func compare[V any](got, want V, tol float64, mistakes []Mistake[V], numbers func(V) []float64, evidence func(wrong, digits int) string) error {
	gave, right := numbers(got), numbers(want)
	same := func(other []float64) bool {
		return slices.EqualFunc(gave, other, func(x, y float64) bool { return Close(x, y, tol) })
	}
	var matches []Mistake[bool]
	for _, m := range mistakes {
		// An answer that breaks down may have made a mistake as well, and a mistake
		// that gives NaN can be written so that it does not. Neither rules it out.
		value := numbers(m.Value)
		if !slices.ContainsFunc(value, math.IsNaN) && (finite(gave) || !finite(value)) {
			matches = append(matches, If(same(value), m.Why))
		}
	}
	if same(right) {
		return Judge(true, "", "", matches...)
	}
	symptom, wrong, digits := "", 0, 6
	if slices.ContainsFunc(gave, math.IsNaN) {
		symptom = "the result holds NaN: look for 0/0, ∞ − ∞, or the log or root of a negative number"
	}
	if len(gave) == len(right) {
		for Close(gave[wrong], right[wrong], tol) {
			wrong++
		}
		for digits < 17 && fmt.Sprintf("%.*g", digits, gave[wrong]) == fmt.Sprintf("%.*g", digits, right[wrong]) {
			digits++
		}
	}
	return Judge(false, symptom, evidence(wrong, digits), matches...)
}

func finite(xs []float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
