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

// A Mistake is an item of a let block that could not be used.
type Mistake struct {
	At  int
	Why string
}

// Let takes in the items of a let block.
func (s *Scope) Let(text string, items []page.Item) (mistakes []Mistake) {
	s.block++
	if slices.ContainsFunc(items, func(it page.Item) bool { return it.Form == page.Asks }) {
		s.Asks = nil
	}
	// An item may use one that comes later in the block.
	var waiting []page.Item
	for round := range 3 {
		for _, it := range items {
			r := &Resolver{Scope: s, Text: text, strict: true}
			switch err := r.try(func() { r.item(it) }); {
			case err == nil:
			case err.Unknown != nil && round < 2:
				waiting = append(waiting, it)
			default:
				mistakes = append(mistakes, Mistake{it.Start, err.Why})
				r.giveUp(it)
			}
		}
		items, waiting = waiting, nil
	}
	slices.SortFunc(mistakes, func(a, b Mistake) int { return a.At - b.At })
	s.block++
	return mistakes
}

// giveUp sees to it that no line is judged by half of what an item meant.
func (r *Resolver) giveUp(it page.Item) {
	switch it.Form {
	case page.Given, page.Case, page.Unreadable:
		r.Scope.Doubt = expr.Doubt{Why: "an item of a let block could not be used", Grave: true}
	case page.Declaration, page.Definition:
		for _, span := range it.Symbols {
			if list, err := r.Scope.Reader.List(r.Text, span.Start, span.End); err == nil {
				members, _ := chain(list)
				names, _ := members[0].Split(",")
				for _, name := range names {
					if len(name) == 1 && r.mayIndex(name[0].Sub) {
						name = tex.List{name[0].Stripped()}
					}
					if len(name) > 0 {
						r.Shadow(name, "mend the declaration of $"+r.source(name...)+"$")
					}
				}
			}
		}
	}
}

func (r *Resolver) read(span page.Span) tex.List {
	list, err := r.Scope.Reader.List(r.Text, span.Start, span.End)
	if err != nil {
		fail("%v", err)
	}
	for len(list) > 0 && (list[len(list)-1].Is(".") || list[len(list)-1].Is(",")) {
		list = list[:len(list)-1]
	}
	if len(list) == 0 {
		fail("a formula is empty")
	}
	return list
}

func must[T any](v T, err *Error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *Resolver) item(it page.Item) {
	s := r.Scope
	if it.Form != page.Declaration && it.Form != page.Definition && it.Form != page.Unreadable && len(it.Formulas) == 0 {
		fail("the item needs a formula between dollar signs")
	}
	switch it.Form {
	case page.Unreadable:
		fail("an item is `$x$: kind`, `$x = …$`, or starts with given, case, variable or asks")
	case page.Declaration:
		r.declare(it)
	case page.Definition:
		for _, span := range it.Symbols {
			r.definition(r.read(span), it)
		}
	case page.Given:
		var all []*expr.Node
		for _, span := range it.Formulas {
			all = append(all, must(r.Condition(r.read(span)))...)
		}
		for _, c := range all {
			s.give(ForAll(c, nil))
		}
	case page.Variable:
		var variables []*expr.Node
		for _, span := range it.Formulas {
			parts, _ := r.read(span).Split(",")
			for _, v := range must(r.Sides(parts...)) {
				if v.Op != expr.Ref && (v.Op != expr.Index || v.Args[0].Op != expr.Ref) {
					fail("a variable is a symbol, or an entry of one")
				}
				variables = append(variables, v)
			}
		}
		s.Variables = variables
	case page.Case:
		c := expr.Case{Name: it.Name, Cues: it.Cues()}
		for _, span := range it.Formulas {
			r.suppose(&c, r.read(span))
		}
		s.Cases = latest(slices.DeleteFunc(slices.Clone(s.Cases), func(old expr.Case) bool { return old.Name == c.Name }), c, maxCases)
	case page.Asks:
		var list tex.List
		for _, span := range it.Formulas {
			list = slices.Concat(list, r.read(span), tex.List{{Kind: tex.Op, Text: ","}})
		}
		result := must(r.Result(list[:len(list)-1]))
		result.Words = it.Words
		s.Asks = append(slices.Clip(s.Asks), result)
	}
}

