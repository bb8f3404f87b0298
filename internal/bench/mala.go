package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/target"
)

const malaNu, malaTau = 5, 0.5

// Each side keeps every state, and reports its acceptance rate, P(|x| < 1) and its number of steps.
var malaRow = row{
	name: "mala", peerName: "Numba", size: 1_000_000, unit: "steps", warmUps: 2, runs: 31,
	ours: func(_ *bench, steps int) (side, error) {
		return func(turn int) (outcome, error) {
			rng, start := rand.New(rand.NewPCG(1, uint64(turn))), time.Now()
			p := target.NewStudentT(malaNu)
			q := mcmc.NewLangevin(p.LogDensity, p.Score, malaTau)
			chain := mcmc.Run(rng, mcmc.MALA(q), q.At(0), steps)
			seconds, inside := time.Since(start).Seconds(), 0.0
			for _, state := range chain.States {
				if math.Abs(state.X) < 1 {
					inside++
				}
			}
			n := float64(len(chain.States))
			return outcome{seconds, []float64{chain.AcceptanceRate(), inside / n, n}}, nil
		}, nil
	},
	peer: func(b *bench, steps int) (side, error) {
		return b.python("mala.py", map[string]any{"nu": malaNu, "tau": malaTau, "steps": steps})
	},
	agree: func(ours, peer []float64) (string, error) {
		// In √n times the difference between two chains, the rate has a standard
		// deviation of about 0.4 and the probability of about 1.2. Allow six.
		root := math.Sqrt(ours[2])
		said := fmt.Sprintf("accepted %.3f and %.3f, P(|x|<1) %.3f and %.3f", ours[0], peer[0], ours[1], peer[1])
		if ours[2] == peer[2] && root*math.Abs(ours[0]-peer[0]) < 6*0.4 && root*math.Abs(ours[1]-peer[1]) < 6*1.2 {
			return said, nil
		}
		return "", fmt.Errorf("%s, in %.0f and %.0f steps", said, ours[2], peer[2])
	},
}
