package resolve

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/page"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A Definition is a symbol with its names, not yet in any scope.
type Definition struct {
	Symbol *expr.Symbol
	keys   []string
	names  []*entry
}

// Add puts a definition into the scope.
func (s *Scope) Add(d *Definition) {
	for i, key := range d.keys {
		s.add(key, d.names[i])
	}
}

// Withdraw takes a meaning away from a name, in whatever font it was declared.
func (s *Scope) Withdraw(name tex.Atom, sym *expr.Symbol) {
	s.names.Set(name.Key(), slices.DeleteFunc(slices.Clone(s.names.Get(name.Key())), func(e *entry) bool { return e.sym == sym }))
}

// Shadow gives a name no value, so that lines which use it are not checked.
func (r *Resolver) Shadow(name tex.List, why string) {
	if h := r.head(name); len(h.name) > 0 {
		sym := &expr.Symbol{Name: r.source(name...), Kind: expr.Opaque, Why: why}
		if h.brackets != nil {
			r.Scope.names.Set(h.name.Key(), slices.DeleteFunc(slices.Clone(r.Scope.names.Get(h.name.Key())), (*entry).function))
		}
		r.Scope.add(name.Key(), &entry{sym: sym, font: name[0].Font})
	}
}

// AddConstant lets a letter stand for "some constant".
func (r *Resolver) AddConstant(a tex.Atom) {
	r.Scope.add(a.Key(), &entry{sym: &expr.Symbol{Name: r.source(a), Kind: expr.Opaque, Why: "$" + r.source(a) + "$ is some constant", Own: true}, font: a.Font, constant: true})
}

// AddValue lets a letter stand for an expression.
func (r *Resolver) AddValue(a tex.Atom, value *expr.Node) {
	r.Scope.add(a.Key(), &entry{sym: expr.Declare(&expr.Symbol{Name: r.source(a), Kind: expr.Defined, Body: value, Own: true}), font: a.Font})
}

// Introduce declares a new letter by what is said of it: that it is positive, or has a law.
// It may be another name for a declared symbol, so no line that uses it gets a cross.
func (r *Resolver) Introduce(name tex.List, sign string, right tex.List) bool {
	if len(name) != 1 || name[0].Kind != tex.Letter || name[0].Sup != nil || len(right) == 0 || r.Scope.names.Get(name[0].Text) != nil || r.known(name[0]) ||
		name[0].Bare() && strings.Contains(usualIndices, name[0].Text) {
		return false
	}
	switch {
	case sign == "∼" && name[0].Font != tex.Bold && r.try(func() { r.gaussian(name, right, page.Item{}) }) == nil:
	case sign == "∼" && name[0].Font != tex.Bold && strings.HasPrefix(right.Key(), "U") && strings.HasSuffix(right.Key(), "(0,1)"):
		r.enter(name, "", expr.Declare(&expr.Symbol{Kind: expr.Probability}))
	case sign == ">" && right.Key() == "0" && name[0].Font != tex.Bold:
		r.enter(name, "", expr.Declare(&expr.Symbol{Kind: expr.Positive}))
	default:
		return false
	}
	sym := r.global(name[0])
	sym.Doubt = expr.Doubt{Why: "$" + sym.Name + "$ is not in a let block", Grave: true}
	return true
}

// A head is the left side of a definition.
type head struct {
	name     tex.List
	brackets *tex.Atom
	isLog    bool // it is the logarithm of the name that is given
}

func (r *Resolver) head(list tex.List) (h head) {
	list = r.spellOut(list)
	if len(list) > 1 && operatorWord(list[0].Text) == "log" && list[0].Kind == tex.Word && list[0].Bare() && list[1].Named() &&
		(list[len(list)-1].Bracketed() || r.strict && len(list) == 2 && !r.known(list[1])) {
		h.isLog, list = true, list[1:]
	}
	h.name = list
	if n := len(list) - 1; n > 0 && list[n].Bracketed() && list[n].Bare() && !slices.ContainsFunc(list[:n], func(a tex.Atom) bool { return !a.Named() }) {
		h.name, h.brackets = list[:n], &list[n]
	}
	return h
}

