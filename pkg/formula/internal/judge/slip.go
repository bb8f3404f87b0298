package judge

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
)

// A slip is a relation that is false, and that the writer believes.
type slip struct {
	line        int
	left, right *expr.Node
	head        *expr.Node // of its chain
	belief      expr.Case  // gives the head the value that the writer thinks it has
}

func (c *chain) slip(t *trial, line int) {
	if t.sign != "=" {
		return
	}
	s := slip{line: line, left: t.l, right: t.r, head: t.l}
	if nodes, err := c.resolver(nil).Sides(c.st.head); err == nil {
		s.head = nodes[0]
	}
	if r, ok := c.resolver(nil).Replacement(c.st.head, t.right); ok {
		s.belief.Replace = []expr.Replacement{r}
	}
	c.slips = slices.Concat([]slip{s}, c.slips[:min(len(c.slips), 3)])
}

// follows returns the line of an earlier slip that would make a false claim true, or 0.
func (c *chain) follows(t *trial) int {
	if t.sign != "=" || t.upTo != nil {
		return 0
	}
	named, _ := namedCases(c.scope, t.l, t.r)
	agree := func(l, r *expr.Node, in ...situation) bool {
		return slices.ContainsFunc(in, func(s situation) bool {
			u := &trial{claim: t.claim, situation: s, reading: t.reading, l: l, r: r, status: undecided, hasty: true}
			u.run()
			return u.status == agrees && !u.vanishes
		})
	}
	minus := func(a, b *expr.Node) *expr.Node { return expr.New(expr.Add, a, expr.New(expr.Neg, b)) }
	anywhere := append([]situation{{}}, named[:min(len(named), 2)]...)
	for _, s := range c.slips {
		if !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), func(u *expr.Symbol) bool { return s.left.DependsOn(u) || s.right.DependsOn(u) }) {
			continue
		}
		var beliefs []situation
		for _, base := range anywhere {
			if len(s.belief.Replace) > 0 {
				beliefs = append(beliefs, base.and(situation{Case: s.belief}))
			}
		}
		if s.head.Features&expr.HasDerivative != 0 { // the wrong gradient was set to zero
			beliefs = append(beliefs, situation{Case: expr.Case{Conditions: []*expr.Node{expr.Named(expr.Compare, "=", s.right, expr.Number(0))}}})
		}
		l, r := replaced(t.l, s), replaced(t.r, s)
		switch gap, error := minus(t.l, t.r), minus(s.left, s.right); {
		case agree(t.l, t.r, beliefs...), (l != t.l || r != t.r) && agree(l, r, anywhere...):
		case agree(gap, error, anywhere...), agree(gap, minus(s.right, s.left), situation{}):
		default:
			continue
		}
		return s.line
	}
	return 0
}

// replaced returns n with the slip's right side in place of its left side or its head.
func replaced(n *expr.Node, s slip) *expr.Node {
	if n == nil || len(n.Uses) == 0 {
		return n
	}
	if expr.Same(n, s.left) || expr.Same(n, s.head) {
		return s.right
	}
	c := *n
	c.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		c.Args[i] = replaced(arg, s)
	}
	if slices.Equal(c.Args, n.Args) || n.Op == expr.Expect {
		return n
	}
	return expr.Finish(&c)
}

// values returns the distinct numbers in n, for all values of its free indices, in order.
func (s *setting) values(n *expr.Node, instance int) (all []float64) {
	failed := false
	err := s.visit(eval.Instance{Number: instance}, func(m *eval.Machine, _ []int) bool {
		v, err := m.Eval(n)
		all, failed = append(all, v.Reals()...), err != nil
		return !failed
	})
	if err != nil || failed {
		return nil
	}
	slices.Sort(all)
	return slices.CompactFunc(all, alike)
}

func alike(x, y float64) bool { return math.Abs(x-y) <= 1e-8*max(math.Abs(x), math.Abs(y))+1e-11 }

func (t *trial) values(n *expr.Node, instance int) []float64 {
	work := instanceWork
	return newSetting(t.scope, t.reading, t.Case, &work, t.l, t.r).values(n, instance)
}

// fingerprint sums up the values of both sides on two fixed instances.
func (t *trial) fingerprint() string {
	var sides []string
	for _, n := range [...]*expr.Node{t.l, t.r} {
		side := ""
		for instance := range 2 {
			values := t.values(n, instance)
			if values == nil {
				side += fmt.Sprint(t.left.Key(), t.right.Key())
			}
			for _, x := range values {
				side += fmt.Sprintf("%.5g ", math.Round(x*1e9)/1e9+0)
			}
		}
		sides = append(sides, side)
	}
	h := fnv.New64a()
	fmt.Fprint(h, min(sides[0], sides[1]), max(sides[0], sides[1]))
	return fmt.Sprintf("%016x", h.Sum64())
}
