package judge

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// adopt finds the writer's own names for what the question asks for, before a statement is judged.
func (c *chain) adopt() {
	if st := c.st; len(st.Signs) > 0 && st.Signs[0].Text == "=" && st.earlier == nil && len(c.scope.Asks) > 0 {
		c.adoptFunction()
		c.adoptIterates()
	}
}

// adoptFunction takes an unknown function for the one that is asked for, if it
// stands in a balance which that one meets, as a does in π(x)q(x,y)a(x,y) = π(y)q(y,x)a(y,x).
func (c *chain) adoptFunction() {
	cl := c.claim(c.member(0), "=", c.member(1))
	unknown := cl.read(&expr.Reading{}, situation{}).unknown
	if unknown == nil {
		return
	}
	calls := callsOf(unknown.Text, slices.Concat(cl.left, cl.right))
	if len(calls) != 2 || calls[0][0].Key() != calls[1][0].Key() || calls[0].Key() == calls[1].Key() {
		return
	}
	for _, asked := range c.scope.Asks {
		if asked.Left == nil || asked.Left.Op != expr.Call || !asked.Left.Sym.Hidden {
			continue
		}
		body := tex.List{calls[0][0].Stripped(), calls[0][1]}
		body[0].Text, body[0].Font = asked.Atoms[0][0].Text, asked.Atoms[0][0].Font
		d, err := c.resolver(nil).Define(calls[0], body)
		if err != nil {
			continue
		}
		cl.scope = c.scope.Extend()
		cl.scope.Add(d)
		if t := cl.try(situation{}); t.status == agrees && !t.vanishes && swapsArguments(t.l, t.r) {
			c.scope.Add(d)
			return
		}
	}
}

// callsOf returns each use of a letter in a list with the bracket that follows it.
func callsOf(letter string, list tex.List) (calls []tex.List) {
	var before *tex.Atom
	list.Walk(func(a *tex.Atom) {
		switch {
		case a.Kind == tex.Letter && a.Text == letter:
			before = a
		case before != nil && a.Bracketed() && a.Start == before.End:
			calls = append(calls, tex.List{*before, *a})
		}
	})
	return calls
}

// adoptIterates reads α_{k+1} = α_k + … or α′ = α + … as the step to the α^{(t+1)} of a let block.
// Whatever else has the same counter, such as H_k, is then the value at α.
func (c *chain) adoptIterates() {
	head, right := c.st.head, c.member(1)
	if len(head) != 1 || head[0].Kind != tex.Letter || head[0].Bare() || c.resolver(nil).Declares(head[0]) {
		return
	}
	next := c.nextIterate(head[0])
	if next == nil {
		return
	}
	counter := strings.Replace(scriptsOf(head[0]), "+1", "", 1)
	counted := func(a tex.Atom) bool { return a.Text == head[0].Text && scriptsOf(a) == counter }
	switch {
	case head[0].Primes == 1 && counter == "" && len(right) > 2 && counted(right[0]) && right[0].Bare() && right.Index("+", "-") == 1:
		c.alias(head[0], next)
	case counter != scriptsOf(head[0]) && right.Has(counted):
		if values, ok := c.countedValues(head[0], counter); ok && !c.givenOtherValues(values) {
			c.alias(head[0], next)
			for _, v := range values {
				c.alias(v.atom, v.value)
			}
		}
	}
}

// A countedValue is an atom such as H_k, with the value of its letter alone.
type countedValue struct {
	atom  tex.Atom
	value *expr.Node
}

// countedValues returns the atoms that have the counter of an iterate. It is not ok
// if the counter is also an index, as in Σ_k or y_k, since α_k may then be an entry.
func (c *chain) countedValues(iterate tex.Atom, counter string) (values []countedValue, ok bool) {
	ok = true
	visit := func(at *tex.Atom) {
		a, r := *at, c.resolver(nil)
		if iterate.Sup == nil {
			a.Sup = nil // it is a power
		}
		if a.Kind == tex.Letter && scriptsOf(a) == counter {
			nodes, err := r.Sides(tex.List{a.Stripped()})
			if err == nil && nodes[0].Op == expr.Ref && (a.Text == iterate.Text || nodes[0].Sym.Usually || nodes[0].Sym.Own) {
				if !r.Declares(a) {
					values = append(values, countedValue{a, nodes[0]})
				}
				return
			}
		}
		if len(iterate.Sub) > 0 && a.Sub.Key() != iterate.Sub.Key() && a.Sub.Has(func(i tex.Atom) bool { return i.Text == iterate.Sub[0].Text }) {
			ok = false
		}
	}
	for _, st := range append([]*statement{c.st}, c.following(c.index)...) {
		for _, m := range st.Members {
			m.List.Walk(visit)
		}
	}
	return values, ok
}

// givenOtherValues reports whether a later statement may give one of the atoms another value.
func (c *chain) givenOtherValues(values []countedValue) bool {
	r := &resolve.Resolver{Scope: c.scope.Extend(), Text: c.page.Text}
	for _, v := range values {
		r.AddValue(v.atom, v.value)
	}
	return slices.ContainsFunc(c.following(c.index), func(later *statement) bool {
		if len(later.Signs) == 0 || !slices.ContainsFunc(values, func(v countedValue) bool { return v.atom.Key() == later.head.Key() }) {
			return false
		}
		cl := c.claim(later.head, "=", later.Members[1].List)
		cl.scope = r.Scope
		return cl.try(situation{}).status != agrees
	})
}

func scriptsOf(a tex.Atom) string {
	a.Primes = 0
	return strings.TrimPrefix(a.Key(), a.Stripped().Key())
}

// nextIterate returns what a let block has hidden as the letter's value at step t+1, or nil.
func (c *chain) nextIterate(letter tex.Atom) *expr.Node {
	text := letter.Text + "^{(t+1)}"
	list, err := c.scope.Reader.List(text, 0, len(text))
	if err != nil {
		return nil
	}
	nodes, unread := (&resolve.Resolver{Scope: c.scope, Text: text}).Sides(list)
	if unread != nil || nodes[0].Op != expr.Ref || !nodes[0].Sym.Hidden {
		return nil
	}
	return nodes[0]
}

// alias lets an atom stand for an iterate. That is a guess, so only an evident slip in it gets a cross.
func (c *chain) alias(a tex.Atom, value *expr.Node) {
	c.resolver(nil).AddValue(a, value)
	if nodes, err := c.resolver(nil).Sides(tex.List{a}); err == nil && nodes[0].Op == expr.Ref && nodes[0].Sym.Own {
		nodes[0].Sym.Doubt = expr.Doubt{Why: "$" + nodes[0].Sym.Name + "$ was taken for a value at one step of the iteration"}
	}
}
