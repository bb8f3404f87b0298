package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// Replace gives a symbol another definition.
func (m *Machine) Replace(r expr.Replacement) {
	if m.replaced == nil {
		m.replaced = map[*expr.Symbol]*expr.Symbol{}
	}
	m.replaced[r.Old] = r.New
	m.forget()
}

// forget drops every value that has been worked out.
func (m *Machine) forget() {
	clear(m.drawn)
	clear(m.lists)
	m.forgetDefinitions()
}

func (m *Machine) forgetDefinitions() {
	clear(m.cache)
	for f := m.base; f != nil; f = f.up {
		f.cache = nil
	}
}

// Redraw gives the symbols other values, and leaves the rest as they are.
func (m *Machine) Redraw(syms ...*expr.Symbol) {
	if m.salt == nil {
		m.salt = map[*expr.Symbol]int{}
	}
	for _, s := range syms {
		if s.Law != nil {
			s = s.Law.Members[0]
		}
		m.salt[s]++
	}
	clear(m.forced)
	m.forget()
}

// Move gives one symbol another value, even if it has a definition. For an
// entry, the indices say which.
func (m *Machine) Move(variable *expr.Node) *Error {
	return try(func() {
		s := variable.Root()
		v := m.firm(m.value(s, m.base))
		k := -1.0
		picked := v.each(func(num.Num) num.Num { k++; return num.Of(k) })
		if variable.Op == expr.Index {
			picked = m.entry(picked, m.all(variable.Args[1:], m.base), variable.Args[0])
		}
		m.move(s, picked.Entries(), 0)
	})
}

// move changes the picked entries of s, whose own are numbered from first.
func (m *Machine) move(s *expr.Symbol, picked []num.Num, first int) {
	if isStack(s) { // its entries are those of its parts, and stay of their kind
		for _, part := range s.Body.Args {
			m.move(part.Sym, picked, first)
			first += len(m.firm(m.value(part.Sym, m.base)).Entries())
		}
		return
	}
	v := m.firm(m.value(s, m.base))
	fresh := v.each(func(x num.Num) num.Num { return num.Scale(0.83, x) })
	if s.Drawn() {
		if m.salt == nil {
			m.salt = map[*expr.Symbol]int{}
		}
		key := s
		if s.Law != nil {
			key = s.Law.Members[0]
		}
		m.salt[key]++
		delete(m.drawn, s)
		delete(m.forced, s)
		fresh = m.draw(s)
		m.salt[key]--
	}
	k := -1
	moved := v.each(func(x num.Num) num.Num {
		if k++; slices.Contains(picked, num.Of(float64(first+k))) && k < len(fresh.Entries()) {
			return fresh.Entries()[k]
		}
		return x
	})
	if s.Drawn() {
		m.force(s, moved)
	} else {
		m.base = m.bind(m.base, s, moved)
	}
}

// isStack reports whether s is defined as drawn symbols put end to end, as y = (x, z) is.
func isStack(s *expr.Symbol) bool {
	return s.Body != nil && s.Body.Op == expr.Block && s.Body.Name == "tuple" &&
		!slices.ContainsFunc(s.Body.Args, func(n *expr.Node) bool { return n.Op != expr.Ref || !n.Sym.Drawn() })
}

func (m *Machine) force(s *expr.Symbol, v Value) {
	if m.forced == nil {
		m.forced = map[*expr.Symbol]Value{}
	}
	m.forced[s] = v
	delete(m.drawn, s)
	m.forgetDefinitions()
}

// Meet changes the instance until the conditions hold. It solves an equation for
// one of its symbols, preferring the variables, and draws again for anything else.
func (m *Machine) Meet(conditions []*expr.Node, variables []*expr.Symbol) *Error {
	const tries = 80
	failed := 0
	for round := range tries {
		unmet, err := m.unmet(conditions)
		if err != nil || unmet == nil {
			return err
		}
		if unmet.Op == expr.Compare && unmet.Name == "=" && failed < 4 {
			if m.solve(unmet, variables) {
				continue
			}
			if slices.ContainsFunc(unmet.Uses, (*expr.Symbol).Continuous) {
				failed++
			}
		}
		if round < tries/2 && m.stepSizes(unmet, round < 4) {
			continue
		}
		drawn := slices.DeleteFunc(slices.Clone(unmet.Uses), func(s *expr.Symbol) bool {
			return !s.Drawn() || s.Kind == expr.Size && !sizesMatter(unmet)
		})
		if len(drawn) == 0 || failed >= 4 {
			break
		}
		m.Redraw(drawn...)
	}
	return &Error{Undefined, "no instance was found that meets the conditions"}
}

