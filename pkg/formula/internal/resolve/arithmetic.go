package resolve

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A row is a list that is being read.
type row struct {
	atoms tex.List
	at    int
}

func (c *row) done() bool { return c.at >= len(c.atoms) }

// peek returns the next atom, or one that is nothing.
func (c *row) peek() tex.Atom {
	if c.done() {
		return tex.Atom{Kind: tex.Bad}
	}
	return c.atoms[c.at]
}

func (c *row) next() tex.Atom {
	a := c.peek()
	c.at++
	return a
}

func (c *row) rest() tex.List { return c.atoms[min(c.at, len(c.atoms)):] }

func isSign(a tex.Atom) bool { return a.Is("+") || a.Is("-") || a.Is("±") || a.Is("∓") }

func isTimes(a tex.Atom) bool { return a.Is("·") || a.Is("×") || a.Is("*") }

// startsFactor reports whether the next atom would be multiplied on with no sign between.
func (c *row) startsFactor() bool {
	a := c.peek()
	return !c.done() && a.Kind != tex.Rel && (a.Kind != tex.Op || strings.Contains("∑∏∫∬∂∇∞", a.Text) || a.Text[0] == '\\')
}

// termEnd returns where the term that starts at i ends.
func (c *row) termEnd(i int) int {
	for i++; i < len(c.atoms); i++ {
		if before := c.atoms[i-1]; isSign(c.atoms[i]) && !isTimes(before) && !before.Is("/") && !isSign(before) {
			break
		}
	}
	return min(i, len(c.atoms))
}

// bars pairs the bars of a list.
func (r *Resolver) bars(list tex.List) tex.List {
	out, ambiguous := tex.Bars(list, false)
	if ambiguous && r.Reading.Choose("bars", list[0].Start, "", "taking one pair of bars to be inside another") == 1 {
		out, _ = tex.Bars(list, true)
	}
	return out
}

func (r *Resolver) row(list tex.List) *row {
	r.spend(len(list))
	return &row{atoms: r.slashedDerivatives(r.spellOut(r.bars(list)))}
}

// expr reads a whole list.
func (r *Resolver) expr(list tex.List) *expr.Node {
	for len(list) > 1 && (list[len(list)-1].Is(".") || list[len(list)-1].Is(",") || list[len(list)-1].Is(";")) {
		list = list[:len(list)-1]
	}
	if len(list) == 0 {
		fail("something is missing: a side, or what a bracket or a command should hold")
	}
	c := r.row(list)
	n := r.sum(c)
	if !c.done() {
		r.unexpected(c.peek())
	}
	start, end := list.Span()
	return r.placed(n, start, end)
}

func (r *Resolver) unexpected(a tex.Atom) {
	switch {
	case a.Kind == tex.Bad && a.Text != "":
		fail("%s", a.Text)
	case a.Kind == tex.Bad:
		fail("it stops in the middle")
	case a.Is("…") || a.Is("⋮") || a.Is("⋱"):
		fail("write out what the dots stand for")
	case a.Text != "" && a.Text[0] == '\\':
		fail("the command `%s` is not known", a.Text)
	}
	fail("$%s$ could not be read where it stands", r.source(a.Stripped()))
}

func (r *Resolver) sum(c *row) *expr.Node {
	var terms []*expr.Node // nil for dots
	for len(terms) == 0 || isSign(c.peek()) {
		if rest := c.rest(); len(terms) > 0 && len(rest) > 2 && rest[0].Is("+") && rest[1].Is("…") && rest[2].Is("+") {
			c.at, terms = c.at+2, append(terms, nil)
			continue
		}
		terms = append(terms, r.signed(c, r.addend))
	}
	if terms = r.fillDots(terms, "∑"); len(terms) == 1 {
		return terms[0]
	}
	return expr.New(expr.Add, terms...)
}

// signed reads any signs, and then their operand.
func (r *Resolver) signed(c *row, operand func(*row) *expr.Node) *expr.Node {
	var signs []tex.Atom
	for isSign(c.peek()) && len(signs) < 4 {
		signs = append(signs, c.next())
	}
	n := operand(c)
	for _, sign := range slices.Backward(signs) {
		switch sign.Text {
		case "-":
			n = expr.New(expr.Neg, n)
		case "±":
			n = expr.Finish(&expr.Node{Op: expr.PlusMinus, Value: 1, Args: []*expr.Node{n}})
		case "∓":
			n = expr.Finish(&expr.Node{Op: expr.PlusMinus, Value: -1, Args: []*expr.Node{n}})
		}
	}
	return n
}

