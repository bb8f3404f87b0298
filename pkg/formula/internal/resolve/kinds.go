package resolve

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/page"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A kindName is how a kind is written, and how many sizes follow it.
type kindName struct {
	words string
	kind  expr.Kind
	sizes int
}

var kindNames = [...]kindName{
	{"size", expr.Size, 0}, {"count", expr.Count, 0}, {"integer", expr.Integer, 0}, {"real", expr.Real, 0},
	{"positive", expr.Positive, 0}, {"probability", expr.Probability, 0}, {"sign", expr.Sign, 0}, {"index", expr.Position, 1},
	{"vector", expr.Real, 1}, {"real vector", expr.Real, 1}, {"positive vector", expr.Positive, 1}, {"count vector", expr.Count, 1},
	{"size vector", expr.Size, 1}, {"probability vector", expr.Simplex, 1}, {"spins", expr.Sign, 1},
	{"matrix", expr.Real, 2}, {"positive matrix", expr.Positive, 2}, {"count matrix", expr.Count, 2},
	{"symmetric", expr.Symmetric, 1}, {"positive definite", expr.PositiveDefinite, 1}, {"diagonal", expr.Diagonal, 1},
	{"orthogonal", expr.Orthogonal, 1}, {"lower triangular", expr.Triangular, 1}, {"couplings", expr.Couplings, 1},
	{"random", expr.Random, 0}, {"positive random", expr.Random, 0}, {"random vector", expr.Random, 1},
	{"positive random vector", expr.Random, 1}, {"random matrix", expr.Random, 2}, {"copy of", expr.Random, 1},
	{"state", expr.State, 1}, {"set", expr.Set, 1}, {"law", expr.StateLaw, 1}, {"transition", expr.Transition, 1},
	{"symmetric transition", expr.SymmetricTransition, 1}, {"reversible", expr.Reversible, 1}, {"invariant", expr.Invariant, 1},
	{"function", expr.Function, 0}, {"positive function", expr.PositiveFunction, 0}, {"kernel", expr.Kernel, 0},
	{"function in", expr.Member, 1}, {"from go", expr.Go, 0}, {"distributed as", expr.Opaque, 1}, {"unchecked", expr.Opaque, 0},
}

func (r *Resolver) names(it page.Item) (names []tex.List) {
	for _, span := range it.Symbols {
		parts, _ := r.bars(r.read(span)).Split(",")
		for _, name := range parts {
			if len(name) == 0 || name.HasRelation() || name.Index("…") >= 0 || name[0].Kind == tex.Bad || len(name.Key()) > maxName {
				fail("`%s` is not a list of names", r.Text[span.Start:span.End])
			}
		}
		names = append(names, parts...)
	}
	return names
}

// each reads "for each n ≤ N". It returns the index and N, or nothing.
func (r *Resolver) each(it page.Item) (index string, count *expr.Node) {
	if it.Each == nil {
		return "", nil
	}
	members, signs := chain(r.read(*it.Each))
	if len(signs) != 1 || signs[0] != "≤" || !isVariable(members[0]) {
		fail("a family is declared `for each $n \\le N$`")
	}
	return members[0].Key(), r.expr(members[1])
}

// enter puts a symbol into the scope under a name, which has the index as its subscript if it is a family.
func (r *Resolver) enter(name tex.List, index string, sym *expr.Symbol) {
	e := &entry{sym: sym, font: name[0].Font}
	if sym.Callable() && len(name) > 1 && name[len(name)-1].Bracketed() {
		name = name[:len(name)-1]
	}
	sym.Name = r.source(name...)
	if last := name[len(name)-1]; index != "" {
		if last.Sub.Key() != index {
			fail("$%s$ needs the subscript $%s$", sym.Name, tex.Spell(index))
		}
		last.Sub = nil
		name, e.pattern = append(slices.Clone(name[:len(name)-1]), last), []string{""}
		sym.Name = r.source(append(slices.Clone(name[:len(name)-1]), last.Stripped())...)
	}
	r.Scope.add(name.Key(), e)
}

