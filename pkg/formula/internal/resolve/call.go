package resolve

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// argument reads what is passed to a function. A letter that is not declared means "for every value".
func (r *Resolver) argument(part tex.List) *expr.Node {
	if a := part[max(0, len(part)-1):]; (len(part) == 1 || len(part) == 2 && part[0].Is("-")) && !r.strict && a[0].Kind == tex.Letter && a[0].Bare() && a[0].Font == tex.Italic &&
		len(a[0].Text) == 1 && strings.Contains("stuvwxyzab", a[0].Text) && !r.indices[a[0].Text] &&
		r.local(a[0].Text) == nil && r.Scope.names.Get(a[0].Text) == nil && r.points[a[0].Text] == nil {
		s := &expr.Symbol{Name: a[0].Text, Seed: "any/" + a[0].Text, Kind: expr.Real}
		if r.Scope.states != nil {
			s.Kind, s.Dims = expr.State, []*expr.Node{r.Scope.states}
		}
		r.remember(expr.Declare(s))
		r.doubt("$%s$ is not declared", s.Name)
	}
	return r.expr(part)
}

// arguments cuts what stands between a function's brackets at its separators.
func (r *Resolver) arguments(body tex.List) (parts []tex.List, separators []string) {
	parts, separators = r.bars(body).Split(",", ";", "|", "∣", "‖", "→")
	for i, s := range separators {
		switch s {
		case "∣":
			separators[i] = "|"
		case "→":
			separators[i] = ","
		}
	}
	return parts, separators
}

// A match is a function, with its arguments in order.
type match struct {
	entry *entry
	args  []tex.List
	score int
	doubt expr.Doubt
}

func (r *Resolver) match(e *entry, first, rest tex.Atom, parts []tex.List, separators []string) (m match, ok bool) {
	indices, extra, ok := r.slots(e.pattern, rest.Sub)
	if !ok || len(extra) > 0 && e.sym.Each == nil {
		return m, false
	}
	m = match{entry: e, args: indices}
	if e.font == first.Font {
		m.score++
	}
	if e.params == nil {
		m.args = append(m.args, parts...)
		return m, true
	}
	if whole := r.global(tex.Atom{Kind: tex.Letter, Text: e.params[0].key, Font: tex.Bold}); len(e.params) == 1 && len(parts) > 1 && whole != nil &&
		(whole.Drawn() && !whole.Scalar() || whole.Body != nil && whole.Body.Op == expr.Block) && strings.Trim(strings.Join(separators, ""), ",") == "" {
		// The parts of a vector may be passed one by one.
		tuple := tex.Atom{Kind: tex.Group, Text: "(", Close: ")", Body: parts[0]}
		for _, part := range parts[1:] {
			tuple.Body = slices.Concat(tuple.Body, tex.List{{Kind: tex.Op, Text: ","}}, part)
		}
		tuple.Start, tuple.End = tuple.Body.Span()
		parts, separators, m.score = []tex.List{{tuple}}, nil, -200
		m.doubt.Why = "the arguments of $" + e.sym.Name + "$ were taken for the parts of one vector"
	}
	if len(parts) != len(e.params) {
		return m, false
	}
	barred, wasBarred := slices.Contains(separators, "|"), slices.Contains(e.separators, "|")
	switch {
	case slices.Equal(separators, e.separators):
		m.score += 100
	case len(parts) == 2 && barred != wasBarred && strings.ContainsAny(first.Text, "qQTKαak"):
		parts = []tex.List{parts[1], parts[0]}
		m.doubt = expr.Doubt{Why: "a move to the point before the bar was taken to be from the point after it"}
	case barred != wasBarred && slices.Contains([]string{"p", "P", "Pr"}, first.Text), slices.Index(separators, "|") > 0 && wasBarred, slices.Contains(separators, "‖"):
		return m, false
	}
	for i, p := range e.params {
		key := parts[i].Key()
		switch {
		case p.role == indexedLabel && len(parts[i]) == 1 && parts[i][0].Sub != nil && parts[i][0].Sup == nil && parts[i][0].Text == p.key:
			m.args, m.score = append(m.args, parts[i][0].Sub), m.score+10
		case p.role != argument && key != p.key:
			return m, false
		case key == p.key:
			m.score += 10
		case len(parts[i]) == 0:
			return m, false
		case strings.HasPrefix(key, p.key) || strings.Contains(key, "("+p.key+")"):
			m.score += 5
		case first.Text == "p" && len(e.pattern) == 0 && len(parts[i]) == 1 && parts[i][0].Kind == tex.Letter && (isGreek(key) != isGreek(p.key) ||
			wasBarred && slices.ContainsFunc(e.params, func(q param) bool { return q.key == key })):
			m.doubt = expr.Doubt{Why: "$" + e.sym.Name + "$ was declared for other arguments", Grave: true}
		}
		if p.role == argument {
			m.args = append(m.args, parts[i])
		}
	}
	return m, true
}