// stepSizes meets an inequality between sizes and counts by small steps, which
// keeps them small, as drawing again would not. It steps down first if shrink is set.
func (m *Machine) stepSizes(c *expr.Node, shrink bool) bool {
	const maxSteps = 300
	syms := slices.DeleteFunc(slices.Clone(c.Uses), func(s *expr.Symbol) bool { return s.Kind == expr.Defined })
	if c.Op != expr.Compare || c.Name == "=" || c.Name == "≠" || c.Name == "∈" || len(syms) == 0 ||
		slices.ContainsFunc(syms, func(s *expr.Symbol) bool { return s.Kind > expr.Count || !s.Scalar() || m.replaced[s] != nil }) {
		return false
	}
	lack := func() float64 {
		gap, ok := m.residual(c)
		switch {
		case !ok:
			return math.Inf(1)
		case c.Name == ">" || c.Name == "≥":
			return -gap.At(0, 0)
		}
		return gap.At(0, 0)
	}
	step := func(turn int, by float64) bool {
		before := lack()
		for i := range syms {
			s := syms[(i+turn)%len(syms)]
			v, err := m.Eval(expr.Of(s))
			least := 2.0
			if s.Kind == expr.Count {
				least = 0
			} else if !shrink && by < 0 || m.Instance.Style != Moderate {
				least = 1
			}
			if err != nil || v.X.V+by < least {
				continue
			}
			m.force(s, number(v.X.V+by))
			if m.forget(); lack() < before {
				return true
			}
			m.force(s, v)
			m.forget()
		}
		return false
	}
	// Some instances go a step or two further, so that not all of them lie on the edge.
	for turn := m.Instance.Number; turn < m.Instance.Number+maxSteps; turn++ {
		switch {
		case shrink && step(turn, -1):
		case step(turn, 1):
			for extra := m.Instance.Number % 3; extra > 0 && m.Meets([]*expr.Node{c}); extra-- {
				step(turn, 1)
			}
		case !step(turn, -1):
			return false
		}
		if m.Meets([]*expr.Node{c}) {
			return true
		}
	}
	return false
}

// sizesMatter reports whether a size is written in a condition, or all that it depends on.
func sizesMatter(c *expr.Node) bool {
	return c.Has(func(n *expr.Node) bool { return n.Op == expr.Ref && n.Sym.Kind == expr.Size }) ||
		!slices.ContainsFunc(c.Uses, func(s *expr.Symbol) bool { return s.Drawn() && s.Kind != expr.Size }) ||
		c.Has(func(n *expr.Node) bool { return n.Op == expr.Func && n.Name == "rank" })
}

// Meets reports whether the conditions hold as the instance stands.
func (m *Machine) Meets(conditions []*expr.Node) bool {
	unmet, err := m.unmet(conditions)
	return unmet == nil && err == nil
}

func (m *Machine) unmet(conditions []*expr.Node) (*expr.Node, *Error) {
	defer func(doubt expr.Doubt) { m.Doubt = doubt }(m.Doubt)
	for _, c := range conditions {
		v, err := m.Eval(c)
		if err != nil && err.Trouble != Undefined {
			return nil, err
		}
		if err != nil || v.X.V == 0 && !m.nearlyEqual(c) {
			return c, nil
		}
	}
	return nil, nil
}

// nearlyEqual reports whether c is an equation whose sides differ by no more than a solver leaves.
func (m *Machine) nearlyEqual(c *expr.Node) bool {
	if c.Op != expr.Compare || c.Name != "=" {
		return false
	}
	gaps, ok := m.residual(c)
	return ok && mat.Norm(gaps, 2) < 1e-12
}

func (m *Machine) residual(c *expr.Node) (*mat.Dense, bool) {
	v, err := m.Eval(expr.New(expr.Add, c.Args[0], expr.New(expr.Neg, c.Args[1])))
	if err != nil {
		return nil, false
	}
	return num.Column(v.Entries()).Dense()
}

