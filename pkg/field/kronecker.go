package field

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Kronecker returns (A ⊗ B) v without forming A ⊗ B. If v holds the rows of a
// matrix V, one after another, then the result holds those of A V Bᵀ.
func Kronecker(A, B *mat.Dense, v []float64) []float64 {
	rows, inner := A.Dims()
	cols, innerCols := B.Dims()
	if len(v) != inner*innerCols {
		panic(fmt.Sprintf("field: A ⊗ B has %d columns, but v has %d values", inner*innerCols, len(v)))
	}
	var half mat.Dense
	half.Mul(mat.NewDense(inner, innerCols, v), B.T()) // V Bᵀ
	result := make([]float64, rows*cols)
	for i := range rows { // row i of the result is a combination of the rows of V Bᵀ
		for k, a := range A.RawRowView(i) {
			floats.AddScaled(result[i*cols:(i+1)*cols], a, half.RawRowView(k))
		}
	}
	return result
}
