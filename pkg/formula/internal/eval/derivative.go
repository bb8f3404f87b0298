package eval

import (
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

const maxOrder = 6

// derivative differentiates in a number, an entry, a vector or a matrix.
func (m *Machine) derivative(n *expr.Node, f *frame) Value {
	if m.tag >= maxOrder {
		stop(Unsupported, "it takes more than the limit of %d derivatives", maxOrder)
	}
	point := m.firm(m.value(n.Sym, f))
	// Number the entries, and see which of them the indices pick out.
	k := -1.0
	picked := point.each(func(num.Num) num.Num { k++; return num.Of(k) })
	picked = m.entry(picked, m.all(n.Args[1:], f), expr.Of(n.Sym))
	kind := n.Sym.Kind
	if s := m.meaning(n.Sym); s != n.Sym && s.Body.Op == expr.Ref { // a case makes it a matrix of another kind
		kind = s.Body.Sym.Kind
	}
	tied := kind == expr.Couplings || (kind == expr.Symmetric || kind == expr.PositiveDefinite) &&
		m.Reading.Choose("tied", 0, "", "taking each pair of equal entries for one parameter") == 1

	var slopes []Value
	for _, entry := range picked.Entries() {
		at, mirror := int(entry.V), -1
		if tied && point.M != nil {
			mirror = at%point.M.C*point.M.C + at/point.M.C
		}
		if kind == expr.Couplings && (at == mirror || point.M == nil) && picked.isNumber() {
			stop(Undefined, "the diagonal of $%s$ is no parameter", n.Sym.Name)
		}
		m.tag++
		tag, k := m.tag, -1
		nudged := point.each(func(x num.Num) num.Num {
			if k++; k == at || k == mirror {
				return num.Nudge(x, tag)
			}
			return x
		})
		m.spend(n.Args[0].Size << tag)
		v := m.eval(n.Args[0], m.bind(f, n.Sym, nudged))
		m.tag--
		slopes = append(slopes, v.each(func(x num.Num) num.Num { return num.Slope(x, tag) }).scaled(one))
	}
	return m.layOut(slopes, picked)
}

func (m *Machine) repeated(n *expr.Node, f *frame) Value {
	once, order := n.Args[0], m.whole(m.eval(n.Args[1], f))
	if order < 0 || m.tag+order > maxOrder {
		stop(Undefined, "it takes more than the limit of %d derivatives", maxOrder)
	}
	body := once.Args[0]
	for range order {
		body = expr.On(expr.Derivative, once.Sym, body)
	}
	return m.eval(body, f)
}

// layOut arranges the slopes in each entry of a variable as a gradient or a Jacobian.
func (m *Machine) layOut(slopes []Value, variable Value) Value {
	if variable.isNumber() {
		return slopes[0]
	}
	x := m.matrix(variable, 0, 0)
	var a *num.Matrix
	switch first := m.firm(slopes[0]); {
	case first.isNumber():
		a = num.Fill(x.R, x.C, func(i, j int) num.Num { return slopes[i*x.C+j].X })
	case x.IsVector() && first.M != nil && first.M.IsVector():
		a = num.Fill(len(first.M.A), len(slopes), func(i, j int) num.Num { return m.firm(slopes[j]).M.A[i] })
	default:
		stop(Unsupported, "the derivative of %s in %s is not a matrix", first.shape(), variable.shape())
	}
	if a.R == a.C && !slices.EqualFunc(a.A, a.T().A, func(x, y num.Num) bool { return near(x.V, y.V) }) &&
		m.Reading.Choose("layout", 0, "", "laying the derivative out the other way round") == 1 {
		a = a.T()
	}
	return Value{M: a, role: turnable}
}
