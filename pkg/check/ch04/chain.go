package ch04

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/target"
)

type chainFunc = func(rng *rand.Rand, logP, score func(float64) float64, tau, x float64, n int) []float64

// MALAChain checks the mended chain, which carries its density and score along.
var MALAChain = check.Exercise[chainFunc]{
	ID: "04-mala-chain", Func: "MALAChain", Avoid: library,
	Criteria: []check.Criterion[chainFunc]{
		{Name: "every step is a MALA step", Marks: 6, Test: chainTest(false)},
		{Name: "it is right with one evaluation a step", Marks: 4, Test: chainTest(true)},
	},
}

// chainTest tests every step of one long chain, and then of many short ones, in
// which a bad start shows. The states are correlated, but each step's noise and
// verdict are fresh, and only those are tested.
func chainTest(thrifty bool) func(*rand.Rand, chainFunc) error {
	p := shifted{onTheLine{target.NewStudentT(5)}, 1}
	return func(rng *rand.Rand, f chainFunc) error {
		return check.Repeat(2, func(i int) error {
			tau, steps := draw.Between(rng, 2.3, 2.7), watched
			if i > 0 {
				tau, steps = draw.Between(rng, 0.7, 0.8), 3
			}
			var moves []move
			calls := 0
			for len(moves) < watched {
				chain, made, err := watchChain(rng, f, p, tau, p.by+draw.Signed(rng, 0.5, 2), steps)
				if err != nil {
					return err
				}
				moves, calls = append(moves, chain...), max(calls, made)
			}
			if err := cmp.Or(checkStaleScores(p, tau, moves, steps), checkProposals(p, tau, moves)); err != nil {
				return err
			}
			if err := checkVerdicts(p, tau, moves); err != nil || !thrifty || calls <= steps+1 {
				return err
			}
			return check.Diagnosis("it evaluates the target again at a point that it has seen: keep the values from before",
				"%d steps made %d calls of logP or of score, and need only %d", steps, calls, steps+1)
		})
	}
}

// watchChain returns the moves of one chain, and the number of calls of logP or
// of score, whichever is greater.
func watchChain(rng *rand.Rand, f chainFunc, p density, tau, x float64, steps int) (moves []move, calls int, err error) {
	var densities, scores int
	var proposals []float64
	seen := map[float64]bool{x: true}
	logP := func(y float64) float64 {
		densities++
		if !seen[y] {
			seen[y], proposals = true, append(proposals, y)
		}
		return p.LogDensity([]float64{y})
	}
	states := f(rng, logP, func(y float64) float64 { scores++; return p.Score([]float64{y})[0] }, tau, x, steps)
	if len(states) != steps {
		return nil, 0, check.Diagnosis("return one state for each step, whether it moves or not, and none for the start",
			"%d steps gave %d states", steps, len(states))
	}
	if len(proposals) != steps {
		return nil, 0, check.Diagnosis("each step should evaluate logP at one new proposal", "%d steps evaluated it at %d new points", steps, len(proposals))
	}
	for i, y := range proposals {
		moves, x = append(moves, move{from: []float64{x}, proposed: []float64{y}, to: states[i : i+1]}), states[i]
	}
	return moves, max(densities, scores), nil
}

// checkStaleScores fails proposals that are Langevin steps, but with the score of
// the wrong point. The moves are those of chains of the given length, end to end.
func checkStaleScores(p density, tau float64, moves []move, steps int) error {
	driftsFrom := func(point func(k int) []float64) bool {
		return fitJumps(tau, moves, func(k int) []float64 { return p.Score(point(k)) }).isLangevin()
	}
	current := driftsFrom(func(k int) []float64 { return moves[k].from })
	start := driftsFrom(func(k int) []float64 { return moves[k-k%steps].from })
	lastProposal := driftsFrom(func(k int) []float64 {
		if k%steps == 0 {
			return moves[k].from
		}
		return moves[k-1].proposed
	})
	return check.Judge(current || !start && !lastProposal, "the proposals do not drift by the score at the chain's state",
		fmt.Sprintf("That was seen in %d steps at τ = %g", len(moves), tau),
		check.If(start, "every step drifts by the score at the start: when y is accepted, keep its score too"),
		check.If(lastProposal, "after a rejection, the next step drifts by the score of the rejected point"))
}
