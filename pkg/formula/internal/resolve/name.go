package resolve

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// fits reports whether an atom, in its font, may be the name e.
func fits(a tex.Atom, e *entry) bool {
	switch {
	case a.Font == e.font:
		return true
	case a.Font == tex.Blackboard, a.Font == tex.Script && a.Text == "N", a.Font == tex.Bold && a.Text == "I":
		return e.function() && e.params != nil || e.font == tex.Roman
	}
	return true
}

// A division parts the scripts of an atom into those of its name and the rest.
type division struct{ name, rest tex.Atom }

// divisions returns the ways to read a as a name with scripts, the longest name first.
func divisions(a tex.Atom) []division {
	if a.Bare() {
		return []division{{a, a}}
	}
	var all []division
	for _, keep := range [...]struct{ sub, sup, primes bool }{
		{true, true, true}, {true, false, true}, {true, true, false}, {true, false, false},
		{false, true, true}, {false, false, true}, {false, true, false}, {false, false, false},
	} {
		if !keep.sub && a.Sub == nil || !keep.sup && a.Sup == nil || !keep.primes && a.Primes == 0 {
			continue
		}
		d := division{a, a}
		for _, part := range [...]struct {
			keep  bool
			strip func(*tex.Atom)
		}{
			{keep.sub, func(a *tex.Atom) { a.Sub = nil }},
			{keep.sup, func(a *tex.Atom) { a.Sup = nil }},
			{keep.primes, func(a *tex.Atom) { a.Primes = 0 }},
		} {
			if part.keep {
				part.strip(&d.rest)
			} else {
				part.strip(&d.name)
			}
		}
		all = append(all, d)
	}
	return all
}

// declared reads the longest phrase that has a meaning, or returns nil.
func (r *Resolver) declared(c *row) *expr.Node {
	rest := c.rest()
	if len(rest) == 0 || rest[0].Kind == tex.Number && rest[0].Bare() && rest[0].Font == tex.Italic {
		return nil
	}
	prefixes := []string{""}
	for i, a := range rest[:len(rest)-1] {
		if i == 0 && !a.Named() && !r.Scope.prefixes.Get(firstOf(a)) {
			break
		}
		key := prefixes[i] + a.Key()
		if !r.Scope.prefixes.Get(key) || i == 0 && a.Kind == tex.Letter && rest[1].Kind == tex.Letter && r.local(key) != nil {
			break
		}
		prefixes = append(prefixes, key)
	}
	if !rest[0].Named() && !r.Scope.prefixes.Get(firstOf(rest[0])) {
		return nil
	}
	for i, prefix := range slices.Backward(prefixes) {
		ds := divisions(rest[i])
		if i == 0 && rest[0].Sup != nil && r.local(rest[0].Key()) == nil && r.local(ds[1].name.Key()) != nil {
			ds = ds[1:] // a parameter σ hides a declared σ²
		}
		for _, d := range ds {
			after := &row{c.atoms, c.at + i + 1}
			if n := r.meaning(after, prefix+d.name.Key(), rest[:i+1], d); n != nil {
				c.atoms, c.at = after.atoms, after.at
				return n
			}
		}
	}
	return nil
}

// firstOf returns how the key of an atom that is no name starts.
func firstOf(a tex.Atom) string {
	switch {
	case a.Bracketed():
		return "("
	case a.Kind == tex.Group && a.Text == "" || a.Kind == tex.Table:
		return a.Key()[:min(1, len(a.Key()))]
	}
	return a.Text
}

