package eval

import (
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/num"
)

var one = num.Num{V: 1}

// elementary returns the function of one number that has the name, or nil.
func elementary(name string) func(num.Num) num.Num {
	ratio := func(f, g func(num.Num) num.Num) func(num.Num) num.Num {
		return func(x num.Num) num.Num { return num.Div(f(x), g(x)) }
	}
	unit := func(num.Num) num.Num { return one }
	switch name {
	case "exp":
		return num.Exp
	case "log":
		return num.Log
	case "sin":
		return num.Sin
	case "cos":
		return num.Cos
	case "tan":
		return ratio(num.Sin, num.Cos)
	case "cot":
		return ratio(num.Cos, num.Sin)
	case "sec":
		return ratio(unit, num.Cos)
	case "csc":
		return ratio(unit, num.Sin)
	case "sinh":
		return num.Sinh
	case "cosh":
		return num.Cosh
	case "tanh":
		return num.Tanh
	case "coth":
		return ratio(unit, num.Tanh)
	case "sech":
		return ratio(unit, num.Cosh)
	case "arcsin":
		return num.Asin
	case "arccos":
		return func(x num.Num) num.Num { return num.Sub(num.Of(math.Pi/2), num.Asin(x)) }
	case "arctan":
		return num.Atan
	case "arctanh":
		return func(x num.Num) num.Num { return num.Scale(0.5, num.Log(num.Div(num.Add(one, x), num.Sub(one, x)))) }
	case "erf":
		return num.Erf
	case "erfc":
		return func(x num.Num) num.Num { return num.Scale(2, num.Phi(num.Scale(-math.Sqrt2, x))) }
	case "erfinv":
		return func(x num.Num) num.Num { return num.Scale(1/math.Sqrt2, num.Probit(num.Scale(0.5, num.Add(x, one)))) }
	case "Φ":
		return num.Phi
	case "φ":
		return num.Density
	case "probit":
		return num.Probit
	case "logistic":
		return func(x num.Num) num.Num { return num.Div(one, num.Add(one, num.Exp(num.Neg(x)))) }
	case "logit":
		return func(x num.Num) num.Num { return num.Log(num.Div(x, num.Sub(one, x))) }
	case "Γ":
		return num.Gamma
	case "ψ":
		return func(x num.Num) num.Num { return num.Polygamma(0, x) }
	case "!":
		return func(x num.Num) num.Num { return num.Gamma(num.Add(x, one)) }
	case "floor":
		return func(x num.Num) num.Num { return num.Of(math.Floor(x.V + 1e-10)) }
	case "ceil":
		return func(x num.Num) num.Num { return num.Of(math.Ceil(x.V - 1e-10)) }
	}
	return nil
}

// builtin applies a built-in function. Its number of arguments has been checked.
func (m *Machine) builtin(name string, args []Value) Value {
	v := args[0]
	if f := elementary(name); f != nil {
		m.spend(1)
		v = m.entrywise(v, f)
		if m.noise != nil && name != "floor" && name != "ceil" && name != "!" && name != "Γ" {
			v = v.each(func(x num.Num) num.Num { return x.Map(m.shake) }) // a result of exactly 1 may have been rounded
		}
		return v
	}
	x := func(i int) num.Num { return m.scalar(args[i]) }
	switch name {
	case "sign":
		return m.entrywise(v, func(x num.Num) num.Num {
			if m.noteSwitch(x.V); x.V == 0 {
				return x
			}
			return num.Of(x.V / math.Abs(x.V))
		})
	case "min", "max":
		return m.extreme(name, args)
	case "and", "or":
		p := 1.0
		for i := range args {
			if name == "and" {
				p *= x(i).V
			} else {
				p *= 1 - x(i).V
			}
		}
		if name == "or" {
			p = 1 - p
		}
		return number(p)
	case "!!":
		p := 1.0
		for k := m.whole(v); k > 1 && !math.IsInf(p, 0); k -= 2 {
			p *= float64(k)
		}
		return number(p)
	case "product":
		p := one
		for _, x := range v.Entries() {
			p = num.Mul(p, x)
		}
		return Value{X: p}
	case "family":
		return gather(args)
	case "rows":
		return m.rows(args)
	case "binom":
		m.spend(int(min(max(x(1).V, 0), 5000)) & math.MaxInt32)
		return Value{X: num.Binomial(x(0), x(1))}
	case "B":
		return Value{X: num.Div(num.Mul(num.Gamma(x(0)), num.Gamma(x(1))), num.Gamma(num.Add(x(0), x(1))))}
	case "lowerB":
		return Value{X: num.LowerBeta(x(0), x(1), x(2))}
	case "lowerΓ":
		return Value{X: num.LowerGamma(x(0), x(1))}
	case "N":
		return m.normal(v, args[1], args[2])
	case "δ":
		if args[1].role == set {
			return m.apply(args[1], args[:1])
		}
		return m.compare("=", v, args[1])
	case "point", "complement", "∩", "∪":
		return m.setOperation(name, args)
	case "literal": // a state that is named by a number
		m.gravelyDoubt("it is about particular states, of which the notation says nothing")
		return v
	}
	return m.linear(name, args)
}

// rows makes a matrix of vectors, and of families of them.
func (m *Machine) rows(args []Value) Value {
	a := &num.Matrix{}
	for _, v := range args {
		rows := []Value{v}
		if v.role == family {
			rows = v.more.members
		}
		for _, row := range rows {
			if a.R, a.C, a.A = a.R+1, len(row.Entries()), append(a.A, row.Entries()...); len(a.A) != a.R*a.C {
				stop(Misshapen, "the rows of a matrix differ in length")
			}
		}
	}
	return array(a)
}

