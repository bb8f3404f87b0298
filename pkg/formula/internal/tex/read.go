package tex

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Reader reads formulas, and remembers the macros that they define. A copy of
// a Reader that has been given to Fork may go its own way.
type Reader struct {
	macros Macros
	owned  bool
}

// Fork returns a Reader whose new macros r will not see.
func (r Reader) Fork() Reader { return Reader{macros: r.macros} }

// A Formula is what stands between a pair of dollar signs.
type Formula struct {
	Statements []Statement
	Comments   []Comment
}

// Formula reads text[start:end] and lays it out. The error says which limit it is past.
func (r *Reader) Formula(text string, start, end int) (Formula, error) {
	list, comments, err := r.read(text, start, end)
	if err != nil {
		return Formula{}, err
	}
	return Formula{layOut(list), comments}, nil
}

// List reads text[start:end] as one row.
func (r *Reader) List(text string, start, end int) (List, error) {
	list, _, err := r.read(text, start, end)
	return oneRow(list), err
}

func (r *Reader) read(text string, start, end int) (List, []Comment, error) {
	if end-start > MaxLength {
		return nil, nil, errLong
	}
	tokens, comments := lex(text, start, end)
	slices.Reverse(tokens)
	e := &expander{stack: tokens, macros: r.macros}
	e.define = func(name string, m macro) {
		if !r.owned {
			own := Macros{}
			maps.Copy(own, r.macros)
			r.macros, r.owned, e.macros = own, true, own
		}
		r.macros[name] = m
	}
	tokens, err := e.expand()
	if err != nil {
		return nil, nil, err
	}
	p := &parser{text: text, tokens: tokens}
	list := p.nest(p.list("", Italic))
	if p.tooDeep {
		return nil, nil, errDeep
	}
	return list, comments, nil
}

// A parser turns tokens into atoms.
type parser struct {
	text    string
	tokens  []token
	at      int
	depth   int
	tooDeep bool
	spaced  bool // a command for a space has just been passed
}

func (p *parser) peek() string {
	if p.at < len(p.tokens) {
		return p.tokens[p.at].text
	}
	return ""
}

func (p *parser) take(text string) bool {
	if p.peek() != text {
		return false
	}
	p.at++
	return true
}

// end returns the end of the last token taken.
func (p *parser) end() int { return p.tokens[p.at-1].end }

func (p *parser) descend() bool {
	if p.depth++; p.depth > MaxDepth {
		p.tooDeep, p.at = true, len(p.tokens)
	}
	return !p.tooDeep
}

func bad(why string, start, end int) Atom {
	return Atom{Kind: Bad, Text: why, Start: start, End: end, Core: end}
}

// list reads as far as the token closer. Its brackets are not yet nested.
func (p *parser) list(closer string, font Font) List {
	defer func() { p.depth-- }()
	if !p.descend() {
		return nil
	}
	list := List{}
	for p.at < len(p.tokens) {
		t := p.tokens[p.at]
		switch f, takesArgument, isFont := fontOf(t.text); {
		case t.text == closer:
			p.at++
			return list
		case isFont && !takesArgument:
			p.at++
			font = f
		case t.text == `\over` || t.text == `\choose`:
			p.at++
			a := Atom{Kind: Frac, Text: "frac", Body: p.row(list), Second: p.row(p.list(closer, font))}
			if t.text == `\choose` {
				a.Kind, a.Text = Binom, "binom"
			}
			a.Start, _ = append(list, Atom{Start: t.start}).Span()
			a.End, a.Core = p.end(), p.end()
			return List{a}
		case t.text == "^" || t.text == "_" || t.text == "'":
			list = p.script(list)
		case t.text[0] == 0xcc && accentOf(t.text) != "" && len(list) > 0:
			p.at++
			list[len(list)-1] = accented(accentOf(t.text), list[len(list)-1:], list[len(list)-1].Start, t.end)
		default:
			list = join(list, p.item(font, true))
		}
	}
	if closer != "" && len(p.tokens) > 0 {
		list = append(list, bad("a brace or an environment is not closed", p.end(), p.end()))
	}
	return list
}

