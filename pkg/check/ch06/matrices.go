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
			for range slices.Max(order) + 1 {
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
			return in.Or(check.Matrix(fmt.Sprintf("ScheduleMatrix(%.3g, %v)", rows, order), got, markov.Cycle(scheduled...), 1e-9,
				check.If[mat.Matrix](markov.Cycle(backwards...), "the product is in the wrong order: rows are \"from\", so the first move goes on the left"),
				check.If[mat.Matrix](markov.Cycle(moves...), "the schedule is ignored: the kth move is T[order[k]]"),
				check.If[mat.Matrix](markov.Mixture(equally, scheduled...), "this is a mixture, which makes only one of the moves: multiply the matrices"),
				check.If[mat.Matrix](markov.Cycle(byIndex...), "the loop takes the index for the move: write for _, i := range, with the blank"),
				check.If[mat.Matrix](markov.Cycle(scheduled[0], markov.Cycle(scheduled...)), "the first move is made twice: if the product starts with it, loop over the rest"),
				check.If[mat.Matrix](entrywise, "the matrices are multiplied entry by entry: sum over the state in between, with Mul")))
		})
	}
}

type verdictsFunc = func(pi []float64, T *mat.Dense) (invariant, reversible bool)

// BalanceVerdicts asks whether a chain is invariant, and whether it is reversible.
var BalanceVerdicts = check.Exercise[verdictsFunc]{
	ID: "06-verdicts", Func: "BalanceVerdicts", Avoid: []string{"markov"},
	Criteria: []check.Criterion[verdictsFunc]{
		{Name: "invariance", Marks: 5, Test: verdictsTest(invarianceFault)},
		{Name: "reversibility", Marks: 5, Test: verdictsTest(reversibilityFault)},
	},
}

// A kind of chain has known verdicts.
type kind int

const (
	balanced    kind = iota // reversible
	circulating             // invariant, but not reversible
	drifting                // neither
)

func invarianceFault(k kind, invariant, _ bool) string {
	switch {
	case k == balanced && !invariant:
		return "a reversible chain is called not invariant: compare Σₓ π(x)T(x,y) with π(y), and allow for rounding"
	case k == circulating && !invariant:
		return "invariance is tested as if it were reversibility: only the total flow into each state has to match"
	case k == drifting && invariant:
		return "a chain that changes π is called invariant: compare Σₓ π(x)T(x,y) with π(y) at every y, to within 1e-9"
	}
	return ""
}

func reversibilityFault(k kind, _, reversible bool) string {
	switch {
	case k == balanced && !reversible:
		return "a reversible chain is called irreversible: compare the flows π(x)T(x,y) and π(y)T(y,x), and allow for rounding"
	case k != balanced && reversible:
		return "unbalanced flows are called reversible: invariance is not enough, and every pair of states must balance to within 1e-9"
	}
	return ""
}

func verdictsTest(fault func(k kind, invariant, reversible bool) string) func(*rand.Rand, verdictsFunc) error {
	return func(rng *rand.Rand, answer verdictsFunc) error {
		return check.Repeat(90, func(trial int) error {
			k, pi := kind(trial%3), markov.RandomLaw(rng, 3+trial/30)
			t := chainOfKind(rng, k, pi, []float64{0.25, 1e-4}[trial/75])
			var in check.Inputs
			invariant, reversible := answer(in.Slice(pi), in.Dense(t))
			if why := fault(k, invariant, reversible); why != "" {
				return in.Or(check.Diagnosis(why, "BalanceVerdicts(%.4g, %.4g) gave %t, %t, and should give %t, %t",
					pi, check.Rows(t), invariant, reversible, k != drifting, k == balanced))
			}
			return in.Or(nil)
		})
	}
}

// chainOfKind starts from a reversible chain. It adds a flow round three states
// to make it circulate, or along one edge to make it drift, so that an answer
// has to look at every state. The flow is the share size of the least probability.
func chainOfKind(rng *rand.Rand, k kind, pi []float64, size float64) *mat.Dense {
	n := len(pi)
	t := markov.Mixture([]float64{0.5, 0.5}, markov.MH(pi, markov.RandomMatrix(rng, n)), mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)))
	ring, flow := rng.Perm(n)[:3], size*slices.Min(pi)
	for i := range map[kind]int{circulating: 3, drifting: 1}[k] {
		x, y := ring[i], ring[(i+1)%3]
		t.Set(x, y, t.At(x, y)+flow/pi[x])
		t.Set(x, x, t.At(x, x)-flow/pi[x])
	}
	return t
}
