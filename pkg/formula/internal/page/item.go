package page

import "strings"

// A Form is a form of item in a let block.
type Form int

// The forms.
const (
	Unreadable  Form = iota
	Declaration      // $x$, $y$: vector $N$
	Definition       // $a = …$
	Given            // given $ν > 2$
	Variable         // variable $α$
	Case             // case at the optimum: $w = …$
	Asks             // asks $∇J = …$
)

// An Item is one line of a let block, taken apart.
type Item struct {
	Span
	Form            Form
	Hidden, Usually bool

	Symbols  []Span // the formulas before the colon, or the definitions
	Name     string // of the kind, in small letters, or of the case
	Formulas []Span // after that name, or after the first word
	Each     *Span  // after "for each"

	Head, Kind string // as they were written: before the colon, and after it
	Words      string // after the comma
}

// A piece is some prose, or the inside of a formula.
type piece struct {
	Span
	math bool
}

func pieces(text string, s Span) (all []piece) {
	from, math, depth := s.Start, false, 0
	for i := s.Start; i < s.End; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{' && math:
			depth++
		case c == '}' && math:
			depth--
		case c == '$' && depth <= 0:
			all = append(all, piece{Span{from, i}, math})
			if i+1 < s.End && text[i+1] == '$' && (!math || text[from-2] == '$') {
				i++
			}
			from, math, depth = i+1, !math, 0
		}
	}
	return append(all, piece{Span{from, s.End}, math})
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Item takes apart one item of a let block.
func (p *Page) Item(s Span) Item {
	it := Item{Span: s}
	word := func(w string) bool {
		rest := p.Text[s.Start:s.End]
		if len(rest) <= len(w) || !strings.EqualFold(rest[:len(w)], w) || !strings.ContainsRune(" $:", rune(rest[len(w)])) {
			return false
		}
		s.Start = s.End - len(strings.TrimLeft(rest[len(w):], " :"))
		return true
	}
	it.Hidden, it.Usually = word("hidden"), word("usually")
	it.Hidden = it.Hidden || it.Usually
	start := s.Start
	switch {
	case word("given"):
		it.Form = Given
	case word("variable") || word("variables"):
		it.Form = Variable
	case word("case"):
		it.Form = Case
	case word("asks"):
		it.Form = Asks
	case strings.HasPrefix(p.Text[s.Start:s.End], "$"):
		it.Form = Definition
	default:
		return it
	}
	all := pieces(p.Text, s)
	if all[len(all)-1].math {
		it.Form = Unreadable
		return it
	}
	colon, comma := p.punctuation(all, it.Form)
	if comma < s.End {
		it.Words = oneLine(p.Text[comma+1 : s.End])
	}
	it.Kind = oneLine(p.Text[start:comma])
	if colon >= 0 {
		it.Head, it.Kind = oneLine(p.Text[s.Start:colon]), oneLine(p.Text[colon+1:comma])
		if it.Form == Definition {
			it.Form = Declaration
		}
	}
	each := false
	for _, piece := range all {
		switch {
		case piece.Start > comma:
		case !piece.math:
			words := strings.ToLower(p.Text[max(piece.Start, min(colon+1, piece.End)):min(piece.End, comma)])
			words, _, each = strings.Cut(words, "for each")
			if it.Form == Declaration {
				it.Name = oneLine(it.Name + " " + strings.TrimRight(strings.ReplaceAll(words, "-", " "), ". "))
			}
		case each:
			it.Each = &piece.Span
		case it.Form == Definition || it.Form == Declaration && piece.Start < colon:
			it.Symbols = append(it.Symbols, piece.Span)
		case piece.Start > colon:
			it.Formulas = append(it.Formulas, piece.Span)
		}
	}
	if it.Form == Case {
		if it.Name = it.Head; colon < 0 {
			it.Name = oneLine(p.Text[s.Start:comma])
		}
	}
	return it
}

// punctuation finds the colon of an item, or -1, and the comma that starts its words, or its end.
func (p *Page) punctuation(all []piece, form Form) (colon, comma int) {
	colon, comma = -1, all[len(all)-1].End
	for i, piece := range all {
		if piece.math {
			continue
		}
		text := p.Text[piece.Start:piece.End]
		at := strings.IndexByte(text, ',')
		if k := strings.IndexByte(text, ':'); k >= 0 && colon < 0 && (form == Case || form == Definition && strings.TrimSpace(text[:k]) == "") {
			colon = piece.Start + k
			if at = strings.IndexByte(text[k:], ','); at >= 0 {
				at += k
			}
		}
		// A comma between two formulas is part of a list, if the list is all that has come so far.
		joint := strings.TrimSpace(text)
		listed := i+1 < len(all) && (joint == "," || joint == ", and") && (form != Definition || colon < 0 && !strings.ContainsAny(p.Text[all[0].End:piece.Start], "=") && !strings.Contains(p.Text[all[0].End:piece.Start], `\sim`))
		if at >= 0 && !listed && (form != Case || colon >= 0 || !strings.Contains(p.Text[piece.Start:comma], ":")) {
			return colon, piece.Start + at
		}
	}
	return colon, comma
}

// CutAtSign cuts a definition just before its first = or \sim outside brackets.
func CutAtSign(definition string) (name, rest string, ok bool) {
	depth := 0
	for i := range len(definition) {
		switch rest := definition[i:]; {
		case strings.ContainsRune("{([", rune(rest[0])):
			depth++
		case strings.ContainsRune("})]", rune(rest[0])):
			depth--
		case depth == 0 && (rest[0] == '=' || strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, `\sim`)):
			return definition[:i], rest, true
		}
	}
	return "", "", false
}

// Cues returns the words that an item has between double quotation marks, in small letters.
func (it Item) Cues() (cues []string) {
	for i, part := range strings.Split(it.Words, `"`) {
		if i%2 == 1 {
			cues = append(cues, strings.ToLower(part))
		}
	}
	return cues
}