// join appends atoms to list, making one word of upright letters, and one sign of pairs such as := and <=.
func join(list, atoms List) List {
	if n := len(list) - 1; n >= 0 && len(atoms) == 1 && list[n].joins && list[n].Bare() && atoms[0].joins && !atoms[0].Spaced {
		last := &list[n]
		last.Kind, last.Text, last.End, last.Core = Word, last.Text+atoms[0].Text, atoms[0].End, atoms[0].End
		return list
	}
	if n := len(list) - 1; n >= 0 && len(atoms) == 1 && list[n].Bare() && (list[n].Kind == Op || list[n].Kind == Rel) {
		last, a := &list[n], atoms[0]
		pair := last.Text + a.Text
		if a.Spaced && last.Text != `\not` && last.Text != "." {
			pair = ""
		}
		kind, text := Rel, ""
		switch pair {
		case ":=", "=:":
			text = pair
		case "==":
			text = "="
		case "<=":
			text = "≤"
		case ">=":
			text = "≥"
		case `\not=`:
			text = "≠"
		case `\not∈`:
			text = "∉"
		case "->":
			text = "→"
		case "<<", ">>":
			text = "≫"
		case "=>", "≤>":
			kind, text = Op, "⇒"
		case "..", "….":
			kind, text = Op, "…"
		}
		if text != "" {
			last.Kind, last.Text, last.End, last.Core = kind, text, a.End, a.End
			return list
		}
	}
	return append(list, atoms...)
}

// row finishes a list that stands inside something else.
func (p *parser) row(list List) List { return oneRow(p.nest(list)) }

// argument reads a group in braces, or one token.
func (p *parser) argument(font Font) List {
	defer func() { p.depth-- }()
	for silent()[p.peek()] {
		p.at++
	}
	switch {
	case !p.descend() || p.peek() == "" || p.peek() == "}":
		return List{bad("a command or a script lacks its argument", p.end(), p.end())}
	case p.take("{"):
		return p.list("}", font)
	}
	return p.item(font, false)
}

