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
