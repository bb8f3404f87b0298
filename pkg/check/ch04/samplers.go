package ch04

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
)

// watched is the number of steps in which a check looks for each kind of fault.
const watched = 6000

type ulaFunc = func(rng *rand.Rand, score func(float64) float64, tau, x float64) float64

// ULAStep checks one step of ULA by its law. It cannot test invariance, since
// a correct ULA does not leave its target invariant.
var ULAStep = check.Exercise[ulaFunc]{
	ID: "04-ula-step", Func: "ULAStep", Avoid: library,
	Criteria: []check.Criterion[ulaFunc]{
		{Name: "the drift", Marks: 5, Test: func(rng *rand.Rand, f ulaFunc) error {
			return check.Repeat(2, func(i int) error { return ulaJumps(rng, f, i).checkDrift() })
		}},
		{Name: "the noise", Marks: 5, Test: func(rng *rand.Rand, f ulaFunc) error {
			return check.Repeat(2, func(i int) error { return ulaJumps(rng, f, i).checkNoise() })
		}},
	},
}

// ulaJumps takes single steps on Student's t, with a long τ in trial 0 and a short one after.
func ulaJumps(rng *rand.Rand, f ulaFunc, trial int) jumpLaw {
	p, tau := target.NewStudentT(draw.Between(rng, 1, 8)), draw.Between(rng, 2.8, 3.5)
	if trial > 0 {
		tau = draw.Between(rng, 0.2, 0.35)
	}
	moves := make([]move, watched)
	for i := range moves {
		x := p.Draw(rng)
		for math.Abs(x) > 5 {
			x = p.Draw(rng)
		}
		moves[i] = move{from: []float64{x}, proposed: []float64{f(rng, p.Score, tau, x)}}
	}
	return fitJumps(onTheLine{p}, tau, moves)
}

type malaFunc = func(rng *rand.Rand, logP func([]float64) float64, score func([]float64) []float64, tau float64, x []float64) []float64

// MALAStep checks one step of MALA in any dimension.
var MALAStep = check.Exercise[malaFunc]{
	ID: "04-mala-step", Func: "MALAStep", Avoid: library,
	Criteria: []check.Criterion[malaFunc]{
		{Name: "it proposes a Langevin step", Marks: 3, Test: func(rng *rand.Rand, f malaFunc) error {
			p, tau := target.StandardNormal{Dim: 3}, draw.Between(rng, 0.25, 0.35)
			moves, err := watchSteps(rng, f, p, tau)
			if err != nil {
				return err
			}
			if err := checkProposals(p, tau, moves); err != nil {
				return err
			}
			return checkIndependent(p, tau, moves)
		}},
		{Name: "it accepts with the right probability", Marks: 4, Test: func(rng *rand.Rand, f malaFunc) error {
			p, tau := target.Correlated{Rho: 0.5}, draw.Between(rng, 0.6, 0.8)
			moves, err := watchSteps(rng, f, p, tau)
			if err != nil {
				return err
			}
			return checkVerdicts(p, tau, moves)
		}},
		{Name: "it moves, and leaves Student's t invariant", Marks: 3, Test: func(rng *rand.Rand, f malaFunc) error {
			p := onTheLine{target.NewStudentT(5)}
			s := mcmctest.Scalar(p.t.Draw, func(rng *rand.Rand, x float64) float64 {
				if y := f(rng, p.LogDensity, p.Score, 1.5, []float64{x}); len(y) == 1 {
					return y[0]
				}
				return math.NaN()
			})
			s.Chains = 500
			if err := s.Moves(rng); err != nil {
				return err
			}
			s.Chains = watched
			return s.Invariant(rng)
		}},
	},
}

// watchSteps takes single steps from exact draws.
func watchSteps(rng *rand.Rand, f malaFunc, p density, tau float64) ([]move, error) {
	moves := make([]move, watched)
	for i := range moves {
		m := &moves[i]
		m.from = p.Draw(rng)
		logP := func(y []float64) float64 {
			if m.proposed == nil && !slices.Equal(y, m.from) {
				m.proposed = slices.Clone(y)
			}
			return p.LogDensity(y)
		}
		var in check.Inputs
		m.to = slices.Clone(f(rng, logP, p.Score, tau, in.Slice(m.from)))
		if err := in.Or(nil); err != nil {
			return nil, err
		}
		if len(m.to) != len(m.from) {
			return nil, check.Diagnosis("the result has the wrong length", "x had %d coordinates, and the result had %d", len(m.from), len(m.to))
		}
		if m.proposed == nil {
			m.proposed = m.to
		}
	}
	return moves, nil
}

