package eval

import (
	"math"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// A kernel here is a sum of waves: k(x, z) = Σ cⱼ cos jω(x - z) + dⱼ cos(jω(x + z) + pⱼ),
// for j from 0 to waves. It is positive semidefinite because dⱼ < cⱼ, and the second
// term makes k(x, x) vary with x. Its Hilbert space is the sums of those waves, so
// 2·waves + 1 values settle a member.
const (
	waves  = 4
	period = 5.3
)

// wave returns Σ aⱼ cos(jωx + pⱼ).
func wave(x num.Num, coefficients func(j int) (a, phase float64)) (sum num.Num) {
	for j := range waves + 1 {
		a, phase := coefficients(j)
		sum = num.Add(sum, num.Scale(a, num.Cos(num.Add(num.Scale(float64(j)*2*math.Pi/period, x), num.Of(phase)))))
	}
	return sum
}

// constants returns the random numbers, between 0 and 1, that settle a function.
func (m *Machine) constants(s *expr.Symbol) []num.Num {
	if _, ok := m.drawn[s]; !ok {
		r := m.source(s)
		if m.drawn == nil {
			m.drawn = map[*expr.Symbol]Value{}
		}
		m.drawn[s] = Value{M: num.Fill(32, 1, func(int, int) num.Num { return num.Of(r.Float64()) })}
	}
	return m.drawn[s].M.A
}

// arbitrary calls a function that was drawn at random.
func (m *Machine) arbitrary(s *expr.Symbol, args []Value) Value {
	m.spend(8)
	u := m.constants(s)
	scale := m.commonScale()
	if m.Instance.Style == Wide && scale == 1 {
		scale = math.Exp(6*u[31].V - 3)
	}
	var x []num.Num
	for _, arg := range args {
		x = append(x, m.firm(arg).Entries()...)
	}
	switch {
	case s.Kind == expr.Kernel && len(x) == 2:
		c := func(j int) (float64, float64) { return scale * (0.1 + 0.3*u[j].V), 0 }
		d := func(j int) (float64, float64) { return scale * 0.06, 2 * math.Pi * u[j+8].V }
		return Value{X: num.Add(wave(num.Sub(x[0], x[1]), c), wave(num.Add(x[0], x[1]), d))}
	case s.Kind == expr.Member && len(x) == 1:
		return Value{X: wave(x[0], func(j int) (float64, float64) { return scale * (0.1 + 0.5*u[j].V), 2 * math.Pi * u[j+8].V })}
	case s.Kind == expr.Kernel || s.Kind == expr.Member:
		stop(Unsupported, "$%s$ is applied to other than single numbers", s.Name)
	case len(args) == 1 && args[0].M != nil:
		m.doubt("$" + s.Name + "$ was taken to give one number for a whole vector")
	}
	sum := num.Of(2*u[0].V - 0.6)
	for term := range 2 {
		angle := num.Of(2 * math.Pi * u[1+term].V)
		for i := range x {
			angle = num.Add(angle, num.Scale(0.3+1.2*u[5+(2*i+term)%27].V, x[i]))
		}
		sum = num.Add(sum, num.Scale(0.4+0.6*u[3+term].V, num.Sin(angle)))
	}
	if s.Kind == expr.PositiveFunction {
		sum = num.Exp(num.Scale(0.6, sum))
	}
	return Value{X: num.Scale(scale, sum)}
}

// inner returns ⟨f, g⟩ = f(Z)ᵀ k(Z, Z)⁻¹ g(Z), for points Z that settle every member of the space.
func (m *Machine) inner(n *expr.Node, f *frame) Value {
	const count = 2*waves + 1
	point := func(i int) Value { return number(period * float64(i) / count) }
	k := func(x, z Value) num.Num { return m.arbitrary(n.Sym, []Value{x, z}).X }
	inverse := m.cached(n.Sym.Of, nil, func(*expr.Node, *frame) Value {
		a, _ := num.Fill(count, count, func(i, j int) num.Num { return k(point(i), point(j)) }).Invert()
		return Value{M: a}
	}).M
	other := number(0.37)
	section := num.Fill(count, 1, func(i, _ int) num.Num { return k(point(i), other) })
	var values [2]*num.Matrix
	for side, body := range n.Args {
		at := func(x Value) num.Num { return m.scalar(m.eval(body, m.bind(f, n.Vars[0], x))) }
		values[side] = num.Fill(count, 1, func(i, _ int) num.Num { return at(point(i)) })
		if math.Abs(dot(section.A, inverse.Times(values[side]).A).V-at(other).V) > 1e-7*(Value{M: values[side]}).size()+1e-9 {
			stop(Unsupported, "a function is not in the space of the kernel $%s$", n.Sym.Name)
		}
	}
	return Value{X: dot(values[0].A, inverse.Times(values[1]).A)}
}
