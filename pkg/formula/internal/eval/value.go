package eval

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// A role is what a value is beyond its numbers.
type role uint8

const (
	plain    role = iota
	single        // an array with one entry
	filler        // a written 0 or 1, or a multiple: it may stand for a column
	state         // its number is only a label
	set           // a column of 0s and 1s
	turnable      // a derivative or a law, which may be a row or a column
	family        // its members are arrays
	// The rest are X times an array of whatever size fits.
	eye
	onesColumn
	onesRow
	onesSquare
)

// A Value is the number X, or the matrix M if that is not nil.
type Value struct {
	X    num.Num
	M    *num.Matrix
	role role
	more *more
}

type more struct {
	members []Value // of a family
	learn   *int    // of an index whose range is sought: where to put it
	sought  []int   // all the ranges that are sought with it
}

func number(x float64) Value { return Value{X: num.Of(x)} }

func truth(b bool) Value {
	if b {
		return number(1)
	}
	return number(0)
}

// array returns a as a value. A 1 × 1 matrix is a number.
func array(a *num.Matrix) Value {
	if len(a.A) == 1 {
		return Value{X: a.A[0], role: single}
	}
	return Value{M: a}
}

// gather returns a column of numbers, or a family of arrays.
func gather(members []Value) Value {
	entries := make([]num.Num, len(members))
	for i, v := range members {
		if !v.isNumber() {
			return Value{role: family, more: &more{members: members}}
		}
		entries[i] = v.X
	}
	if len(entries) == 0 {
		stop(Undefined, "it has no entries")
	}
	return array(num.Column(entries))
}

func (v Value) isNumber() bool { return v.M == nil && v.role < family }

func (v Value) elastic() bool { return v.role >= eye }

// Entries returns all the numbers in v, by rows.
func (v Value) Entries() []num.Num {
	switch {
	case v.M != nil:
		return v.M.A
	case v.role == family:
		var all []num.Num
		for _, member := range v.more.members {
			all = append(all, member.Entries()...)
		}
		return all
	}
	return []num.Num{v.X}
}

// each applies f to the numbers in v, and keeps its role.
func (v Value) each(f func(num.Num) num.Num) Value {
	switch {
	case v.M != nil:
		v.M = v.M.Map(f)
	case v.role == family:
		members := slices.Clone(v.more.members)
		for i := range members {
			members[i] = members[i].each(f)
		}
		v.more = &more{members: members}
	default:
		v.X = f(v.X)
	}
	return v
}

func (v Value) scaled(c num.Num) Value {
	if v.role == state || v.role == set {
		v.role = plain
	}
	if v.role != family {
		v.more = nil
	}
	return v.each(func(x num.Num) num.Num { return num.Mul(c, x) })
}

// size adds up the absolute values of everything in v.
func (v Value) size() float64 {
	if v.M == nil && v.role != family {
		return v.X.Size()
	}
	sum := 0.0
	for _, x := range v.Entries() {
		sum += x.Size()
	}
	return sum
}

func (v Value) finite() bool { return v.size() <= math.MaxFloat64 }

func (v Value) shape() string {
	switch {
	case v.role == family:
		return "a family of arrays"
	case v.role == eye || v.role == onesSquare:
		return "a square matrix"
	case v.role == onesColumn:
		return "a column"
	case v.role == onesRow:
		return "a row"
	case v.M == nil:
		return "a number"
	case v.M.C == 1:
		return fmt.Sprintf("a column of %d", v.M.R)
	case v.M.R == 1:
		return fmt.Sprintf("a row of %d", v.M.C)
	}
	return fmt.Sprintf("a %d × %d matrix", v.M.R, v.M.C)
}

// Format writes v with so many significant digits.
func (v Value) Format(digits int) string {
	floor := 1e-13 * v.size()
	list := func(entries []num.Num) string {
		words := make([]string, len(entries))
		for i, x := range entries {
			if words[i] = strconv.FormatFloat(x.V, 'g', digits, 64); math.Abs(x.V) <= max(floor, 1e-14) {
				words[i] = "0"
			}
		}
		return strings.Join(words, ", ")
	}
	var parts []string
	switch {
	case v.role == family:
		for _, member := range v.more.members {
			parts = append(parts, member.Format(digits))
		}
		return strings.Join(parts, " and ")
	case v.role == set:
		for i, x := range v.Entries() {
			if x.V != 0 {
				parts = append(parts, strconv.Itoa(i+1))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case v.M == nil:
		return list(v.Entries())
	case v.M.C == 1:
		return "(" + list(v.M.A) + ")"
	}
	for row := range slices.Chunk(v.M.A, v.M.C) {
		parts = append(parts, list(row))
	}
	return "[" + strings.Join(parts, "; ") + "]"
}

// scalar returns v, which must be one number.
func (m *Machine) scalar(v Value) num.Num {
	if !v.isNumber() {
		stop(Misshapen, "%s stands where a number is needed", v.shape())
	}
	return v.X
}

// whole returns v, which must be a whole number.
func (m *Machine) whole(v Value) int {
	x := m.scalar(v).V
	if !(math.Abs(x-math.Round(x)) < 1e-9 && math.Abs(x) < 1e15) {
		stop(Undefined, "a size, an index or a limit is not a whole number")
	}
	return int(math.Round(x))
}

// maxSide is the most rows or columns that a declared array may have.
const maxSide = 64

func (m *Machine) side(v Value) int {
	n := m.whole(v)
	if n < 1 {
		stop(Undefined, "a size is below 1")
	}
	if n > maxSide {
		stop(Undefined, "a size is above the limit of %d", maxSide)
	}
	return n
}

// someSize returns the size of an I, a 1 or a sum that nothing else settles.
func (m *Machine) someSize() int {
	if len(m.Sizes) == 0 {
		stop(Unsupported, "say how large it is, as in $I_n$ or $\\sum_{i=1}^n$")
	}
	ways := make([]string, len(m.Sizes))
	for i, s := range m.Sizes {
		ways[i] = "taking $" + s.Name + "$ for the size that is not given"
	}
	return m.side(m.value(m.Sizes[m.Reading.Choose("size", 0, ways...)], nil))
}

// matrix returns v as a matrix. If v takes whatever size fits, it has r rows or
// c columns, where those are not 0.
func (m *Machine) matrix(v Value, r, c int) *num.Matrix {
	if v.M != nil {
		return v.M
	}
	switch v.role {
	case family:
		stop(Misshapen, "a family of arrays needs an index")
	case onesColumn:
		c = 1
	case onesRow:
		r = 1
	case eye:
		r = max(r, c)
		c = r
	case onesSquare:
		if r == 0 || c == 0 {
			r, c = max(r, c), max(r, c)
		}
	default:
		r, c = 1, 1
	}
	if r == 0 {
		r = m.someSize()
	}
	if c == 0 {
		c = m.someSize()
	}
	if v.role == eye {
		return num.Diagonal(r, func(int) num.Num { return v.X })
	}
	return num.Fill(r, c, func(int, int) num.Num { return v.X })
}

// firm gives v a size, if it has none.
func (m *Machine) firm(v Value) Value {
	if v.elastic() {
		return array(m.matrix(v, 0, 0))
	}
	return v
}

func (m *Machine) square(v Value) *num.Matrix {
	a := m.matrix(v, 0, 0)
	if a.R != a.C {
		stop(Misshapen, "%s stands where a square matrix is needed", v.shape())
	}
	m.spend(a.R * a.R * a.R / 2)
	return a
}