// Nameable reports whether a list looks like a name that a line of text could define.
func (r *Resolver) Nameable(list tex.List) bool {
	h := r.head(r.bars(list))
	if len(h.name) == 0 {
		return false
	}
	first, last := h.name[0], h.name[len(h.name)-1]
	if first.Kind == tex.Group && first.Bracketed() && len(h.name) == 1 && first.Sub != nil && first.Sup == nil && len(first.Body) == 1 && first.Body[0].Named() {
		return true // [K]_{ij}
	}
	if key := last.Sup.Key(); isTranspose(last.Sup) || last.Sup != nil && !isLabel(last.Sup) && key != "2" && key[0] != '(' && (key != "-1" || h.brackets == nil) ||
		first.Kind == tex.Word && operatorWord(first.Text) != "" {
		return false
	}
	if len(h.name) == 1 {
		return first.Named() || first.Kind == tex.Prose
	}
	if r.meanOf(first) != "" && first.Font != tex.Italic {
		return h.name.Index("+", "-", "/") < 0
	}
	if first.Text == "Δ" && first.Bare() && len(h.name) == 2 && last.Kind == tex.Letter && !r.known(first) {
		return true // a change, such as ΔE
	}
	known := 0
	for i, a := range h.name {
		if a.Kind != tex.Letter || i > 0 && a.Spaced || i < len(h.name)-1 && !a.Bare() {
			return false
		}
		if r.known(a.Stripped()) {
			known++
		}
	}
	return known == 0 && (len(h.name) > 2 || strings.ToUpper(h.name.Key()[:2]) == h.name.Key()[:2]) || len(h.name) > 2 && known < len(h.name)-1
}

// IsHead reports whether it is the name of a list that is unknown, and not one of its arguments.
func (r *Resolver) IsHead(list tex.List, unknown tex.Atom) bool {
	h := r.head(r.bars(list))
	return h.brackets == nil || unknown.Start < h.brackets.Start || r.meanOf(h.name[0]) != "" || h.name.Key() == "p"
}

// Declares reports whether an atom, with its scripts, is a declared name.
func (r *Resolver) Declares(a tex.Atom) bool { return r.global(a) != nil }

// Variables returns the symbols that are arguments of the functions in a list: those before a bar, and those after one.
func (r *Resolver) Variables(list tex.List) (before, after []*expr.Node) {
	list = r.bars(list)
	for i, a := range list {
		if a.Kind == tex.Frac || a.Kind == tex.Group && (i == 0 || !list[i-1].Named() || list[i-1].Kind == tex.Word && operatorWord(list[i-1].Text) != "") {
			b, c := r.Variables(a.Body)
			before, after = append(before, b...), append(after, c...)
			continue
		}
		if !a.Bracketed() {
			continue
		}
		parts, separators := r.arguments(a.Body)
		bar := slices.IndexFunc(separators, func(s string) bool { return s != "," })
		for k, part := range parts {
			nodes, err := r.Sides(part)
			if err != nil {
				continue
			}
			n := nodes[0]
			if n.Op == expr.Pow {
				n = n.Args[0]
			}
			if n.Op != expr.Ref && (n.Op != expr.Index || n.Args[0].Op != expr.Ref) || n.Root().Kind == expr.Size || n.Root().Kind == expr.Bound {
				continue
			}
			if bar >= 0 && k > bar {
				after = append(after, n)
			} else if !slices.ContainsFunc(before, func(b *expr.Node) bool { return expr.Same(b, n) }) {
				before = append(before, n)
			}
		}
	}
	return before, after
}

// Define reads name = body. The symbol is the text's own unless it is in a let block.
func (r *Resolver) Define(name, body tex.List) (d *Definition, err *Error) {
	if len(name) == 1 && name[0].Bracketed() && name[0].Sub != nil && len(name[0].Body) == 1 && name[0].Body[0].Sub == nil && name[0].Sup == nil {
		inner := name[0].Body[0]
		inner.Sub = name[0].Sub
		name = tex.List{inner}
	}
	name = r.bars(name)
	if len(name) == 0 || len(name.Key()) > maxName {
		return nil, &Error{Why: "a name is missing, or too long"}
	}
	if !r.strict {
		r.allowIndices(name, body)
		r.matrices = r.matrices || name[0].Font == tex.Bold || len(name) == 1 && name[0].Bare() && strings.Contains("ABCM", name[0].Text)
	}
	err = r.try(func() { d = r.define(name, body) })
	return d, err
}