func (m *Machine) solve(c *expr.Node, variables []*expr.Symbol) bool {
	for _, sides := range [...][2]*expr.Node{{c.Args[0], c.Args[1]}, {c.Args[1], c.Args[0]}} {
		if s := sides[0].Root(); s != nil && s.Drawn() && !s.Callable() && m.replaced[s] == nil && m.assign(sides[0], sides[1]) {
			return true
		}
	}
	gaps, ok := m.residual(c)
	if !ok {
		return false
	}
	unknowns := slices.Concat(variables, c.Uses)
	for i, s := range unknowns {
		if s.Kind < expr.Real || s.Kind > expr.Probability || !c.DependsOn(s) || m.replaced[s] != nil || slices.Index(unknowns, s) < i {
			continue
		}
		start, err := m.Eval(expr.Of(s))
		if err != nil || len(start.Entries()) < gaps.RawMatrix().Rows {
			continue
		}
		if m.newton(c, s, start) {
			return true
		}
		m.force(s, start)
	}
	return false
}

// assign makes target, which is a symbol or an entry of one, equal to value.
func (m *Machine) assign(target, value *expr.Node) bool {
	s := target.Root()
	if target.Op == expr.Ref && value.DependsOn(s) {
		return false
	}
	if target.Op == expr.Ref && s.Kind == expr.Random {
		m.Replace(expr.Replacement{Old: s, New: &expr.Symbol{Name: s.Name, Kind: expr.Defined, Body: value}})
		return true
	}
	fits := true
	err := try(func() {
		old, k := m.draw(s), -1.0
		places := m.eval(target, &frame{up: m.base, sym: s, value: old.each(func(num.Num) num.Num { k++; return num.Of(k) })})
		at, to := m.align(places, m.eval(value, m.base))
		k = -1
		v := old.each(func(x num.Num) num.Num {
			k++
			if i := slices.Index(at.A, num.Of(k)); i >= 0 {
				x = to.A[i]
			}
			return x
		})
		if fits = len(at.A) == len(places.Entries()) && v.finite() && allowed(s, v); fits {
			m.force(s, v)
			if s.Kind == expr.Size {
				m.forget()
			}
		}
	})
	return err == nil && fits
}

// allowed reports whether v is of the kind of s, as far as its entries one by one can tell.
func allowed(s *expr.Symbol, v Value) bool {
	return !slices.ContainsFunc(v.Entries(), func(x num.Num) bool {
		switch s.Kind {
		case expr.Size, expr.Count, expr.Integer, expr.Position, expr.State:
			return x.V != math.Floor(x.V) || x.V < 0 && s.Kind != expr.Integer
		case expr.Positive:
			return x.V < 0
		case expr.Probability:
			return x.V < 0 || x.V > 1
		}
		return false
	})
}

// newton solves an equation for s by damped Gauss–Newton steps.
func (m *Machine) newton(c *expr.Node, s *expr.Symbol, x Value) bool {
	at := func(step func(k int) float64) (Value, *mat.Dense, bool) {
		k := -1
		v := x.each(func(p num.Num) num.Num { k++; return num.Of(p.V + step(k)) })
		m.force(s, v)
		gaps, ok := m.residual(c)
		return v, gaps, ok && allowed(s, v)
	}
	// At a double root the steps close in slowly, and a tiny gap still leaves s far from it.
	last := math.Inf(1)
	for range 30 {
		_, gaps, ok := at(func(int) float64 { return 0 })
		if !ok || x.size() > 1e4 {
			return false
		}
		size := mat.Norm(gaps, 2)
		if size < 1e-13 {
			return size < 0.1*last
		}
		last = size
		const h = 1e-7
		jacobian := mat.NewDense(gaps.RawMatrix().Rows, len(x.Entries()), nil)
		for j := range x.Entries() {
			_, moved, ok := at(func(k int) float64 { return h * truth(k == j).X.V })
			if !ok {
				return false
			}
			moved.Sub(moved, gaps)
			moved.Scale(1/h, moved)
			jacobian.SetCol(j, moved.RawMatrix().Data)
		}
		var step mat.Dense
		if step.Solve(jacobian, gaps) != nil {
			return false
		}
		for damping := 1.0; ; damping /= 2 {
			v, next, ok := at(func(k int) float64 { return -damping * step.At(k, 0) })
			if ok && mat.Norm(next, 2) < size {
				x = v
				break
			}
			if damping < 0.01 {
				m.force(s, x)
				return size < 1e-12 && mat.Norm(&step, 2) < 1e-9
			}
		}
	}
	return false
}
