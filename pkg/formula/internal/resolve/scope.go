// Package resolve turns atoms into expressions. It knows the symbols that have
// been declared, and so can tell a call from a product and an entry from a name.
package resolve

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A Layered is a map that can be extended without changing it.
type Layered[K comparable, V any] struct {
	top   map[K]V
	below *Layered[K, V]
	depth int
}

// Get returns the value of k, or the zero value.
func (l *Layered[K, V]) Get(k K) (v V) {
	for ; l != nil; l = l.below {
		if v, ok := l.top[k]; ok {
			return v
		}
	}
	return v
}

// Set changes l, and no map that it extends.
func (l *Layered[K, V]) Set(k K, v V) {
	if l.top == nil {
		l.top = map[K]V{}
	}
	l.top[k] = v
}

// Extend returns a map that starts with what l holds. After that l must not be changed.
func (l *Layered[K, V]) Extend() Layered[K, V] {
	if len(l.top) == 0 {
		return Layered[K, V]{below: l.below, depth: l.depth}
	}
	// Merging layers of like size keeps them few, and copies each key few times.
	merged := *l
	for merged.below != nil && len(merged.below.top) <= 2*len(merged.top) && merged.depth > 4 {
		top := maps.Clone(merged.below.top)
		maps.Copy(top, merged.top)
		merged = Layered[K, V]{top, merged.below.below, merged.below.depth}
	}
	return Layered[K, V]{below: &merged, depth: merged.depth + 1}
}

// An entry is one meaning of a name.
type entry struct {
	sym   *expr.Symbol
	font  tex.Font
	block int

	// pattern is the subscript that it takes: "" for each index, and otherwise a label.
	pattern []string
	// A function that has a definition takes params, with the separators between them.
	params     []param
	separators []string
	constant   bool // it stands for "some constant"
	energy     bool // it is an E(y) that shares its letter with the expectation
}

// A param is what stands in one place between a function's brackets.
type param struct {
	key  string
	role paramRole
}

type paramRole uint8

const (
	argument     paramRole = iota
	label                  // must be written as it was declared, as m is in p(y | m)
	indexedLabel           // a label whose subscript is the argument, as in E(X_i)
)

func (e *entry) function() bool { return e.sym.Callable() }

// A Result is something that a question asks for.
type Result struct {
	Left, Right *expr.Node // Left is nil for a lone expression
	Sign        string
	Conditions  []*expr.Node
	Atoms       []tex.List // of the sides
	Words       string
}

// A Scope holds what has been declared.
type Scope struct {
	Reader    tex.Reader
	Cases     []expr.Case
	Variables []*expr.Node
	Sizes     []*expr.Symbol // the latest first
	Asks      []Result
	Doubt     expr.Doubt // about every relation, since a condition could not be read

	names    Layered[string, []*entry]
	prefixes Layered[string, bool] // of the names
	versions Layered[string, int]
	givens   Layered[*expr.Symbol, []*expr.Node]
	laws     Layered[*expr.Symbol, *expr.Law] // of symbols that were made random after they were declared
	states   *expr.Node                       // how many there are, as last declared
	block    int
}

// Extend returns a scope that starts with what s holds. After that s must not be changed.
func (s *Scope) Extend() *Scope {
	if s == nil {
		return &Scope{}
	}
	t := *s
	t.Reader = s.Reader.Fork()
	t.names, t.prefixes, t.versions = s.names.Extend(), s.prefixes.Extend(), s.versions.Extend()
	t.givens, t.laws = s.givens.Extend(), s.laws.Extend()
	return &t
}

// The most that a scope remembers of each.
const (
	maxMeanings = 12
	maxCases    = 8
	maxSizes    = 4
	maxGivens   = 32
	maxName     = 200 // bytes
)

// latest returns list with x in front, cut to n.
func latest[T any](list []T, x T, n int) []T {
	return slices.Concat([]T{x}, list[:min(len(list), n-1)])
}

