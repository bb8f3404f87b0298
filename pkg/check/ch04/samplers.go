package ch04

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/check/internal/law"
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
			return check.Repeat(4, func(i int) error { return ulaJumps(rng, f, i).checkDrift() })
		}},
		{Name: "the noise", Marks: 5, Test: func(rng *rand.Rand, f ulaFunc) error {
			return check.Repeat(4, func(i int) error { return ulaJumps(rng, f, i).checkNoise() })
		}},
	},
}

// ulaJumps takes single steps from one point, with long τ and short, where the
// score is large. Its drift is what the score adds to the mean of steps made with
// a score of 0, so a fault in the noise cannot be taken for one in the drift.
func ulaJumps(rng *rand.Rand, f ulaFunc, trial int) jumpLaw {
	tau := []float64{draw.Between(rng, 2.8, 3.5), draw.Between(rng, 0.1, 0.2)}[trial%2]
	x := []float64{draw.Between(rng, -3, -2.5), draw.Between(rng, 3, 4)}[trial/2]
	score := func(x float64) float64 { return 3 - x*x*x }
	flat, sloped := make([]float64, watched), make([]float64, watched)
	for i := range watched {
		flat[i], sloped[i] = f(rng, func(float64) float64 { return 0 }, tau, x)-x, f(rng, score, tau, x)-x
	}
	drift := stat.Mean(sloped, nil) - stat.Mean(flat, nil)
	j := jumpLaw{tau: tau, slope: drift / score(x)}
	j.slopeError = math.Sqrt((stat.Variance(flat, nil)+stat.Variance(sloped, nil))/watched) / math.Abs(score(x))
	// The noise is judged where there is no drift to remove, and must keep its size where there is.
	if j.noise = flat; !law.Near(stat.StdDev(sloped, nil), stat.StdDev(flat, nil), stat.StdDev(flat, nil)/math.Sqrt(watched)+1e-9) {
		j.noise = plus(sloped, -drift)
	}
	return j
}

type malaFunc = func(rng *rand.Rand, logP func([]float64) float64, score func([]float64) []float64, tau float64, x []float64) []float64

// MALAStep checks one step of MALA in any dimension.
var MALAStep = check.Exercise[malaFunc]{
	ID: "04-mala-step", Func: "MALAStep", Avoid: library,
	Criteria: []check.Criterion[malaFunc]{
		{Name: "it proposes a Langevin step", Marks: 3, Test: func(rng *rand.Rand, f malaFunc) error {
			return check.Repeat(2, func(i int) error {
				p, tau := shifted{target.StandardNormal{Dim: 3 + 2*i}, 2}, []float64{draw.Between(rng, 0.25, 0.35), draw.Between(rng, 1.3, 1.5)}[i]
				moves, err := watchSteps(rng, f, p, tau, watched/2)
				if err != nil {
					return err
				}
				return cmp.Or(checkProposals(p, tau, moves), checkIndependent(p, tau, moves))
			})
		}},
		{Name: "it accepts with the right probability", Marks: 4, Test: func(rng *rand.Rand, f malaFunc) error {
			targets := []density{shifted{target.Correlated{Rho: 0.5}, -1}, shifted{target.StandardNormal{Dim: 4}, 3}}
			return check.Repeat(len(targets), func(i int) error {
				tau := []float64{draw.Between(rng, 0.6, 0.8), draw.Between(rng, 1.2, 1.3)}[i]
				moves, err := watchSteps(rng, f, targets[i], tau, watched)
				if err != nil {
					return err
				}
				return checkVerdicts(targets[i], tau, moves)
			})
		}},
		{Name: "it moves, and leaves Student's t invariant", Marks: 3, Test: func(rng *rand.Rand, f malaFunc) error {
			p := onTheLine{target.NewStudentT(5)}
			s := mcmctest.Scalar(p.t.Draw, func(rng *rand.Rand, x float64) float64 {
				if y := f(rng, p.LogDensity, p.Score, 2.5, []float64{x}); len(y) == 1 {
					return y[0]
				}
				return math.NaN()
			})
			s.Chains = 500
			if err := s.Moves(rng); err != nil {
				return err
			}
			s.Chains = 2 * watched
			return s.Invariant(rng)
		}},
	},
}

// watchSteps takes single steps from exact draws.
func watchSteps(rng *rand.Rand, f malaFunc, p density, tau float64, n int) ([]move, error) {
	moves := make([]move, n)
	for i := range moves {
		m := &moves[i]
		m.from = p.Draw(rng)
		var latest []float64
		logP := func(y []float64) float64 {
			if !slices.Equal(y, m.from) {
				latest = slices.Clone(y)
			}
			if m.proposed == nil {
				m.proposed = latest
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
		m.retried = slices.Equal(m.to, latest) && !slices.Equal(latest, m.proposed)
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
	if r := stat.Correlation(noise[0], noise[1], nil); !law.Near(r, 0, 1/math.Sqrt(float64(len(moves)))) {
		return check.Diagnosis("the coordinates share their noise: draw a new normal for each one",
			"The noise in the first two had correlation %.2f", r)
	}
	return nil
}
