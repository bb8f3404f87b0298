package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A span is what a subscript says of the values of one variable.
type span struct {
	variable tex.Atom
	from, to tex.List
	values   tex.List // in braces
	endless  bool
}

func isVariable(list tex.List) bool { return len(list) == 1 && list[0].Kind == tex.Letter }

// unbound reports whether a letter is no symbol yet, or one that sums run over.
func (r *Resolver) unbound(list tex.List) bool {
	kind := r.kindOf(list)
	return isVariable(list) && r.local(list.Key()) == nil && (kind == expr.Opaque || kind == expr.Position || kind == expr.State)
}

// spans reads the subscript and the superscript of a sum.
func (r *Resolver) spans(op tex.Atom, body tex.List) (spans []span, conditions []tex.List) {
	parts, _ := op.Sub.Split(",", ":", ";", "|", "∣")
	shared := 0 // the variables from here on have no limits yet
	limit := func(s span) {
		for ; shared < len(spans); shared++ {
			spans[shared].from, spans[shared].to, spans[shared].values = s.from, s.to, s.values
		}
	}
	for _, part := range parts {
		members, signs := chain(part)
		first := members[0]
		isNew := isVariable(first) && !slices.ContainsFunc(spans, func(s span) bool { return s.variable.Key() == first.Key() })
		switch {
		case len(part) == 0 || part[0].Is("…"):
		case len(signs) == 0 && len(spans) > 0 && spans[len(spans)-1].from != nil: // i = 1, …, n
			spans[len(spans)-1].to = part
		case len(signs) == 0:
			for _, a := range part {
				if a.Kind != tex.Letter {
					fail("say what $%s$ runs over", r.source(op.Stripped()))
				}
				spans = append(spans, span{variable: a})
			}
		case isNew && len(signs) == 1 && signs[0] == "=" && members[1].Key() == "±1":
			spans = append(spans, span{variable: first[0]})
			one := tex.Atom{Kind: tex.Number, Text: "1"}
			limit(span{values: tex.List{{Kind: tex.Op, Text: "-"}, one, {Kind: tex.Op, Text: ","}, one}})
		case isNew && len(signs) == 1 && signs[0] == "=":
			spans = append(spans, span{variable: first[0]})
			limit(span{from: members[1]})
		case isNew && len(signs) == 1 && signs[0] == "∈":
			spans = append(spans, span{variable: first[0]})
			s, isCondition := r.spanOfSet(members[1])
			if limit(s); isCondition {
				conditions = append(conditions, part)
			}
		default:
			conditions = append(conditions, part)
			if len(spans) == 0 {
				spans = r.spansOfChain(members, signs, op)
				shared = len(spans)
			}
		}
	}
	if op.Sub == nil {
		spans = r.unsaidVariables(op, body)
	}
	if len(spans) == 0 {
		fail("say what $%s$ runs over", r.source(op.Stripped()))
	}
	for i := range spans {
		if op.Sup != nil {
			members, _ := chain(op.Sup)
			spans[i].to, spans[i].endless = members[len(members)-1], false
		}
	}
	return spans, conditions
}

// spanOfSet reads the set in x ∈ A. One that is not declared is all the values that there are.
func (r *Resolver) spanOfSet(set tex.List) (s span, isCondition bool) {
	switch {
	case len(set) == 1 && set[0].Text == "{" && set[0].Sup == nil && set[0].Body.Index("…") >= 0:
		parts, _ := set[0].Body.Split(",")
		return span{from: parts[0], to: parts[len(parts)-1]}, false
	case len(set) == 1 && set[0].Text == "{" && set[0].Sup == nil:
		return span{values: set[0].Body}, false
	case len(set) == 1 && (set[0].Text == "{" || r.isWholeSpace(set)):
		if set[0].Font == tex.Italic && set[0].Text != "Ω" && set[0].Named() {
			r.gravelyDoubt("$%s$ is not declared", r.source(set...))
		}
		return span{}, false
	}
	return span{}, true
}

// isWholeSpace reports whether a set is one such as 𝒳, which is not declared.
func (r *Resolver) isWholeSpace(set tex.List) bool {
	return len(set) == 1 && set[0].Named() && (!r.known(set[0].Stripped()) || set[0].Font == tex.Script && r.kindOf(set) != expr.Set)
}

