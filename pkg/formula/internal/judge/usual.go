package judge

import (
	"fmt"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A redefinition gives another meaning than the usual one to a letter that is left to the writer.
// That is allowed, unless the line that it explains needs the usual meaning: then the definition is the slip.
type redefinition struct {
	expr.Replacement
	outcome *Outcome
	trial   *trial // of the definition as a claim about the usual meaning
	index   int    // of its statement
}

// redefine gives the left side of a false relation the meaning of its right side.
func (c *chain) redefine(o *Outcome, t *trial) {
	sym := c.define(o, t.left, t.right)
	if sym == nil || t.status != differs {
		return
	}
	if old := t.l.Root(); old != nil && old.Usually && old.Kind == expr.Defined && len(old.Params) == len(sym.Params) {
		c.redefined = append(lastOf(c.redefined, lookAhead), redefinition{expr.Replacement{Old: old, New: sym}, o, t, c.index})
		if t.l.Op == expr.Ref && t.doubt.Why == "" { // a plain V replaces a bold one, unless it is only a number
			c.scope.Withdraw(t.left[0], old)
		}
	}
}

// reword notes that words explain a letter that is left to the writer. They may give it any
// meaning, so the usual one is in doubt until a line holds with it. Some words, such as "Gram", leave no doubt.
func (j *judge) reword(sym *expr.Symbol, words []string) {
	variance := sym.Features&expr.HasExpectation != 0 && anyListed("variance", words) && !anyListed("hat estimat*", words)
	means := anyListed("means rates", words) && !anyListed("log*", words)
	if sym.Kind == expr.Defined && !variance && !means && !anyListed("gram kernel ones identity", words) {
		j.reworded = append(lastOf(j.reworded, lookAhead), sym)
	}
}

// mentions reports whether a symbol is written in the claim.
func (t *trial) mentions(sym *expr.Symbol) bool { return t.l.Mentions(sym) || t.r.Mentions(sym) }

// redefinedTogether returns how many letters that are left to the writer start the
// chain and get one other meaning, as in u = v = 2. It is 0 unless there are several.
func (c *chain) redefinedTogether() (n int) {
	isUsual := func(list tex.List) bool {
		nodes, err := c.resolver(nil).Sides(list)
		return len(list) == 1 && err == nil && nodes[0].Op == expr.Ref && nodes[0].Sym.Usually
	}
	for n < len(c.st.Signs) && c.st.earlier == nil && isEquals(c.st.Signs[n].Text) && isUsual(c.member(n)) {
		n++
	}
	if n < 2 || c.claim(c.member(n-1), "=", c.member(n)).try(situation{}).status != differs {
		return 0
	}
	return n
}

// misdefined crosses a later definition without which a false claim would be true. It returns its line, or 0.
func (c *chain) misdefined(o *Outcome, t *trial) int {
	for _, d := range slices.Backward(c.redefined) {
		if d.index <= c.index || !t.mentions(d.New) ||
			c.scope.Doubt.Grave || d.trial.doubt.Grave || c.statements[d.index].doubt().Grave || c.st.doubt().Grave {
			continue
		}
		u := &trial{claim: t.claim, situation: t.situation, reading: t.reading, l: t.l, r: t.r, status: undecided}
		u.Replace, u.work = append(slices.Clip(u.Replace), expr.Replacement{Old: d.New, New: d.Old}), c.allowance(instanceWork)
		if u.run(); u.status != agrees {
			continue
		}
		if d.outcome.Verdict != Fails {
			d.trial.cross(d.outcome)
			d.outcome.Why = fmt.Sprintf("line %d needs another $%s$, with which %s", c.page.Line(o.Sign.Start), d.New.Name, d.outcome.Why)
		}
		return c.page.Line(d.outcome.Sign.Start)
	}
	return 0
}
