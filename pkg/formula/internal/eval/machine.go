// Package eval finds the value of an expression on one random instance of its symbols.
package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// A Trouble is a kind of reason why an expression has no value.
type Trouble uint8

// The kinds of trouble.
const (
	Undefined   Trouble = iota // on this instance; another may do
	Misshapen                  // the shapes do not fit
	Unsupported                // on any instance
	TooMuch                    // past the limit of work
)

// An Error says why an expression has no value.
type Error struct {
	Trouble Trouble
	Why     string
}

func (e *Error) Error() string { return e.Why }

// stop abandons an evaluation. Every exported method turns that into an error.
func stop(t Trouble, format string, args ...any) {
	panic(&Error{t, fmt.Sprintf(format, args...)})
}

func try(f func()) (err *Error) {
	defer func() {
		if r := recover(); r != nil {
			e, ok := r.(*Error)
			if !ok {
				panic(r)
			}
			err = e
		}
	}()
	f()
	return nil
}

// A Machine evaluates expressions on one instance.
type Machine struct {
	Instance Instance
	Reading  *expr.Reading
	Sizes    []*expr.Symbol // what a bare I or 1 may take its size from
	Minus    bool           // ± is read as -
	Budget   *int           // the steps that are left; many machines may share it

	Doubt expr.Doubt // raised by the evaluations so far
	// Watch, if it is set, is told each value that an arbitrary function gives.
	Watch func(f *expr.Symbol, args []Value, result Value)

	drawn    map[*expr.Symbol]Value
	salt     map[*expr.Symbol]int
	forced   map[*expr.Symbol]Value
	replaced map[*expr.Symbol]*expr.Symbol
	cache    map[*expr.Node]Value
	entries  map[entryKey]*expr.Node // stand for single entries in the caches
	lists    map[*expr.Law][]outcome
	base     *frame // the free indices

	noise    *rand.Rand // set while rounding is being exaggerated
	tag      int        // of the innermost derivative
	depth    int
	outside  *frame     // where the innermost expectation stands
	switches *[]float64 // if set, gathers the numbers whose signs decide a branch
}

// A frame binds one symbol, and caches the definitions that depend on it.
type frame struct {
	up      *frame
	sym     *expr.Symbol
	value   Value
	outcome bool // an expectation bound it
	cache   map[*expr.Node]Value
}

// bind returns f with one more symbol. To bind a stack of columns is to bind its parts.
func (m *Machine) bind(f *frame, sym *expr.Symbol, v Value) *frame {
	if parts := Stacked(sym); parts != nil && v.M != nil {
		rest := v.M.A
		for _, part := range parts {
			n := len(m.value(part, f).Entries())
			if n > len(rest) {
				stop(Misshapen, "$%s$ is given too few entries", sym.Name)
			}
			f, rest = &frame{up: f, sym: part, value: array(num.Column(rest[:n]))}, rest[n:]
		}
		return f
	}
	return &frame{up: f, sym: sym, value: v}
}

// Stacked returns the columns that sym is defined to be a stack of, or nil.
func Stacked(sym *expr.Symbol) (parts []*expr.Symbol) {
	if sym.Body == nil || sym.Body.Op != expr.Block || sym.Body.Name != "tuple" {
		return nil
	}
	for _, arg := range sym.Body.Args {
		if arg.Op != expr.Ref {
			return nil
		}
		parts = append(parts, arg.Sym)
	}
	return parts
}

func (f *frame) find(sym *expr.Symbol) *frame {
	for f != nil && f.sym != sym {
		f = f.up
	}
	return f
}

// Eval returns the value of n.
func (m *Machine) Eval(n *expr.Node) (v Value, err *Error) {
	m.depth, m.tag, m.switches = 0, 0, nil
	err = try(func() { v = m.eval(n, m.base) })
	if err == nil && !v.finite() {
		err = &Error{Undefined, "it is undefined"}
	}
	return v, err
}

func (m *Machine) spend(steps int) {
	if *m.Budget -= steps; *m.Budget < 0 {
		stop(TooMuch, "it takes more than the limit of work")
	}
}

// afford refuses at once a job of so many steps that it could not be finished.
func (m *Machine) afford(steps float64) {
	if !(steps <= float64(*m.Budget)) {
		stop(TooMuch, "it takes more than the limit of work")
	}
}

func (m *Machine) doubt(why string) { m.Doubt.Raise(expr.Doubt{Why: why}) }

