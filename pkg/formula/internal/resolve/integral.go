package resolve

import (
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// evaluatedTerm reads a term that ends in a bar with limits, F|_{x=a}, or returns nil.
func (r *Resolver) evaluatedTerm(c *row) *expr.Node {
	for i := c.at + 1; i < len(c.atoms) && !isSign(c.atoms[i]) && !c.atoms[i].Is("∫"); i++ {
		if bar := c.atoms[i]; bar.Is("|") && bar.Sub != nil {
			if c.at > 1 {
				r.doubt("brackets would say what the bar applies to")
			}
			n := r.evaluated(c.atoms[c.at:i], bar)
			for c.at = i + 1; c.startsFactor() || isTimes(c.peek()); {
				if isTimes(c.peek()) {
					c.at++
				}
				n = expr.New(expr.Mul, n, r.term(c))
			}
			return n
		}
	}
	return nil
}

// evaluated reads [F]_a^b, or F at x = a.
func (r *Resolver) evaluated(body tex.List, limits tex.Atom) *expr.Node {
	parts, _ := limits.Sub.Split(",")
	members, signs := chain(parts[0])
	if len(signs) > 1 || len(signs) == 1 && (signs[0] != "=" || len(members[0]) != 1) || len(parts) > 1 && limits.Sup != nil ||
		limits.Sub.Has(func(a tex.Atom) bool { return a.Kind == tex.Prose }) {
		fail("what stands under the bar could not be read")
	}
	var variable tex.Atom
	if len(signs) == 1 {
		variable = members[0][0]
	} else {
		variable = r.unsaidLimit(body, limits)
	}
	from := r.expr(members[len(members)-1])
	var f *expr.Node
	inner := func() *expr.Node {
		if len(parts) > 1 {
			others := limits
			others.Sub = limits.Sub[len(parts[0])+1:]
			f = r.evaluated(body, others)
		} else {
			f = r.expr(body)
		}
		return f
	}
	sym := r.global(variable)
	if sym != nil && r.local(variable.Key()) == nil && sym.Kind != expr.Opaque {
		inner()
	} else {
		sym = r.binding(variable, false, inner)
	}
	if limits.Sup == nil {
		return expr.On(expr.At, sym, f, from)
	}
	upper, _ := chain(limits.Sup)
	return expr.New(expr.Add, expr.On(expr.At, sym, f, r.expr(upper[len(upper)-1])), expr.New(expr.Neg, expr.On(expr.At, sym, f, from)))
}

// unsaidLimit finds the variable of [F]_a^b: the letter that is not declared, or else one that is.
func (r *Resolver) unsaidLimit(body tex.List, limits tex.Atom) tex.Atom {
	strict := r.strict
	r.strict = true // so that no letter is taken to mean "for every value"
	err := r.try(func() { r.expr(body) })
	if r.strict = strict; err != nil {
		if err.Unknown == nil {
			panic(err)
		}
		variable := *err.Unknown
		variable.Sup = nil
		return variable
	}
	var options []tex.Atom
	body.Walk(func(a *tex.Atom) {
		v := *a
		v.Sup, v.End = nil, v.Core
		kind := r.kindOf(tex.List{v})
		if (kind == expr.Bound || expr.Real <= kind && kind <= expr.Probability || kind == expr.Defined && v.Key() == r.Variable) &&
			!slices.ContainsFunc(options, func(o tex.Atom) bool { return o.Key() == v.Key() }) {
			options = append(options, v)
		}
	})
	rank := func(a tex.Atom) int {
		switch {
		case a.Key() == r.Variable:
			return 0
		case mentions(limits.Sub, a) || mentions(limits.Sup, a):
			return 3
		case "t" <= a.Text && a.Text <= "z":
			return 1
		}
		return 2
	}
	slices.SortStableFunc(options, func(a, b tex.Atom) int { return rank(a) - rank(b) })
	if len(options) == 0 {
		fail("say what the limits are of, as in $[F]_{x=a}^{b}$")
	}
	if rank(options[0]) == 0 {
		return options[0]
	}
	var ways []string
	for _, o := range options[:min(len(options), 4)] {
		ways = append(ways, "taking the limits to be of $"+r.source(o)+"$")
	}
	return options[r.Reading.Choose("limits", limits.Start, ways...)]
}

// differentialOf finds the dx of the integral that starts a list. It returns the
// variable, the integrand, and how many atoms the two take up.
func (r *Resolver) differentialOf(c *row, op tex.Atom) (variable tex.Atom, body tex.List, length int) {
	rest := c.rest()
	upright := slices.ContainsFunc(rest, func(a tex.Atom) bool { return a.Text == "d" && a.Font == tex.Roman })
	isOne := func(list tex.List, i int) bool {
		return i+1 < len(list) && isD(list[i]) && list[i].Kind == tex.Letter && (list[i+1].Named() || list[i+1].Bracketed() && (list[i].Font == tex.Roman || !r.known(list[i]))) && (list[i].Font == tex.Roman || !upright)
	}
	one := tex.List{{Kind: tex.Number, Text: "1", Start: op.End, End: op.End, Core: op.End}}
	term := rest[:c.termEnd(c.at)-min(c.at, len(c.atoms))]
	if isOne(rest, 0) {
		if len(term) == 2 || isOne(rest, 2) {
			return rest[1], one, 2
		}
		return rest[1], term[2:], len(term)
	}
	inner := 0
	r.spend(len(rest))
	for i, a := range rest {
		top := a.Body
		if a.Kind == tex.Frac {
			top = r.spellOut(top)
		}
		switch k := len(top) - 2; {
		case a.Is("∫"):
			inner++
		case a.Is("∬"):
			inner += 2
		case isOne(rest, i) && inner == 0:
			body = rest[:i]
			for len(body) > 1 && isTimes(body[len(body)-1]) {
				body = body[:len(body)-1]
			}
			return rest[i+1], body, i + 2
		case isOne(rest, i):
			inner--
		case a.Kind == tex.Frac && k >= 0 && isOne(top, k) && !isDifferential(a.Second) && inner == 0:
			if a.Body = top[:k]; k == 0 {
				a.Body = one
			}
			return top[k+1], slices.Concat(rest[:i], tex.List{a}), i + 1
		}
	}
	for _, a := range term { // as in ∫ π(dx) f(x)
		if inside := r.spellOut(a.Body); a.Bracketed() && r.Scope.states != nil {
			for i := range inside {
				if isOne(inside, i) && r.local(inside[i+1].Key()) == nil {
					return inside[i+1], term, len(term)
				}
			}
		}
	}
	fail("an integral lacks its $dx$")
	return variable, nil, 0
}

func (r *Resolver) integral(c *row, op tex.Atom) *expr.Node {
	variable, body, length := r.differentialOf(c, op)
	c.at += length
	if c.peek().Bracketed() && variable.Bare() && !c.peek().Spaced && len(c.peek().Body) == 1 {
		fail("an integral against a measure cannot be checked")
	}
	var against tex.List // in ∫ f d(g), where the limits are those of the variable in g
	if variable.Bracketed() {
		against = tex.List{variable}
		variable = r.unsaidLimit(against, op)
		r.doubt("the limits were taken to be those of $%s$", r.source(variable))
	}
	r.Variable = variable.Key()
	n := &expr.Node{Op: expr.Integral, Args: make([]*expr.Node, 4)}
	sub, region := op.Sub, tex.List(nil)
	if members, signs := chain(sub); len(signs) == 1 && members[0].Key() == variable.Key() && (signs[0] == "=" || signs[0] == "∈") {
		sub = members[1]
	}
	switch {
	case op.Sup != nil && sub != nil:
		upper, _ := chain(op.Sup)
		n.Args[1], n.Args[2] = r.expr(sub), r.expr(upper[len(upper)-1])
	case op.Sup != nil:
		fail("an integral lacks its lower limit")
	case sub == nil || sub[0].Font == tex.Blackboard && sub[0].Text == "R" && sub[0].Sub == nil && sub[0].Sup.Key() != "+":
	case sub.HasRelation():
		region = sub
	case len(sub) == 1 && sub[0].Bracketed() && sub[0].Body.Index(",") > 0:
		parts, _ := sub[0].Body.Split(",")
		n.Args[1], n.Args[2] = r.expr(parts[0]), r.expr(parts[1])
	case r.isWholeSpace(sub) || sub.Key() == variable.Key():
		if sub[0].Font == tex.Italic && sub[0].Text != "Ω" && sub[0].Text != "Θ" && sub.Key() != variable.Key() {
			r.gravelyDoubt("$%s$ is not declared", r.source(sub...))
		}
	default:
		region = slices.Concat(tex.List{variable, {Kind: tex.Rel, Text: "∈"}}, sub)
	}
	n.Sym = r.binding(variable, n.Args[1] != nil, func() *expr.Node {
		if n.Args[0] = r.expr(body); region != nil {
			n.Args[3] = r.predicate(region)
		}
		if against != nil {
			n.Args[0] = expr.New(expr.Mul, n.Args[0], expr.On(expr.Derivative, r.local(variable.Key()), r.expr(against)))
		}
		return n.Args[0]
	})
	if op.Bare() && n.Sym.Kind != expr.State {
		r.limitless = append(r.limitless, n.Sym.Name)
	}
	return expr.Finish(n)
}
