package eval

import (
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// allFound ends the evaluation that ranges makes, as soon as it has served.
var allFound = &Error{Undefined, "an index is out of range"}

// place returns the index v, counted from 0, of one of n things.
func (m *Machine) place(v Value, n int) int {
	if v.more != nil && v.more.learn != nil && *v.more.learn == 0 {
		if *v.more.learn = n; !slices.Contains(v.more.sought, 0) {
			panic(allFound)
		}
	}
	i := m.whole(v)
	if i < 1 || i > n {
		stop(Undefined, "an index is out of range")
	}
	return i - 1
}

func (m *Machine) index(n *expr.Node, f *frame) Value {
	base, indices := n.Args[0], n.Args[1:]
	if slices.Contains(indices, nil) {
		a := m.matrix(m.eval(base, f), 0, 0)
		if indices[0] == nil {
			a, indices = a.T(), indices[1:]
		}
		i := m.place(m.eval(indices[0], f), a.R)
		v := array(num.Column(a.A[i*a.C : (i+1)*a.C]))
		if n.Args[1] != nil && v.M != nil {
			v.M, v.role = v.M.T(), turnable
		}
		return v
	}
	at := m.all(indices, f)
	if base.Op == expr.Ref && f.find(base.Sym) == nil {
		// One entry of a definition of entries needs no others, nor a range.
		if body := m.meaning(base.Sym).Body; body != nil && body.Op == expr.Tabulate && len(body.Vars) <= len(at) {
			return m.entry(m.oneEntry(body, at[:len(body.Vars)], f), at[len(body.Vars):], base)
		}
	}
	return m.entry(m.eval(base, f), at, base)
}

// An entryKey names one entry of a definition of entries.
type entryKey struct {
	table *expr.Node
	i, j  float64
}

func (m *Machine) oneEntry(table *expr.Node, at []Value, f *frame) Value {
	compute := func(_ *expr.Node, f *frame) Value {
		for i, v := range table.Vars {
			f = m.bind(f, v, at[i])
		}
		return m.body(table.Args[0], f)
	}
	cheap := table.Features&(expr.HasExpectation|expr.HasIntegral|expr.HasDerivative) == 0 && table.Depth < 12
	if cheap || len(at) > 2 || slices.ContainsFunc(at, func(v Value) bool { return v.more != nil || v.M != nil || !v.X.Plain() }) {
		return compute(nil, f)
	}
	key := entryKey{table, at[0].X.V, at[len(at)-1].X.V}
	if m.entries[key] == nil {
		if m.entries == nil {
			m.entries = map[entryKey]*expr.Node{}
		}
		m.entries[key] = &expr.Node{Summary: table.Summary}
	}
	return m.cached(m.entries[key], f, compute)
}

func (m *Machine) entry(v Value, at []Value, base *expr.Node) Value {
	if len(at) == 0 {
		return v
	}
	switch {
	case v.role == family:
		return m.entry(v.more.members[m.place(at[0], len(v.more.members))], at[1:], base)
	case v.isNumber() && v.role != single:
		name := "it"
		if root := base.Root(); root != nil {
			name = "$" + root.Name + "$"
		}
		stop(Unsupported, "%s is a number and has no entries: declare the name with its subscript", name)
	}
	a := m.matrix(v, 0, 0)
	if k := at[0].X.V; len(at) == 1 && !a.IsVector() && k > 10 && k < 100 {
		at = []Value{number(math.Floor(k / 10)), number(math.Mod(k, 10))}
	}
	switch {
	case len(at) == 2:
		return Value{X: a.At(m.place(at[0], a.R), m.place(at[1], a.C))}
	case len(at) > 2:
		stop(Unsupported, "%s has too many indices", v.shape())
	case a.IsVector():
		return Value{X: a.A[m.place(at[0], len(a.A))]}
	}
	m.doubt("a matrix has one index")
	if m.Reading.Choose("row", 0, "", "taking one index of a matrix for a column") == 1 {
		a = a.T()
	}
	i := m.place(at[0], a.R)
	return Value{M: num.Column(a.A[i*a.C : (i+1)*a.C]), role: turnable}
}

func (m *Machine) others(v, index Value) Value {
	a := m.matrix(v, 0, 0)
	if !a.IsVector() {
		stop(Unsupported, "only a vector can leave out an entry")
	}
	i := m.place(index, len(a.A))
	if len(a.A) == 1 {
		stop(Undefined, "no entries are left")
	}
	return array(num.Column(slices.Delete(slices.Clone(a.A), i, i+1)))
}

// pickRows returns one row of a matrix alone, or else all its other rows.
func (m *Machine) pickRows(v, index Value, alone bool) Value {
	a := m.matrix(v, 0, 0)
	if a.R == 1 {
		stop(Undefined, "no entries are left")
	}
	start := m.place(index, a.R) * a.C
	if alone {
		return array(&num.Matrix{R: 1, C: a.C, A: slices.Clone(a.A[start : start+a.C])})
	}
	return array(&num.Matrix{R: a.R - 1, C: a.C, A: slices.Delete(slices.Clone(a.A), start, start+a.C)})
}

// apply returns a vector or a matrix at states. At a set, it is the sum over its states.
func (m *Machine) apply(v Value, args []Value) Value {
	if v.isNumber() && v.role != single {
		stop(Unsupported, "a number is applied to arguments")
	}
	a := m.matrix(v, 0, 0)
	if len(args) == 1 && a.IsVector() {
		a, args = &num.Matrix{R: 1, C: len(a.A), A: a.A}, []Value{{X: num.Of(1), role: state}, args[0]}
	}
	if len(args) != 2 {
		stop(Unsupported, "%s cannot take %d arguments", v.shape(), len(args))
	}
	var sum num.Num
	for _, i := range m.states(args[0], a.R) {
		for _, j := range m.states(args[1], a.C) {
			sum = num.Add(sum, a.At(i, j))
		}
	}
	return Value{X: sum}
}

// states returns the states, counted from 0, in a set or a single state.
func (m *Machine) states(v Value, n int) (in []int) {
	if v.role != set {
		return []int{m.place(v, n)}
	}
	entries := v.Entries()
	if len(entries) != n {
		stop(Misshapen, "a set is of other states")
	}
	for i, x := range entries {
		if x.V != 0 {
			in = append(in, i)
		}
	}
	return in
}

// ranges finds how far each index runs, by watching what it indexes in the
// bodies. It is 0 for one that indexes nothing.
func (m *Machine) ranges(vars []*expr.Symbol, f *frame, bodies ...*expr.Node) []int {
	found := make([]int, len(vars))
	for i, v := range vars {
		f = &frame{up: f, sym: v, value: Value{X: num.Of(1), more: &more{learn: &found[i], sought: found}}}
	}
	doubt, depth, tag, outside, switches := m.Doubt, m.depth, m.tag, m.outside, m.switches
	for _, body := range bodies {
		if body == nil || !slices.Contains(found, 0) {
			continue
		}
		m.switches = nil
		if err := try(func() { m.eval(body, f) }); err != nil && (err.Trouble != Undefined || err == allFound) && slices.Contains(found, 0) {
			panic(err)
		}
		m.Doubt, m.depth, m.tag, m.outside, m.switches = doubt, depth, tag, outside, switches
	}
	return found
}

// extents is ranges, with the declared range or some size where nothing is indexed.
func (m *Machine) extents(vars []*expr.Symbol, f *frame, bodies ...*expr.Node) []int {
	found := m.ranges(vars, f, bodies...)
	for i, v := range vars {
		switch {
		case found[i] > 0:
		case v.Kind == expr.Position || v.Kind == expr.State:
			found[i] = m.side(m.eval(v.Dims[0], f))
		default:
			m.doubt("the range of $" + v.Name + "$ is not given")
			found[i] = m.someSize()
		}
	}
	return found
}

func (m *Machine) tabulate(vars []*expr.Symbol, body *expr.Node, f *frame) Value {
	return m.table(vars, m.extents(vars, f, body), body, f)
}

func (m *Machine) table(vars []*expr.Symbol, sides []int, body *expr.Node, f *frame) Value {
	if len(vars) == 0 {
		return m.eval(body, f)
	}
	members := make([]Value, sides[0])
	for i := range members {
		members[i] = m.table(vars[1:], sides[1:], body, m.bind(f, vars[0], number(float64(i+1))))
	}
	if len(vars) != 2 || slices.ContainsFunc(members, func(v Value) bool { return v.role == family || len(v.Entries()) != sides[1] }) {
		return gather(members)
	}
	return array(num.Fill(sides[0], sides[1], func(i, j int) num.Num { return members[i].Entries()[j] }))
}

// Ranges returns how far each free index runs in the expressions.
func (m *Machine) Ranges(vars []*expr.Symbol, in ...*expr.Node) (sides []int, err *Error) {
	if len(vars) > 0 {
		err = try(func() { sides = m.extents(vars, nil, in...) })
	}
	return sides, err
}

// SetIndices gives the free indices their values.
func (m *Machine) SetIndices(vars []*expr.Symbol, values []int) {
	m.base = nil
	for i, v := range vars {
		m.base = &frame{up: m.base, sym: v, value: number(float64(values[i]))}
	}
}

// configurations returns every value of a sign, of spins or of a stack of
// spins, or nil for any other symbol.
func (m *Machine) configurations(sym *expr.Symbol, f *frame) []Value {
	parts := Stacked(sym)
	if parts == nil {
		parts = []*expr.Symbol{sym}
	}
	if slices.ContainsFunc(parts, func(s *expr.Symbol) bool { return s.Kind != expr.Sign }) {
		return nil
	}
	like := m.value(sym, f)
	n := len(like.Entries())
	m.afford(math.Exp2(float64(n)) * float64(n))
	all := make([]Value, 1<<n)
	for bits := range all {
		k := -1
		all[bits] = like.each(func(num.Num) num.Num { k++; return num.Of(float64(bits>>k&1*2 - 1)) })
	}
	m.spend(len(all) * n)
	return all
}

// over evaluates a sum, a product, a maximum, a minimum or a list.
func (m *Machine) over(n *expr.Node, f *frame) Value {
	body, condition := n.Args[0], n.Args[3]
	var total Value
	var members []Value
	count := 0
	take := func(x Value) (term Value) {
		g := m.bind(f, n.Sym, x)
		if condition != nil && !m.holds(condition, g) {
			return Value{}
		}
		term = m.eval(body, g)
		switch count++; {
		case n.Name == "list":
			members = append(members, term)
		case count == 1:
			total = term.scaled(num.Of(1))
		case n.Name == "∑":
			total = m.add(total, term)
		case n.Name == "∏":
			total = m.multiply(total, term)
		default:
			total = m.builtin(n.Name, []Value{total, term})
		}
		return term
	}
	if all := m.domain(n, f); all != nil {
		for _, x := range all {
			take(x)
		}
	} else if from, to := m.limits(n, f); math.IsInf(to, 1) {
		m.series(n, from, take, &total)
	} else {
		m.afford((to - from) * float64(body.Size))
		for i := from; i <= to; i++ {
			take(number(i))
		}
	}
	switch {
	case n.Name == "list":
		v := gather(members)
		if v.M != nil {
			v.role = turnable
		}
		return v
	case count > 0:
		return total
	case n.Name == "∑":
		return Value{role: filler}
	case n.Name == "∏":
		return number(1)
	}
	return Value{X: num.NaN()}
}

// domain returns the values that a sum runs over, unless they are a range of whole numbers.
func (m *Machine) domain(n *expr.Node, f *frame) []Value {
	switch {
	case n.Args[1] != nil && n.Args[1].Op == expr.Block: // ∑ over x ∈ {…}
		return m.all(n.Args[1].Args, f)
	case n.Args[1] != nil && n.Args[1].Op == expr.Observed: // over the values of a random variable
		return m.support(n.Args[1].Args[0].Sym)
	case n.Args[1] == nil && n.Args[2] == nil:
		return m.configurations(n.Sym, f)
	}
	return nil
}

func (m *Machine) limits(n *expr.Node, f *frame) (from, to float64) {
	from = 1
	if n.Args[1] != nil {
		from = float64(m.whole(m.eval(n.Args[1], f)))
	}
	if n.Args[2] == nil {
		return from, float64(m.extents([]*expr.Symbol{n.Sym}, f, n.Args[0], n.Args[3])[0])
	}
	v := m.eval(n.Args[2], f)
	if math.IsInf(m.scalar(v).V, 1) {
		return from, v.X.V
	}
	return from, float64(m.whole(v))
}

// series adds terms until they no longer matter.
func (m *Machine) series(n *expr.Node, from float64, take func(Value) Value, total *Value) {
	const maxTerms, quietRun = 1500, 6
	if n.Name != "∑" {
		stop(Unsupported, "only a sum may run to infinity")
	}
	quiet, scale := 0, 0.0
	for i := from; i < from+maxTerms && total.finite(); i++ {
		size := take(number(i)).size()
		if scale += size; size > 1e-16*scale {
			quiet = 0
		} else if quiet++; quiet >= quietRun && (scale > 0 || quiet > 60) {
			return
		}
	}
	stop(Undefined, "an infinite sum converges too slowly, or not at all")
}