// spansOfChain reads j ≠ i, i < j and 1 ≤ i ≤ n.
func (r *Resolver) spansOfChain(members []tex.List, signs []string, op tex.Atom) (spans []span) {
	for i, m := range members {
		if r.unbound(m) || i == 0 && isVariable(m) && r.kindOf(m) != expr.Size {
			spans = append(spans, span{variable: m[0]})
		}
	}
	if len(spans) == 2 && len(members) == 2 {
		both := spans[0].variable.Text < spans[1].variable.Text && r.kindOf(members[1]) == expr.Opaque
		ways := []string{"summing over only the first index", "summing over both indices"}
		if both {
			slices.Reverse(ways)
		}
		if (r.Reading.Choose("indices", op.Start, ways...) == 0) != both {
			spans = spans[:1]
		}
	}
	low, high := members[0], members[len(members)-1]
	switch signs[0] {
	case ">", "≥":
		low, high = high, low
	case "<", "≤":
	default:
		return spans
	}
	outside := func(m tex.List) bool {
		return !slices.ContainsFunc(spans, func(s span) bool { return s.variable.Key() == m.Key() })
	}
	for i := range spans {
		if outside(low) && !isVariable(low) {
			spans[i].from, spans[i].endless = low, !outside(high) && low.Key() == "0"
		}
		if outside(high) && (!isVariable(high) || r.kindOf(high) <= expr.Count) {
			spans[i].to = high
		}
	}
	return spans
}

// unsaidVariables finds the indices of a sum that has no subscript.
func (r *Resolver) unsaidVariables(op tex.Atom, body tex.List) (spans []span) {
	body.Walk(func(a *tex.Atom) {
		for i, b := range a.Sub {
			if r.unbound(a.Sub[i:i+1]) && r.indices[b.Text] && !slices.ContainsFunc(spans, func(s span) bool { return s.variable.Text == b.Text }) {
				spans = append(spans, span{variable: b})
			}
		}
	})
	if len(spans) > 1 {
		r.gravelyDoubt("$%s$ does not say what it runs over", r.source(op))
	}
	return spans
}

// mentions reports whether a letter stands in a list, other than as the variable of a sum in it.
func mentions(list tex.List, variable tex.Atom) bool {
	is := func(a tex.Atom) bool {
		return a.Kind == tex.Letter && a.Text == variable.Text && a.Primes == variable.Primes
	}
	for _, a := range list {
		if (a.Is("∑") || a.Is("∏")) && (len(a.Sub) > 0 && is(a.Sub[0]) || a.Sub.Index(",") > 0 && a.Sub.Has(is) || a.Sub == nil) {
			return false
		}
		if is(a) || slices.ContainsFunc(a.Parts(), func(part tex.List) bool { return mentions(part, variable) }) {
			return true
		}
	}
	return false
}

// extent returns where the body of a sum or a product ends.
func (r *Resolver) extent(c *row, op tex.Atom, spans []span) int {
	uses := func(list tex.List) bool {
		r.spend(len(list))
		return slices.ContainsFunc(spans, func(s span) bool { return mentions(list, s.variable) })
	}
	end := c.termEnd(c.at)
	if !op.Is("∑") {
		// A product takes the factors as far as the last that has its index, or the whole term.
		last := end
		for i := c.at + 1; i < end; i++ {
			if a := c.atoms[i]; (isTimes(a) || a.Is("/") || c.atoms[i-1].Kind != tex.Op && c.atoms[i-1].Kind != tex.Word && !a.Bracketed() && !a.Is("!")) &&
				uses(c.atoms[c.at:i]) && !uses(c.atoms[i:end]) {
				last = i
				break
			}
		}
		if last == end {
			return end
		}
		apart := c.atoms[last].Kind == tex.Op || op.Kind == tex.Word
		ways := []string{"taking the whole term into the product", "leaving the last factors out of the product"}
		if apart {
			slices.Reverse(ways)
		}
		if (r.Reading.Choose("product", op.Start, ways...) == 0) == apart {
			return last
		}
		return end
	}
	if end == len(c.atoms) {
		return end
	}
	// A later term belongs to the sum if it has the index. If not, it may.
	far := end
	for i := end; i < len(c.atoms) && r.local(spans[0].variable.Key()) == nil; i = c.termEnd(i) {
		if term := c.atoms[i:c.termEnd(i)]; uses(term) {
			far = c.termEnd(i)
		} else if term.Index("∑") >= 0 {
			break
		}
	}
	switch {
	case far > end && r.kindOf(tex.List{spans[0].variable}) == expr.Opaque:
		return []int{far, end}[r.Reading.Choose("sum", op.Start, "", "ending the sum at its first term")]
	case far == end && (c.atoms[end:].Has(func(a tex.Atom) bool { return a.Is("∑") }) || r.strict || c.peek().Bracketed() && end == c.at+1):
		return end
	case far == end:
		far = c.termEnd(end)
	}
	return []int{end, far}[r.Reading.Choose("sum", op.Start, "", "taking the next term into the sum")]
}

