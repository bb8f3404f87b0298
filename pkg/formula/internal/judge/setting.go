package judge

import (
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
)

// A setting makes the instances on which some expressions are evaluated.
type setting struct {
	scope   *resolve.Scope
	reading *expr.Reading
	nodes   []*expr.Node
	replace []expr.Replacement
	work    *int

	free  []*expr.Symbol
	sizes []*expr.Symbol
	// The conditions: on the instance, on the free indices alone, and on both.
	general, filters, particular []*expr.Node
}

func newSetting(scope *resolve.Scope, reading *expr.Reading, c expr.Case, work *int, nodes ...*expr.Node) *setting {
	s := &setting{scope: scope, reading: reading, nodes: nodes, replace: c.Replace, work: work, free: resolve.FreeIndices(nodes...)}
	involved := slices.Concat(nodes, c.Conditions)
	for _, r := range c.Replace {
		involved = append(involved, r.New.Body)
	}
	s.general = scope.Givens(involved...)
	for _, condition := range c.Conditions {
		kept := s.free
		if condition.Op == expr.Compare && condition.Args[0].Root() != nil && condition.Args[0].Root() == condition.Args[1].Root() && condition.Args[0].Op != expr.Ref {
			kept = nil // a symmetry is of all the entries
		}
		onIndices := !slices.ContainsFunc(condition.Uses, func(u *expr.Symbol) bool { return u.Kind != expr.Bound && u.Kind != expr.Size })
		own := resolve.FreeIndices(condition)
		switch {
		case onIndices && len(own) > 0:
			if !slices.ContainsFunc(own, func(u *expr.Symbol) bool { return !slices.Contains(s.free, u) }) {
				s.filters = append(s.filters, condition)
			}
		case len(resolve.FreeIndices(resolve.ForAll(condition, kept))) > 0:
			s.particular = append(s.particular, resolve.ForAll(condition, kept))
		default:
			s.general = append(s.general, resolve.ForAll(condition, kept))
		}
	}
	for _, n := range nodes {
		for _, u := range n.Uses {
			if u.Kind == expr.Size && u.Scalar() && !slices.Contains(s.sizes, u) {
				s.sizes = append(s.sizes, u)
			}
		}
	}
	if len(s.sizes) == 0 {
		s.sizes = scope.Sizes
	}
	return s
}

func (s *setting) unknowns() (syms []*expr.Symbol) {
	for _, v := range s.scope.Variables {
		syms = append(syms, v.Root())
	}
	return syms
}

func (s *setting) machine(in eval.Instance, budget *int) (*eval.Machine, *eval.Error) {
	m := &eval.Machine{Instance: in, Reading: s.reading, Sizes: s.sizes, Budget: budget}
	for _, r := range s.replace {
		m.Replace(r)
	}
	return m, m.Meet(s.general, s.unknowns())
}

// visit calls f for each value of the free indices on one instance, until it returns false.
func (s *setting) visit(in eval.Instance, f func(m *eval.Machine, indices []int) bool) *eval.Error {
	budget := min(instanceWork, *s.work)
	defer func(start int) { *s.work -= start - budget + 50 }(budget)
	m, err := s.machine(in, &budget)
	if err != nil {
		return err
	}
	sides, err := m.Ranges(s.free, s.nodes...)
	if err != nil {
		return err
	}
	total := 1.0
	for _, side := range sides {
		total *= float64(side)
	}
	for k := range int(min(total, maxTuples)) {
		if total > maxTuples {
			k = int(math.Mod(float64(k*7919+in.Number*31), total))
		}
		indices := make([]int, len(sides))
		for i, side := range slices.Backward(sides) {
			indices[i], k = k%side+1, k/side
		}
		here := m
		if len(s.particular) > 0 {
			if here, err = s.machine(in, &budget); err != nil {
				return err
			}
		}
		here.SetIndices(s.free, indices)
		if !here.Meets(s.filters) || len(s.particular) > 0 && here.Meet(slices.Concat(s.general, s.particular), s.unknowns()) != nil {
			continue
		}
		if !f(here, indices) {
			break
		}
	}
	return nil
}