// Result reads a relation or a lone expression, with any conditions after commas.
func (r *Resolver) Result(list tex.List) (result Result, err *Error) {
	parts, _ := list.Split(",")
	members, signs := chain(parts[0])
	if len(signs) > 0 {
		members, result.Sign = []tex.List{members[0], members[len(members)-1]}, signs[len(signs)-1]
	}
	sides, err := r.Sides(members...)
	if err != nil {
		return result, err
	}
	if result.Right, result.Atoms = sides[len(sides)-1], members; len(sides) == 2 {
		result.Left = sides[0]
	}
	for _, part := range parts[1:] {
		conditions, err := r.Condition(slices.DeleteFunc(slices.Clone(part), isCue))
		if err != nil {
			return result, err
		}
		result.Conditions = append(result.Conditions, conditions...)
	}
	return result, nil
}

func (r *Resolver) definition(list tex.List, it page.Item) {
	members, signs := chain(list)
	switch {
	case len(signs) == 1 && signs[0] == "∼":
		r.gaussian(members[0], members[1], it)
	case len(signs) == 0:
		fail("say what kind $%s$ is, after a colon", r.source(list...))
	case signs[0] != "=" && signs[0] != ":=" && signs[0] != "≡":
		fail("a condition starts with the word given")
	default:
		d := must(r.Define(members[0], members[1]))
		d.Symbol.Hidden, d.Symbol.Usually = it.Hidden && !it.Usually, it.Usually
		r.Scope.Add(d)
	}
}

// suppose adds a formula to a case: another definition, or a condition.
func (r *Resolver) suppose(c *expr.Case, list tex.List) {
	if members, signs := chain(list); len(signs) == 1 && signs[0] == "=" {
		if replacement, ok := r.Replacement(members[0], members[1]); ok {
			c.Replace = append(c.Replace, replacement)
			return
		}
	}
	c.Conditions = append(c.Conditions, must(r.Condition(list))...)
}

// Replacement reads name = body as another definition of a symbol that is declared.
func (r *Resolver) Replacement(name, body tex.List) (expr.Replacement, bool) {
	probe := &Resolver{Scope: r.Scope, Text: r.Text}
	sides, err := probe.Sides(name)
	if err != nil || sides[0].Root() == nil {
		return expr.Replacement{}, false
	}
	left, old := sides[0], sides[0].Root()
	if old.Kind == expr.Bound || old.Kind == expr.Position || old.Kind == expr.State || old.Kind == expr.Size && old.Scalar() ||
		left.Op == expr.Index && old.Drawn() && old.Each == nil || left.Op == expr.Others {
		return expr.Replacement{}, false
	}
	d, err := r.Define(name, body)
	if err != nil || d.Symbol.DependsOn(old) {
		return expr.Replacement{}, false
	}
	sym := d.Symbol
	switch {
	case left.Op == expr.Apply && len(sym.Params) > 0:
		// The members of a family of kernels are matrices, and not rows of numbers.
		k := len(sym.Params) - (len(left.Args) - 1)
		if k < 0 || k == 0 && left.Args[0].Op != expr.Ref {
			return expr.Replacement{}, false
		}
		body := tabulate(sym.Params[k:], sym.Body)
		if k > 0 {
			body = tabulate(sym.Params[:k], body)
		}
		sym = expr.Declare(&expr.Symbol{Name: old.Name, Kind: expr.Defined, Body: body})
	case left.Op == expr.Apply, left.Op == expr.Index && sym.Body.Op != expr.Tabulate, old.Callable() != sym.Callable(),
		len(old.Params) > 0 && len(old.Params) != len(sym.Params):
		return expr.Replacement{}, false
	}
	return expr.Replacement{Old: old, New: sym}, true
}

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
	like := expr.Symbol{Kind: k.kind, Each: count, Hidden: it.Hidden && !it.Usually, Usually: it.Usually}
	switch k.words {
	case "distributed as":
		r.distribute(names, sizes[0])
		return
	case "unchecked":
		for _, name := range names {
			r.Shadow(name, "the let block leaves $"+r.source(name...)+"$ unchecked")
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