// over reads a sum, a product, or a maximum or minimum over an index.
func (r *Resolver) over(c *row, op tex.Atom, name string) *expr.Node {
	spans, conditions := r.spans(op, c.atoms[min(c.at, len(c.atoms)):c.termEnd(c.at)])
	if c.done() || len(spans) > 6 {
		fail("$%s$ has nothing to act on, or too many indices", r.source(op.Stripped()))
	}
	end := r.extent(c, op, spans)
	body := c.atoms[c.at:end]
	c.at = end
	var nest func(spans []span) *expr.Node
	nest = func(spans []span) *expr.Node {
		s := spans[0]
		n := &expr.Node{Op: expr.Over, Name: name, Args: make([]*expr.Node, 4)}
		switch {
		case s.values != nil:
			parts, _ := s.values.Split(",")
			n.Args[1] = expr.New(expr.Block, r.list(parts)...)
		case s.from != nil:
			n.Args[1] = r.expr(s.from)
		}
		if s.endless {
			n.Args[2] = expr.Number(math.Inf(1))
		} else if s.to != nil {
			n.Args[2] = r.expr(s.to)
		}
		limited := n.Args[1] != nil || n.Args[2] != nil
		if kind := r.kindOf(tex.List{s.variable}); !limited && op.Kind == tex.Word && expr.Real <= kind && kind <= expr.Probability {
			fail("an optimum over all values cannot be checked on instances")
		}
		n.Sym = r.binding(s.variable, limited, func() *expr.Node {
			if len(spans) > 1 {
				n.Args[0] = nest(spans[1:])
				return n.Args[0]
			}
			n.Args[0] = r.expr(body)
			var tests []*expr.Node
			for _, condition := range conditions {
				tests = append(tests, r.predicate(condition))
			}
			if tests != nil {
				n.Args[3] = builtin("and", tests...)
			}
			return n.Args[0]
		})
		if !limited {
			r.findValues(n)
		}
		return expr.Finish(n)
	}
	return nest(spans)
}

// findValues lets a sum over x run over the values of X, if it holds P(X = x).
func (r *Resolver) findValues(n *expr.Node) {
	found := n.Args[0].Has(func(c *expr.Node) bool {
		if (c.Op == expr.Compare && c.Name == "=" || c.Op == expr.Observed) && c.Args[0].Op == expr.Ref && c.Args[0].Sym.Kind == expr.Random &&
			c.Args[0].Sym.Law.Kind != expr.Gaussian && c.Args[1].Op == expr.Ref && c.Args[1].Sym == n.Sym {
			n.Args[1] = expr.New(expr.Observed, c.Args[0], expr.Number(0))
			return true
		}
		return false
	})
	if kind := n.Sym.Kind; !found && kind != expr.Bound && kind != expr.Position && kind != expr.State && kind != expr.Sign && kind != expr.Defined {
		r.gravelyDoubt("a sum over $%s$ has no limits", n.Sym.Name)
	}
}

// binding resolves a body in which a variable is bound, and returns its symbol.
// If the variable is declared, the definitions that depend on it move with it.
func (r *Resolver) binding(variable tex.Atom, counted bool, body func() *expr.Node) *expr.Symbol {
	key := variable.Key()
	fresh := &expr.Symbol{Name: r.source(variable), Kind: expr.Bound}
	sym, declared := fresh, r.global(variable)
	plain := variable.Stripped()
	switch like := r.global(plain); {
	case r.local(key) != nil:
		if declared != nil && (declared.Kind == expr.State || declared.Kind == expr.Sign) {
			fresh.Kind, fresh.Dims, fresh.Seed = declared.Kind, declared.Dims, declared.Seed
		}
	case declared == nil && variable.Sub == nil && variable.Primes > 0 && like != nil && like.Drawn() && like.Kind != expr.Random && !counted:
		fresh.Kind, fresh.Dims, fresh.Seed = like.Kind, like.Dims, like.Seed
	case declared == nil || declared.Kind == expr.Size || declared.Kind == expr.Random || declared.Kind == expr.Opaque:
	case counted && !declared.Scalar():
	case declared.Kind == expr.Defined && declared.Body.Op != expr.Block:
	default:
		sym = declared
	}
	var n *expr.Node
	r.with(key, sym, func() { n = body() })
	indirect := func(s *expr.Symbol) bool { return s != sym && s.Kind == expr.Defined && s.DependsOn(sym) }
	if sym == declared && sym.Kind != expr.Defined && sym.Kind != expr.Sign && slices.ContainsFunc(n.Uses, indirect) &&
		r.Reading.Choose("binding", variable.Start, "", "keeping the outer $"+sym.Name+"$ in the definitions") == 1 {
		fresh.Kind, fresh.Dims, fresh.Seed, sym = sym.Kind, sym.Dims, sym.Seed, fresh
		r.with(key, sym, func() { body() })
	}
	if whole := r.global(plain); variable.Sub != nil && whole != nil && !whole.Scalar() && n.DependsOn(whole) && strings.ContainsAny(variable.Sub.Key(), "ijk123") {
		r.gravelyDoubt("one entry of $%s$ varies, and the whole of it is used", whole.Name)
	}
	return sym
}
