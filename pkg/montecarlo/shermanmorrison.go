package montecarlo

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// ErrSingular reports that a rank-one update has left a matrix without an inverse.
var ErrSingular = errors.New("montecarlo: 1 + vᵀA⁻¹u is zero or not a number, so A + uvᵀ has no inverse")

// ShermanMorrison returns the inverse of A + uvᵀ, given that of A, in O(N²) steps:
//
//	(A + uvᵀ)⁻¹ = A⁻¹ − A⁻¹u vᵀA⁻¹ / (1 + vᵀA⁻¹u).
func ShermanMorrison(inverse mat.Matrix, u, v mat.Vector) (*mat.Dense, error) {
	if r, c := inverse.Dims(); r != c || u.Len() != r || v.Len() != r {
		return nil, fmt.Errorf("montecarlo: A⁻¹ is %d×%d, but u and v have lengths %d and %d", r, c, u.Len(), v.Len())
	}
	var left, right mat.VecDense
	left.MulVec(inverse, u)      // A⁻¹u
	right.MulVec(inverse.T(), v) // (vᵀA⁻¹)ᵀ
	denominator := 1 + mat.Dot(v, &left)
	if !(math.Abs(denominator) > 1e-14) {
		return nil, ErrSingular
	}
	var updated mat.Dense
	updated.RankOne(inverse, -1/denominator, &left, &right)
	return &updated, nil
}
