package ch06

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/markov"
	"gonum.org/v1/gonum/mat"
)

type scheduleFunc = func(T []*mat.Dense, order []int) *mat.Dense

// ScheduleMatrix asks for the transition matrix of moves made in a given order.
var ScheduleMatrix = check.Exercise[scheduleFunc]{
	ID: "06-schedule", Func: "ScheduleMatrix", Avoid: []string{"markov.Cycle"},
	Criteria: []check.Criterion[scheduleFunc]{
		{Name: "one move and then another", Marks: 5, Test: scheduleTest([]int{0, 1}, []int{1, 0})},
		{Name: "any schedule", Marks: 5, Test: scheduleTest([]int{2, 0, 1}, []int{1}, []int{0, 1, 0}, []int{2, 2}, []int{1, 3, 3, 0, 2})},
	},
}

func scheduleTest(orders ...[]int) func(*rand.Rand, scheduleFunc) error {
	return func(rng *rand.Rand, answer scheduleFunc) error {
		return check.Repeat(4*len(orders), func(trial int) error {
			n, order := 2+trial/len(orders), orders[trial%len(orders)]
			var in check.Inputs
			var moves, scheduled []mat.Matrix
			var lent []*mat.Dense
			var rows [][][]float64
			for range slices.Max(order) + 1 + trial/(3*len(orders)) { // in the last round, a move is left out
				t := markov.RandomMatrix(rng, n)
				moves, lent, rows = append(moves, t), append(lent, in.Dense(t)), append(rows, check.Rows(t))
			}
			entrywise := mat.NewDense(n, n, slices.Repeat([]float64{1}, n*n))
			for _, i := range order {
				scheduled = append(scheduled, moves[i])
				entrywise.MulElem(entrywise, moves[i])
			}
			backwards := slices.Clone(scheduled)
			slices.Reverse(backwards)
			equally := slices.Repeat([]float64{1 / float64(len(order))}, len(order))
			byIndex := []mat.Matrix{scheduled[0]}
			for k := range order[1:] {
				byIndex = append(byIndex, moves[k%len(moves)])
			}
			got := answer(lent, slices.Clone(order))
			return in.Or(check.Matrix(fmt.Sprintf("ScheduleMatrix(%.5g, %v)", rows, order), got, markov.Cycle(scheduled...), check.Tolerance,
				check.If[mat.Matrix](markov.Cycle(backwards...), "the product is in the wrong order: rows are \"from\", so the first move goes on the left"),
				check.If[mat.Matrix](markov.Cycle(moves...), "the schedule is ignored: the kth move is T[order[k]]"),
				check.If[mat.Matrix](markov.Mixture(equally, scheduled...), "this is a mixture, which makes only one of the moves: multiply the matrices"),
				check.If[mat.Matrix](markov.Cycle(byIndex...), "the loop takes the index for the move: write for _, i := range, with the blank"),
				check.If[mat.Matrix](markov.Cycle(scheduled[0], markov.Cycle(scheduled...)), "the first move is made twice: if the product starts with it, loop over the rest"),
				check.If[mat.Matrix](entrywise, "the matrices are multiplied entry by entry: sum over the state in between, with Mul")))
		})
	}
}