func (r *Resolver) kindOfItem(it page.Item) (k kindName, sizes []tex.List) {
	i := slices.IndexFunc(kindNames[:], func(k kindName) bool { return k.words == it.Name })
	if i < 0 {
		i = slices.IndexFunc(kindNames[:], func(k kindName) bool { return k.words+" matrix" == it.Name || k.words+" number" == it.Name })
	}
	if i < 0 {
		fail("%q is not a kind: the commonest are size, real, positive, vector, matrix and random", it.Name)
	}
	k = kindNames[i]
	for _, span := range it.Formulas {
		parts := []tex.List{r.read(span)}
		if k.kind != expr.Opaque {
			parts, _ = parts[0].Split("×")
		}
		sizes = append(sizes, parts...)
	}
	if len(sizes) == 2 && k.sizes == 1 && sizes[0].Key() == sizes[1].Key() && expr.Symmetric <= k.kind && k.kind <= expr.SymmetricTransition {
		sizes = sizes[:1]
	}
	if len(sizes) != k.sizes {
		fail("write it as `%s`", k.words+[...]string{"", " $N$", ` $N \times M$`}[k.sizes])
	}
	return k, sizes
}

func (r *Resolver) declare(it page.Item) {
	names := r.names(it)
	k, sizes := r.kindOfItem(it)
	index, count := r.each(it)
	like := expr.Symbol{Kind: k.kind, Each: count, Hidden: it.Hidden && !it.Usually, Usually: it.Usually, Unseen: it.Hidden && !it.Usually && it.Words == ""}
	switch k.words {
	case "distributed as":
		r.distribute(names, sizes[0])
		return
	case "unchecked":
		for _, name := range names {
			r.Shadow(name, "the notation leaves $"+r.source(name...)+"$ unchecked")
		}
		return
	case "from go":
		r.awaitGo(names)
		return
	case "function in":
		i := slices.IndexFunc(r.Scope.names.Get(sizes[0].Key()), func(e *entry) bool { return e.sym.Kind == expr.Kernel })
		if i < 0 {
			panic(&Error{Why: "declare $" + r.source(sizes[0]...) + "$ as a kernel", Unknown: &sizes[0][0]})
		}
		like.Of = expr.Of(r.Scope.names.Get(sizes[0].Key())[i].sym)
	case "reversible", "invariant":
		if like.Of = r.expr(sizes[0]); r.kindOf(sizes[0]) != expr.StateLaw && r.kindOf(sizes[0]) != expr.Defined && r.kindOf(sizes[0]) != expr.Simplex {
			fail("$%s$ is not a law", r.source(sizes[0]...))
		}
	case "copy of":
		source := r.expr(sizes[0])
		if source.Op != expr.Ref || source.Sym.Law == nil || source.Sym.Each != nil {
			fail("$%s$ is not declared random", r.source(sizes[0]...))
		}
		like.Dims, like.Law = source.Sym.Dims, &expr.Law{Kind: expr.Copies, Source: source.Sym}
		if law := source.Sym.Law; law.Kind == expr.Gaussian {
			like.Law = &expr.Law{Kind: expr.Gaussian, Mean: law.Mean, Covariance: law.Covariance}
		}
	default:
		for _, size := range sizes {
			like.Dims = append(like.Dims, r.size(size))
		}
	}
	if k.kind == expr.State || k.kind == expr.Set || k.kind == expr.StateLaw || k.kind == expr.Transition || k.kind == expr.SymmetricTransition {
		r.Scope.states = like.Dims[0]
	}
	shared := &expr.Law{Kind: expr.Finite, Positive: strings.HasPrefix(k.words, "positive")}
	for _, name := range names {
		sym := like
		switch {
		case like.Law != nil:
			law := *like.Law
			sym.Law, law.Members = &law, []*expr.Symbol{&sym}
			expr.Settle(&law)
		case k.kind == expr.Random:
			sym.Law, shared.Members = shared, append(shared.Members, &sym)
		case k.kind == expr.Kernel:
			sym.Of = expr.Number(0) // a place to keep what its inner product needs
		}
		r.enter(name, index, expr.Declare(&sym))
	}
}

func (r *Resolver) size(list tex.List) *expr.Node {
	n := r.expr(list)
	if n.Op == expr.Ref && n.Sym.Drawn() && (n.Sym.Kind > expr.Integer || !n.Sym.Scalar()) || n.Op == expr.Const && (n.Value < 1 || n.Value != float64(int(n.Value))) {
		fail("$%s$ is not a size", r.source(list...))
	}
	if n.Op == expr.Const && n.Value > 64 {
		fail("a size of %v is above the limit of 64", n.Value)
	}
	return n
}

