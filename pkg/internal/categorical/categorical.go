// Package categorical draws one of the outcomes 0, 1, …, k−1.
package categorical

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// A Law gives each outcome a share of an interval, in proportion to its weight.
type Law struct {
	ends []float64 // outcome i has the share from ends[i−1] up to ends[i]
}

// New returns the law P(i) = wᵢ / Σⱼ wⱼ. It panics unless that is a distribution.
func New(w []float64) Law {
	if total := floats.Sum(w); !(total > 0) || math.IsInf(total, 1) || floats.Min(w) < 0 {
		panic(fmt.Sprintf("the weights %v must be non-negative, finite and not all zero", w))
	}
	return Law{floats.CumSum(make([]float64, len(w)), w)}
}

// Draw returns the outcome whose share holds a uniform point. An outcome of
// weight 0 has an empty share, so it is never drawn.
func (l Law) Draw(rng *rand.Rand) int {
	last := len(l.ends) - 1
	u := l.ends[last] * rng.Float64()
	return sort.Search(last, func(i int) bool { return u < l.ends[i] })
}

// IsLaw reports whether p holds probabilities that sum to 1, but for rounding.
func IsLaw(p []float64) bool {
	return math.Abs(floats.Sum(p)-1) <= 1e-9 && floats.Min(p) >= 0
}
