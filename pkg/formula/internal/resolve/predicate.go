package resolve

import (
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// predicate reads something that is true or false, as 1 or 0.
func (r *Resolver) predicate(list tex.List) *expr.Node {
	list = r.bars(list)
	for len(list) > 0 && (list[len(list)-1].Is(".") || list[len(list)-1].Is(",")) {
		list = list[:len(list)-1]
	}
	for _, joint := range [...]struct{ name, signs string }{{"or", "∨∪"}, {"and", "∧∩,"}} {
		var parts []*expr.Node
		from := 0
		for i, a := range list {
			if a.Kind == tex.Op && strings.Contains(joint.signs, a.Text) && (list[from:i].HasRelation() || i == from+1 && list[from].Body.HasRelation()) ||
				a.Kind == tex.Prose && strings.TrimSpace(a.Text) == joint.name {
				parts, from = append(parts, r.predicate(list[from:i])), i+1
			}
		}
		if parts != nil {
			return builtin(joint.name, append(parts, r.predicate(list[from:]))...)
		}
	}
	if len(list) == 1 && list[0].Bracketed() {
		return r.predicate(list[0].Body)
	}
	members, signs := chain(list)
	if len(signs) == 0 {
		fail("a condition has no relation in it")
	}
	var links []*expr.Node
	for i, sign := range signs {
		switch left := r.expr(members[i]); sign {
		case "∈":
			links = append(links, r.member(left, members[i+1]))
		case "∉":
			links = append(links, expr.Named(expr.Compare, "=", r.member(left, members[i+1]), expr.Number(0)))
		case "=", "≠", "<", "≤", ">", "≥":
			links = append(links, expr.Named(expr.Compare, sign, left, r.expr(members[i+1])))
		default:
			fail("a condition with %s cannot be tested", sign)
		}
	}
	if len(links) == 1 {
		return links[0]
	}
	return builtin("and", links...)
}

// chain cuts a list at its relations.
func chain(list tex.List) (members []tex.List, signs []string) {
	from := 0
	for i, a := range list {
		if a.Kind == tex.Rel {
			members, signs, from = append(members, list[from:i]), append(signs, a.Text), i+1
		}
	}
	return append(members, list[from:]), signs
}

// member reads whether x is in a set: one of states, a list in braces, or an interval.
func (r *Resolver) member(x *expr.Node, set tex.List) *expr.Node {
	if len(set) == 1 && set[0].Font == tex.Blackboard && set[0].Text == "R" && set[0].Sub == nil && set[0].Sup.Key() != "+" {
		return expr.Number(1)
	}
	if len(set) != 1 || !set[0].Bracketed() {
		return expr.Named(expr.Compare, "∈", x, r.expr(set))
	}
	a := set[0]
	parts, _ := a.Body.Split(",")
	compare := func(sign string, part tex.List) *expr.Node { return expr.Named(expr.Compare, sign, x, r.expr(part)) }
	switch {
	case a.Text != "{" && len(parts) == 2:
		return builtin("and", compare(map[string]string{"(": ">", "[": "≥"}[a.Text], parts[0]), compare(map[bool]string{true: "≤", false: "<"}[a.Close == "]"], parts[1]))
	case a.Body.Index("…") >= 0:
		return builtin("and", compare("≥", parts[0]), compare("≤", parts[len(parts)-1]))
	}
	var options []*expr.Node
	for _, part := range parts {
		options = append(options, compare("=", part))
	}
	return builtin("or", options...)
}