// A slot is something in a head that may be a parameter.
type slot struct {
	key  string
	atom tex.Atom
	sym  *expr.Symbol
	used bool
}

func (r *Resolver) slot(a tex.Atom) *slot {
	return &slot{key: a.Key(), atom: a, sym: &expr.Symbol{Name: r.source(a), Kind: expr.Bound}}
}

// mayIndex reports whether a letter in a subscript may be an index.
func (r *Resolver) mayIndex(item tex.List) bool {
	return r.unbound(item) && item[0].Bare() && item[0].Font == tex.Italic && strings.ToLower(item[0].Text) == item[0].Text
}

func (r *Resolver) define(name, body tex.List) *Definition {
	h := r.head(name)
	last := h.name[len(h.name)-1]
	var items, parts []tex.List
	var separators []string
	if last.Named() && !spellsWord(last.Sub) {
		items = r.items(last.Sub)
	}
	if h.brackets != nil {
		parts, separators = r.arguments(h.brackets.Body)
	}
	indices, params, inner := make([]*slot, len(items)), make([]*slot, len(parts)), make([]*slot, len(parts))
	var all []*slot
	offer := func(a tex.Atom) *slot {
		if slices.ContainsFunc(all, func(s *slot) bool { return s.key == a.Key() }) {
			return nil
		}
		all = append(all, r.slot(a))
		return all[len(all)-1]
	}
	for i, item := range items {
		if r.mayIndex(item) {
			indices[i] = offer(item[0])
		}
	}
	for i, part := range parts {
		if len(part) == 1 && part[0].Named() && (part[0].Sup == nil || part[0].Sup.Key() == "2" && (r.meanOf(h.name[0]) == "" || r.known(part[0])) || isLabel(part[0].Sup) || part[0].Sup[0].Bracketed()) {
			if params[i] = offer(part[0]); r.mayIndex(part[0].Sub) && part[0].Sup == nil && !r.known(part[0].Stripped()) {
				inner[i] = offer(part[0].Sub[0])
			}
		}
	}

	n := r.bodyOf(body, all, params, r.source(name...))
	if n.IsConst(1) && !r.strict {
		n = expr.Named(expr.Either, "taking 1 for a column of ones", n, expr.New(expr.Ones))
	}
	if h.isLog {
		n = builtin("exp", n)
	}
	sym := &expr.Symbol{Name: r.source(h.name...), Kind: expr.Defined, Body: n, Own: !r.strict}
	e := &entry{sym: sym, font: h.name[0].Font, energy: !r.strict && r.looksLikeEnergy(name)}
	isUsed := func(s *slot) bool { return s != nil && s.used }
	var vars []*expr.Symbol
	key := h.name.Key()
	if slices.ContainsFunc(indices, func(s *slot) bool {
		return isUsed(s) || s != nil && strings.Contains("ijk", s.key) && h.brackets == nil
	}) {
		for i, s := range indices {
			if s == nil || !s.used && !strings.Contains(usualIndices, s.key) {
				e.pattern = append(e.pattern, items[i].Key())
			} else {
				e.pattern, vars = append(e.pattern, ""), append(vars, s.sym)
			}
		}
		last.Sub = nil
		key = h.name[:len(h.name)-1].Key() + last.Key()
		sym.Name = r.source(append(slices.Clone(h.name[:len(h.name)-1]), last.Stripped())...)
	}
	// With no parameter in use, E(X) is one name. But r(x) = 1 is still a function.
	constantFunction := len(h.name) == 1 && r.meanOf(h.name[0]) == "" && h.name[0].Kind == tex.Letter && len(params) > 0 &&
		!slices.ContainsFunc(params, func(s *slot) bool {
			return s == nil || s.atom.Sub != nil || strings.ToLower(s.key) != s.key || !r.known(s.atom) && (s.key < "t" || s.key > "z")
		})
	if h.brackets == nil || !slices.ContainsFunc(params, isUsed) && !slices.ContainsFunc(inner, isUsed) && vars == nil && !constantFunction {
		if vars != nil {
			sym.Body = tabulate(vars, n)
		} else if h.brackets != nil {
			key, sym.Name = key+h.brackets.Key(), r.source(append(slices.Clone(h.name), *h.brackets)...)
		}
		d := &Definition{expr.Declare(sym), []string{key}, []*entry{e}}
		if h.brackets != nil && r.meanOf(h.name[0]) == "" && h.name.Key() != "p" && len(h.name.Key()) > 1 && r.Scope.names.Get(h.name.Key()) == nil && h.name[0].Kind != tex.Letter {
			d.keys, d.names = append(d.keys, h.name.Key()), append(d.names, &entry{sym: sym, font: e.font}) // Dev is Dev(Î)
		}
		return d
	}
	sym.Params, e.separators = vars, separators
	for i, s := range params {
		switch {
		case isUsed(inner[i]) && !isUsed(s):
			e.params, sym.Params = append(e.params, param{parts[i][0].Text, indexedLabel}), append(sym.Params, inner[i].sym)
		case s != nil && (s.used || constantFunction || r.known(s.atom)):
			e.params, sym.Params = append(e.params, param{s.key, argument}), append(sym.Params, s.sym)
		default:
			e.params = append(e.params, param{parts[i].Key(), label})
		}
	}
	for _, p := range sym.Params {
		sym.ParamKeys = append(sym.ParamKeys, all[slices.IndexFunc(all, func(s *slot) bool { return s.sym == p })].key)
	}
	if slices.ContainsFunc(inner, func(s *slot) bool { return isUsed(s) && !slices.Contains(sym.Params, s.sym) }) {
		fail("an index stands in a parameter, and apart from it too")
	}
	return &Definition{expr.Declare(sym), []string{key}, []*entry{e}}
}

