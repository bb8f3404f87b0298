// Package tex reads a LaTeX formula as far as can be done without knowing what
// its symbols are: into atoms with their scripts, nested in their brackets, and
// laid out as chains of relations.
package tex

import "strings"

// A Kind is a kind of atom.
type Kind uint8

// The kinds of atom.
const (
	Letter  Kind = iota // x, α, or one with accents: "hat(x)"
	Word                // \log, \mathrm{Var}, \text{rest}
	Number              // 12.5
	Op                  // +, ∑, a comma, a bar, or a command that is not known
	Rel                 // =, ≤, ∈
	Group               // Body between the brackets Text and Close, which are empty if they cannot be seen
	Frac                // Body over Second
	Binom               // Body choose Second
	Root                // of Body, with the index Second
	Table               // Rows: a matrix, or cases if Text is "cases"
	Prose               // \text{by parts}
	Bad                 // what could not be read; Text says why
	opening             // these five last only until the layout is done
	closing
	tab
	newRow
	gap
)

// A Font tells apart letters that are otherwise the same.
type Font uint8

// The fonts.
const (
	Italic Font = iota
	Bold
	Roman
	Script
	Blackboard
	Variant // \varphi beside \phi
)

// An Atom is one thing in a formula, with its scripts.
type Atom struct {
	Kind   Kind
	Font   Font
	Spaced bool // space stands before it
	Primes int
	Text   string
	Close  string

	Body, Second List // Body is also the note over a relation
	Rows         [][]List
	Sub, Sup     List

	Start, End int // bytes of the page
	Core       int // where the scripts start

	sized bool // a bracket after \left or \right
	joins bool // an upright letter, which makes a word with the next
}

// A List is a row of atoms.
type List []Atom

// Is reports whether a is the operator, relation or word text.
func (a Atom) Is(text string) bool {
	return a.Text == text && (a.Kind == Op || a.Kind == Rel || a.Kind == Word)
}

// Bare reports whether a has no scripts and no primes.
func (a Atom) Bare() bool { return a.Sub == nil && a.Sup == nil && a.Primes == 0 }

// Named reports whether a is a letter or a word.
func (a Atom) Named() bool { return a.Kind == Letter || a.Kind == Word }

// Bracketed reports whether a is in round, square or curly brackets.
func (a Atom) Bracketed() bool {
	return a.Kind == Group && (a.Text == "(" || a.Text == "[" || a.Text == "{")
}

// Stripped returns a without its scripts and primes.
func (a Atom) Stripped() Atom {
	a.Sub, a.Sup, a.Primes, a.End = nil, nil, 0, a.Core
	return a
}

// Key spells a in a way that ignores fonts, spaces and the shape of brackets.
func (a Atom) Key() string {
	if a.Bare() && a.Kind <= Rel {
		return a.Text
	}
	return List{a}.Key()
}

// Key spells l in a way that ignores fonts, spaces and the shape of brackets.
func (l List) Key() string {
	var b strings.Builder
	l.spell(&b, false)
	return b.String()
}

func (l List) spell(b *strings.Builder, script bool) {
	wrap := func(open string, l List, close string, script bool) {
		b.WriteString(open)
		l.spell(b, script)
		b.WriteString(close)
	}
	for _, a := range l {
		switch {
		case a.Bracketed():
			wrap("(", a.Body, ")", false)
		case a.Kind == Group:
			wrap(a.Text, a.Body, a.Close, false)
		case a.Kind == Frac || a.Kind == Binom || a.Kind == Root:
			wrap(a.Text+"{", a.Body, "}", false)
			wrap("{", a.Second, "}", false)
		case a.Kind == Table:
			for _, row := range a.Rows {
				for _, cell := range row {
					wrap("{", cell, "}", false)
				}
				b.WriteString(`\\`)
			}
		case a.Is("∣"):
			b.WriteString("|")
		case a.Is("‖"):
			b.WriteString("||")
		case !script || !a.Is(","):
			b.WriteString(a.Text)
		}
		b.WriteString(strings.Repeat("'", a.Primes))
		if a.Sub != nil {
			wrap("_{", a.Sub, "}", true)
		}
		if a.Sup != nil {
			wrap("^{", a.Sup, "}", true)
		}
	}
}

// Span returns the bytes of the page that l covers.
func (l List) Span() (start, end int) {
	if len(l) == 0 {
		return 0, 0
	}
	return l[0].Start, max(l[0].Start, l[len(l)-1].End)
}

// Walk calls visit for every atom of l, at every depth.
func (l List) Walk(visit func(*Atom)) {
	for i := range l {
		a := &l[i]
		visit(a)
		for _, part := range a.Parts() {
			part.Walk(visit)
		}
	}
}

// Parts returns the lists inside a, with its scripts.
func (a Atom) Parts() []List {
	var parts []List
	for _, part := range [...]List{a.Body, a.Second, a.Sub, a.Sup} {
		if part != nil {
			parts = append(parts, part)
		}
	}
	for _, row := range a.Rows {
		parts = append(parts, row...)
	}
	return parts
}

// Has reports whether some atom of l, at any depth, passes the test.
func (l List) Has(test func(Atom) bool) bool {
	found := false
	l.Walk(func(a *Atom) { found = found || test(*a) })
	return found
}

// Index returns the first place in l that holds one of the operators, or -1.
func (l List) Index(texts ...string) int {
	for i, a := range l {
		for _, text := range texts {
			if a.Is(text) {
				return i
			}
		}
	}
	return -1
}

// Split cuts l at each of the operators, and returns those that it found too.
func (l List) Split(texts ...string) (parts []List, separators []string) {
	for {
		i := l.Index(texts...)
		if i < 0 {
			return append(parts, l), separators
		}
		parts, separators, l = append(parts, l[:i]), append(separators, l[i].Text), l[i+1:]
	}
}

// HasRelation reports whether l has a relation outside all brackets.
func (l List) HasRelation() bool {
	for _, a := range l {
		if a.Kind == Rel {
			return true
		}
	}
	return false
}
