package eval

import (
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// forms returns the Go values that a could be passed as, the plainest first.
func forms(a *mat.Dense) []any {
	r, c := a.Dims()
	data := a.RawMatrix().Data
	all := []any{a}
	if r == 1 || c == 1 {
		ints := make([]int, len(data))
		for i, x := range data {
			ints[i] = int(x)
		}
		all = append(all, mat.NewVecDense(len(data), data), data, ints)
	}
	if r == c {
		all = append(all, mat.NewSymDense(r, data), mat.NewTriDense(r, mat.Lower, data))
	}
	rows := make([][]float64, r)
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return append(all, rows)
}

// Suits says why a Go function cannot stand for a symbol, or returns nil.
func Suits(t reflect.Type) error {
	numeric := func(t reflect.Type) bool {
		for _, form := range forms(mat.NewDense(1, 1, nil)) {
			if reflect.TypeOf(form).AssignableTo(t) {
				return true
			}
		}
		return t.Kind() == reflect.Float64 || t.Kind() == reflect.Int
	}
	if t == nil || t.Kind() != reflect.Func || t.IsVariadic() {
		return fmt.Errorf("%v is not a function with a fixed number of parameters", t)
	}
	for in := range t.Ins() {
		if !numeric(in) && !isRealFunc(in) {
			return fmt.Errorf("a formula cannot pass a %v", in)
		}
	}
	if n := t.NumOut(); n == 0 || n > 2 || !numeric(t.Out(0)) || n == 2 && t.Out(1) != reflect.TypeFor[error]() {
		return fmt.Errorf("%v does not return one number, vector or matrix, with or without an error", t)
	}
	return nil
}

func isRealFunc(t reflect.Type) bool {
	return t.ConvertibleTo(reflect.TypeFor[func(float64) float64]()) || t.ConvertibleTo(reflect.TypeFor[func(float64, float64) float64]())
}

func (m *Machine) toGo(arg *expr.Node, t reflect.Type, f *frame) reflect.Value {
	if t.Kind() == reflect.Func {
		if arg.Op != expr.Ref || !arg.Sym.Callable() {
			stop(Unsupported, "the Go code needs the name of a function")
		}
		return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
			call := &expr.Node{Op: expr.Call, Sym: arg.Sym}
			for _, x := range in {
				call.Args = append(call.Args, expr.Number(x.Float()))
			}
			return []reflect.Value{reflect.ValueOf(m.scalar(m.eval(call, f)).V)}
		})
	}
	v := m.eval(arg, f)
	a, plain := m.matrix(v, 0, 0).Dense()
	switch {
	case !v.finite():
		stop(Undefined, "an argument is undefined")
	case !plain:
		stop(Unsupported, "Go code cannot be differentiated")
	case t.Kind() == reflect.Float64:
		return reflect.ValueOf(m.scalar(v).V).Convert(t)
	case t.Kind() == reflect.Int:
		return reflect.ValueOf(m.whole(v)).Convert(t)
	}
	for _, form := range forms(a) {
		if reflect.TypeOf(form).AssignableTo(t) {
			return reflect.ValueOf(form)
		}
	}
	stop(Misshapen, "%s cannot be passed as a %v", v.shape(), t)
	return reflect.Value{}
}

func (m *Machine) callGo(s *expr.Symbol, args []*expr.Node, f *frame) Value {
	t := s.Code.Type()
	if len(args) != t.NumIn() {
		stop(Unsupported, "$%s$ takes %d arguments", s.Name, t.NumIn())
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = m.toGo(arg, t.In(i), f)
	}
	m.spend(50)
	defer func() {
		if r := recover(); r != nil {
			if err, own := r.(*Error); own {
				panic(err)
			}
			stop(Undefined, "the Go code of $%s$ panics: %v", s.Name, r)
		}
	}()
	out := s.Code.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		stop(Undefined, "the Go code of $%s$ says: %v", s.Name, out[1])
	}
	return fromGo(out[0])
}

func fromGo(v reflect.Value) Value {
	switch {
	case v.CanFloat():
		return number(v.Float())
	case v.CanInt():
		return number(float64(v.Int()))
	case v.Kind() != reflect.Slice:
		return array(num.From(v.Interface().(mat.Matrix)))
	}
	members := make([]Value, v.Len())
	for i := range members {
		members[i] = fromGo(v.Index(i))
	}
	all := gather(members)
	if all.role == family {
		entries := all.Entries()
		return array(&num.Matrix{R: len(members), C: len(entries) / len(members), A: entries})
	}
	return all
}
