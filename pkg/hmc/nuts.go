package hmc

import (
	"cmp"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/mcmc"
)

const defaultDepth = 10

// NUTS is the no-U-turn sampler, in its multinomial form. It doubles a
// trajectory, forwards or backwards in time, until its ends turn towards each
// other, and draws the next state from among its points, by their weights exp(−H).
type NUTS struct {
	LogP     Density
	StepSize float64 // ε
	MaxDepth int     // the most doublings; zero means 10
}

// Step draws the state that follows x. It is reported as accepted if it is not x.
func (n NUTS) Step(rng *rand.Rand, x Point) (Point, mcmc.Report[Point]) {
	y, _ := n.Move(rng, x)
	return y, mcmc.Report[Point]{Proposed: y, Accepted: !floats.Equal(y.X, x.X)}
}

// Move is Step, with the statistics of the trajectory in place of a report.
func (n NUTS) Move(rng *rand.Rand, x Point) (Point, Stats) {
	depth := cmp.Or(n.MaxDepth, defaultDepth)
	mustStep(n.StepSize, depth)
	z := Launch(rng, x)
	b := builder{rng: rng, logp: n.LogP, eps: n.StepSize, energy: z.Energy()}
	whole, going := leaf(&z, 0), true
	for going && b.Depth < depth {
		if rng.IntN(2) == 0 { // grow from the other end
			whole.first, whole.last, b.eps = whole.last, whole.first, -b.eps
		}
		var half tree
		if half, going = b.grow(whole.last, b.Depth); !going {
			break
		}
		b.Depth++
		// Favouring the new half keeps the target invariant, and moves further.
		if mcmc.Accept(rng, half.logWeight-whole.logWeight) {
			whole.chosen = half.chosen
		}
		whole, going = join(whole, half)
	}
	b.LogP, b.Energy = whole.chosen.LogP, whole.chosen.Energy()
	b.StepSize, b.Accept, b.Saturated = n.StepSize, b.Accept/float64(b.Steps), going
	return whole.chosen.Point, b.Stats
}

// A tree is a stretch of trajectory, of which only this much need be kept.
type tree struct {
	first, last *Particle // its ends, in the order in which it grew
	chosen      *Particle // its candidate for the next state
	rho         []float64 // the sum of its momenta, which points from one end to the other
	logWeight   float64   // log Σ exp(−ΔH)
}

func leaf(z *Particle, logWeight float64) tree { return tree{z, z, z, z.P, logWeight} }

// A builder grows one trajectory, and keeps its statistics.
type builder struct {
	rng    *rand.Rand
	logp   Density
	eps    float64 // negative when it grows backwards
	energy float64 // H at the start
	Stats
}

// grow returns the 2^depth points that follow z. They must be thrown away, and
// ok is false, if they diverge or turn: from a start among them, the trajectory
// would have stopped before it reached z.
func (b *builder) grow(z *Particle, depth int) (t tree, ok bool) {
	if depth == 0 {
		next := Leapfrog(b.logp, b.eps, *z)
		gain := next.Energy() - b.energy
		b.Steps++
		b.Accept += math.Exp(min(0, -gain))
		b.Divergent = !(gain <= MaxEnergyError)
		return leaf(&next, -gain), !b.Divergent
	}
	near, ok := b.grow(z, depth-1)
	if !ok {
		return near, false
	}
	far, ok := b.grow(near.last, depth-1)
	if !ok {
		return far, false
	}
	t, ok = join(near, far)
	if mcmc.Accept(b.rng, far.logWeight-t.logWeight) {
		t.chosen = far.chosen
	}
	return t, ok
}

// join returns a followed by b, with a's candidate, and whether it has yet to
// turn. It also tries each half with one point of the other, which finds a
// trajectory that has come full circle.
func join(a, b tree) (t tree, going bool) {
	t = tree{a.first, b.last, a.chosen, plus(a.rho, 1, b.rho), floats.LogSumExp([]float64{a.logWeight, b.logWeight})}
	going = apart(a.first.P, b.last.P, a.rho, b.rho)
	if going && a.first != a.last {
		going = apart(a.first.P, b.first.P, a.rho, b.first.P) && apart(a.last.P, b.last.P, a.last.P, b.rho)
	}
	return t, going
}

// apart reports whether the ends of a trajectory are still moving apart: whether
// their momenta p and q both point along ρ = r + s.
func apart(p, q, r, s []float64) bool {
	var alongP, alongQ float64
	for i := range p {
		rho := r[i] + s[i]
		alongP += p[i] * rho
		alongQ += q[i] * rho
	}
	return alongP > 0 && alongQ > 0
}
