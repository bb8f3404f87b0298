package resolve

import (
	"slices"
	"strconv"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

func isD(a tex.Atom) bool {
	return a.Is("∂") && a.Sub == nil || a.Kind == tex.Letter && a.Text == "d" && a.Sub == nil && a.Font != tex.Bold
}

// isDifferential reports whether a list starts with d or ∂.
func isDifferential(list tex.List) bool {
	return len(list) > 0 && (isD(list[0]) || list[0].Kind == tex.Word && len(list[0].Text) == 2 && list[0].Text[0] == 'd')
}

// slashedDerivatives rewrites ∂f/∂x as a fraction.
func (r *Resolver) slashedDerivatives(list tex.List) tex.List {
	for slash := 1; slash+2 < len(list); slash++ {
		if !list[slash].Is("/") || !isD(list[slash+1]) || list[slash+1].Font == tex.Italic && list[slash+1].Kind == tex.Letter && r.known(list[slash+1]) {
			continue
		}
		from := slash - 1
		for from > 0 && !isD(list[from]) && !isSign(list[from]) {
			from--
		}
		to := slash + 1
		for to+1 < len(list) && isD(list[to]) {
			to += 2
		}
		if isD(list[from]) {
			r.spend(len(list))
			frac := tex.Atom{Kind: tex.Frac, Text: "frac", Body: list[from:slash], Second: list[slash+1 : to], Start: list[from].Start, End: list[to-1].End, Core: list[to-1].End}
			list, slash = slices.Concat(list[:from], tex.List{frac}, list[to:]), from
		}
	}
	return list
}

// leibniz reads a fraction that is a derivative, or returns nil.
func (r *Resolver) leibniz(c *row, a tex.Atom) *expr.Node {
	top, bottom := r.spellOut(a.Body), r.spellOut(a.Second)
	if len(bottom) == 1 && bottom[0].Kind == tex.Group && isDifferential(bottom[0].Body) && len(bottom[0].Body) > 1 { // (dx)²
		inner := bottom[0]
		inner.Body = inner.Body[1:]
		bottom = tex.List{bottom[0].Body[0], inner}
	}
	if len(top) == 0 || len(bottom) < 2 || !isD(top[0]) || !isD(bottom[0]) || bottom[1].Kind == tex.Op && !bottom[1].Is("∂") ||
		top[0].Kind == tex.Letter && top[0].Font == tex.Italic && r.known(top[0].Stripped()) && bottom.Index("+", "-") >= 0 {
		return nil
	}
	order := 1
	if last := bottom[1]; top[0].Sup.Has(tex.Atom.Named) && len(bottom) == 2 && last.Sup.Key() == top[0].Sup.Key() { // dⁿ/dtⁿ
		times := r.expr(last.Sup)
		top[0].Sup, last.Sup = nil, nil
		a.Body, a.Second = top, tex.List{bottom[0], last}
		if once := r.leibniz(c, a); once != nil && once.Op == expr.Derivative && len(once.Args) == 1 {
			return expr.New(expr.Repeated, once, times)
		}
		fail("the order of this derivative must be a number")
	}
	if top[0].Sup != nil {
		var err error
		if order, err = strconv.Atoi(top[0].Sup.Key()); err != nil || order < 1 || order > 6 {
			fail("the order of a derivative must be a number from 1 to 6")
		}
	}
	var pieces []tex.List
	for _, b := range bottom {
		if isD(b) && (len(pieces) == 0 || len(pieces[len(pieces)-1]) > 0) {
			pieces = append(pieces, nil)
		} else {
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], b)
		}
	}
	var variables []tex.List
	for i, piece := range pieces {
		if len(piece) == 0 {
			fail("a derivative does not say what it is taken in")
		}
		last, times := &piece[len(piece)-1], 1
		if k, err := strconv.Atoi(last.Sup.Key()); err == nil && len(variables)+k+len(pieces)-1-i <= order && k > 0 {
			last.Sup, times = nil, k
		} else if bottom[0].Sup != nil && len(pieces) == 1 {
			times = order
		}
		if isTranspose(last.Sup) {
			last.Sup = nil
		}
		variables = append(variables, slices.Repeat([]tex.List{piece}, times)...)
	}
	if len(variables) != order {
		fail("the orders above and below a derivative differ")
	}
	var n *expr.Node
	if len(top) > 1 {
		n = r.expr(top[1:])
	} else {
		n = r.differentiand(c, a)
	}
	return r.scripts(r.differentiateIn(n, variables), a)
}