// add gives a name a new meaning, in place of those that it could be confused with.
func (s *Scope) add(key string, e *entry) {
	e.block = s.block
	if e.sym.Seed == "" {
		id := key + "/" + strconv.Itoa(int(e.font))
		s.versions.Set(id, s.versions.Get(id)+1)
		e.sym.Seed = id + "/" + strconv.Itoa(s.versions.Get(id))
	}
	kept := slices.DeleteFunc(slices.Clone(s.names.Get(key)), func(old *entry) bool { return e.hides(old, key) })
	s.names.Set(key, latest(kept, e, maxMeanings))
	for i := 1; i <= min(len(key), maxName); i++ {
		s.prefixes.Set(key[:i], true)
	}
	if e.sym.Kind == expr.Size && e.sym.Scalar() {
		s.Sizes = latest(slices.DeleteFunc(slices.Clone(s.Sizes), func(old *expr.Symbol) bool { return old.Name == e.sym.Name }), e.sym, maxSizes)
	}
}

func (e *entry) hides(old *entry, key string) bool {
	anew := old.block < e.block && !e.sym.Own
	switch {
	case !e.function() && !old.function() && (e.pattern == nil) != (old.pattern == nil):
		// An array and its entries are one thing. A number, or a family of arrays, is another.
		whole, entries := e, old
		if whole.pattern != nil {
			whole, entries = old, e
		}
		isArray := whole.font == tex.Bold || strings.ToLower(key) != key
		return !whole.sym.Scalar() && (entries.font != tex.Bold || entries.sym.Each == nil) && !slices.ContainsFunc(entries.pattern, func(label string) bool { return label != "" }) &&
			(anew && (isArray || whole.sym.Features&expr.HasExpectation == 0 && (whole.sym.Body == nil || whole.sym.Body.Op != expr.Call) && whole.font == entries.font) || e.sym.Own && isArray && entries.font != tex.Bold)
	case plainFont(e.font) != plainFont(old.font):
		return false
	case e.function() != old.function():
		return anew && (e.sym.OnStates() || old.sym.OnStates()) && slices.Equal(e.pattern, old.pattern)
	case !slices.Equal(e.pattern, old.pattern):
		return false
	case !e.function() || e.params == nil || old.params == nil:
		return true
	case !slices.Equal(e.separators, old.separators):
		return false
	}
	density := key == "p" || key == "P" || slices.Contains(e.separators, "|")
	return slices.Equal(e.params, old.params) || anew && !density
}

// plainFont ignores the difference between upright and italic.
func plainFont(f tex.Font) tex.Font {
	if f == tex.Roman {
		return tex.Italic
	}
	return f
}

// States returns the number of states that was last declared, or nil.
func (s *Scope) States() *expr.Node { return s.states }

// LawOf returns the law of a random symbol, or nil.
func (s *Scope) LawOf(sym *expr.Symbol) *expr.Law {
	if sym.Law != nil {
		return sym.Law
	}
	return s.laws.Get(sym)
}

// Givens returns the conditions that bear on the expressions.
func (s *Scope) Givens(nodes ...*expr.Node) (givens []*expr.Node) {
	var syms []*expr.Symbol
	for _, n := range nodes {
		syms = append(syms, n.Uses...)
	}
	for i := 0; i < len(syms) && len(givens) < 4*maxGivens; i++ {
		for _, g := range s.givens.Get(syms[i]) {
			if !slices.Contains(givens, g) {
				givens, syms = append(givens, g), append(syms, g.Uses...)
			}
		}
	}
	return givens
}

// give files a condition under the symbols that it restricts. One that is not
// about sizes is left out for their sake.
func (s *Scope) give(condition *expr.Node) {
	for _, sym := range condition.Uses {
		others := slices.ContainsFunc(condition.Uses, func(o *expr.Symbol) bool { return o.Drawn() && o.Kind != expr.Size })
		if sym.Drawn() && (sym.Kind != expr.Size || !others || condition.Mentions(sym)) {
			s.givens.Set(sym, latest(s.givens.Get(sym), condition, maxGivens))
		}
	}
}
