package judge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
)

// An Example is an instance on which a relation is false.
type Example struct {
	Symbols, Values []string
	Left, Right     string
}

func (e *Example) length() (n int) {
	for _, v := range e.Values {
		n += len(v) + 4*strings.Count(v, ",")
	}
	return n + len(e.Left) + len(e.Right)
}

// maxCalls is the most values of arbitrary functions that are worth showing.
const maxCalls = 8

func (e *Example) watch(f *expr.Symbol, args []eval.Value, result eval.Value) {
	if len(e.Symbols) > maxCalls {
		return
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.Format(5)
	}
	if call := f.Name + "(" + strings.Join(words, ", ") + ")"; !slices.Contains(e.Symbols, call) {
		e.Symbols, e.Values = append(e.Symbols, call), append(e.Values, result.Format(5))
	}
}

func (e *Example) words(t *trial) string {
	var values []string
	for i, s := range e.Symbols {
		values = append(values, "$"+s+"$ = "+e.Values[i])
	}
	words := "the left side is " + e.Left + " and the right side is " + e.Right
	if t.upTo != nil {
		words = "the sides are not the same " + t.words() + ": " + words
	}
	if len(values) > 0 {
		words += ", at " + strings.Join(values, ", ")
	}
	if t.name != "" {
		words = t.name + ", " + words
	}
	return words
}

// example returns the shortest counterexample among small whole numbers, or else the one that was found first.
func (t *trial) example() *Example {
	work := relationWork / 8
	u := *t
	u.work = &work
	s := u.setting()
	var best *Example
	found := 0
	for k := 0; k < 48 && work > 0 && found < 6; k++ {
		if result, _ := u.instance(s, eval.Instance{Number: k, Style: eval.Neat}); result == differs {
			if e := u.describe(s, u.witness); e != nil && (best == nil || e.length() < best.length()) {
				best = e
			}
			found++
		}
	}
	if work = relationWork; best == nil {
		best = u.describe(s, t.witness)
	}
	if best == nil {
		return &Example{Left: "one thing", Right: "another"}
	}
	return best
}

func (t *trial) describe(s *setting, at point) (e *Example) {
	_ = s.visit(at.Instance, func(m *eval.Machine, indices []int) bool { // an error leaves e nil
		if !slices.Equal(indices, at.indices) {
			return true
		}
		var calls Example
		m.Minus, m.Watch = at.minus, calls.watch
		sides, err := m.Sides(t.l, t.r)
		if err != nil {
			return false
		}
		e = &Example{}
		for digits := 4; digits <= 12 && e.Left == e.Right; digits += 2 {
			e.Left, e.Right = sides.Left.Format(digits), sides.Right.Format(digits)
		}
		for _, sym := range t.shown(s) {
			if value := valueOf(m, sym, t); value != "" && !slices.Contains(e.Symbols, sym.Name) {
				e.Symbols, e.Values = append(e.Symbols, sym.Name), append(e.Values, value)
			}
		}
		if len(calls.Symbols) <= maxCalls {
			e.Symbols, e.Values = append(e.Symbols, calls.Symbols...), append(e.Values, calls.Values...)
		}
		for i, index := range s.free {
			e.Symbols, e.Values = append(e.Symbols, index.Name), append(e.Values, strconv.Itoa(indices[i]))
		}
		return false
	})
	return e
}

// shown returns the symbols of a counterexample: sizes, the others that are
// drawn and that the reader knows of, and then those with definitions that the relation names.
func (t *trial) shown(s *setting) []*expr.Symbol {
	all := slices.DeleteFunc(slices.Concat(t.l.Uses, t.r.Uses), func(sym *expr.Symbol) bool {
		named := t.l.Mentions(sym) || t.r.Mentions(sym)
		return sym.Callable() || sym.Unseen && !named || !sym.Drawn() && (sym.Kind != expr.Defined || !named || t.l.Root() == sym || sym.Hidden && len(t.scope.Asks) > 0)
	})
	rank := func(sym *expr.Symbol) int {
		switch {
		case sym.Kind == expr.Size:
			return 0
		case sym.Drawn():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(all, func(a, b *expr.Symbol) int { return rank(a) - rank(b) })
	return all
}

func valueOf(m *eval.Machine, sym *expr.Symbol, t *trial) string {
	if sym.Law != nil && !slices.Contains(t.l.Loose, sym) && !slices.Contains(t.r.Loose, sym) {
		table, _ := m.Table(sym) // one that has no table is left out
		return table
	}
	v, err := m.Eval(expr.Of(sym))
	if err != nil {
		return ""
	}
	return v.Format(5)
}