// differentiateIn takes the derivatives of n in each variable. In dL(b)/dβ, where
// L was defined with the parameter β, that is the derivative of L, taken at b.
func (r *Resolver) differentiateIn(n *expr.Node, variables []tex.List) *expr.Node {
	type point struct {
		sym   *expr.Symbol
		value *expr.Node
	}
	var points []point
	nodes := make([]*expr.Node, len(variables))
	for i, v := range variables {
		if i > 0 && v.Key() == variables[i-1].Key() {
			nodes[i] = nodes[i-1]
			continue
		}
		err := r.try(func() { nodes[i] = r.expr(v) })
		call, k := r.parameterNamed(n, v.Key())
		if call == nil || err == nil && slices.ContainsFunc(nodes[i].Uses, func(s *expr.Symbol) bool {
			return nodes[i].Mentions(s) && (call.Args[k].DependsOn(s) || n.DependsOn(s) && !slices.ContainsFunc(call.Args, func(a *expr.Node) bool { return a.DependsOn(s) }))
		}) {
			if err != nil {
				panic(err)
			}
			continue
		}
		t := &expr.Symbol{Name: r.source(v...), Kind: expr.Bound}
		points, nodes[i] = append(points, point{t, call.Args[k]}), expr.Of(t)
		moved := expr.On(expr.Call, call.Sym, slices.Replace(slices.Clone(call.Args), k, k+1, nodes[i])...)
		if n == call {
			n = moved
		} else {
			n = expr.Named(n.Op, n.Name, moved)
		}
	}
	for _, v := range slices.Backward(nodes) {
		n = r.differentiate(n, v)
	}
	for _, p := range points {
		n = expr.On(expr.At, p.sym, n, p.value)
	}
	return n
}

// parameterNamed returns the call that n is, or is the logarithm of, and which of its parameters has the name.
func (r *Resolver) parameterNamed(n *expr.Node, key string) (call *expr.Node, k int) {
	if n.Op == expr.Func && n.Name == "log" {
		n = n.Args[0]
	}
	if n.Op != expr.Call || len(n.Args) != len(n.Sym.ParamKeys) {
		return nil, 0
	}
	if k = slices.Index(n.Sym.ParamKeys, key); k < 0 {
		return nil, 0
	}
	return n, k
}

// differentiand reads what d/dx applies to: the rest of the term, or only its first part.
func (r *Resolver) differentiand(c *row, op tex.Atom) *expr.Node {
	start, bracketed := *c, c.peek().Kind == tex.Group
	first := r.signed(c, r.factor)
	if !c.startsFactor() && !isTimes(c.peek()) && !c.peek().Is("/") {
		return first
	}
	another := c.peek().Is("∇") || c.peek().Kind == tex.Frac && isDifferential(c.peek().Second)
	short := another || op.Is("∇") && !bracketed && first.Root() != nil && first.Root().Kind == expr.Defined || bracketed && start.peek().Bare() && (isTimes(c.peek()) || start.peek().Text == "[")
	ways := []string{"differentiating the whole term", "differentiating only the first factor"}
	if short {
		slices.Reverse(ways)
	}
	if (r.Reading.Choose("differentiand", op.Start, ways...) == 0) == short {
		return first
	}
	*c = start
	return r.signed(c, r.term)
}

// differentiate returns the derivative of n in a symbol, an entry, or a function of one symbol such as σ².
func (r *Resolver) differentiate(n, variable *expr.Node) *expr.Node {
	sym, indices := variable.Root(), []*expr.Node(nil)
	if variable.Op == expr.Index && variable.Args[0].Op == expr.Ref && !slices.Contains(variable.Args, nil) {
		indices = variable.Args[1:]
	} else if variable.Op != expr.Ref {
		sym = nil
	}
	if sym != nil && (sym.Kind != expr.Defined || n.DependsOn(sym) || indices != nil) {
		if !n.DependsOn(sym) {
			r.gravelyDoubt("what is differentiated is not declared to depend on $%s$", sym.Name)
		}
		return expr.On(expr.Derivative, sym, append([]*expr.Node{n}, indices...)...)
	}
	// By the chain rule, through a symbol that both depend on.
	var through []*expr.Symbol
	var ways []string
	for _, direct := range [...]bool{true, false} {
		for _, s := range variable.Uses {
			if s != sym && n.DependsOn(s) && variable.Mentions(s) == direct && (s.Scalar() && s.Continuous() || s.Kind == expr.Bound || direct && s.Kind == expr.Defined) &&
				(direct || len(through) == 0 || sym != nil) {
				through, ways = append(through, s), append(ways, "varying $"+s.Name+"$")
			}
		}
	}
	if len(through) == 0 {
		fail("what is differentiated is not declared to depend on the variable")
	}
	if sym != nil || len(through) > 1 {
		r.doubt("it is not said what is held fixed in a derivative")
	}
	s := through[r.Reading.Choose("through", variable.Start, ways[:min(len(ways), 4)]...)]
	return expr.New(expr.Div, expr.On(expr.Derivative, s, n), expr.On(expr.Derivative, s, variable))
}