// meaning reads the phrase that has the key, and anything that it takes from c, or returns nil.
func (r *Resolver) meaning(c *row, key string, phrase tex.List, d division) *expr.Node {
	first := phrase[0]
	var functions, values []*entry
	for _, e := range r.Scope.names.Get(key) {
		switch {
		case !fits(first, e) && len(phrase) == 1:
		case e.function():
			functions = append(functions, e)
		default:
			values = append(values, e)
		}
	}
	var bound *expr.Symbol
	if len(phrase) == 1 {
		bound = r.local(key)
	}
	hasValue := bound != nil || slices.ContainsFunc(values, func(e *entry) bool { return e.pattern == nil })
	if c.peek().Bracketed() && len(functions) > 0 {
		if n := r.call(c, functions, phrase, d.rest, hasValue); n != nil {
			return n
		}
	}
	// A function's name alone is the function, unless a value of that name is in the same font.
	exact := slices.ContainsFunc(values, func(e *entry) bool { return e.pattern == nil && plainFont(e.font) == plainFont(first.Font) })
	if r.dot != nil && len(functions) > 0 && bound == nil && d.rest.Sub == nil && !c.peek().Bracketed() && first.Font != tex.Bold {
		if n := r.bareFunction(functions, d.rest, true); n != nil && (!exact || r.Reading.Choose("function", first.Start, "", "taking a function's name for its value") == 0) {
			r.dotUsed = true
			return n
		}
	}
	if bound != nil && (d.rest.Sub == nil || r.ownsEntries(bound, values, first)) {
		return r.valueOf(c, bound, phrase, d)
	}
	if n := r.entryOf(c, values, first, d); n != nil {
		return n
	}
	// Beside a family of kernels q_i, a bare q is the function q(x, y).
	if !hasValue && d.rest.Sub == nil && slices.ContainsFunc(values, func(e *entry) bool { return e.sym.OnStates() }) {
		if n := r.bareFunction(functions, d.rest, false); n != nil {
			return n
		}
	}
	if e := r.pick(values, first, d.rest); e != nil {
		if d.name.Sub.Has(func(a tex.Atom) bool {
			return a.Kind == tex.Letter && r.local(a.Text) != nil && r.local(a.Text).Kind == expr.Bound
		}) && len(d.name.Sub) == 1 &&
			strings.Contains("ijk", d.name.Sub.Key()) {
			r.gravelyDoubt("$%s$ is declared as one thing, and not for each index", e.sym.Name)
		}
		if e.font != first.Font && e.sym.Scalar() && first.Font == tex.Bold {
			r.Misnamed = true
			r.doubt("$%s$ was taken for the number $%s$", r.source(first.Stripped()), e.sym.Name)
		}
		return r.valueOf(c, e.sym, phrase, d)
	}
	if len(functions) > 0 && (!c.peek().Bracketed() || c.peek().Body.Index("+", "-") >= 0 && !c.peek().Body.HasRelation()) && (key != "π" || c.at <= 1 || c.atoms[c.at-2].Kind != tex.Number) {
		return r.bareFunction(functions, d.rest, false)
	}
	return nil
}

// ownsEntries reports whether x_n is an entry of the bound x. In f(x) = Σ k(x, x_n) it is one of the declared x.
func (r *Resolver) ownsEntries(bound *expr.Symbol, values []*entry, a tex.Atom) bool {
	isBold := strings.Contains(bound.Name, "bf") || strings.Contains(bound.Name, "bold") || strings.Contains(bound.Name, `\bm`) || strings.Contains(bound.Name, `\vec`)
	switch i := slices.IndexFunc(values, func(e *entry) bool { return !e.sym.Scalar() }); {
	case bound.Scalar():
		return false
	case i < 0 || values[i].sym == bound || isBold && a.Font != tex.Bold:
		return true
	case slices.ContainsFunc(values, func(e *entry) bool { return e.pattern != nil }):
		return false
	case values[i].font == tex.Bold && !isBold:
		return false
	}
	return r.Reading.Choose("entries of "+a.Text, 0, "", "taking $"+r.source(a)+"$ for an entry of the declared $"+values[0].sym.Name+"$") == 0
}

// pick chooses among values whose names differ only in their fonts.
func (r *Resolver) pick(values []*entry, a, rest tex.Atom) *entry {
	var options []*entry
	for _, e := range values {
		if slices.ContainsFunc(e.pattern, func(label string) bool { return label != "" }) || rest.Sub != nil && (e.sym.Scalar() || e.pattern != nil) || e.constant {
			continue
		}
		options = append(options, e)
	}
	rank := func(e *entry) (rank int) {
		if e.pattern != nil {
			rank++
		}
		switch {
		case e.font == a.Font:
		case plainFont(e.font) == plainFont(a.Font):
			rank += 2
		case e.pattern != nil && a.Font == tex.Bold:
			rank += 3
		default:
			rank += 4
		}
		if a.Font == tex.Bold && e.pattern == nil && e.font != tex.Bold {
			rank += 2
		}
		return rank
	}
	slices.SortStableFunc(options, func(x, y *entry) int { return rank(x) - rank(y) })
	switch {
	case len(options) == 0:
		return nil
	case len(options) == 1 || r.strict || a.Font == tex.Bold && options[0].font == tex.Bold || rest.Sup.Key() == "2" && options[0].sym.Scalar():
		return options[0]
	}
	return options[r.Reading.Choose("font", a.Start, "", "taking $"+r.source(a.Stripped())+"$ for $"+options[1].sym.Name+"$")]
}

