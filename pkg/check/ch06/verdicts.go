package ch06

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/markov"
)

type verdictsFunc = func(pi []float64, T *mat.Dense) (invariant, reversible bool)

// BalanceVerdicts asks whether a chain is invariant, and whether it is reversible.
var BalanceVerdicts = check.Exercise[verdictsFunc]{
	ID: "06-verdicts", Func: "BalanceVerdicts", Avoid: []string{"markov"},
	Criteria: []check.Criterion[verdictsFunc]{
		{Name: "invariance", Marks: 5, Test: verdictsTest(judgeInvariance)},
		{Name: "reversibility", Marks: 5, Test: verdictsTest(judgeReversibility)},
	},
}

// A kind of chain has known verdicts.
type kind int

const (
	balanced    kind = iota // reversible
	circulating             // invariant, but not reversible
	drifting                // neither
)

// equal is the largest difference between probabilities that the exercise counts as none.
const equal = 1e-9

// A ruling is what an answer said of one chain.
type ruling struct {
	pi                    []float64
	t                     *mat.Dense
	invariant, reversible bool
	evidence              string
}

// drift returns the largest change that a step of t makes to a probability of pi.
func drift(pi []float64, t mat.Matrix) float64 {
	return floats.Distance(markov.Step(pi, t), pi, math.Inf(1))
}

func judgeInvariance(r ruling) error {
	gap := drift(r.pi, r.t)
	symptom := "a chain that preserves π is called not invariant: compare Σₓ π(x)T(x,y) with π(y), to within 1e-9"
	if r.invariant {
		symptom = "a chain that changes π is called invariant: compare Σₓ π(x)T(x,y) with π(y) at every y, to within 1e-9"
	}
	var right mat.VecDense
	right.MulVec(r.t, mat.NewVecDense(len(r.pi), r.pi))
	return check.Judge(r.invariant == (gap <= equal), symptom, r.evidence,
		check.If(r.invariant == (markov.Imbalance(r.pi, r.t) <= equal),
			"invariance is tested as if it were reversibility: only the total flow into each state has to match"),
		check.If(r.invariant == floats.EqualApprox(right.RawVector().Data, r.pi, equal), "this compares Tπ with π: rows are \"from\", so π goes on the left"))
}

func judgeReversibility(r ruling) error {
	symptom := "a reversible chain is called irreversible: compare the flows π(x)T(x,y) and π(y)T(y,x), to within 1e-9"
	if r.reversible {
		symptom = "unbalanced flows are called reversible: every pair of states must balance to within 1e-9"
	}
	return check.Judge(r.reversible == (markov.Imbalance(r.pi, r.t) <= equal), symptom, r.evidence,
		check.If(r.reversible == (drift(r.pi, r.t) <= equal), "reversibility is tested as if it were invariance: invariance is not enough, and every pair of states must balance"),
		check.If(r.reversible == mat.EqualApprox(r.t, r.t.T(), equal), "this asks whether T is symmetric: compare the flows π(x)T(x,y) and π(y)T(y,x)"))
}

// verdictsTest tries each kind of chain: first with a flow that is plain to see,
// and last with flows on either side of the exercise's bound.
func verdictsTest(judge func(ruling) error) func(*rand.Rand, verdictsFunc) error {
	return func(rng *rand.Rand, answer verdictsFunc) error {
		return check.Repeat(180, func(trial int) error {
			k, n := kind(trial%3), 3+trial/30%4
			pi := markov.RandomLaw(rng, n)
			if trial%30 >= 27 { // here a reversible T is symmetric
				pi = slices.Repeat([]float64{1 / float64(n)}, n)
			}
			flow := slices.Min(pi) / 4
			if trial >= 120 {
				flow = []float64{1.9 * equal, 0.6 * equal}[trial/150]
			}
			t := chainOfKind(rng, k, pi, flow)
			var in check.Inputs
			invariant, reversible := answer(in.Slice(pi), in.Dense(t))
			return in.Or(judge(ruling{pi, t, invariant, reversible, fmt.Sprintf(
				"BalanceVerdicts(%.4g, %.4g) gave %t, %t. A step changes π by %.2g, and opposite flows differ by up to %.2g",
				pi, check.Rows(t), invariant, reversible, drift(pi, t), markov.Imbalance(pi, t))}))
		})
	}
}

// chainOfKind starts from a reversible chain. It adds the flow round three states
// to make it circulate, or along one edge to make it drift, so that an answer
// has to look at every state.
func chainOfKind(rng *rand.Rand, k kind, pi []float64, flow float64) *mat.Dense {
	n := len(pi)
	t := markov.Mixture([]float64{0.5, 0.5}, markov.MH(pi, markov.RandomMatrix(rng, n)), mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)))
	ring := rng.Perm(n)[:3]
	for i := range map[kind]int{circulating: 3, drifting: 1}[k] {
		x, y := ring[i], ring[(i+1)%3]
		t.Set(x, y, t.At(x, y)+flow/pi[x])
		t.Set(x, x, t.At(x, x)-flow/pi[x])
	}
	return t
}
