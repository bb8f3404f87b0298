package ch04

import (
	"fmt"
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

// wrongTests are ways to misuse the right ratio, each as the log of the chance of accepting.
var wrongTests = []wrongRatio{
	{func(t terms) float64 { return math.Log(max(0, t.logRatio())) }, law.Unlogged},
	{func(t terms) float64 { return math.Log(-math.Expm1(min(0, t.logRatio()))) }, law.Reversed},
}

// checkVerdicts tests that each proposal was accepted with MALA's probability,
// and if not looks for the wrong ratio that explains the verdicts.
func checkVerdicts(p density, tau float64, moves []move) error {
	pieces, accepted := make([]terms, len(moves)), make([]bool, len(moves))
	var count, expected float64
	for i, m := range moves {
		pieces[i], accepted[i] = termsOf(p, tau, m.from, m.proposed), !slices.Equal(m.to, m.from)
		if accepted[i] && !slices.Equal(m.to, m.proposed) {
			return check.Judge(false, "a step ended at neither its start nor its proposal",
				fmt.Sprintf("From %.6g it proposed %.6g, and ended at %.6g", m.from, m.proposed, m.to),
				check.If(m.retried, "a step went on to a second proposal: on a rejection, stay at x and do not try again"))
		}
		if accepted[i] {
			count++
		}
		expected += math.Exp(min(0, pieces[i].logRatio()))
	}
	n := float64(len(moves))
	matches := []check.Mistake[bool]{
		check.If(count == 0, "the chain never moves"),
		check.If(count == n, "every proposal is accepted, so this is ULA: the Metropolis–Hastings test is missing, or never rejects"),
	}
	for _, m := range slices.Concat(wrongRatios, wrongTests) {
		matches = append(matches, check.If(explains(m.of, pieces, accepted), m.why))
	}
	return check.Judge(count > 0 && explains(terms.logRatio, pieces, accepted), "proposals are not accepted with MALA's probability",
		fmt.Sprintf("At τ = %g it accepted %.1f%% of its proposals. MALA would accept %.1f%% of them, and not always the same ones", tau, 100*count/n, 100*expected/n),
		matches...)
}

// explains reports whether the verdicts could have come from logRatio. No sure
// move may be refused, and no hopeless one made. The moves are grouped by α and
// by whether they go uphill, and in each group the number accepted must be near
// the sum of the αs.
func explains(logRatio func(terms) float64, pieces []terms, accepted []bool) bool {
	var excess, variance [6]float64
	for i, t := range pieces {
		r := logRatio(t)
		if math.IsNaN(r) || r > 1e-9 && !accepted[i] || r < -30 && accepted[i] {
			return false
		}
		alpha := math.Exp(min(0, r))
		group := min(2, int(3*alpha))
		if t.logPy > t.logPx {
			group += 3
		}
		excess[group] -= alpha
		variance[group] += alpha * (1 - alpha)
		if accepted[i] {
			excess[group]++
		}
	}
	for group := range excess {
		// The added 1 covers a group with too few moves for the normal approximation.
		if !law.Near(excess[group], 0, math.Sqrt(variance[group])+1) {
			return false
		}
	}
	return true
}
