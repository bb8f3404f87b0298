package resolve

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

func (r *Resolver) primary(c *row) *expr.Node {
	if n := r.declared(c); n != nil {
		return n
	}
	a := c.next()
	switch a.Kind {
	case tex.Letter, tex.Word:
		return r.undeclared(c, a)
	case tex.Number:
		return r.number(c, a)
	case tex.Group:
		return r.applied(c, r.group(a), a)
	case tex.Frac:
		if n := r.leibniz(c, a); n != nil {
			return n
		}
		return r.scripts(expr.New(expr.Div, r.expr(a.Body), r.expr(a.Second)), a)
	case tex.Binom:
		if a.Second.Index(",") >= 0 {
			counts := builtin("product", builtin("!", r.tuple(a.Second, "tuple")))
			return r.scripts(expr.New(expr.Div, builtin("!", r.expr(a.Body)), counts), a)
		}
		return r.scripts(builtin("binom", r.expr(a.Body), r.expr(a.Second)), a)
	case tex.Root:
		power := expr.Number(0.5)
		if a.Second != nil {
			power = expr.New(expr.Div, expr.Number(1), r.expr(a.Second))
		}
		return r.scripts(expr.New(expr.Pow, r.expr(a.Body), power), a)
	case tex.Table:
		return r.scripts(r.table(a), a)
	case tex.Prose:
		r.unknown(a)
	}
	switch {
	case a.Is("∞"):
		return expr.Number(math.Inf(1))
	case a.Is("∑") || a.Is("∏"):
		return r.over(c, a, a.Text)
	case a.Is("∫"):
		return r.integral(c, a)
	case a.Is("∬"):
		inner := a
		inner.Text = "∫"
		c.atoms = slices.Concat(c.atoms[:c.at], tex.List{inner}, c.rest())
		return r.integral(c, inner.Stripped())
	case a.Is("∇") || a.Is("∂"):
		return r.nabla(c, a)
	case (a.Is("·") || a.Is("•")) && len(c.atoms) == 1 && r.dot != nil:
		r.dotUsed = true
		return expr.Of(r.dot)
	}
	r.unexpected(a)
	return nil
}

func isTranspose(sup tex.List) bool {
	return len(sup) == 1 && sup[0].Bare() && (sup[0].Is("⊤") || sup[0].Text == "T" || sup[0].Text == "t" && sup[0].Font == tex.Roman || sup[0].Is(`\dagger`))
}

func (r *Resolver) number(c *row, a tex.Atom) *expr.Node {
	value, err := strconv.ParseFloat(a.Text, 64)
	if err != nil {
		fail("%s is too large a number", a.Text)
	}
	special := a.Font == tex.Bold || a.Font == tex.Blackboard
	switch {
	case a.Text == "11" && (isTranspose(a.Sup) || a.Primes == 1):
		return expr.New(expr.Mul, expr.New(expr.Ones), expr.New(expr.Transpose, expr.New(expr.Ones)))
	case a.Text == "0":
		a.Sub = nil
	case a.Text == "1" && (special || a.Sub != nil):
		if n := r.indicator(c, a); n != nil {
			return n
		}
		ones := expr.New(expr.Ones, r.sizes(a.Sub)...)
		a.Sub = nil
		return r.scripts(ones, a)
	case a.Text == "1" && c.peek().Bracketed() && c.peek().Body.HasRelation():
		return r.indicator(c, a)
	}
	return r.scripts(expr.Finish(&expr.Node{Op: expr.Const, Value: value, Name: a.Text}), a)
}

// sizes reads the subscript of I or 1: none, n, n × m or nm.
func (r *Resolver) sizes(sub tex.List) (sizes []*expr.Node) {
	parts, _ := sub.Split("×", ",")
	if len(sub) == 2 && sub[0].Named() && sub[1].Named() {
		if r.Reading.Choose("sizes", sub[0].Start, "", "taking two sizes in a subscript for their product") == 0 {
			parts = []tex.List{sub[:1], sub[1:]}
		}
	}
	for _, part := range parts[:min(len(parts), 2)] {
		if len(part) > 0 {
			sizes = append(sizes, r.expr(part))
		}
	}
	return sizes
}

