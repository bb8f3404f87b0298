package resolve

import (
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// IsEnergy reports whether E(y) = body defines an energy. It is no claim about
// the mean of the vector y, since a mean cannot depend on the value in hand.
func (r *Resolver) IsEnergy(name, body tex.List) bool {
	if !r.looksLikeEnergy(name) || slices.ContainsFunc(r.Scope.names.Get("E"), func(e *entry) bool { return e.energy }) {
		return false
	}
	nodes, err := r.Sides(body)
	return err == nil && len(r.lawsOf(nodes[0])) > 0 && !nodes[0].Has(func(n *expr.Node) bool { return n.Op == expr.Expect })
}

// looksLikeEnergy reports whether a list is a plain E, with whole random vectors in round brackets.
func (r *Resolver) looksLikeEnergy(list tex.List) bool {
	if len(list) != 2 || list[0].Text != "E" || list[0].Font == tex.Blackboard || !list[0].Bare() || list[1].Text != "(" {
		return false
	}
	parts, _ := list[1].Body.Split(",")
	return !slices.ContainsFunc(parts, func(part tex.List) bool {
		if len(part) == 2 && part[0].Is("-") {
			part = part[1:]
		}
		if len(part) != 1 || part[0].Sub != nil && part[0].Sub.Key() != "n" {
			return true
		}
		s := r.randomNamesake(part[0])
		return s == nil || s.Scalar() || !slices.ContainsFunc(expr.Of(s).Uses, func(u *expr.Symbol) bool { return u.Kind == expr.Sign })
	})
}
