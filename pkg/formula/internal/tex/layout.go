package tex

import (
	"slices"
	"strings"
)

// A Statement is a chain of members with a sign between each two.
type Statement struct {
	Members []Member
	Signs   []Atom

	Lead    string // the words in the formula just before it
	Implied bool   // it follows ⇒ or ⇔
	Aside   bool   // it stands after another statement, on the same row
	Listed  bool   // a list stands on one side, as in i = 1, …, n
	Unsure  bool   // a wide space was taken for a product

	aligned bool
}

// A Member is one side of a relation. The first member of a statement is empty
// if the statement carries on from an earlier formula.
type Member struct {
	List   List
	RowEnd int    // of the row on which it ends
	Reason string // the words that end that row
}

type layout struct {
	done    []*Statement
	current *Statement // nil between statements
	main    *Statement // what a row that starts with a sign carries on
	lead    string
	implied bool

	row      []*Statement // those that have atoms on the row in hand
	rowWords string
	rowEnd   int
}

func (l *layout) member() *Member { return &l.current.Members[len(l.current.Members)-1] }

// open reports whether the statement in hand cannot end here.
func (l *layout) open() bool {
	if l.current == nil {
		return false
	}
	m := l.member().List
	return len(m) == 0 || isBinary(m[len(m)-1])
}

func isBinary(a Atom) bool { return a.Kind == Op && strings.Contains("+-·×*/±∓⊙⊗", a.Text) }

func (l *layout) begin() {
	if l.current == nil {
		l.current = &Statement{Members: []Member{{}}, Lead: l.lead, Implied: l.implied, Aside: len(l.row) > 0 && !l.implied}
		l.done, l.lead, l.implied = append(l.done, l.current), "", false
	}
	if len(l.row) == 0 || l.row[len(l.row)-1] != l.current {
		l.row = append(l.row, l.current)
	}
}

func (l *layout) add(a Atom) {
	l.begin()
	m := l.member()
	if n := len(m.List); n == 0 || !repeated(m.List[n-1], a) {
		m.List, m.RowEnd = append(m.List, a), 0
	}
}

func (l *layout) sign(a Atom, aligned bool) {
	if l.current == nil && l.main != nil && !l.implied && len(l.row) == 0 {
		l.current = l.main
	}
	l.begin()
	s := l.current
	if n := len(s.Signs); n > 0 && len(l.member().List) == 0 && repeated(s.Signs[n-1], a) {
		s.Signs[n-1] = a
		return
	}
	s.Signs, s.Members, s.aligned = append(s.Signs, a), append(s.Members, Member{}), s.aligned || aligned
	if !s.Aside || s.aligned || s.Lead == "" && a.Text == "=" && (l.main == nil || !l.main.aligned) {
		l.main = s
	}
}

func (l *layout) endRow() {
	for _, s := range l.row {
		for i := len(s.Members) - 1; i >= 0 && s.Members[i].RowEnd == 0; i-- {
			s.Members[i].RowEnd, s.Members[i].Reason = l.rowEnd, strings.TrimSpace(l.rowWords)
		}
	}
	if len(l.row) > 0 && !listed(connectives, strings.TrimSpace(l.lead)) {
		l.lead = ""
	}
	l.row, l.rowWords = nil, ""
}

// piece returns the start of list, as far as anything that could end a statement.
func piece(list List) List {
	for len(list) > 0 && (list[0].Kind == tab || list[0].Kind == gap) {
		list = list[1:]
	}
	for i, a := range list {
		if a.Kind == newRow || a.Kind == gap || a.Is(",") || a.Is("⇒") || a.Is("⇔") || a.Kind == Prose && i > 0 {
			return list[:i]
		}
	}
	return list
}

// carriesOn reports whether the row with which rest starts is more of the member in hand.
func (l *layout) carriesOn(rest List) bool {
	next := piece(rest)
	if len(next) == 0 || next[0].Kind == Prose {
		return l.open()
	}
	indented := rest[0].Kind == tab || rest[0].Kind == gap
	sign := slices.IndexFunc(next, func(a Atom) bool { return a.Kind == Rel })
	switch {
	case l.open() || sign == 0:
		return true
	case sign < 0:
		return isBinary(next[0]) || indented && len(l.current.Signs) > 0
	case len(l.current.Signs) == 0:
		return isBinary(next[0])
	}
	return isBinary(next[0]) && (!next[0].Is("-") || indented && next[sign-1].Kind != tab)
}

