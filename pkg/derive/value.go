package derive

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// An array is the value of a line, row by row. A scalar or a vector has one column.
type array struct {
	cols int
	data []float64
}

func arrayOf(value any) array {
	switch v := value.(type) {
	case float64:
		return array{1, []float64{v}}
	case []float64:
		return array{1, slices.Clone(v)}
	case mat.Matrix:
		rows, cols := v.Dims()
		a := array{cols: cols}
		for i := range rows {
			a.data = append(a.data, mat.Row(nil, i, v)...)
		}
		return a
	}
	panic(fmt.Sprintf("derive: a line must return float64, []float64 or a matrix, not %T", value))
}

// largest returns the largest finite magnitude in a.
func (a array) largest() float64 {
	m := 0.0
	for _, x := range a.data {
		if x := math.Abs(x); x > m && !math.IsInf(x, 1) {
			m = x
		}
	}
	return m
}

func (a array) minus(b array) array {
	if len(a.data) != len(b.data) {
		panic("derive: varying an instance changed the shape of a line's value")
	}
	diff := array{a.cols, slices.Clone(a.data)}
	for i, x := range b.data {
		diff.data[i] -= x
	}
	return diff
}

func (a array) String() string {
	switch {
	case len(a.data) == 1:
		return fmt.Sprintf("%.5g", a.data[0])
	case a.cols <= 1:
		return fmt.Sprintf("%.5g", a.data)
	}
	return fmt.Sprintf("%.5g", slices.Collect(slices.Chunk(a.data, a.cols)))
}

// describe writes an instance for a reader: by its String method if it has one,
// and otherwise as its exported fields, to five figures.
func describe(instance any) string {
	v := reflect.ValueOf(instance)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return "nil"
	}
	switch x := instance.(type) {
	case fmt.Stringer:
		return x.String()
	case float64, mat.Matrix:
		return arrayOf(x).String()
	}
	var parts []string
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.IsExported() || value.Kind() == reflect.Func {
				continue
			}
			text := describe(value.Interface())
			switch {
			case field.Anonymous:
			case value.Kind() == reflect.Struct:
				text = field.Name + " = {" + text + "}"
			default:
				text = field.Name + " = " + text
			}
			parts = append(parts, text)
		}
		if len(parts) > 0 {
			return strings.Join(parts, ", ")
		}
	}
	return fmt.Sprintf("%+v", instance)
}