// addend reads a term of a sum, which may be "const".
func (r *Resolver) addend(c *row) *expr.Node {
	if end := c.termEnd(c.at); end-c.at < len(c.atoms) && !c.done() && (end == c.at+1 && r.isConstant(c.peek()) || r.logs && r.Normaliser(c.atoms[c.at:end])) {
		c.at, r.Constant = end, true
		return expr.Number(0)
	}
	return r.term(c)
}

func (r *Resolver) isConstant(a tex.Atom) bool {
	if a.Kind == tex.Word || a.Kind == tex.Prose {
		text := strings.ToLower(strings.TrimSpace(a.Text))
		return !r.known(a) && (strings.HasPrefix(text, "const") || text == "cst" || strings.HasPrefix(text, "terms "))
	}
	entries := r.Scope.names.Get(a.Stripped().Key())
	return a.Kind == tex.Letter && len(entries) > 0 && entries[0].constant
}

// Normaliser reports whether a list is c, 1/Z, log Z or the like, for a letter that is not declared.
func (r *Resolver) Normaliser(list tex.List) bool {
	letters := 0
	others := list.Has(func(a tex.Atom) bool {
		if a.Kind == tex.Letter && strings.Contains("cCKZ", a.Text) && r.Scope.names.Get(a.Text) == nil && !r.known(a) {
			letters++
			return false
		}
		return a.Is("∑") || a.Is("∏") || a.Is("∫") || a.Named() && !a.Is("log") && !a.Is("ln")
	})
	return letters == 1 && !others && !r.strict
}

// A product gathers factors, and notes which of them follow a dot.
type product struct {
	factors []*expr.Node // nil for dots
	dotted  []byte
}

func (p *product) add(n *expr.Node, mark byte) {
	p.factors, p.dotted = append(p.factors, n), append(p.dotted, mark)
}

func (r *Resolver) multiplied(p product) *expr.Node {
	if slices.Contains(p.factors, nil) {
		p.factors, p.dotted = r.fillDots(p.factors, "∏"), nil
	}
	if len(p.factors) == 1 {
		return p.factors[0]
	}
	if !slices.Contains(p.dotted, '.') {
		p.dotted = nil
	}
	return expr.Named(expr.Mul, string(p.dotted), p.factors...)
}

// term reads factors as far as the next + or -.
func (r *Resolver) term(c *row) *expr.Node {
	if n := r.evaluatedTerm(c); n != nil {
		return n
	}
	var p product
	p.add(r.factor(c), ' ')
	only := func(n *expr.Node) { p = product{[]*expr.Node{n}, []byte{' '}} }
	for {
		switch a := c.peek(); {
		case c.startsFactor():
			p.add(r.factor(c), ' ')
		case a.Is("…") && c.at+1 < len(c.atoms):
			c.at++
			p.add(nil, ' ')
		case isTimes(a):
			if c.at++; !c.peek().Is("…") {
				p.add(r.signed(c, r.factor), map[bool]byte{true: '.', false: ' '}[a.Is("·")])
			}
		case a.Is("/"):
			c.at++
			numerator := r.multiplied(p)
			only(expr.New(expr.Div, numerator, r.denominator(c, numerator, a)))
		case a.Is("⊙") || a.Is("∘") || a.Is("⊗"):
			c.at++
			right := r.juxtaposed(c, r.factor(c))
			if len(p.factors) > 1 || right.Op == expr.Mul {
				r.doubt("brackets would say what $%s$ applies to", r.source(a))
			}
			only(builtin(strings.Replace(a.Text, "∘", "⊙", 1), r.multiplied(p), right))
		case a.Is("∧") || a.Is("∨") || a.Is("∩") || a.Is("∪"):
			c.at++
			return builtin(strings.NewReplacer("∧", "min", "∨", "max").Replace(a.Text), r.multiplied(p), r.term(c))
		default:
			return r.multiplied(p)
		}
	}
}

// juxtaposed returns first times the factors that follow, as far as a sign or a function's name.
func (r *Resolver) juxtaposed(c *row, first *expr.Node) *expr.Node {
	var p product
	for p.add(first, ' '); c.startsFactor() && !r.startsOperator(c); {
		p.add(r.factor(c), ' ')
	}
	return r.multiplied(p)
}

// startsOperator reports whether the next atom acts on what follows it.
func (r *Resolver) startsOperator(c *row) bool {
	a := c.peek()
	return a.Kind == tex.Op || a.Kind == tex.Word && operatorWord(a.Text) != "" || r.meanOf(a) != "" && !r.known(a.Stripped()) ||
		a.Kind == tex.Frac && isDifferential(a.Body) && isDifferential(a.Second)
}