func isGreek(key string) bool {
	return strings.ContainsFunc(key, func(r rune) bool { return unicode.Is(unicode.Greek, r) })
}

// call reads the brackets after a function's name, or returns nil if they do not suit it.
func (r *Resolver) call(c *row, functions []*entry, phrase tex.List, rest tex.Atom, hasValue bool) *expr.Node {
	first, brackets := phrase[0], c.peek()
	parts, separators := r.arguments(brackets.Body)
	var best []match
	for _, e := range functions {
		m, ok := r.match(e, first, rest, parts, separators)
		switch {
		case !ok || slices.ContainsFunc(m.args, tex.List.HasRelation):
		case e.energy && !r.looksLikeEnergy(tex.List{first, brackets}):
		case len(best) == 0 || m.score > best[0].score:
			best = []match{m}
		case m.score == best[0].score:
			best = append(best, m)
		}
	}
	if len(best) == 0 || rest.Sup != nil && (isLabel(rest.Sup) || rest.Sup.Key() == "-1") {
		return nil
	}
	if n := len(parts[0]); !hasValue && n > 1 && parts[0][n-1].Key() == first.Stripped().Key() && isSign(parts[0][n-2]) {
		return nil // σ(1 - σ) is a product
	}
	if hasValue && len(parts) == 1 && rest.Primes == 0 {
		product := parts[0].Index("+", "-") > 0 && first.Font == best[0].entry.font && best[0].entry.font != tex.Roman && !strings.Contains("fgs", first.Text) ||
			first.Font != best[0].entry.font && (first.Font == tex.Bold || best[0].entry.font == tex.Roman)
		ways := []string{"taking $" + r.source(first.Stripped()) + "$ for the function", "taking $" + r.source(first.Stripped()) + "$ for a factor"}
		if product {
			slices.Reverse(ways)
		}
		if (product || len(parts[0]) > 1) && (r.Reading.Choose("call", first.Start, ways...) == 0) == product {
			return nil
		}
	}
	m := best[r.Reading.Choose("overload", first.Start, slices.Repeat([]string{"taking another function of the same name"}, len(best))...)]
	r.Doubt.Raise(m.doubt)
	r.Misnamed = r.Misnamed || m.doubt.Grave
	c.at++
	var args []*expr.Node
	if m.entry.params == nil && brackets.Body.Index("…") >= 0 {
		args = r.list(m.args)
	} else {
		for _, part := range m.args {
			args = append(args, r.passed(m.entry.sym, part))
		}
	}
	n := r.invoke(m.entry.sym, args, rest)
	if order := rest.Sup; order != nil && (len(order) != 1 || order[0].Text != "(") {
		n = r.power(n, order)
	}
	return r.scripts(n, brackets)
}

func (r *Resolver) passed(to *expr.Symbol, part tex.List) *expr.Node {
	if len(part) == 1 && part[0].Bare() && to.Kind == expr.Go && !r.known(part[0]) {
		for _, e := range r.Scope.names.Get(part.Key()) {
			if e.function() {
				return expr.Of(e.sym)
			}
		}
	}
	if slices.ContainsFunc(to.Uses, (*expr.Symbol).OnStates) && (r.isPoint(part) || len(part) == 1 && part[0].Kind == tex.Number && part[0].Start > 0 && r.Text[part[0].Start-1] != '_') {
		return r.state(part)
	}
	return r.argument(part)
}

// invoke returns a call, or its derivative if the name has primes or a superscript (n).
func (r *Resolver) invoke(f *expr.Symbol, args []*expr.Node, rest tex.Atom) *expr.Node {
	order := rest.Primes
	var times *expr.Node
	if len(rest.Sup) == 1 && rest.Sup[0].Text == "(" {
		order, times = 1, r.expr(rest.Sup[0].Body)
		r.doubt("a superscript in brackets was taken for the order of a derivative")
	}
	if order == 0 {
		return r.plainCall(f, args)
	}
	if len(args) == 0 {
		fail("$%s$ has no argument to be differentiated in", f.Name)
	}
	k := 0
	if len(args) > 1 {
		k = slices.IndexFunc(args, func(n *expr.Node) bool { return n.Op != expr.Const && (n.Op != expr.Ref || n.Sym.Kind != expr.Bound) })
		k = max(k, 0)
		r.doubt("a prime was taken for the derivative in the first argument")
	}
	t := &expr.Symbol{Name: "t", Kind: expr.Bound}
	n := r.plainCall(f, slices.Replace(slices.Clone(args), k, k+1, expr.Of(t)))
	for range order {
		n = expr.On(expr.Derivative, t, n)
	}
	if times != nil {
		n = expr.New(expr.Repeated, n, times)
	}
	return expr.On(expr.At, t, n, args[k])
}

