package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/dataset"
)

const (
	rbmImages = 1500 // the rest of the digits are held out
	rbmHidden = 64
	rbmPasses = 20
	rbmBatch  = 10 // scikit-learn's default
)

// The score is the exact pseudo-log-likelihood of a held-out image. Higher is better.
var rbmRow = row{
	name: "rbm", peerName: "scikit-learn", size: rbmImages, unit: "images", warmUps: 1, runs: 15,
	ours: func(_ *bench, n int) (side, error) { return training(n, false), nil },
	peer: func(b *bench, n int) (side, error) {
		train, held := digits(n)
		return b.python("rbm.py", map[string]any{"train": train, "held": held, "hidden": rbmHidden, "passes": rbmPasses, "batch": rbmBatch})
	},
	agree: func(ours, peer []float64) (string, error) {
		said := fmt.Sprintf("held-out score %.2f against %.2f", ours[0], peer[0])
		if !(ours[0] >= peer[0]) {
			return "", fmt.Errorf("ours is the worse: %s", said)
		}
		return said, nil
	},
	remark: func(n int) (string, error) {
		train, runs := training(n, true), make([]outcome, 5)
		for turn := range runs {
			var err error
			if runs[turn], err = train(turn); err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("ours is %.2f from zero biases", medians(runs).Values[0]), nil
	},
}

// training trains our machine on n images. With zeroBiases it starts as scikit-learn's does.
func training(n int, zeroBiases bool) side {
	train, held := digits(n)
	return func(turn int) (outcome, error) {
		rng, start := rand.New(rand.NewPCG(1, uint64(turn))), time.Now()
		r, err := boltzmann.Untrained(rng, train, rbmHidden)
		if err != nil {
			return outcome{}, err
		}
		if zeroBiases {
			clear(r.A)
			clear(r.B)
		}
		t := boltzmann.Training{Passes: rbmPasses, Batch: rbmBatch, Rate: 0.02, Steps: 1, Persistent: true}
		if err := t.Fit(rng, r, train); err != nil {
			return outcome{}, err
		}
		seconds := time.Since(start).Seconds()
		total, err := r.PseudoLogLikelihood(held)
		return outcome{seconds, []float64{total / float64(len(held))}}, err
	}
}

// digits returns n images to train on, which repeat if there are too few, and those held out.
func digits(n int) (train, held [][]float64) {
	images, _ := dataset.Digits()
	spins := boltzmann.Threshold(images, 8)
	for i := range n {
		train = append(train, spins[i%rbmImages])
	}
	return train, spins[rbmImages:]
}