func (m *Machine) gravelyDoubt(why string) { m.Doubt.Raise(expr.Doubt{Why: why, Grave: true}) }

// exaggeration is the relative size of the errors that stand in for rounding.
const exaggeration = 1e-12

// smallestNormal is the least number that has all its digits. Below it, rounding is absolute.
const smallestNormal = 0x1p-1022

func (m *Machine) shake(x float64) float64 {
	size := exaggeration
	if math.Abs(x) < smallestNormal {
		size = min(0.5, exaggeration*(smallestNormal/math.Abs(x)))
	}
	return x * (1 + size*(2*m.noise.Float64()-1))
}

// quotient divides. While rounding is exaggerated, a zero over a tiny number may be one that underflowed.
func (m *Machine) quotient(top, bottom Value) Value {
	if m.noise != nil && top.isNumber() && bottom.isNumber() && top.X.V == 0 && math.Abs(bottom.X.V) < smallestNormal {
		top = number(math.SmallestNonzeroFloat64)
	}
	return m.divide(top, bottom)
}

func (m *Machine) eval(n *expr.Node, f *frame) Value {
	m.spend(1)
	v := m.step(n, f)
	if m.noise != nil && v.role != family {
		v = v.each(func(x num.Num) num.Num {
			return x.Map(func(p float64) float64 {
				if p*64 == math.Floor(p*64) && math.Abs(p) < 1e9 { // exact, and perhaps an index
					return p
				}
				return m.shake(p)
			})
		})
	}
	return v
}

func (m *Machine) step(n *expr.Node, f *frame) Value {
	switch n.Op {
	case expr.Const:
		if n.Value == 0 || n.Value == 1 {
			return Value{X: num.Of(n.Value), role: filler}
		}
		return number(n.Value)
	case expr.Ref:
		return m.value(n.Sym, f)
	case expr.Add:
		sum := m.eval(n.Args[0], f)
		for _, arg := range n.Args[1:] {
			sum = m.add(sum, m.eval(arg, f))
		}
		return sum
	case expr.Neg:
		return m.eval(n.Args[0], f).each(num.Neg)
	case expr.PlusMinus:
		if m.Minus == (n.Value > 0) {
			return m.eval(n.Args[0], f).each(num.Neg)
		}
		return m.eval(n.Args[0], f)
	case expr.Mul:
		return m.product(n, f)
	case expr.Div:
		return m.quotient(m.eval(n.Args[0], f), m.eval(n.Args[1], f))
	case expr.Pow:
		return m.power(m.eval(n.Args[0], f), m.eval(n.Args[1], f))
	case expr.Transpose:
		return m.transpose(m.eval(n.Args[0], f))
	case expr.Func:
		return m.builtin(n.Name, m.all(n.Args, f))
	case expr.Call:
		return m.call(n, f)
	case expr.Index:
		return m.index(n, f)
	case expr.Others:
		if n.Name != "" {
			return m.pickRows(m.eval(n.Args[0], f), m.eval(n.Args[1], f), n.Name == "row")
		}
		return m.others(m.eval(n.Args[0], f), m.eval(n.Args[1], f))
	case expr.Apply:
		return m.apply(m.eval(n.Args[0], f), m.all(n.Args[1:], f))
	case expr.Identity, expr.Ones:
		return m.constantArray(n, f)
	case expr.Block:
		return m.block(n, m.all(n.Args, f))
	case expr.Cases:
		return m.cases(n, f)
	case expr.Compare:
		return m.compare(n.Name, m.eval(n.Args[0], f), m.eval(n.Args[1], f))
	case expr.Over:
		return m.over(n, f)
	case expr.Tabulate:
		return m.tabulate(n.Vars, n.Args[0], f)
	case expr.Integral:
		return m.cached(n, f, m.integral)
	case expr.Derivative:
		return m.derivative(n, f)
	case expr.Repeated:
		return m.repeated(n, f)
	case expr.At:
		return m.at(n, f)
	case expr.Expect:
		return m.cached(n, f, m.expect)
	case expr.Observed:
		return m.compare("=", m.eval(n.Args[0], f), m.eval(n.Args[1], m.outside))
	case expr.Inner:
		return m.inner(n, f)
	case expr.Either:
		ways := slices.Repeat([]string{n.Name}, len(n.Args))
		return m.eval(n.Args[m.Reading.Choose(n.Name, 0, ways...)], f)
	}
	panic("eval: unknown operation")
}

func (m *Machine) all(args []*expr.Node, f *frame) []Value {
	values := make([]Value, len(args))
	for i, arg := range args {
		values[i] = m.eval(arg, f)
	}
	return values
}

