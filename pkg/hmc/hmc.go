package hmc

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/mcmc"
)

// HMC is the transition that launches a particle, follows it for a fixed number
// of leapfrog steps, and accepts the end with probability min(1, exp(−ΔH)).
// With one step it is MALA, with τ = ε²/2.
type HMC struct {
	LogP     Density
	StepSize float64 // ε
	Steps    int
}

// Step makes one proposal from x, and accepts or rejects it.
func (h HMC) Step(rng *rand.Rand, x Point) (Point, mcmc.Report[Point]) {
	start := Launch(rng, x)
	end := h.Follow(start)
	if mcmc.Accept(rng, start.Energy()-end.Energy()) {
		return end.Point, mcmc.Report[Point]{Proposed: end.Point, Accepted: true}
	}
	return x, mcmc.Report[Point]{Proposed: end.Point}
}

// Follow returns the particle after all the leapfrog steps.
func (h HMC) Follow(z Particle) Particle {
	mustStep(h.StepSize, h.Steps)
	for range h.Steps {
		z = Leapfrog(h.LogP, h.StepSize, z)
	}
	return z
}

// Move is Step, with the statistics of the trajectory in place of a report.
func (h HMC) Move(rng *rand.Rand, x Point) (Point, Stats) {
	z := Launch(rng, x)
	end := h.Follow(z)
	gain := end.Energy() - z.Energy()
	if mcmc.Accept(rng, -gain) {
		z = end
	}
	return z.Point, Stats{LogP: z.LogP, Energy: z.Energy(), StepSize: h.StepSize, Steps: h.Steps,
		Accept: min(1, math.Exp(-gain)), Divergent: gain > MaxEnergyError}
}

// MaxEnergyError is the rise in H at which a trajectory is said to have diverged.
const MaxEnergyError = 1000

// Stats describes one transition.
type Stats struct {
	LogP, Energy float64 // log π and H at the state that was chosen
	Accept       float64 // min(1, exp(−ΔH)), averaged over the candidates
	StepSize     float64
	Steps        int  // leapfrog steps, each of which costs one gradient
	Depth        int  // how often NUTS doubled its trajectory
	Divergent    bool // H rose by more than MaxEnergyError, or was not a number
	Saturated    bool // NUTS reached its greatest depth before the trajectory turned
}

// after returns the statistics of s together with the n transitions before it.
func (s Stats) after(before Stats, n int) Stats {
	s.Accept = (s.Accept + float64(n)*before.Accept) / float64(n+1)
	s.Steps, s.Depth = s.Steps+before.Steps, max(s.Depth, before.Depth)
	s.Divergent, s.Saturated = s.Divergent || before.Divergent, s.Saturated || before.Saturated
	return s
}

func mustStep(eps float64, count int) {
	if !(eps > 0 && finite(eps)) || count < 1 {
		panic(fmt.Sprintf("hmc: a trajectory needs a positive step size and length, not %v and %d", eps, count))
	}
}