// indicator reads 1[x > 0], 1_{x > 0} or 1_A(x), or returns nil.
func (r *Resolver) indicator(c *row, a tex.Atom) *expr.Node {
	sub := a.Sub
	if len(sub) == 1 && sub[0].Bracketed() && sub[0].Body.HasRelation() {
		sub = sub[0].Body
	}
	switch next := c.peek(); {
	case sub.HasRelation():
		return r.predicate(sub)
	case !next.Bracketed():
	case next.Body.HasRelation() && sub == nil:
		return r.scripts(r.predicate(c.next().Body), next)
	case len(sub) == 1 && (sub[0].Kind == tex.Group || r.kindOf(sub) == expr.Set || r.local(sub.Key()) != nil):
		return r.scripts(r.member(r.expr(c.next().Body), sub), next)
	}
	return nil
}

// kindOf returns the kind of the one symbol that list names, or Opaque.
func (r *Resolver) kindOf(list tex.List) expr.Kind {
	if len(list) != 1 || !list[0].Named() {
		return expr.Opaque
	}
	a := list[0]
	for _, a := range [...]tex.Atom{a, {Kind: a.Kind, Text: a.Text, Font: a.Font, Sub: a.Sub}} {
		if s := r.local(a.Key()); s != nil {
			return s.Kind
		}
		if s := r.global(a); s != nil {
			return s.Kind
		}
	}
	return expr.Opaque
}

// scripts applies the scripts and primes of a to n.
func (r *Resolver) scripts(n *expr.Node, a tex.Atom) *expr.Node {
	if a.Sub != nil {
		// A matrix is inverted before its entry is taken, in A^{-1}_{ij}.
		if a.Sup.Key() == "-1" && len(r.items(a.Sub)) == 2 && !slices.ContainsFunc(r.items(a.Sub), leavesOut) && r.Reading.Choose("inverse", a.Start, "", "taking the entry before the inverse") == 0 ||
			isTranspose(a.Sup) && len(r.items(a.Sub)) == 2 && r.Reading.Choose("transpose", a.Start, "", "transposing before the entry is taken") == 1 {
			n, a.Sup = r.power(n, a.Sup), nil
		}
		n = r.entry(n, a.Sub)
	}
	if a.Primes > 0 {
		if a.Primes > 1 || !mayBeArray(n) && !n.IsConst(1) {
			if n.Op == expr.Ref {
				r.unknown(a)
			}
			fail("say in what $%s$ is differentiated", r.source(a))
		}
		r.doubt("a prime was taken for a transpose")
		n = expr.New(expr.Transpose, n)
	}
	if a.Sup != nil {
		if isLabel(a.Sup) {
			r.unknown(a)
		}
		n = r.power(n, a.Sup)
	}
	return n
}

// mayBeArray reports whether n is made from anything but numbers and functions.
func mayBeArray(n *expr.Node) bool {
	builds := func(n *expr.Node) bool {
		return n.Op == expr.Ones || n.Op == expr.Identity || n.Op == expr.Block || n.Op == expr.Tabulate
	}
	return n.Op == expr.Ones || slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool {
		if s.Kind == expr.Defined && !s.Callable() {
			return s.Body.Has(builds)
		}
		return !s.Scalar() && !s.Callable()
	})
}

// isLabel reports whether a superscript is part of a name, as in w^* and α^{new}.
func isLabel(sup tex.List) bool {
	key := sup.Key()
	return len(sup) == 1 && (sup[0].Kind == tex.Op && !sup[0].Is("⊤") && !sup[0].Is("∞") || sup[0].Kind == tex.Word || sup[0].Kind == tex.Prose) ||
		key == "new" || key == "old" || key == "opt"
}