// denominator reads what follows a slash. In 1/2τ that may be 2τ, or 2.
func (r *Resolver) denominator(c *row, numerator *expr.Node, slash tex.Atom) *expr.Node {
	bracketed := c.peek().Kind == tex.Group
	first := r.signed(c, r.factor)
	if !c.startsFactor() {
		return first
	}
	ways := []string{"dividing by all that follows the slash", "dividing by only the factor after the slash"}
	all := !r.startsOperator(c) && !bracketed && !c.peek().Spaced || first.Op == expr.Const && numerator.Op != expr.Const && !r.startsOperator(c) && c.peek().Named()
	if !all {
		slices.Reverse(ways)
	}
	if (r.Reading.Choose("slash", slash.Start, ways...) == 0) != all {
		return first
	}
	return r.juxtaposed(c, expr.New(expr.Mul, first, r.factor(c)))
}

// factor reads one thing that may be multiplied, with its scripts and its factorial signs.
func (r *Resolver) factor(c *row) *expr.Node {
	r.spend(1)
	start := c.peek().Start
	n := r.primary(c)
	for c.peek().Is("!") {
		a := c.next()
		if a.Bare() && c.peek().Is("!") {
			n = r.scripts(builtin("!!", n), c.next())
		} else {
			n = r.scripts(builtin("!", n), a)
		}
	}
	if c.peek().Is("%") {
		c.at, n = c.at+1, expr.New(expr.Div, n, expr.Number(100))
	}
	return r.placed(n, start, c.atoms[min(c.at, len(c.atoms))-1].End)
}

// fillDots replaces each nil, and the items beside it, by a sum, a product or a
// list over what changes between those two.
func (r *Resolver) fillDots(items []*expr.Node, name string) []*expr.Node {
	for {
		i := slices.Index(items, nil)
		if i < 0 {
			return items
		}
		if i == 0 || i == len(items)-1 || items[i+1] == nil {
			fail("write out what the dots stand for")
		}
		k := &expr.Symbol{Name: "k", Kind: expr.Bound}
		var from, to *expr.Node
		indexed := true
		var blend func(a, b *expr.Node, isIndex bool) *expr.Node
		blend = func(a, b *expr.Node, isIndex bool) *expr.Node {
			switch {
			case expr.Same(a, b):
				return a
			case a == nil || b == nil:
				fail("write out what the dots stand for")
			case a.SameHead(b) && !isIndex && len(a.Args) > 0:
				n := *a
				n.Args = slices.Clone(a.Args)
				for j := range n.Args {
					n.Args[j] = blend(a.Args[j], b.Args[j], j > 0 && (a.Op == expr.Index || a.Op == expr.Pow))
				}
				return r.refinish(&n)
			case from != nil && (!expr.Same(from, a) || !expr.Same(to, b)):
				fail("write out what the dots stand for")
			}
			from, to, indexed = a, b, indexed && isIndex
			return expr.Of(k)
		}
		body := blend(items[i-1], items[i+1], false)
		if from == nil {
			fail("say how many terms the dots stand for")
		}
		if !indexed || to.Op == expr.Const && from.Op != expr.Const {
			r.gravelyDoubt("the dots may stand for something else")
		}
		first := i - 1
		if from.Op == expr.Const && first > 0 && expr.Same(items[first-1], r.substitute(body, k, expr.Number(from.Value-1))) {
			first, from = first-1, expr.Number(from.Value-1)
		}
		whole := expr.Finish(&expr.Node{Op: expr.Over, Name: name, Sym: k, Args: []*expr.Node{body, from, to, nil}})
		items = slices.Concat(items[:first], []*expr.Node{whole}, items[i+2:])
	}
}

// substitute returns n with value in place of sym.
func (r *Resolver) substitute(n *expr.Node, sym *expr.Symbol, value *expr.Node) *expr.Node {
	if n == nil || !n.DependsOn(sym) {
		return n
	}
	if r.spend(1); n.Op == expr.Ref && n.Sym == sym {
		r.spend(value.Size)
		return value
	}
	c := *n
	c.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		c.Args[i] = r.substitute(arg, sym, value)
	}
	return r.refinish(&c)
}

// refinish finishes a node whose arguments have changed.
func (r *Resolver) refinish(n *expr.Node) *expr.Node {
	if n.Op == expr.Expect {
		return r.averaged(n)
	}
	return expr.Finish(n)
}
