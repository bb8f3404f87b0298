package eval

import (
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// align returns a and b as matrices of one shape.
func (m *Machine) align(a, b Value) (x, y *num.Matrix) {
	if a.M == nil && (b.M != nil || a.isNumber() && !b.isNumber()) {
		y, x = m.align(b, a)
		return x, y
	}
	if a.elastic() && b.role == single {
		x = m.matrix(a, 1, 1)
	} else {
		x = m.matrix(a, 0, 0)
	}
	if b.isNumber() && len(x.A) > 1 {
		switch {
		case b.role == filler && (b.X.V == 0 || x.IsVector()):
		case x.IsVector():
			m.doubt("a number stands beside a vector")
		case b.role == filler && x.R == x.C:
			m.doubt("a number stands beside a matrix")
			b.role = eye
			return x, m.matrix(b, x.R, x.C)
		default:
			stop(Misshapen, "%s does not fit %s", a.shape(), b.shape())
		}
		return x, x.Map(func(num.Num) num.Num { return b.X })
	}
	y = m.matrix(b, x.R, x.C)
	switch {
	case x.R == y.R && x.C == y.C:
	case x.R == y.C && x.C == y.R && b.role == turnable:
		y = y.T()
	case x.R == y.C && x.C == y.R && a.role == turnable:
		x = x.T()
	default:
		stop(Misshapen, "%s does not fit %s", a.shape(), b.shape())
	}
	return x, y
}

// pairwise applies f to the entries of a and b.
func (m *Machine) pairwise(a, b Value, f func(x, y num.Num) num.Num) Value {
	if a.isNumber() && b.isNumber() {
		return numberLike(f(a.X, b.X), a, b)
	}
	x, y := m.align(a, b)
	m.spend(len(x.A) / 2)
	v := array(num.Fill(x.R, x.C, func(i, j int) num.Num { return f(x.At(i, j), y.At(i, j)) }))
	if v.M != nil && a.role == turnable && b.role == turnable {
		v.role = turnable
	}
	return v
}

// numberLike returns x, made from a and b. It is an array with one entry if either of them is.
func numberLike(x num.Num, a, b Value) Value {
	if a.role == single || b.role == single {
		return Value{X: x, role: single}
	}
	return Value{X: x}
}

const statesAreLabels = "it does arithmetic on states, which here are only labels"

func (m *Machine) add(a, b Value) Value {
	switch {
	case a.role == state || b.role == state:
		m.gravelyDoubt(statesAreLabels)
	case a.role == b.role && a.elastic():
		return Value{X: num.Add(a.X, b.X), role: a.role}
	}
	return m.pairwise(a, b, num.Add)
}

func (m *Machine) sub(a, b Value) Value { return m.add(a, b.each(num.Neg)) }

// product multiplies the factors of n. A written 1 is a column of ones where
// one fits: after a matrix or a row, or before a row.
func (m *Machine) product(n *expr.Node, f *frame) Value {
	var buffer [6]Value
	factors := buffer[:0]
	for _, arg := range n.Args {
		factors = append(factors, m.eval(arg, f))
	}
	isRow := func(v Value) bool { return v.role == onesRow || v.M != nil && v.M.R == 1 }
	p := number(1)
	for i, v := range factors {
		if n.Args[i].IsConst(1) {
			wide := p.elastic() && p.role != onesColumn || p.M != nil && p.M.C > 1
			if (wide || i+1 < len(factors) && isRow(factors[i+1])) &&
				m.Reading.Choose("1", 0, "", "taking 1 for the number") == 0 {
				v.role = onesColumn
			} else if p.isNumber() && i == len(factors)-1 {
				return Value{X: p.X, role: filler}
			}
		}
		switch {
		case i == 0:
			p = v
		case n.Name != "" && n.Name[i] == '.':
			p = m.linear("·", []Value{p, v})
		default:
			p = m.multiply(p, v)
		}
	}
	return p
}

func (m *Machine) multiply(a, b Value) Value {
	if a.role == state || b.role == state {
		m.gravelyDoubt(statesAreLabels)
	}
	switch {
	case a.isNumber() && b.isNumber():
		return numberLike(num.Mul(a.X, b.X), a, b)
	case a.isNumber() && (a.role != single || !b.elastic()), a.role == eye && !b.isNumber():
		return b.scaled(a.X)
	case b.isNumber() && (b.role != single || !a.elastic()), b.role == eye:
		return a.scaled(b.X)
	case a.role == onesColumn && b.role == onesRow:
		return Value{X: num.Mul(a.X, b.X), role: onesSquare}
	case a.isNumber():
		return b.scaled(a.X)
	case b.isNumber():
		return a.scaled(b.X)
	}
	var x, y *num.Matrix
	if b.M != nil {
		x, y = m.matrix(a, 0, b.M.R), b.M
	} else {
		x = m.matrix(a, 0, 0)
		y = m.matrix(b, x.C, 0)
	}
	turned := false
	switch {
	case x.C == y.R:
	case a.role == turnable && x.R == y.R && x.IsVector():
		x, turned = x.T(), true
	case b.role == turnable && x.C == y.C && y.IsVector():
		y = y.T()
	default:
		stop(Misshapen, "%s cannot be multiplied by %s", a.shape(), b.shape())
	}
	m.spend(x.R * x.C * y.C / 4)
	v := array(x.Times(y))
	if v.M != nil && v.M.IsVector() && (turned || a.role == turnable) {
		v.role = turnable
	}
	return v
}

func (m *Machine) divide(a, b Value) Value {
	switch {
	case a.isNumber() && b.isNumber():
		if a.role == state || b.role == state {
			m.gravelyDoubt(statesAreLabels)
		}
		return numberLike(num.Div(a.X, b.X), a, b)
	case b.isNumber():
		return a.scaled(num.Div(num.Of(1), b.X))
	case b.M != nil && b.M.IsVector():
		m.doubt("it divides by a vector")
		return m.pairwise(a, b, num.Div)
	}
	m.gravelyDoubt("it divides by a matrix")
	return m.multiply(a, m.power(b, number(-1)))
}

func (m *Machine) power(a, b Value) Value {
	switch {
	case a.isNumber() && b.isNumber():
		if a.role == state {
			m.gravelyDoubt(statesAreLabels)
		}
		return numberLike(num.Pow(a.X, b.X), a, b)
	case a.isNumber():
		return m.entrywise(b, func(x num.Num) num.Num { return num.Pow(a.X, x) })
	case a.role == eye:
		return Value{X: num.Pow(a.X, m.scalar(b)), role: eye}
	case a.M != nil && a.M.IsVector() && b.isNumber():
		if b.X.V == 2 && m.Reading.Choose("square", 0, "", "taking the square of a vector for its squared length") == 1 {
			return Value{X: dot(a.M.A, a.M.A)}
		}
		m.doubt("it takes a power of a vector")
		return array(a.M.Map(func(x num.Num) num.Num { return num.Pow(x, b.X) }))
	}
	x, p := m.square(a), m.scalar(b).V
	if p != math.Floor(p) {
		m.doubt("a matrix has more than one root")
		return array(x.Power(p))
	}
	if p < 0 {
		x, _ = x.Invert()
	}
	m.afford(math.Abs(p) * float64(len(x.A)*x.R))
	y := num.Diagonal(x.R, func(int) num.Num { return num.Of(1) })
	for range int(math.Abs(p)) {
		m.spend(len(x.A) * x.R / 4)
		y = y.Times(x)
	}
	return array(y)
}

// entrywise applies a function of one number to each entry.
func (m *Machine) entrywise(v Value, f func(num.Num) num.Num) Value {
	if v.role == state {
		m.gravelyDoubt(statesAreLabels)
	}
	if v.isNumber() {
		return numberLike(f(v.X), v, v)
	}
	a := m.matrix(v, 0, 0)
	if !a.IsVector() {
		m.doubt("a function of a matrix was taken entry by entry")
	}
	m.spend(len(a.A))
	return array(a.Map(f))
}

func dot(a, b []num.Num) (sum num.Num) {
	for i := range a {
		sum = num.Add(sum, num.Mul(a[i], b[i]))
	}
	return sum
}

func (m *Machine) transpose(v Value) Value {
	switch {
	case v.M != nil:
		v.M = v.M.T()
	case v.role == onesColumn || v.role == filler && v.X.V != 0:
		v.role = onesRow
	case v.role == onesRow:
		v.role = onesColumn
	case v.role == family:
		stop(Misshapen, "a family of arrays needs an index")
	}
	return v
}

func (m *Machine) constantArray(n *expr.Node, f *frame) Value {
	v := Value{X: num.Of(1), role: eye}
	if n.Op == expr.Ones {
		v.role = onesColumn
	}
	switch len(n.Args) {
	case 0:
		return v
	case 1:
		return array(m.matrix(v, m.side(m.eval(n.Args[0], f)), 0))
	}
	if v.role != eye {
		v.role = onesSquare
	}
	return array(m.matrix(v, m.side(m.eval(n.Args[0], f)), m.side(m.eval(n.Args[1], f))))
}

// block puts blocks together. A 0, a 1 or an I takes its size from its row and its column.
func (m *Machine) block(n *expr.Node, cells []Value) Value {
	if n.Name == "tuple" {
		var entries []num.Num
		for _, v := range cells {
			if v = m.firm(v); v.M != nil && !v.M.IsVector() {
				stop(Misshapen, "a list holds %s", v.shape())
			}
			entries = append(entries, v.Entries()...)
		}
		m.spend(len(entries))
		if len(entries) == 1 {
			return array(num.Column(entries))
		}
		return Value{M: num.Column(entries), role: turnable}
	}
	if n.Name == "row" && !slices.ContainsFunc(cells, func(v Value) bool { return !v.isNumber() }) {
		return Value{M: gather(cells).M.T(), role: turnable}
	}
	width := int(n.Value)
	heights, widths := make([]int, len(cells)/width), make([]int, width)
	for k, v := range cells {
		if !v.elastic() && v.role != filler {
			a := m.matrix(v, 0, 0)
			heights[k/width], widths[k%width] = max(heights[k/width], a.R), max(widths[k%width], a.C)
		}
	}
	for k, v := range cells {
		if v.elastic() {
			a := m.matrix(v, heights[k/width], widths[k%width])
			cells[k], heights[k/width], widths[k%width] = Value{M: a}, max(heights[k/width], a.R), max(widths[k%width], a.C)
		}
	}
	out := &num.Matrix{}
	for i, height := range heights {
		for r := range max(height, 1) {
			for j, v := range cells[i*width : (i+1)*width] {
				if v.role == filler {
					out.A = append(out.A, slices.Repeat([]num.Num{v.X}, max(widths[j], 1))...)
					continue
				}
				a := m.matrix(v, 0, 0)
				if a.R != height || a.C != widths[j] {
					stop(Misshapen, "the blocks of a matrix do not fit together")
				}
				m.spend(a.C)
				out.A = append(out.A, a.A[r*a.C:(r+1)*a.C]...)
			}
			out.R++
		}
	}
	out.C = len(out.A) / out.R
	return array(out)
}

// compare returns 1 if the relation holds between all the entries, and otherwise 0.
func (m *Machine) compare(sign string, a, b Value) Value {
	if sign == "∈" {
		return m.apply(b, []Value{a})
	}
	x, y := []num.Num{a.X}, []num.Num{b.X}
	if !a.isNumber() || !b.isNumber() {
		p, q := m.align(a, b)
		x, y = p.A, q.A
	}
	all := true
	for i := range x {
		gap := x[i].V - y[i].V
		if math.IsNaN(gap) {
			return Value{X: num.NaN()}
		}
		m.noteSwitch(gap)
		if math.Abs(gap) < 1e-10*(math.Abs(x[i].V)+math.Abs(y[i].V)) {
			gap = 0
		}
		all = all && (sign == "≠" && gap == 0 || sign != "≠" && Satisfies(sign, gap))
	}
	return truth(all != (sign == "≠"))
}

// Satisfies reports whether the relation holds between two numbers that differ by gap.
func Satisfies(sign string, gap float64) bool {
	switch sign {
	case "<":
		return gap < 0
	case "≤":
		return gap <= 0
	case ">":
		return gap > 0
	case "≥":
		return gap >= 0
	case "≠":
		return gap != 0
	}
	return gap == 0
}

func (m *Machine) noteSwitch(x float64) {
	if m.switches != nil {
		*m.switches = append(*m.switches, x)
	}
}
