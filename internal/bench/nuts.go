package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/internal/bench/posterior"
	"github.com/cribbook/crib/pkg/hmc"
	"github.com/cribbook/crib/pkg/mcmc"
)

var posteriorsFlag = flag.String("posteriors", "", "read the data of the nuts rows from this file (default ../shared/cases/posteriors.json, beside the clone)")

// A sampled is one side's run on one posterior.
type sampled struct {
	traces             [][][]float64 // by quantity, chain and draw
	seconds, gradients float64       // with the warm-up
}

// A sampler runs four chains, each of the given number of draws.
type sampler func(p posterior.Posterior, draws, turn int) (sampled, error)

// nutsRow compares the cost of one effective draw, in seconds or in gradients.
func nutsRow(name string, byGradient bool) row {
	r := row{
		name: name, peerName: "CmdStan", size: 1000, unit: "draws a chain", runs: 7, agree: sameMoments,
		ours: func(b *bench, draws int) (side, error) { return b.nutsSide(sampleOurs, draws, byGradient) },
		peer: func(b *bench, draws int) (side, error) {
			return b.nutsSide(b.stan(byGradient), draws, byGradient)
		},
	}
	if byGradient {
		r.cost = func(gradients float64) string { return fmt.Sprintf("%.3g ∇", gradients) }
	}
	return r
}

func sampleOurs(p posterior.Posterior, draws, turn int) (sampled, error) {
	start := time.Now()
	fit, err := hmc.Sample(rand.New(rand.NewPCG(1, uint64(turn))), p.Dim, p.LogP, hmc.Options{Draws: draws, Progress: io.Discard})
	if err != nil {
		return sampled{}, err
	}
	traces := p.Traces(fit)
	return sampled{traces, time.Since(start).Seconds(), float64(fit.Gradients)}, nil
}

// nutsSide gives the geometric mean of the posteriors' costs. Its values are the
// number of posteriors, the cost of each, and then three for every quantity: its
// mean and standard deviation, in reference standard deviations, and its bulk ESS.
func (b *bench) nutsSide(sample sampler, draws int, byGradient bool) (side, error) {
	all, err := posterior.Read(cmp.Or(*posteriorsFlag, filepath.Join(b.root, "..", "shared", "cases", "posteriors.json")))
	if err != nil {
		return nil, fmt.Errorf("name a file of posteriors with -posteriors: %w", err)
	}
	return func(turn int) (outcome, error) {
		var costs, moments []float64
		for _, p := range all {
			run, err := sample(p, draws, turn)
			if err != nil {
				return outcome{}, fmt.Errorf("%s: %w", p.Name, err)
			}
			least, cost := math.Inf(1), run.seconds
			for i, traces := range run.traces {
				mean, sd := stat.MeanStdDev(slices.Concat(traces...), nil)
				ess := mcmc.BulkESS(traces...)
				moments, least = append(moments, mean/p.Reference[i].SD, sd/p.Reference[i].SD, ess), min(least, ess)
			}
			if byGradient {
				cost = run.gradients
			}
			costs = append(costs, cost/least)
		}
		return outcome{stat.GeometricMean(costs, nil), slices.Concat([]float64{float64(len(costs))}, costs, moments)}, nil
	}, nil
}

// sameMoments allows 0.1 standard deviations, and four Monte Carlo standard
// errors. A side with a chain that sticks so pays in its ESS, and does not void the row.
func sameMoments(ours, peer []float64) (string, error) {
	var ratios []string
	posteriors, widest := int(ours[0]), 0.0
	for i := 1; i <= posteriors; i++ {
		ratios = append(ratios, fmt.Sprintf("%.1f", peer[i]/ours[i]))
	}
	for i := 1 + posteriors; i < len(ours); i += 3 {
		gap := max(math.Abs(ours[i]-peer[i]), math.Abs(ours[i+1]-peer[i+1]))
		if !(gap <= 0.1+4*math.Sqrt(1/ours[i+2]+1/peer[i+2])) {
			return "", fmt.Errorf("quantity %d has the mean, sd and ESS %.4g against %.4g", (i-1-posteriors)/3+1, ours[i:i+3], peer[i:i+3])
		}
		widest = max(widest, gap)
	}
	return fmt.Sprintf("moments within %.2f sd; each posterior's ratio %s", widest, strings.Join(ratios, ", ")), nil
}