func (r *Resolver) power(n *expr.Node, sup tex.List) *expr.Node {
	isSet := n.Op == expr.Ref && n.Sym.Kind == expr.Set
	last := sup[len(sup)-1:]
	switch {
	case isSet && (sup.Key() == "c" || sup.Key() == "C"):
		return builtin("complement", n)
	case isTranspose(last) && (len(sup) == 1 || len(sup) == 2 && sup[0].Is("-")), sup.Key() == "t" && !r.known(sup[0]) && !r.indices["t"]:
		if last[0].Text == "T" && last[0].Font == tex.Italic && r.known(last[0]) {
			ways := []string{"taking T for a transpose", "taking T for a power"}
			scalar := !slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return !s.Scalar() }) && !n.IsConst(1)
			if scalar || r.Reading.Choose("T", last[0].Start, ways...) == 1 {
				break
			}
		}
		if len(sup) == 2 {
			n = expr.New(expr.Pow, n, expr.Number(-1))
		}
		return expr.New(expr.Transpose, n)
	case len(sup) == 1 && sup[0].Kind == tex.Group && sup[0].Text == "(" && sup[0].Bare() && sup[0].Body.Index("+", "-", "/") < 0 && n.Root() != nil:
		r.gravelyDoubt("a superscript in brackets may be no power")
	case len(sup) == 1 && sup[0].Kind == tex.Group && sup[0].Text == "(" && n.Root() != nil:
		r.doubt("a superscript in brackets may be no power")
	}
	return expr.New(expr.Pow, n, r.expr(sup))
}

// items cuts a subscript into its indices.
func (r *Resolver) items(sub tex.List) []tex.List {
	if parts, _ := sub.Split(","); len(parts) > 1 {
		return parts
	}
	var items []tex.List
	for i, a := range sub {
		if a.Kind != tex.Letter && a.Kind != tex.Number && !isWhole(sub[i:i+1]) {
			return []tex.List{sub}
		}
		items = append(items, sub[i:i+1])
	}
	return items
}

// isWhole reports whether an index stands for a whole row or column.
func isWhole(item tex.List) bool {
	return len(item) == 1 && (item[0].Is("·") || item[0].Is(":") || item[0].Is(".") || item[0].Is("*"))
}

// entry returns n with a subscript.
func (r *Resolver) entry(n *expr.Node, sub tex.List) *expr.Node {
	if leavesOut(sub) {
		return expr.New(expr.Others, n, r.index(sub[1:]))
	}
	items := r.items(sub)
	if len(items) != 2 || !slices.ContainsFunc(items, leavesOut) {
		return r.entryAt(n, items)
	}
	// In K_{i,-i} and K_{-i,-i}, each index picks rows of the identity, which then pick from K.
	rows := func(item tex.List) *expr.Node {
		if leavesOut(item) {
			return expr.Named(expr.Others, "rows", expr.New(expr.Pow, n, expr.Number(0)), r.index(item[1:]))
		}
		return expr.Named(expr.Others, "row", expr.New(expr.Pow, n, expr.Number(0)), r.index(item))
	}
	return expr.New(expr.Mul, rows(items[0]), n, expr.New(expr.Transpose, rows(items[1])))
}

// leavesOut reports whether an index stands for all but one, as -i does.
func leavesOut(item tex.List) bool {
	return len(item) == 2 && (item[0].Is("-") || item[0].Is("∖") || item[0].Is("¬") || item[0].Is("≠"))
}

func (r *Resolver) entryAt(n *expr.Node, items []tex.List) *expr.Node {
	args := []*expr.Node{n}
	for i, item := range items {
		if isWhole(item) && len(items) == 2 && !isWhole(items[1-i]) {
			args = append(args, nil)
		} else {
			args = append(args, r.index(item))
		}
	}
	return expr.New(expr.Index, args...)
}

func (r *Resolver) index(item tex.List) *expr.Node {
	if key := item.Key(); len(key) == 1 && r.indices[key] && strings.Contains(usualIndices, key) && r.local(key) == nil {
		// A function is no index, so α_k may stand beside the kernel k.
		if r.global(item[0]) == nil && slices.ContainsFunc(r.Scope.names.Get(key), func(e *entry) bool { return e.sym.Kind == expr.Kernel }) {
			return expr.Of(freeIndices()[key[0]-'a'])
		}
	}
	n := r.expr(item)
	if n.Op == expr.Ref && n.Sym.Drawn() && n.Sym.Kind > expr.Integer && n.Sym.Kind != expr.Position && n.Sym.Kind != expr.State {
		panic(&Error{Why: "$" + n.Sym.Name + "$ is no index: declare the name with its subscript", Unknown: &item[0]})
	}
	return n
}

