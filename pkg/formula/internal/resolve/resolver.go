package resolve

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// An Error says why atoms could not be read.
type Error struct {
	Why     string
	Unknown *tex.Atom // the name that is not declared, if that is why
}

func (e *Error) Error() string { return e.Why }

// A Resolver reads the parts of one relation, under one reading.
type Resolver struct {
	Scope   *Scope
	Text    string // that the atoms point into
	Reading *expr.Reading
	// Variable is the last variable of integration, which [F]_a^b may leave unsaid.
	Variable string

	Doubt    expr.Doubt
	Constant bool // "+ const" was met
	// Misnamed says that a name was matched that may well mean something else,
	// as p(μ | y) does beside p(y | μ).
	Misnamed bool

	locals   []local
	indices  map[string]bool         // letters that may be free indices
	points   map[string]*expr.Symbol // new points, such as x′
	strict   bool                    // in a let block: no name is guessed at
	dot      *expr.Symbol            // the argument of a function that is named without one
	dotUsed  bool
	logs     bool // the relation has a logarithm
	matrices bool // the relation seems to be between matrices

	limitless                           []string // the variables of integrals that have no limits
	sawRandom, sawIdleMean, sawIdentity bool
	steps                               int
}

type local struct {
	key string
	sym *expr.Symbol
}

// fail abandons the reading. Every exported method turns that into an error.
func fail(format string, args ...any) { panic(&Error{Why: fmt.Sprintf(format, args...)}) }

func (r *Resolver) try(f func()) (err *Error) {
	locals, dot := len(r.locals), r.dot
	defer func() {
		if p := recover(); p != nil {
			e, ok := p.(*Error)
			if !ok {
				panic(p)
			}
			err, r.locals, r.dot = e, r.locals[:locals], dot
		}
	}()
	f()
	return nil
}

// source returns what was written for the atoms.
func (r *Resolver) source(atoms ...tex.Atom) string {
	start, end := tex.List(atoms).Span()
	text := strings.Join(strings.Fields(r.Text[start:end]), " ")
	if strings.Count(text, "{") != strings.Count(text, "}") || len(atoms) == 1 && atoms[0].Kind == tex.Letter && atoms[0].Bare() && strings.Contains(text, "_") {
		return tex.Spell(tex.List(atoms).Key())
	}
	return text
}

func (r *Resolver) unknown(atoms ...tex.Atom) {
	panic(&Error{Why: "declare $" + r.source(atoms...) + "$", Unknown: &atoms[0]})
}

func (r *Resolver) doubt(format string, args ...any) {
	r.Doubt.Raise(expr.Doubt{Why: fmt.Sprintf(format, args...)})
}

func (r *Resolver) gravelyDoubt(format string, args ...any) {
	r.Doubt.Raise(expr.Doubt{Why: fmt.Sprintf(format, args...), Grave: true})
}

// The limits on one relation.
const (
	maxSteps   = 200_000
	maxSymbols = 150
	maxDepth   = 400
)

func (r *Resolver) spend(steps int) {
	if r.steps += steps; r.steps > maxSteps {
		fail("it takes more than the limit of work to read")
	}
}

// Sides resolves lists that belong together, and so share their free indices.
func (r *Resolver) Sides(lists ...tex.List) (nodes []*expr.Node, err *Error) {
	r.allowIndices(lists...)
	err = r.try(func() {
		for _, list := range lists {
			nodes = append(nodes, r.expr(list))
		}
	})
	if r.sawIdleMean && !r.sawRandom {
		r.gravelyDoubt("nothing in it is declared random")
	}
	for _, n := range nodes {
		if slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return slices.Contains(r.limitless, s.Name) && n.Mentions(s) }) {
			r.gravelyDoubt("an integral without limits may be an antiderivative")
		}
	}
	if r.sawIdentity && !r.matrices && !slices.ContainsFunc(nodes, hasArray) {
		r.doubt("$I$ was taken for the identity")
	}
	return nodes, err
}

func hasArray(n *expr.Node) bool {
	return slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return s.Drawn() && !s.Scalar() && !s.Callable() })
}

// Condition resolves a relation, or a chain of them, as something that is true or false.
func (r *Resolver) Condition(list tex.List) (conditions []*expr.Node, err *Error) {
	r.allowIndices(list)
	for _, a := range list {
		if a.Kind == tex.Letter && a.Bare() && len(a.Text) == 1 && strings.Contains(usualIndices, a.Text) {
			r.indices[a.Text] = true
		}
	}
	err = r.try(func() {
		n := r.predicate(list)
		if conditions = []*expr.Node{n}; n.Op == expr.Func && n.Name == "and" {
			conditions = n.Args
		}
	})
	return conditions, err
}

const usualIndices = "ijklmn"