// nabla reads ∇f, ∇²f, ∇_x f and ∂_x f.
func (r *Resolver) nabla(c *row, op tex.Atom) *expr.Node {
	order := 1
	switch key := op.Sup.Key(); {
	case key == "2":
		order = 2
	case key != "" && !isTranspose(op.Sup):
		fail("only ∇ and ∇² are known")
	}
	if isTimes(c.peek()) {
		fail("a divergence or a curl cannot be checked")
	}
	n := r.differentiand(c, op)
	variables := []*expr.Node{}
	if op.Sub == nil {
		variables = append(variables, r.unsaidVariable(n))
	} else {
		parts, _ := op.Sub.Split(",")
		if len(op.Sub) == 2 && order == 2 && op.Sub[0].Named() && op.Sub[1].Named() {
			parts = []tex.List{op.Sub[:1], op.Sub[1:]}
		}
		for _, part := range parts {
			if call, _ := r.parameterNamed(n, part.Key()); call != nil && len(parts) == 1 {
				return r.differentiateIn(n, slices.Repeat(parts, order))
			}
			v := r.expr(part)
			if v.Op == expr.Const || v.Op == expr.Ref && (v.Sym.Kind == expr.Position || slices.Contains(FreeIndices(v), v.Sym) && r.local(part.Key()) == nil || len(part.Key()) == 1 && r.indices[part.Key()] && part.Key() >= "i" && part.Key() <= "n") {
				v = expr.New(expr.Index, r.unsaidVariable(n), v)
			}
			variables = append(variables, v)
		}
	}
	if len(variables) > order {
		fail("a gradient in several symbols cannot be checked: take them one at a time")
	}
	for i := range order {
		n = r.differentiate(n, variables[min(i, len(variables)-1)])
	}
	return n
}

// unsaidVariable chooses what a bare ∇ is taken in.
func (r *Resolver) unsaidVariable(n *expr.Node) *expr.Node {
	var options []*expr.Node
	offer := func(v *expr.Node) {
		if len(options) < 4 && !slices.ContainsFunc(options, func(o *expr.Node) bool { return expr.Same(o, v) }) {
			options = append(options, v)
		}
	}
	for _, v := range r.Scope.Variables {
		if n.DependsOn(v.Root()) {
			offer(v)
		}
	}
	n.Has(func(call *expr.Node) bool {
		if call.Op == expr.Call && len(call.Args) > 0 && call.Args[0].Op == expr.Ref && n.DependsOn(call.Args[0].Sym) && (len(options) == 0 || call == n) &&
			(call.Args[0].Sym.Continuous() || call.Args[0].Sym.Kind >= expr.Random) {
			offer(expr.Of(call.Args[0].Sym))
		}
		return false
	})
	if len(options) == 0 {
		for _, vectors := range [...]bool{true, false} {
			for _, s := range n.Uses {
				if s.Continuous() && (len(s.Dims) == 1 && s.Kind <= expr.Probability) == vectors {
					offer(expr.Of(s))
				}
			}
		}
		if len(options) > 1 {
			r.doubt("it is not said what the gradient is taken in")
		}
	}
	if len(options) == 0 {
		fail("say what the gradient is taken in, as in $\\nabla_x$")
	}
	ways := make([]string, len(options))
	for i, v := range options {
		ways[i] = "taking the gradient in $" + v.Root().Name + "$"
	}
	return options[r.Reading.Choose("gradient in "+options[0].Root().Name, 0, ways...)]
}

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
	if err := r.try(func() { r.expr(body) }); err != nil {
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