func (r *Resolver) group(a tex.Atom) *expr.Node {
	switch body := r.bars(a.Body); {
	case a.Text == "." || a.Text == "[" && a.Sub != nil && (a.Sub.HasRelation() || a.Sup != nil && !isTranspose(a.Sup) && r.looksLikeLimits(a)):
		return r.evaluated(a.Body, a)
	case a.Text == "|":
		return r.scripts(builtin("abs", r.expr(a.Body)), a)
	case a.Text == "‖":
		return r.norm(a)
	case a.Text == "⌊":
		return r.scripts(builtin("floor", r.expr(a.Body)), a)
	case a.Text == "⌈":
		return r.scripts(builtin("ceil", r.expr(a.Body)), a)
	case a.Text == "⟨":
		return r.angles(a, body)
	case body.HasRelation():
		return r.scripts(r.predicate(a.Body), a)
	case body.Index(",") >= 0 && a.Text == "(" && a.Close == ")":
		if isTranspose(a.Sup) || a.Primes == 1 { // it is a column, with or without the transpose
			a.Sup, a.Primes = nil, 0
		}
		return r.scripts(r.tuple(body, "tuple"), a)
	case body.Index(",") >= 0 && a.Text == "[" && a.Close == "]":
		return r.scripts(r.tuple(body, "row"), a)
	case a.Primes > 0 && r.dot == nil && a.Sub == nil:
		if n := r.primedFunction(a); n != nil {
			return n
		}
	}
	return r.scripts(r.expr(a.Body), a)
}

// looksLikeLimits tells [F]_a^b from a power of an entry, [Ax]_i^2.
func (r *Resolver) looksLikeLimits(a tex.Atom) bool {
	return !slices.ContainsFunc(r.items(a.Sub), func(item tex.List) bool {
		return len(item) == 1 && item[0].Kind == tex.Letter && strings.Contains("ijk", item[0].Text)
	})
}

// list reads what stands between commas, where dots may stand for more.
func (r *Resolver) list(parts []tex.List) []*expr.Node {
	nodes := make([]*expr.Node, len(parts))
	for i, part := range parts {
		if len(part) != 1 || !part[0].Is("…") && !part[0].Is("⋮") {
			nodes[i] = r.expr(part)
		}
	}
	return r.fillDots(nodes, "list")
}

func (r *Resolver) tuple(body tex.List, name string) *expr.Node {
	parts, _ := body.Split(",")
	cells := r.list(parts)
	if len(cells) == 1 && name == "row" {
		return expr.New(expr.Transpose, cells[0])
	}
	return expr.Finish(&expr.Node{Op: expr.Block, Name: name, Value: float64(len(cells)), Args: cells})
}

// norm reads ‖x‖, which is that of a Hilbert space if x is a function.
func (r *Resolver) norm(a tex.Atom) *expr.Node {
	sub := a.Sub
	a.Sub = nil
	if n := r.hilbert(a.Body, a.Body, sub); n != nil {
		return r.scripts(expr.New(expr.Pow, n, expr.Number(0.5)), a)
	}
	body := r.expr(a.Body)
	switch key := sub.Key(); {
	case key == "" || key == "2":
		return r.scripts(builtin("norm", body), a)
	case key == "F":
		return r.scripts(builtin("frobenius", body), a)
	case sub[0].Kind == tex.Number || sub[0].Is("∞") || key == "p" || key == "q":
		return r.scripts(builtin("norm", body, r.expr(sub)), a)
	}
	form := expr.New(expr.Mul, expr.New(expr.Transpose, body), r.expr(sub), body)
	r.doubt("the norm was taken to be that of a quadratic form")
	return r.scripts(expr.New(expr.Pow, form, expr.Number(0.5)), a)
}

