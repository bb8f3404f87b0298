package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// isNumeral reports whether n is made of numbers alone.
func isNumeral(n *expr.Node) bool { return len(n.Uses) == 0 }

func isArray(n *expr.Node) bool { return n.Op == expr.Block }

func isStandardArray(n *expr.Node) bool { return n.Op == expr.Ones || n.Op == expr.Identity }

// givesNumber reports whether a statement ends by saying that something equals a number, or an array of them.
func (st *statement) givesNumber() bool {
	return len(st.Signs) > 0 && isEquals(st.Signs[len(st.Signs)-1].Text) && !st.Members[len(st.Members)-1].List.Has(tex.Atom.Named)
}

// amidNumbers reports whether the text has been giving numbers to what a claim is made from, as it does in an example.
func (c *chain) amidNumbers(t *trial) bool {
	return slices.ContainsFunc(c.supposed, func(st *statement) bool {
		if !st.givesNumber() || isIndex(st.head) {
			return false
		}
		if st.sentence == c.st.sentence && st.clause == c.st.clause && st.cue == supposing && c.st.givesNumber() && !anyListed("then", c.st.before) {
			return true // the list of what is taken goes on
		}
		nodes, err := c.resolver(nil).Sides(st.head)
		return err == nil && nodes[0].Root() != nil && (t.l.DependsOn(nodes[0].Root()) || t.r.DependsOn(nodes[0].Root()))
	})
}

// evaluates reports whether a claim says that some plain arithmetic in letters is a number other than 0, 1 or −1,
// though it varies with them. The letters then have values, which the question may have given in words.
func (t *trial) evaluates() bool {
	if t.sign != "=" || !isNumeral(t.r) || t.l.Features&(expr.HasExpectation|expr.HasIntegral|expr.HasDerivative) != 0 ||
		t.l.Has(func(n *expr.Node) bool { return n.Op == expr.Over }) ||
		slices.ContainsFunc(t.l.Uses, func(s *expr.Symbol) bool { return !s.Scalar() && s.Kind != expr.Defined }) {
		return false
	}
	if r := t.values(t.r, 0); len(r) != 1 || r[0] == 0 || math.Abs(r[0]) == 1 {
		return false
	}
	first := t.values(t.l, 0)
	return slices.ContainsFunc([]int{1, 2, 3, 4}, func(k int) bool { return !slices.EqualFunc(first, t.values(t.l, k), alike) })
}

// workedExample returns the situation in which symbols are the arrays of numbers
// that the text last gave them. It is ok if that settles all that the claim names.
func (c *chain) workedExample(t *trial) (s situation, ok bool) {
	var names []string
	for _, st := range c.supposed {
		if !st.givesNumber() || len(st.head) != 1 {
			continue
		}
		r, ok := c.resolver(nil).Replacement(st.head, st.Members[len(st.Members)-1].List)
		if ok && r.New.Body.Has(isArray) && r.New.Body.Op != expr.Tabulate && !replaces(s.Case, r.Old) && (t.l.DependsOn(r.Old) || t.r.DependsOn(r.Old)) {
			s.Replace, names = append(s.Replace, r), append(names, "$"+c.source(st.head)+"$")
		}
	}
	slices.Reverse(names)
	s.name = "with the numbers given for " + strings.Join(names, " and ")
	var open func(n *expr.Node) bool
	open = func(n *expr.Node) bool {
		if n.Op != expr.Ref && n.Op != expr.Call || replaces(s.Case, n.Sym) || n.Sym.Kind == expr.Bound {
			return false
		}
		return n.Sym.Body == nil || n.Sym.Body.Has(open)
	}
	return s, names != nil && !t.l.Has(open) && !t.r.Has(open)
}
