package resolve

import (
	"slices"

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