func (m *Machine) extreme(name string, args []Value) Value {
	pick := func(x, y num.Num) num.Num {
		if math.IsNaN(y.V) || (y.V < x.V) == (name == "min") && !math.IsNaN(x.V) {
			return y
		}
		return x
	}
	if len(args) == 1 {
		entries := m.firm(args[0]).Entries()
		best := entries[0]
		for _, x := range entries {
			best = pick(best, x)
		}
		return Value{X: best}
	}
	best := args[0]
	for _, v := range args[1:] {
		best = m.pairwise(best, v, pick)
	}
	return best
}

func (m *Machine) setOperation(name string, args []Value) Value {
	v := args[0]
	switch {
	case name == "point": // the set of the state args[0], of the args[1] states
		n := m.side(args[1])
		at := m.place(v, n)
		v = array(num.Fill(n, 1, func(i, _ int) num.Num { return truth(i == at).X }))
	case slices.ContainsFunc(args, func(v Value) bool { return v.role != set }):
		stop(Unsupported, "only sets of states have unions, intersections and complements")
	case name == "complement":
		v = v.each(func(x num.Num) num.Num { return num.Sub(one, x) })
	case name == "∩":
		v = m.extreme("min", args)
	default:
		v = m.extreme("max", args)
	}
	v.role = set
	return v
}

func (m *Machine) normal(x, mean, covariance Value) Value {
	r := m.firm(m.sub(x, mean))
	if r.isNumber() && (covariance.isNumber() || covariance.role == eye) {
		sd := num.Sqrt(covariance.X)
		return Value{X: num.Div(num.Density(num.Div(r.X, sd)), sd)}
	}
	if covariance.isNumber() {
		covariance.role = eye
	}
	column := num.Column(r.Entries())
	a := m.square(Value{M: m.matrix(covariance, column.R, column.R)})
	if a.R != column.R {
		stop(Misshapen, "the covariance does not fit the mean")
	}
	inverse, det := a.Invert()
	exponent := num.Scale(-0.5, dot(column.A, inverse.Times(column).A))
	return Value{X: num.Div(num.Exp(exponent), num.Sqrt(num.Scale(math.Pow(2*math.Pi, float64(a.R)), det)))}
}

// linear applies a function of linear algebra.
func (m *Machine) linear(name string, args []Value) Value {
	v := args[0]
	switch name {
	case "abs":
		switch v = m.firm(v); {
		case v.role == set:
			return number(v.size())
		case v.isNumber():
			return m.entrywise(v, num.Abs)
		case v.M == nil || !v.M.IsVector():
			return m.linear("det", args)
		case m.Reading.Choose("bars", 0, "", "taking bars round a vector entry by entry") == 1:
			return m.entrywise(v, num.Abs)
		}
		return m.linear("norm", args)
	case "det":
		_, det := m.square(v).Invert()
		return Value{X: det}
	case "tr":
		a, sum := m.square(v), num.Num{}
		for i := range a.R {
			sum = num.Add(sum, a.At(i, i))
		}
		return Value{X: sum}
	case "rank":
		return Value{X: m.matrix(v, 0, 0).Rank()}
	case "diag":
		if len(args) > 1 {
			v = gather(args)
		}
		a := m.matrix(v, 0, 0)
		if m.spend(len(a.A) * len(a.A)); a.IsVector() {
			return array(num.Diagonal(len(a.A), func(i int) num.Num { return a.A[i] }))
		}
		a = m.square(v)
		if m.Reading.Choose("diag", 0, "", "taking diag of a matrix for a matrix") == 1 {
			return array(num.Diagonal(a.R, func(i int) num.Num { return a.At(i, i) }))
		}
		return array(num.Fill(a.R, 1, func(i, _ int) num.Num { return a.At(i, i) }))
	case "vec":
		return array(num.Column(m.matrix(v, 0, 0).T().A))
	case "norm", "frobenius":
		return m.norm(name, args)
	case "⊙":
		return m.pairwise(v, args[1], num.Mul)
	case "⊗":
		a, b := m.matrix(v, 0, 0), m.matrix(args[1], 0, 0)
		m.spend(len(a.A) * len(b.A))
		return array(a.Kronecker(b))
	case "inner":
		a, b := m.align(v, args[1])
		return Value{X: dot(a.A, b.A)}
	case "·":
		if b := args[1]; v.M != nil && b.M != nil && v.M.C == 1 && b.M.C == 1 {
			if m.Reading.Choose("dot", 0, "", "taking a product of columns entry by entry") == 1 {
				return m.linear("⊙", args)
			}
			return m.linear("inner", args)
		}
		return m.multiply(v, args[1])
	}
	panic("eval: unknown function " + name)
}

func (m *Machine) norm(name string, args []Value) Value {
	a := m.matrix(args[0], 0, 0)
	if !a.IsVector() && name != "frobenius" {
		m.gravelyDoubt("a matrix has many norms")
	}
	if len(args) == 1 {
		return Value{X: num.Sqrt(dot(a.A, a.A))}
	}
	p := m.scalar(args[1])
	if math.IsInf(p.V, 1) {
		return m.extreme("max", []Value{array(a.Map(num.Abs))})
	}
	var sum num.Num
	for _, x := range a.A {
		sum = num.Add(sum, num.Pow(num.Abs(x), p))
	}
	return Value{X: num.Pow(sum, num.Div(one, p))}
}