// slots matches a subscript to a pattern, and returns its indices and whatever is left over.
func (r *Resolver) slots(pattern []string, sub tex.List) (indices, extra []tex.List, ok bool) {
	items := r.items(sub)
	if len(items) == 1 && len(pattern) == 2 && len(sub) == 1 && sub[0].Kind == tex.Number && len(sub[0].Text) == 2 {
		first, second := sub[0], sub[0]
		first.Text, second.Text = first.Text[:1], second.Text[1:]
		items = []tex.List{{first}, {second}}
	}
	if len(items) < len(pattern) || len(sub) == 0 && len(pattern) > 0 {
		return nil, nil, false
	}
	for i, label := range pattern {
		switch {
		case label == "" && !isWhole(items[i]) && !isLabel(items[i]) && !spellsWord(sub) && items[i].Index("-", "∖", "¬", "≠") != 0:
			indices = append(indices, items[i])
		case label != items[i].Key():
			return nil, nil, false
		}
	}
	return indices, items[len(pattern):], true
}

// entryOf reads a subscripted name whose entries were defined or declared one by one, or returns nil.
func (r *Resolver) entryOf(c *row, values []*entry, first tex.Atom, d division) *expr.Node {
	var best *entry
	var indices []tex.List
	score := math.MinInt
	for _, e := range values {
		at, extra, ok := r.slots(e.pattern, d.rest.Sub)
		if e.pattern == nil || !ok {
			continue
		}
		s := 4*(len(e.pattern)-len(at)) - 8*len(extra)
		if plainFont(e.font) == plainFont(first.Font) {
			s++
		}
		if s > score {
			best, indices, score = e, slices.Concat(at, extra), s
		}
	}
	if best == nil {
		return nil
	}
	// x_i is an entry of the vector x, beside a family of vectors that is written in bold.
	if other := r.pick(values, first, d.rest); other != nil && other.sym.Drawn() && len(other.sym.Dims) > 0 && other.block >= best.block {
		arrays := best.font == tex.Bold && first.Font != tex.Bold && len(indices) == len(best.pattern)
		if arrays && (r.strict || r.Reading.Choose("family", first.Start, "", "taking $"+r.source(first)+"$ for a member of the family") == 0) {
			return nil
		}
	}
	d.rest.Sub = nil
	return r.afterValue(c, r.entryAt(expr.Of(best.sym), indices), d.rest)
}

// valueOf reads a symbol with its scripts, unless a built-in meaning of its letter is the one meant.
func (r *Resolver) valueOf(c *row, sym *expr.Symbol, phrase tex.List, d division) *expr.Node {
	a := phrase[len(phrase)-1]
	if sym.Kind == expr.Opaque {
		fail("%s", sym.Why)
	}
	if len(phrase) == 1 && d.name.Bare() && r.local(a.Text) == nil && r.prefersBuiltin(c, sym, a) {
		return r.undeclared(c, a)
	}
	n := expr.Of(sym)
	if d.rest.Primes > 0 && (sym.Scalar() || sym.Kind == expr.Sign || sym.Kind == expr.Bound && r.local(a.Text) != nil && r.Scope.states != nil ||
		sym.Drawn() && r.Reading.Choose("prime", 0, "", "taking a prime for a new point") == 1) {
		n, d.rest.Primes = expr.Of(r.newPoint(sym, d.rest.Primes)), 0
	}
	if d.rest.Sub == nil {
		return r.afterValue(c, n, d.rest)
	}
	if len(phrase) == 1 && d.name.Sub == nil && len(sym.Dims) == 1 && sym.Kind <= expr.Sign && len(r.items(d.rest.Sub)) == 2 {
		if other := r.derivedName(c, a); other != nil { // y_{1j} is an entry of y_1, since y is no matrix
			return other
		}
	}
	// A name with a subscript that cannot be an index is another name.
	if err := r.try(func() { r.entry(n, d.rest.Sub) }); err != nil && (err.Unknown != nil || isLabel(d.rest.Sub)) {
		a.Sup = nil
		r.unknown(a)
	}
	return r.afterValue(c, n, d.rest)
}

