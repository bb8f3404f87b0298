package cases

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
)

// A Value is an input or a result, written much as Go prints it: "[[1. 2.5] [0. 3.]]".
// A number with no point or exponent is a whole one, which is compared exactly.
type Value string

// Limits on what is written as a Value.
const (
	maxLength = 8 << 20
	maxDepth  = 12
)

var (
	matrixType = reflect.TypeFor[mat.Matrix]()
	vectorType = reflect.TypeFor[mat.Vector]()
	errorType  = reflect.TypeFor[error]()
)

// write appends v's text. It panics if there is too much.
func write(text []byte, v reflect.Value, depth int) []byte {
	if len(text) > maxLength || depth > maxDepth {
		panic("its result is too large to check")
	}
	list := func(n int, entry func(i int) reflect.Value) []byte {
		text = append(text, '[')
		for i := range n {
			if i > 0 {
				text = append(text, ' ')
			}
			text = write(text, entry(i), depth+1)
		}
		return append(text, ']')
	}
	switch t, kind := v.Type(), v.Kind(); {
	case v.CanFloat():
		start := len(text)
		text = strconv.AppendFloat(text, v.Float(), 'g', -1, t.Bits())
		if !strings.ContainsAny(string(text[start:]), ".eIN") {
			text = append(text, '.')
		}
		return text
	case v.CanInt() || v.CanUint():
		return strconv.AppendInt(text, v.Convert(reflect.TypeFor[int64]()).Int(), 10)
	case kind == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	case v.CanComplex():
		return write(text, reflect.ValueOf([]float64{real(v.Complex()), imag(v.Complex())}), depth)
	case kind == reflect.String:
		return append(text, strings.NewReplacer(" ", `\x20`, "[", `\x5b`, "]", `\x5d`).Replace(strconv.Quote(v.String()))...)
	case kind == reflect.Slice || kind == reflect.Array:
		return list(v.Len(), v.Index)
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return append(text, "nil"...)
	case t == errorType:
		return append(text, "error"...)
	case v.CanInterface() && t.Implements(vectorType):
		vector := v.Interface().(mat.Vector)
		return list(vector.Len(), func(i int) reflect.Value { return reflect.ValueOf(vector.AtVec(i)) })
	case v.CanInterface() && t.Implements(matrixType):
		return write(text, reflect.ValueOf(check.Rows(v.Interface().(mat.Matrix))), depth)
	case v.CanInterface() && reflect.PointerTo(t).Implements(matrixType):
		pointer := reflect.New(t)
		pointer.Elem().Set(v)
		return write(text, pointer, depth)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return write(text, v.Elem(), depth+1)
	case kind == reflect.Struct:
		var fields []reflect.Value
		for i := range v.NumField() {
			if t.Field(i).IsExported() {
				fields = append(fields, v.Field(i))
			}
		}
		return list(len(fields), func(i int) reflect.Value { return fields[i] })
	}
	return append(text, v.Kind().String()...)
}

func valueOf(v reflect.Value) Value { return Value(write(nil, v, 0)) }

// words splits v into brackets and what is between them.
func (v Value) words() (words []string) {
	start := 0
	for i := 0; i <= len(v); i++ {
		if i == len(v) || v[i] == ' ' || v[i] == '[' || v[i] == ']' {
			if start < i {
				words = append(words, string(v[start:i]))
			}
			if start = i + 1; i < len(v) && v[i] != ' ' {
				words = append(words, string(v[i:i+1]))
			}
		}
	}
	return words
}

// read sets to from the first value in words, and returns the rest. It panics if that does not fit.
func read(words []string, to reflect.Value) []string {
	switch t := to.Type(); {
	case t.Implements(vectorType):
		var entries []float64
		words = read(words, reflect.ValueOf(&entries).Elem())
		if to.Set(reflect.ValueOf(new(mat.VecDense))); len(entries) > 0 {
			to.Set(reflect.ValueOf(mat.NewVecDense(len(entries), entries)))
		}
		return words
	case t.Implements(matrixType):
		var rows [][]float64
		words = read(words, reflect.ValueOf(&rows).Elem())
		to.Set(reflect.ValueOf(matrix(t.String(), rows)))
		return words
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		entries := reflect.MakeSlice(reflect.SliceOf(t.Elem()), 0, 0)
		for words = words[1:]; words[0] != "]"; {
			entry := reflect.New(t.Elem()).Elem()
			words = read(words, entry)
			entries = reflect.Append(entries, entry)
		}
		to.Set(entries.Slice3(0, entries.Len(), entries.Len()).Convert(t))
	case t.Kind() == reflect.Bool:
		to.SetBool(words[0] == "true")
	default:
		x, err := strconv.ParseFloat(words[0], 64)
		if err != nil || !to.CanFloat() && x != math.Round(x) || to.CanUint() && x < 0 {
			panic(fmt.Sprintf("%s is not of type %v", words[0], t))
		}
		to.Set(reflect.ValueOf(x).Convert(t))
	}
	return words[1:]
}

// matrix returns the rows as a matrix of the type that is named.
func matrix(goType string, rows [][]float64) mat.Matrix {
	n := len(rows)
	var entries, diagonal []float64
	for i, row := range rows {
		entries, diagonal = append(entries, row...), append(diagonal, row[min(i, len(row)-1)])
	}
	switch {
	case strings.Contains(goType, "Sym"):
		return mat.NewSymDense(n, entries)
	case strings.Contains(goType, "Tri"):
		return mat.NewTriDense(n, mat.Lower, entries)
	case strings.Contains(goType, "Diag"):
		return mat.NewDiagDense(n, diagonal)
	}
	return mat.NewDense(n, len(rows[0]), entries)
}

// realNumber reports whether a word is a number that is compared within a tolerance, and returns it.
func realNumber(word string) (float64, bool) {
	if !strings.ContainsAny(word, ".eIN") {
		return 0, false
	}
	x, err := strconv.ParseFloat(word, 64)
	return x, err == nil
}

// Round returns v with its numbers rounded to so many digits.
func (v Value) Round(digits int) Value {
	return Value(v.format(func(x float64) string {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it is a number
		return string(valueOf(reflect.ValueOf(x)))
	}))
}

func (v Value) format(number func(float64) string) string {
	var text strings.Builder
	last := "["
	for _, word := range v.words() {
		if last != "[" && word != "]" {
			text.WriteByte(' ')
		}
		last = word
		if x, ok := realNumber(word); ok {
			word = number(x)
		}
		text.WriteString(word)
	}
	return text.String()
}

// show returns v for a person to read, cut short if it is long.
func (v Value) show(digits int) string {
	const limit = 300
	text := v[:min(len(v), 20*limit)].format(func(x float64) string { return strconv.FormatFloat(x, 'g', digits, 64) })
	if len(text) > limit {
		return text[:max(0, strings.LastIndexByte(text[:limit], ' '))] + " …"
	}
	return text
}
