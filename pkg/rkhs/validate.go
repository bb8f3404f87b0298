package rkhs

import (
	"fmt"
	"math"
)

// validate returns an error that names the first thing wrong with a fit's arguments.
func (p Poisson) validate(xs [][]float64, y []float64) error {
	switch {
	case p.Kernel == nil:
		return fmt.Errorf("rkhs: Kernel is not set")
	case p.Lambda <= 0 || !finite(p.Lambda):
		return fmt.Errorf("rkhs: λ (Lambda) is %v, but must be positive and finite", p.Lambda)
	case p.Method != Auto && p.Method != Dense && p.Method != LowRank:
		return fmt.Errorf("rkhs: Method is %q, but must be Auto, Dense or LowRank", p.Method)
	case p.RankTolerance != 0 && (p.RankTolerance < 1e-15 || p.RankTolerance >= 1 || math.IsNaN(p.RankTolerance)):
		return fmt.Errorf("rkhs: RankTolerance is %v, but must be at least 1e-15 and below 1", p.RankTolerance)
	case p.MaxIterations < 0:
		return fmt.Errorf("rkhs: MaxIterations is %d, but cannot be negative", p.MaxIterations)
	case len(xs) != len(y):
		return fmt.Errorf("rkhs: there are %d inputs but %d counts", len(xs), len(y))
	case len(xs) == 0:
		return fmt.Errorf("rkhs: there are no data to fit")
	}
	largest := 0.0
	for i, x := range xs {
		switch {
		case y[i] < 0:
			return fmt.Errorf("rkhs: count y[%d] is %v, but a count cannot be negative", i, y[i])
		case !finite(y[i]) || y[i] != math.Floor(y[i]):
			return fmt.Errorf("rkhs: count y[%d] is %v, but must be a whole number", i, y[i])
		case len(x) != len(xs[0]):
			return fmt.Errorf("rkhs: input xs[%d] has dimension %d, but xs[0] has %d", i, len(x), len(xs[0]))
		}
		for _, coordinate := range x {
			if !finite(coordinate) {
				return fmt.Errorf("rkhs: input xs[%d] is %v, but must be finite", i, x)
			}
		}
		diagonal := p.Kernel(x, x)
		if diagonal < 0 || !finite(diagonal) {
			return fmt.Errorf("rkhs: k(x, x) is %v at xs[%d], but must be finite and not negative", diagonal, i)
		}
		largest = max(largest, diagonal)
	}
	if largest == 0 {
		return fmt.Errorf("rkhs: the kernel is 0 at every input, so there is nothing to fit")
	}
	return nil
}