// gaussian reads x ∼ N(m, v).
func (r *Resolver) gaussian(name, law tex.List, it page.Item) {
	if len(name) == 0 || len(law) != 2 || law[0].Text != "N" || !law[1].Bracketed() {
		fail("the only law that can be given with ∼ is $\\mathcal N(m, v)$")
	}
	parts, _ := r.arguments(law[1].Body)
	if len(parts) != 2 {
		fail("$\\mathcal N$ takes a mean and a variance")
	}
	index, count := r.each(it)
	mean, covariance := r.expr(parts[0]), r.expr(parts[1])
	if len(r.lawsOf(mean, covariance)) > 0 {
		fail("the mean and the variance cannot be random: define $%s$ as a sum with a Gaussian noise", r.source(name...))
	}
	names, _ := name.Split(",")
	for _, name := range names {
		if len(name) == 0 {
			fail("a name is missing")
		}
		sym := &expr.Symbol{Kind: expr.Random, Each: count}
		// Its size is that of its mean or its covariance, on each instance.
		isArray := func(s *expr.Symbol) bool { return !s.Scalar() && s.Drawn() && !s.Callable() }
		if count == nil && (name[0].Font == tex.Bold || covariance.Has(func(n *expr.Node) bool { return n.Op == expr.Identity }) ||
			mean.Op == expr.Ref && isArray(mean.Sym) || covariance.Op == expr.Ref && isArray(covariance.Sym)) {
			sym.Dims = []*expr.Node{mean}
		}
		sym.Law = expr.Settle(&expr.Law{Kind: expr.Gaussian, Members: []*expr.Symbol{sym}, Mean: mean, Covariance: covariance})
		r.enter(name, index, expr.Declare(sym))
	}
}

// distribute makes symbols that take a few values random, in proportion to a weight.
func (r *Resolver) distribute(names []tex.List, weight tex.List) {
	law := &expr.Law{Kind: expr.Weighted, Weight: r.expr(weight)}
	for _, name := range names {
		n := r.expr(name)
		members := []*expr.Node{n}
		if n.Op == expr.Ref && n.Sym.Body != nil && n.Sym.Body.Op == expr.Block {
			members = n.Sym.Body.Args
		}
		for _, m := range members {
			if m.Op != expr.Ref || m.Sym.Kind != expr.Sign && m.Sym.Kind != expr.State || m.Sym.Each != nil {
				fail("$%s$ must first be declared as spins, a sign or a state", r.source(name...))
			}
			law.Members = append(law.Members, m.Sym)
		}
	}
	expr.Settle(law)
	for _, sym := range law.Members {
		r.Scope.laws.Set(sym, law)
	}
}

// awaitGo marks names that Go code is to supply, unless it has.
func (r *Resolver) awaitGo(names []tex.List) {
	for _, name := range names {
		name = r.head(name).name
		if !slices.ContainsFunc(r.Scope.names.Get(name.Key()), func(e *entry) bool { return e.sym.Features&expr.HasGo != 0 }) {
			r.Shadow(name, "$"+r.source(name...)+"$ comes from Go code, which is not at hand")
		}
	}
}

// Supply lets a name stand for Go code: a function, or its value at the arguments.
func (s *Scope) Supply(name string, code reflect.Value, args []string) error {
	r := &Resolver{Scope: s, Text: name + " " + strings.Join(args, " "), strict: true}
	err := r.try(func() {
		list := r.head(r.read(page.Span{End: len(name)})).name
		sym := expr.Declare(&expr.Symbol{Name: name, Kind: expr.Go, Code: code})
		if len(args) > 0 {
			var nodes []*expr.Node
			at := len(name) + 1
			for _, arg := range args {
				nodes, at = append(nodes, r.passed(sym, r.read(page.Span{Start: at, End: at + len(arg)}))), at+len(arg)+1
			}
			list = r.read(page.Span{End: len(name)})
			sym = expr.Declare(&expr.Symbol{Kind: expr.Defined, Body: expr.On(expr.Call, sym, nodes...)})
		}
		s.names.Set(list.Key(), slices.DeleteFunc(slices.Clone(s.names.Get(list.Key())), func(e *entry) bool { return e.sym.Kind == expr.Opaque }))
		r.enter(list, "", sym)
	})
	if err != nil {
		return fmt.Errorf("supplying %s: %s", name, err.Why)
	}
	return nil
}
