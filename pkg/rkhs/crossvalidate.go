package rkhs

import (
	"fmt"
	"math/rand/v2"
)

// CrossValidate deals the data at random into folds, fits without each fold in
// turn, and returns the mean log probability of a held-out count. Higher is
// better. To compare settings on the same folds, give each call a generator
// with the same seed.
func (p Poisson) CrossValidate(rng *rand.Rand, xs [][]float64, y []float64, folds int) (float64, error) {
	if err := p.validate(xs, y); err != nil {
		return 0, err
	}
	if folds < 2 || folds > len(xs) {
		return 0, fmt.Errorf("rkhs: %d folds were asked for, but there must be at least 2 and at most one for each of the %d points", folds, len(xs))
	}
	order, total := rng.Perm(len(xs)), 0.0
	for fold := range folds {
		var keptX [][]float64
		var keptY []float64
		for place, i := range order {
			if place%folds != fold {
				keptX, keptY = append(keptX, xs[i]), append(keptY, y[i])
			}
		}
		model, err := p.Fit(keptX, keptY)
		if err != nil {
			return 0, fmt.Errorf("fold %d of %d: %w", fold+1, folds, err)
		}
		for place := fold; place < len(order); place += folds {
			i := order[place]
			total += LogLikelihood(y[i:i+1], []float64{model.LogMean(xs[i])})
		}
	}
	return total / float64(len(y)), nil
}
