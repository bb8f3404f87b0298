package check

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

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