// raw takes a group in braces unread, and returns its text.
func (p *parser) raw() string {
	if !p.take("{") {
		if p.peek() == "" {
			return ""
		}
		p.at++
		return p.tokens[p.at-1].text
	}
	var b strings.Builder
	for depth := 1; p.at < len(p.tokens); {
		t := p.tokens[p.at]
		p.at++
		if t.spaced {
			b.WriteByte(' ')
		}
		switch t.text {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth == 0 {
			break
		}
		b.WriteString(t.text)
	}
	return b.String()
}

// script attaches the script or prime that comes next to the last atom of list.
func (p *parser) script(list List) List {
	t := p.tokens[p.at]
	p.at++
	var body List
	if t.text != "'" {
		body = p.row(p.argument(Italic))
	}
	if len(list) == 0 || list[len(list)-1].Kind >= tab || list[len(list)-1].Kind == opening {
		return append(list, bad("a script has nothing to stand on", t.start, p.end()))
	}
	a := &list[len(list)-1]
	a.End = p.end()
	for t.text == "^" && len(body) > 0 && (body[0].Is("′") || body[0].Is("'")) {
		a.Primes, body = a.Primes+1, body[1:]
	}
	switch {
	case t.text == "'" && a.Sup == nil:
		a.Primes++
	case t.text != "'" && len(body) == 0:
	case t.text == "_" && a.Sub == nil:
		a.Sub = body
	case t.text == "^" && a.Sup == nil:
		a.Sup = body
	case t.text == "'" && a.Kind != closing:
		*a = Atom{Kind: Group, Body: List{*a}, Primes: 1, Start: a.Start, End: a.End, Core: t.start}
	default:
		return append(list, bad("a double script needs braces", t.start, p.end()))
	}
	return list
}

func (p *parser) scriptFollows() bool {
	next := p.peek()
	return next == "^" || next == "_" || next == "'"
}

// item reads what the next token starts. A number runs on only if whole is set.
func (p *parser) item(font Font, whole bool) List {
	t := p.tokens[p.at]
	p.at++
	a := Atom{Text: t.text, Font: font, Spaced: t.spaced || p.spaced, Start: t.start, End: t.end, Core: t.end}
	p.spaced = false
	r, _ := utf8.DecodeRuneInString(t.text)
	m, known := meanings()[t.text]
	switch {
	case t.text == "{":
		return p.braced(p.list("}", font), a)
	case t.text == "}":
		return List{bad("a brace closes that was never opened", t.start, t.end)}
	case isDigit(t.text) || t.text == "." && whole && isDigit(p.peek()) && !p.tokens[p.at].spaced && !p.afterDot():
		a.Kind = Number
		if whole {
			a.Text = p.number(t.text)
			a.End, a.Core = p.end(), p.end()
		}
	case known:
		a.Kind, a.Text = m.kind, m.text
		if m.font != Italic && (font != Bold || m.font != Variant) {
			a.Font = m.font
		}
		if m.kind == newRow && p.peek() == "[" && !p.tokens[p.at].spaced {
			p.optional()
		}
	case silent()[t.text]:
		p.spaced = a.Spaced || listed(spaces, t.text)
		return nil
	case r == '\\':
		return p.command(a)
	case unicode.IsLetter(r):
		a.Kind, a.joins = Letter, font == Roman && r < utf8.RuneSelf
	default:
		a.Kind = Op
	}
	return List{a}
}

func (p *parser) afterDot() bool { return p.at >= 2 && p.tokens[p.at-2].text == "." }

func isDigit(text string) bool { return len(text) == 1 && '0' <= text[0] && text[0] <= '9' }

// number takes the rest of a number. Its thousands may be parted, as in 10{,}000 or 10\,000.
func (p *parser) number(text string) string {
	ahead := func(k int) string {
		if p.at+k >= len(p.tokens) || p.tokens[p.at+k].spaced {
			return ""
		}
		return p.tokens[p.at+k].text
	}
	thousand := func(k int) bool {
		return isDigit(ahead(k)) && isDigit(ahead(k+1)) && isDigit(ahead(k+2)) && !isDigit(ahead(k+3))
	}
	for {
		switch {
		case isDigit(ahead(0)), ahead(0) == "." && isDigit(ahead(1)) && !strings.Contains(text, "."):
			text += ahead(0)
			p.at++
		case ahead(0) == `\,` && thousand(1):
			p.at++
		case ahead(0) == "{" && ahead(1) == "," && ahead(2) == "}" && thousand(3):
			p.at += 3
		default:
			return text
		}
	}
}

// optional takes an argument in square brackets, if there is one.
func (p *parser) optional() List {
	if !p.take("[") {
		return nil
	}
	return p.row(p.list("]", Italic))
}

// braced returns what stood in braces, or after a command that changes only its
// looks. TeX shows no brackets, so it is one thing only under a script.
func (p *parser) braced(body List, whole Atom) List {
	if len(body) == 0 {
		return nil
	}
	for i := range body {
		body[i].joins = false
	}
	first, last := &body[0], &body[len(body)-1]
	if p.scriptFollows() {
		clash := p.peek() == "_" && last.Sub != nil || p.peek() != "_" && last.Sup != nil
		if row := p.row(slices.Clone(body)); clash || len(row) > 1 && whole.Text == "{" {
			return List{{Kind: Group, Body: row, Spaced: whole.Spaced, Start: whole.Start, End: p.end(), Core: p.end()}}
		}
	}
	first.Start, first.Spaced = whole.Start, whole.Spaced
	if last.End = p.end(); last.Bare() {
		last.Core = last.End
	}
	return body
}

// accented puts an accent on body, which makes a new letter of it.
func accented(accent string, body List, start, end int) Atom {
	a := Atom{Kind: Letter, Start: start, End: end, Core: end}
	if len(body) == 1 && body[0].Named() && (body[0].Sup == nil || accent != "bar") {
		b := body[0]
		a.Font, a.Sub, a.Sup, a.Primes = b.Font, b.Sub, b.Sup, b.Primes
		body = List{b.Stripped()}
	}
	a.Text = accent + "(" + body.Key() + ")"
	return a
}