// afterValue applies scripts to a value, and reads the bracket after it if that holds states.
func (r *Resolver) afterValue(c *row, n *expr.Node, rest tex.Atom) *expr.Node {
	root, next := n.Root(), c.peek()
	n = r.scripts(n, rest)
	at := c.at
	if n = r.applied(c, n, rest); c.at > at || !next.Bracketed() || rest.Sup != nil && !isLabel(rest.Sup) {
		return n
	}
	parts, _ := r.arguments(next.Body)
	switch {
	case len(parts) > 1 || next.Body.HasRelation() && next.Text != "[":
		r.unknown(c.atoms[c.at-1], next)
	case len(next.Body) == 1 && next.Text == "(" && next.Sup == nil && (next.Body[0].Named() && next.Body[0].Sup == nil || next.Body[0].Kind == tex.Number):
		r.Misnamed = true
		r.gravelyDoubt("$%s$ was read as a product, since $%s$ is not declared as a function", r.source(c.atoms[c.at-1], next), root.Name)
	case strings.Contains("fghpFGHLMJℓ", root.Name) && next.Body.Index("+", "-") < 0:
		r.doubt("$%s$ is not declared as a function", root.Name)
	}
	return n
}

// newPoint returns x′: another symbol of the kind of x.
func (r *Resolver) newPoint(like *expr.Symbol, primes int) *expr.Symbol {
	marks := strings.Repeat("'", primes)
	if r.points[like.Name+marks] == nil {
		if !like.Drawn() || like.Kind == expr.Random || like.Kind == expr.Size {
			fail("declare $%s%s$", like.Name, marks)
		}
		s := *like
		s.Name, s.Seed = like.Name+marks, like.Seed+marks
		r.remember(&s)
		if len(r.Scope.givens.Get(like)) > 0 {
			r.gravelyDoubt("$%s$ may not meet what is given of $%s$", s.Name, like.Name)
		}
	}
	return r.points[like.Name+marks]
}

func (r *Resolver) remember(s *expr.Symbol) {
	if r.points == nil {
		r.points = map[string]*expr.Symbol{}
	}
	r.points[s.Name] = s
}

// derivedName reads a name that follows from declared ones, or returns nil: σ
// from σ², x_i from x_1 and x_2, x_{1i} from x_1, and x_{ij} from X.
func (r *Resolver) derivedName(c *row, a tex.Atom) *expr.Node {
	find := func(a tex.Atom) *expr.Symbol {
		if s := r.local(a.Key()); s != nil {
			return s
		}
		return r.global(a)
	}
	two := tex.List{{Kind: tex.Number, Text: "2"}}
	for _, d := range divisions(a) {
		if d.name.Sup != nil {
			continue
		}
		d.name.Sup = two
		var square *expr.Node
		if s := find(d.name); s != nil && (d.rest.Sub == nil || !s.Scalar()) {
			if square = expr.Of(s); d.rest.Sub != nil {
				square, d.rest.Sub = r.entry(square, d.rest.Sub), nil
			}
			return r.scripts(expr.New(expr.Pow, square, expr.Number(0.5)), d.rest)
		}
	}
	if a.Sub == nil {
		return nil
	}
	name, rest := a.Stripped(), a
	rest.Sub = nil
	items := r.items(a.Sub)
	if name.Sub = items[0]; len(items) > 1 && find(name) != nil && !find(name).Scalar() {
		return r.scripts(r.entryAt(expr.Of(find(name)), items[1:]), rest)
	}
	if capital := find(tex.Atom{Kind: tex.Letter, Text: strings.ToUpper(a.Text), Font: a.Font}); len(items) == 2 && capital != nil && capital.Drawn() &&
		(len(capital.Dims) == 2 || capital.Kind >= expr.Symmetric && capital.Kind <= expr.Couplings) && !isGreek(a.Text) && r.Scope.names.Get(a.Text) == nil {
		r.doubt("$%s$ was taken for an entry of $%s$", r.source(a), capital.Name)
		return r.scripts(r.entryAt(expr.Of(capital), items), rest)
	}
	var members []*expr.Node
	for k := 1; k <= 9; k++ {
		if name.Sub = (tex.List{{Kind: tex.Number, Text: strconv.Itoa(k)}}); find(name) == nil {
			break
		}
		members = append(members, expr.Of(find(name)))
	}
	if len(members) > 1 && len(items[0]) == 1 && items[0][0].Kind == tex.Letter && (r.local(items[0].Key()) != nil || strings.Contains("ijk", items[0].Key())) {
		return r.afterValue(c, r.entryAt(builtin("family", members...), items), rest)
	}
	return nil
}