// checkIndependent tests that two coordinates do not share their noise.
func checkIndependent(p density, tau float64, moves []move) error {
	var noise [2][]float64
	for _, m := range moves {
		for i, s := range p.Score(m.from)[:2] {
			noise[i] = append(noise[i], m.proposed[i]-m.from[i]-tau*s)
		}
	}
	if r := stat.Correlation(noise[0], noise[1], nil); !near(r, 0, 1/math.Sqrt(watched)) {
		return check.Diagnosis("the coordinates share their noise: draw a new normal for each one",
			"The noise in the first two had correlation %.2f", r)
	}
	return nil
}

type chainFunc = func(rng *rand.Rand, logP, score func(float64) float64, tau, x float64, n int) []float64

// MALAChain checks the mended chain, which carries its density and score along.
var MALAChain = check.Exercise[chainFunc]{
	ID: "04-mala-chain", Func: "MALAChain", Avoid: library,
	Criteria: []check.Criterion[chainFunc]{
		{Name: "every step is a MALA step", Marks: 6, Test: func(rng *rand.Rand, f chainFunc) error {
			_, err := watchChain(rng, f)
			return err
		}},
		{Name: "it is right with one evaluation a step", Marks: 4, Test: func(rng *rand.Rand, f chainFunc) error {
			calls, err := watchChain(rng, f)
			if err == nil && calls > watched+1 {
				return check.Diagnosis("it evaluates the target again at a point that it has seen: keep the values from before",
					"%d steps made %d calls of logP or of score, and need only %d", watched, calls, watched+1)
			}
			return err
		}},
	},
}

// driftsBy reports whether the proposed jumps are one fixed drift plus Langevin noise.
func driftsBy(drift, tau float64, moves []move) bool {
	jumps := make([]float64, len(moves))
	for i, m := range moves {
		jumps[i] = m.proposed[0] - m.from[0]
	}
	mean, sd := stat.MeanStdDev(jumps, nil)
	want, n := math.Sqrt(2*tau), float64(len(jumps))
	return near(mean, drift, want/math.Sqrt(n)) && near(sd, want, want/math.Sqrt(2*n))
}

// watchChain tests every step of one chain, and returns the number of calls of
// logP or of score, whichever is greater. The states are correlated, but each
// step's noise and verdict are fresh, and only those are tested.
func watchChain(rng *rand.Rand, f chainFunc) (calls int, err error) {
	p, tau, x := target.NewStudentT(5), draw.Between(rng, 2.3, 2.7), eitherSide(rng, 0.5, 2)
	var densities, scores int
	var proposals []float64
	seen := map[float64]bool{x: true}
	logP := func(y float64) float64 {
		densities++
		if !seen[y] {
			seen[y], proposals = true, append(proposals, y)
		}
		return p.LogDensity(y)
	}
	states := f(rng, logP, func(y float64) float64 { scores++; return p.Score(y) }, tau, x, watched)
	if len(states) != watched {
		return 0, check.Diagnosis("return one state for each step: repeat the state after a rejection, and leave out the start",
			"%d steps gave %d states", watched, len(states))
	}
	if len(proposals) != watched {
		return 0, check.Diagnosis("each step should evaluate logP at one new proposal", "%d steps evaluated it at %d new points", watched, len(proposals))
	}
	var moves, fresh []move // all the steps, and those that follow an acceptance
	for i, y := range proposals {
		m := move{[]float64{x}, []float64{y}, states[i : i+1]}
		if moves = append(moves, m); i > 0 && x == proposals[i-1] {
			fresh = append(fresh, m)
		}
		x = states[i]
	}
	line := onTheLine{p}
	if err := checkProposals(line, tau, moves); err != nil {
		if driftsBy(tau*p.Score(moves[0].from[0]), tau, moves) {
			return 0, check.Diagnosis("every step drifts by the score at the start: when y is accepted, keep its score too",
				"The mean jump was τ times the score at %g, wherever the chain was", moves[0].from[0])
		}
		if len(fresh) > watched/10 && checkProposals(line, tau, fresh) == nil {
			return 0, check.Diagnosis("after a rejection, the next step drifts by the score of the rejected point",
				"The proposals that follow an acceptance are right, and the others are not")
		}
		return 0, err
	}
	return max(densities, scores), checkVerdicts(line, tau, moves)
}