// cached computes n once for each binding of the symbols that it depends on.
func (m *Machine) cached(n *expr.Node, f *frame, compute func(*expr.Node, *frame) Value) Value {
	if m.switches != nil && n.Features&expr.HasBranch != 0 {
		return compute(n, f)
	}
	owner, cache := f, &m.cache
	for ; owner != nil; owner = owner.up {
		if owner.outcome && slices.Contains(n.Loose, owner.sym) || !owner.outcome && n.DependsOn(owner.sym) {
			cache = &owner.cache
			break
		}
	}
	if v, ok := (*cache)[n]; ok {
		return v
	}
	v := compute(n, f)
	if *cache == nil {
		*cache = map[*expr.Node]Value{}
	}
	(*cache)[n] = v
	return v
}

// meaning returns sym, or what a case has put in its place.
func (m *Machine) meaning(sym *expr.Symbol) *expr.Symbol {
	if len(m.replaced) > 0 && m.replaced[sym] != nil {
		return m.replaced[sym]
	}
	return sym
}

const maxNesting = 200

// body evaluates a definition. A case can make one circular, so their nesting is bounded.
func (m *Machine) body(n *expr.Node, f *frame) Value {
	if m.depth++; m.depth > maxNesting {
		stop(Unsupported, "its definitions go round in a circle, or are nested deeper than the limit of %d", maxNesting)
	}
	v := m.eval(n, f)
	m.depth--
	return v
}

func (m *Machine) value(sym *expr.Symbol, f *frame) Value {
	if bound := f.find(sym); bound != nil {
		return bound.value
	}
	switch s := m.meaning(sym); {
	case s.Callable():
		stop(Unsupported, "$%s$ is a function, and needs its arguments", s.Name)
	case s.Kind == expr.Defined:
		return m.cached(s.Body, f, m.body)
	case s.Drawn():
		return m.draw(s)
	}
	stop(Unsupported, "declare $%s$", sym.Name)
	return Value{}
}

func (m *Machine) call(n *expr.Node, f *frame) Value {
	switch s := m.meaning(n.Sym); {
	case s.Kind == expr.Go:
		return m.callGo(s, n.Args, f)
	case s.Kind != expr.Defined:
		args := m.all(n.Args, f)
		v := m.arbitrary(s, args)
		if m.Watch != nil && s.Kind != expr.Kernel {
			m.Watch(s, args, v)
		}
		return v
	default:
		return m.enter(s, m.all(n.Args, f), f)
	}
}

// enter calls a function that has a definition.
func (m *Machine) enter(s *expr.Symbol, args []Value, f *frame) Value {
	if len(args) != len(s.Params) {
		stop(Unsupported, "$%s$ takes %d arguments", s.Name, len(s.Params))
	}
	for i, param := range s.Params {
		f = m.bind(f, param, args[i])
	}
	return m.body(s.Body, f)
}

func (m *Machine) cases(n *expr.Node, f *frame) Value {
	for i := 0; i < len(n.Args); i += 2 {
		if n.Args[i+1] == nil || m.holds(n.Args[i+1], f) {
			return m.eval(n.Args[i], f)
		}
	}
	return Value{X: num.NaN()}
}

func (m *Machine) holds(condition *expr.Node, f *frame) bool {
	x := m.scalar(m.eval(condition, f)).V
	if math.IsNaN(x) {
		stop(Undefined, "a condition is undefined")
	}
	return x != 0
}

// at evaluates a body at a point, or takes its limit there if it has no value.
func (m *Machine) at(n *expr.Node, f *frame) Value {
	point := m.eval(n.Args[1], f)
	value := func(x Value) Value { return m.eval(n.Args[0], m.bind(f, n.Sym, x)) }
	steps := []float64{1e-100, 1e-200, 1e-300}
	if math.IsInf(point.X.V, 0) {
		steps = []float64{20, 25, 50, 100, 200, 400, 1e4, 1e8, 1e16, 1e32, 1e64, 1e128}
	} else if v := value(point); v.finite() || point.M != nil || point.X.V != 0 {
		return v
	}
	last := Value{X: num.NaN()}
	for _, x := range steps {
		v := value(number(math.Copysign(x, point.X.V)))
		if v.finite() && last.finite() && m.sub(v, last).size() <= 1e-14*(1+v.size()) {
			return v
		}
		last = v
	}
	return Value{X: num.NaN()}
}