// bodyOf resolves the body of a definition, in each of its first few readings.
// A parameter that it uses only through other definitions is the declared symbol itself.
func (r *Resolver) bodyOf(body tex.List, all, params []*slot, name string) *expr.Node {
	const maxReadings = 6
	outer := r.Reading
	defer func() { r.Reading = outer }()
	read := func(reading *expr.Reading) (n *expr.Node) {
		r.Reading = reading
		for _, s := range all {
			r.locals = append(r.locals, local{s.key, s.sym})
		}
		n = r.expr(body)
		r.locals = r.locals[:len(r.locals)-len(all)]
		return n
	}
	first := &expr.Reading{}
	n := read(first)
	var both []*slot
	for _, s := range all {
		s.used = n.DependsOn(s.sym)
		declared := r.global(s.atom)
		if declared == nil || !n.DependsOn(declared) || s.used && n.Mentions(declared) || !slices.Contains(params, s) && declared.Kind != expr.Position || r.Scope.LawOf(declared) != nil && !slices.Contains(n.Loose, declared) {
			continue
		}
		if s.used && declared.Kind != expr.Position && declared.Kind != expr.State {
			both = append(both, s)
		} else if declared.Kind != expr.Size {
			s.sym, s.used = declared, true
			n = read(first)
		}
	}
	readings := []*expr.Node{n}
	for _, reading := range first.Next() {
		if len(readings) < maxReadings {
			doubt := r.Doubt
			_ = r.try(func() { readings = append(readings, read(reading)) }) // a reading that makes no sense is no reading
			r.Doubt = doubt
		}
	}
	for _, s := range both { // the definitions that it uses may be meant to move with the parameter
		if declared := r.global(s.atom); declared.Kind != expr.Size {
			n = expr.On(expr.At, declared, n, expr.Of(s.sym))
		}
	}
	if n != readings[0] && n.Features&expr.HasExpectation == 0 {
		readings = append(readings, n)
	}
	if len(readings) == 1 {
		return readings[0]
	}
	return expr.Named(expr.Either, "reading the definition of $"+name+"$ another way", readings...)
}
