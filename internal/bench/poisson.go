package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/rkhs"
)

const poissonEll, poissonLambda = 0.2, 0.1

// poissonRow times each side from the data to the fitted mean at every input.
func poissonRow(name string, ourMethod, peerMethod rkhs.Method, runs int) row {
	return row{
		name: name, peerName: "SciPy", size: 2000, unit: "points", warmUps: 1, runs: runs,
		ours: func(_ *bench, n int) (side, error) {
			x, y := counts(n)
			return func(int) (outcome, error) {
				start := time.Now()
				model, err := rkhs.Poisson{Kernel: rkhs.RBF(poissonEll), Lambda: poissonLambda, Method: ourMethod}.Fit(rkhs.Points(x), y)
				if err != nil {
					return outcome{}, err
				}
				means := make([]float64, n)
				for i, f := range model.Iterations[len(model.Iterations)-1].LogMeans {
					means[i] = math.Exp(f)
				}
				return outcome{time.Since(start).Seconds(), means}, nil
			}, nil
		},
		peer: func(b *bench, n int) (side, error) {
			x, y := counts(n)
			return b.python("poisson.py", map[string]any{"x": x, "y": y, "ell": poissonEll, "lambda": poissonLambda, "method": peerMethod})
		},
		agree: func(ours, peer []float64) (string, error) {
			gap := 0.0
			for i := range ours {
				gap = max(gap, math.Abs(ours[i]/peer[i]-1))
			}
			if !(gap <= 1e-6) {
				return "", fmt.Errorf("the means differ by a relative %.1e", gap)
			}
			return fmt.Sprintf("means within %.0e", gap), nil
		},
	}
}

// counts returns uniform points on [0, 1], and Poisson counts with mean exp(1 + sin 2πx).
func counts(n int) (x, y []float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y = make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = rng.Float64()
		y[i] = distuv.Poisson{Lambda: math.Exp(1 + math.Sin(2*math.Pi*x[i])), Src: rng}.Rand()
	}
	return x, y
}