// allowIndices lets the small letters that stand in subscripts be free indices.
func (r *Resolver) allowIndices(lists ...tex.List) {
	if r.indices == nil {
		r.indices = map[string]bool{}
	}
	for _, list := range lists {
		list.Walk(func(a *tex.Atom) {
			r.logs = r.logs || a.Is("log") || a.Is("ln") || a.Text == "ℓ"
			r.matrices = r.matrices || a.Sup.Key() == "-1" && a.Kind == tex.Letter && a.Text != "I" && strings.ToLower(a.Text) != a.Text ||
				isTranspose(a.Sup) && (a.Text == "11" || a.Text == "1" || a.Text == "e")
			if a.Kind == tex.Op && a.Text != "∑" && a.Text != "∏" || spellsWord(a.Sub) {
				return
			}
			a.Sub.Walk(func(b *tex.Atom) {
				if b.Kind == tex.Letter && b.Font == tex.Italic && len(b.Text) == 1 && 'a' <= b.Text[0] && b.Text[0] <= 'z' {
					r.indices[b.Text] = true
				}
			})
		})
	}
}

// spellsWord reports whether a subscript is a word in plain letters, as in w_{opt}.
func spellsWord(sub tex.List) bool {
	return len(sub) > 2 && !slices.ContainsFunc(sub, func(a tex.Atom) bool { return a.Kind != tex.Letter }) &&
		strings.Trim(sub.Key(), usualIndices) != ""
}

// freeIndices are shared by all formulas, so that a condition on m and n speaks of the m and n of any relation.
var freeIndices = sync.OnceValue(func() (all [26]*expr.Symbol) {
	for i := range all {
		all[i] = &expr.Symbol{Name: string(rune('a' + i)), Kind: expr.Bound}
	}
	return all
})

// FreeIndices returns those of the expressions, in the order in which they are met.
func FreeIndices(nodes ...*expr.Node) (indices []*expr.Symbol) {
	for _, n := range nodes {
		for _, s := range n.Uses {
			if s.Kind == expr.Bound && !slices.Contains(indices, s) {
				indices = append(indices, s)
			}
		}
	}
	return indices
}

// ForAll returns a condition that holds for every value of its free indices, other than those kept.
func ForAll(c *expr.Node, kept []*expr.Symbol) *expr.Node {
	indices := slices.DeleteFunc(FreeIndices(c), func(s *expr.Symbol) bool { return slices.Contains(kept, s) })
	if len(indices) == 0 {
		return c
	}
	if c.Op != expr.Compare || c.Name != "=" {
		for _, s := range indices {
			c = expr.Finish(&expr.Node{Op: expr.Over, Name: "min", Sym: s, Args: []*expr.Node{c, nil, nil, nil}})
		}
		return c
	}
	sides := slices.Clone(c.Args)
	for i, side := range sides {
		if slices.ContainsFunc(indices, side.DependsOn) {
			sides[i] = tabulate(indices, side)
		}
	}
	return expr.Named(expr.Compare, "=", sides...)
}

func tabulate(vars []*expr.Symbol, body *expr.Node) *expr.Node {
	return expr.Finish(&expr.Node{Op: expr.Tabulate, Vars: vars, Args: []*expr.Node{body}})
}

func builtin(name string, args ...*expr.Node) *expr.Node { return expr.Named(expr.Func, name, args...) }

func (r *Resolver) local(key string) *expr.Symbol {
	for _, l := range slices.Backward(r.locals) {
		if l.key == key {
			return l.sym
		}
	}
	return nil
}

// with resolves something while key stands for sym.
func (r *Resolver) with(key string, sym *expr.Symbol, f func()) {
	r.locals = append(r.locals, local{key, sym})
	f()
	r.locals = r.locals[:len(r.locals)-1]
}

// global returns the value that an atom names, scripts and all, or nil.
func (r *Resolver) global(a tex.Atom) *expr.Symbol {
	var found *expr.Symbol
	for _, e := range r.Scope.names.Get(a.Key()) {
		if !e.function() && e.pattern == nil && fits(a, e) && (found == nil || e.font == a.Font) {
			if found = e.sym; e.font == a.Font {
				break
			}
		}
	}
	return found
}

// known reports whether an atom is bound, or names a value.
func (r *Resolver) known(a tex.Atom) bool { return r.local(a.Key()) != nil || r.global(a) != nil }

// placed notes where n was written, and checks its limits.
func (r *Resolver) placed(n *expr.Node, start, end int) *expr.Node {
	if len(n.Uses) > maxSymbols {
		fail("it involves more than the limit of %d symbols", maxSymbols)
	}
	if n.Depth > maxDepth {
		fail("with its definitions, it is nested deeper than the limit of %d levels", maxDepth)
	}
	c := *n
	c.Start, c.End = start, end
	return &c
}
