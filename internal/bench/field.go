package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cribbook/crib/pkg/field"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/rkhs"
)

const (
	fieldSide   = 64
	fieldEll    = 0.3
	fieldNugget = 1e-6 // a Cholesky factor needs one, so both sides have it
	fieldBeta   = 0.1
	fieldEvery  = 20 // each side keeps one state in so many
)

// fieldProblem returns a prior, a draw from it, and noisy values of that at a quarter of the sites.
func fieldProblem() (*field.Prior, []float64, *field.Data, error) {
	grid, rng := field.Square(fieldSide), rand.New(rand.NewPCG(9, 9))
	prior, err := field.NewPrior(grid, rkhs.RBF(fieldEll), fieldNugget)
	if err != nil {
		return nil, nil, nil, err
	}
	truth := prior.Draw(rng)
	data, err := field.Simulate(rng, grid, field.Gaussian(1), rng.Perm(grid.Len())[:grid.Len()/4], truth)
	return prior, truth, data, err
}

// fieldRow times pCN steps from the true field, with the prior factorised beforehand. Each side
// reports its acceptance rate, the mean log-likelihood of its kept states, and its number of steps.
func fieldRow(name, peerMethod string, runs int) row {
	return row{
		name: name, peerName: "NumPy", size: 2000, unit: "steps", warmUps: 1, runs: runs,
		ours: func(_ *bench, steps int) (side, error) {
			prior, truth, data, err := fieldProblem()
			return func(turn int) (outcome, error) {
				rng, start := rand.New(rand.NewPCG(1, uint64(turn))), time.Now()
				pcn := mcmc.PCN{Prior: prior.Draw, LogLikelihood: data.LogLikelihood, Beta: fieldBeta}
				states, rate := mcmc.RunThinned(rng, pcn, truth, steps, min(fieldEvery, steps))
				seconds, mean := time.Since(start).Seconds(), 0.0
				for _, f := range states {
					mean += data.LogLikelihood(f) / float64(len(states))
				}
				return outcome{seconds, []float64{rate, mean, float64(steps)}}, nil
			}, err
		},
		peer: func(b *bench, steps int) (side, error) {
			_, truth, data, err := fieldProblem()
			if err != nil {
				return nil, err
			}
			return b.python("field.py", map[string]any{
				"method": peerMethod, "side": fieldSide, "ell": fieldEll, "nugget": fieldNugget, "beta": fieldBeta,
				"steps": steps, "every": min(fieldEvery, steps), "start": truth, "sites": data.Sites, "values": data.Values,
			})
		},
		agree: func(ours, peer []float64) (string, error) {
			// In √n times the difference between two chains, the rate has a standard
			// deviation of about 0.8 and the log-likelihood of about 90. Allow six.
			root := math.Sqrt(ours[2])
			said := fmt.Sprintf("accepted %.3f and %.3f, log-likelihood %.1f and %.1f", ours[0], peer[0], ours[1], peer[1])
			if ours[2] == peer[2] && root*math.Abs(ours[0]-peer[0]) < 6*0.8 && root*math.Abs(ours[1]-peer[1]) < 6*90 {
				return said, nil
			}
			return "", fmt.Errorf("%s, in %.0f and %.0f steps", said, ours[2], peer[2])
		},
	}
}