// plainCall writes out a function that takes an expectation, since what it is
// passed is a random variable, and not one value of it.
func (r *Resolver) plainCall(f *expr.Symbol, args []*expr.Node) *expr.Node {
	if f.Kind != expr.Defined || f.Features&expr.HasExpectation == 0 || len(args) != len(f.Params) {
		return expr.On(expr.Call, f, args...)
	}
	body := f.Body
	for i, p := range f.Params {
		averaged := body.Has(func(n *expr.Node) bool { return n.Op == expr.Expect && n.Mentions(p) })
		differentiated := body.Has(func(n *expr.Node) bool { return n.Op == expr.Derivative && n.Sym == p })
		switch {
		case p.Kind == expr.Bound && !differentiated:
			body = r.substitute(body, p, args[i])
		case args[i].Op != expr.Ref || args[i].Sym != p:
			if averaged {
				r.gravelyDoubt("$%s$ may be passed a random variable", f.Name)
			}
			return expr.On(expr.Call, f, args...)
		}
	}
	return expr.Finish(&expr.Node{Op: expr.Either, Sym: f, Args: []*expr.Node{body}})
}

// bareFunction reads a function's name without arguments. That is the function
// itself inside a norm, and otherwise its value at its own parameters, or its matrix.
func (r *Resolver) bareFunction(functions []*entry, rest tex.Atom, asFunction bool) *expr.Node {
	for _, e := range functions {
		indices, extra, ok := r.slots(e.pattern, rest.Sub)
		if !ok || len(extra) > 0 && rest.Sub != nil || rest.Sup != nil && isLabel(rest.Sup) {
			continue
		}
		var args []*expr.Node
		for _, item := range indices {
			args = append(args, r.index(item))
		}
		sup := rest.Sup
		rest.Sup, rest.Sub = nil, nil
		finish := func(n *expr.Node) *expr.Node {
			if sup != nil {
				return r.power(n, sup)
			}
			return n
		}
		switch {
		case asFunction && (len(e.params) == 1 || e.params == nil && e.sym.Kind != expr.Kernel):
			return finish(r.invoke(e.sym, append(args, expr.Of(r.dot)), rest))
		case asFunction || e.params == nil && (e.sym.Kind != expr.Go || e.sym.Code.Type().NumIn() > 0):
			continue
		}
		own, vars, states := slices.Clone(args), []*expr.Symbol{}, r.Scope.states != nil
		for _, p := range e.params {
			if p.role == label {
				continue
			}
			s := r.local(p.key)
			if entries := r.Scope.names.Get(p.key); s == nil {
				if i := slices.IndexFunc(entries, func(e *entry) bool { return !e.function() }); i >= 0 {
					s = entries[i].sym
				}
			}
			if s != nil && own != nil || s != nil && len(vars) == 0 {
				own = append(own, expr.Of(s))
			}
			states = states && (s == nil || s.Kind == expr.State || s.Kind == expr.Bound)
			vars = append(vars, &expr.Symbol{Name: p.key, Kind: expr.Bound})
			args = append(args, expr.Of(vars[len(vars)-1]))
		}
		complete := len(own) == len(args)
		if states && len(vars) <= 2 && slices.ContainsFunc(e.sym.Uses, (*expr.Symbol).OnStates) {
			capital, _ := utf8.DecodeRuneInString(rest.Text)
			matrix := unicode.IsUpper(capital) || rest.Font == tex.Bold
			ways := []string{"taking $" + e.sym.Name + "$ at its usual arguments", "taking $" + e.sym.Name + "$ for its matrix"}
			if matrix {
				slices.Reverse(ways)
			}
			if !complete || (r.Reading.Choose("matrix "+e.sym.Name, 0, ways...) == 0) == matrix {
				return finish(tabulate(vars, r.plainCall(e.sym, args)))
			}
		}
		if complete {
			return finish(r.invoke(e.sym, own, rest))
		}
	}
	return nil
}

// primedFunction reads (log p)′, which the next bracket gives its argument. It returns nil if no function is named.
func (r *Resolver) primedFunction(a tex.Atom) *expr.Node {
	defer func() { r.dot, r.dotUsed = nil, false }()
	t := &expr.Symbol{Name: "t", Kind: expr.Bound}
	r.dot, r.dotUsed = t, false
	n := r.expr(a.Body)
	if !r.dotUsed {
		return nil
	}
	for range a.Primes {
		n = expr.On(expr.Derivative, t, n)
	}
	return expr.Finish(&expr.Node{Op: expr.At, Name: "prime", Sym: t, Args: []*expr.Node{n, expr.Number(math.NaN())}})
}