// angles reads an inner product, or a mean.
func (r *Resolver) angles(a tex.Atom, body tex.List) *expr.Node {
	sub := a.Sub
	a.Sub = nil
	parts, _ := body.Split(",")
	switch {
	case len(parts) == 1:
		if sub != nil {
			r.doubt("the subscript of a mean was not read")
		}
		return r.scripts(r.expectation("E", a.Body), a)
	case len(parts) > 2:
		fail("an inner product takes two things")
	}
	if n := r.hilbert(parts[0], parts[1], sub); n != nil {
		return r.scripts(n, a)
	}
	if sub != nil {
		r.gravelyDoubt("the subscript of an inner product was not read")
	}
	return r.scripts(builtin("inner", r.expr(parts[0]), r.expr(parts[1])), a)
}

// hilbert returns the inner product of two functions, or nil if they are not functions.
func (r *Resolver) hilbert(left, right, sub tex.List) *expr.Node {
	outer, used := r.dot, r.dotUsed
	defer func() { r.dot, r.dotUsed = outer, used }()
	mayBe := left.Has(func(a tex.Atom) bool {
		return a.Named() && slices.ContainsFunc(r.Scope.names.Get(a.Text), (*entry).function)
	})
	if !mayBe {
		return nil
	}
	r.dot, r.dotUsed = &expr.Symbol{Name: `\cdot`, Kind: expr.Bound}, false
	n := &expr.Node{Op: expr.Inner, Vars: []*expr.Symbol{r.dot}, Args: []*expr.Node{r.expr(left), r.expr(right)}}
	if !r.dotUsed {
		return nil
	}
	for _, s := range n.Args[0].Uses {
		if s.Kind == expr.Kernel {
			n.Sym = s
		}
	}
	if key := sub.Key(); n.Sym == nil || strings.ContainsAny(key, "L12∞") {
		fail("the only norm of a function that is known is that of a kernel's space")
	}
	return expr.Finish(n)
}

// applied reads the states after a bracket, as in (T₁T₂)(x, y).
func (r *Resolver) applied(c *row, n *expr.Node, before tex.Atom) *expr.Node {
	next := c.peek()
	if !next.Bracketed() || before.Kind == tex.Group && !before.Bracketed() {
		return n
	}
	if n.Op == expr.At && n.Name == "prime" {
		return r.scripts(expr.On(expr.At, n.Sym, n.Args[0], r.expr(c.next().Body)), next)
	}
	parts, separators := r.arguments(next.Body)
	onStates := slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return s.OnStates() || s.Kind == expr.Bound }) || n.Op == expr.Tabulate
	if root := n.Root(); root != nil && (root.Scalar() || n.Op == expr.Apply || n.Op == expr.Call || root.Kind == expr.Set && len(parts) > 1) || len(parts) > 2 {
		return n
	}
	for _, part := range parts {
		switch kind := r.kindOf(part); {
		case kind == expr.State || kind == expr.Set || r.isPoint(part) || len(part) == 1 && part[0].Sup.Key() == "c":
		case r.Scope.states == nil || !onStates:
			return n
		case kind == expr.Bound, kind == expr.Position, len(part) == 1 && part[0].Bare() && part[0].Kind == tex.Number:
		case kind != expr.Opaque || len(part) != 1 || part[0].Kind != tex.Letter || part[0].Sub != nil:
			return n
		}
	}
	c.at++
	args := []*expr.Node{n}
	for _, part := range parts {
		args = append(args, r.state(part))
	}
	if len(separators) == 1 && separators[0] == "|" {
		args[1], args[2] = args[2], args[1]
	}
	return r.scripts(expr.New(expr.Apply, args...), next)
}

// isPoint reports whether an argument is dy, for a state y.
func (r *Resolver) isPoint(part tex.List) bool {
	part = r.spellOut(part)
	return len(part) == 2 && isDifferential(part) && r.Scope.states != nil && (r.kindOf(part[1:]) == expr.State || r.kindOf(part[1:]) == expr.Bound)
}

// state reads an argument that is a state or a set.
func (r *Resolver) state(part tex.List) *expr.Node {
	if r.isPoint(part) {
		return builtin("point", r.expr(r.spellOut(part)[1:]), r.Scope.states)
	}
	n := r.argument(part)
	if n.Op == expr.Const {
		return builtin("literal", n)
	}
	return n
}