// isRemark reports whether a piece is a label or words, and no part of a formula.
func isRemark(next List) bool {
	a := next[0]
	if a.Kind == Group && len(next) == 1 && a.Text == "(" {
		return len(a.Body) == 0 || a.Body.HasRelation() || len(a.Body) == 1 && (a.Body[0].Kind == Number || a.Body[0].Is("*")) ||
			a.Body[0].Kind == Word || a.Body.Has(func(a Atom) bool { return a.Kind == Prose })
	}
	return a.Kind == Prose || a.Is("∀") || a.Kind == Word && len(next) == 1 && !strings.HasPrefix(a.Text, "const")
}

// wideSpace deals with a \quad, or a new column, that comes before rest.
func (l *layout) wideSpace(rest List, column bool) {
	next := piece(rest)
	switch {
	case l.current == nil || len(next) == 0 || l.open() || next[0].Kind == Rel:
	case isBinary(next[0]) && (!next[0].Is("-") || !next.HasRelation()):
	case column || isRemark(next) || next.HasRelation():
		l.current = nil
	default:
		l.current.Unsure = true
	}
}

func (l *layout) comma(rest List) {
	next := piece(rest)
	switch {
	case l.current == nil:
	case len(l.current.Signs) == 0 && len(next) > 0 && next[0].Kind != Prose:
		l.current.Listed = true
		l.member().List = nil
	default:
		l.current.Listed = l.current.Listed || len(next) > 0 && !next.HasRelation() && !isRemark(next)
		l.current = nil
	}
}

func (l *layout) words(text string) {
	l.current = nil
	l.lead += " " + text
	if len(l.row) > 0 {
		l.rowWords += " " + strings.TrimSpace(text)
	}
}

func layOut(list List) []Statement {
	l := &layout{}
	tabs := 0 // on this row, since the last sign
	for i, a := range list {
		rest := list[i+1:]
		if a.Kind < tab {
			l.rowEnd = a.End
		}
		starts := l.current == nil || len(l.member().List) == 0
		switch {
		case a.Kind == newRow:
			l.endRow()
			if tabs = 0; l.current != nil && (!l.carriesOn(rest) || l.current != l.main && l.current.Aside && !l.open()) {
				l.current = nil
			}
		case a.Kind == tab:
			if tabs++; len(l.row) > 0 && l.current != nil && len(l.current.Signs) > 0 {
				l.wideSpace(rest, tabs > 1 || l.current.aligned)
			}
		case a.Kind == gap:
			l.wideSpace(rest, false)
		case a.Kind == Rel:
			l.sign(a, i > 0 && list[i-1].Kind == tab)
			tabs = 0
		case a.Is("⇒") || a.Is("⇔"):
			l.current, l.implied = nil, true
		case a.Is(":") && l.current != nil && len(l.current.Signs) == 0: // a label, as in H_0: μ = 0
			l.member().List = nil
			l.current.Lead += " if"
		case a.Is(",") || a.Is(";") || a.Is(":"):
			l.comma(rest)
		case a.Is(".") && (len(rest) == 0 || rest[0].Kind >= tab || rest[0].Kind == Prose):
			l.current = nil
		case a.Is("∀"):
			l.words("for all")
		case a.Kind == Prose && (!starts || !isPhrase(a, rest, l.current != nil)):
			l.words(a.Text)
		case l.current == nil && len(l.row) > 0 && !l.implied && len(piece(list[i:])) == 1 && isRemark(list[i:i+1]):
			l.remark(a)
		default:
			l.add(a)
		}
	}
	l.endRow()
	statements := make([]Statement, len(l.done))
	for i, s := range l.done {
		statements[i] = *s
	}
	return statements
}

// isPhrase reports whether prose at the start of a member is a name, as in
// \text{Newton's step} = ….
func isPhrase(a Atom, rest List, afterSign bool) bool {
	next := piece(rest)
	if listed(connectives, strings.ToLower(strings.Trim(a.Text, " ,:"))) {
		return false
	}
	return afterSign || len(next) > 0 && next[0].Kind == Rel
}

// remark deals with a word or a bracket that stands after a statement.
func (l *layout) remark(a Atom) {
	if a.Kind == Word {
		l.words(a.Text)
		return
	}
	for _, s := range layOut(a.Body) {
		if len(s.Signs) > 0 {
			s.Aside, s.Lead = true, "if "+s.Lead
			for i := range s.Members {
				s.Members[i].RowEnd = a.End
			}
			l.done = append(l.done, &s)
		}
	}
}
