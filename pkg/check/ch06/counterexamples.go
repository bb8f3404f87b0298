package ch06

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/markov"
	"gonum.org/v1/gonum/mat"
)

// rounding is the largest difference between probabilities that counts as none.
const rounding = 1e-12

type pairFunc = func(pi []float64) (T1, T2 *mat.Dense)

// IrreversiblePair asks for any two reversible moves whose product is not reversible.
var IrreversiblePair = check.Exercise[pairFunc]{
	ID: "06-irreversible-pair", Func: "IrreversiblePair",
	Criteria: []check.Criterion[pairFunc]{
		{Name: "a counterexample on three states", Marks: 6, Test: onTargets(refutesReversibility, 3)},
		{Name: "on any number of states", Marks: 4, Test: onTargets(refutesReversibility, 4, 5, 8)},
	},
}

type choiceFunc = func(pi []float64) (Q1, Q2 *mat.Dense, pick1 []float64)

// BiasedChoice asks for any state-dependent choice that is ergodic and misses its target.
var BiasedChoice = check.Exercise[choiceFunc]{
	ID: "06-biased-choice", Func: "BiasedChoice",
	Criteria: []check.Criterion[choiceFunc]{
		{Name: "a counterexample on two states", Marks: 6, Test: onTargets(refutesInvariance, 2)},
		{Name: "on any number of states", Marks: 4, Test: onTargets(refutesInvariance, 3, 4, 7)},
	},
}

// onTargets tries an answer on random laws of each size, and on the uniform one.
func onTargets[F any](try func(pi []float64, answer F) error, sizes ...int) func(*rand.Rand, F) error {
	return func(rng *rand.Rand, answer F) error {
		const each = 24
		return check.Repeat(each*len(sizes), func(trial int) error {
			n := sizes[trial/each]
			if trial%each == each-1 {
				return try(slices.Repeat([]float64{1 / float64(n)}, n), answer)
			}
			return try(markov.RandomLaw(rng, n), answer)
		})
	}
}

func refutesReversibility(pi []float64, answer pairFunc) error {
	var in check.Inputs
	t1, t2 := answer(in.Slice(pi))
	if err := in.Or(transitionMatrices("T", len(pi), t1, t2)); err != nil {
		return err
	}
	for i, t := range []*mat.Dense{t1, t2} {
		if gap := markov.Imbalance(pi, t); gap > rounding {
			return check.Diagnosis("each move must itself be reversible with respect to pi",
				"for pi = %.4g, T%d = %.4g has two opposite flows that differ by %.3g", pi, i+1, check.Rows(t), gap)
		}
	}
	if product := markov.Cycle(t1, t2); markov.Imbalance(pi, product) <= rounding {
		return check.Diagnosis("the two moves commute, so their product is reversible",
			"for pi = %.4g, both orders give %.4g", pi, check.Rows(product))
	}
	return nil
}

func refutesInvariance(pi []float64, answer choiceFunc) error {
	var in check.Inputs
	q1, q2, pick1 := answer(in.Slice(pi))
	if err := in.Or(transitionMatrices("Q", len(pi), q1, q2)); err != nil {
		return err
	}
	if len(pick1) != len(pi) || slices.ContainsFunc(pick1, func(p float64) bool { return !(p >= 0 && p <= 1) }) {
		return check.Diagnosis("pick1 must hold one probability for each state", "for %d states it is %.4g", len(pi), pick1)
	}
	t := markov.Choice(func(x int) []float64 { return []float64{pick1[x], 1 - pick1[x]} }, markov.MH(pi, q1), markov.MH(pi, q2))
	var why string
	switch {
	case !markov.Irreducible(t):
		why = "the chain is not irreducible: it must be able to get from every state to every other"
	case markov.Period(t, 0) != 1:
		why = "the chain is periodic: give it some chance of staying put"
	case markov.TotalVariation(markov.Step(pi, t), pi) > 1e-8: // more than the sum of a row may be out by
		return nil
	case slices.Min(pick1) == slices.Max(pick1):
		why = "the choice does not depend on the state, and a fixed mixture preserves pi"
	default:
		why = "the chain still preserves pi: after rejections, one move must leave some state more readily than the other"
	}
	return check.Diagnosis(why, "for pi = %.4g and pick1 = %.4g, the chain is %.4g", pi, pick1, check.Rows(t))
}

// transitionMatrices returns an error unless each matrix is a chain on n states.
func transitionMatrices(letter string, n int, matrices ...*mat.Dense) error {
	for i, m := range matrices {
		name := fmt.Sprint(letter, i+1)
		if m == nil || m.RawMatrix().Rows != n || m.RawMatrix().Cols != n {
			return check.Diagnosis("each matrix needs one row and one column for each state", "pi has %d states, and %s is not %d×%d", n, name, n, n)
		}
		if err := markov.Validate(m); err != nil {
			return check.Diagnosis("each row of a matrix must hold probabilities that sum to 1", "in %s, %v", name, err)
		}
	}
	return nil
}
