package tex

import (
	"slices"
	"strings"
	"unicode"
)

// command reads a command that takes arguments. The atom a holds its name and its place.
func (p *parser) command(a Atom) List {
	name, font := a.Text, a.Font
	done := func(kind Kind, text string) List {
		a.Kind, a.Text, a.End, a.Core = kind, text, p.end(), p.end()
		return List{a}
	}
	if f, takesArgument, ok := fontOf(name); ok {
		if !takesArgument {
			return nil
		}
		p.take("*")
		return p.braced(p.argument(f), a)
	}
	if accent := accentOf(name); accent != "" {
		letter := accented(accent, p.row(p.argument(font)), a.Start, p.end())
		letter.Spaced = a.Spaced
		return List{letter}
	}
	switch name {
	case `\frac`, `\tfrac`, `\dfrac`, `\cfrac`, `\nicefrac`, `\sfrac`:
		a.Body, a.Second = p.row(p.argument(font)), p.row(p.argument(font))
		return done(Frac, "frac")
	case `\binom`, `\tbinom`, `\dbinom`:
		a.Body, a.Second = p.row(p.argument(font)), p.row(p.argument(font))
		return done(Binom, "binom")
	case `\sqrt`:
		a.Second = p.optional()
		if p.take("(") {
			a.Body = p.row(p.list(")", font))
		} else {
			a.Body = p.row(p.argument(font))
		}
		return done(Root, "sqrt")
	case `\left`, `\right`:
		return p.sizedBracket(a)
	case `\abs`, `\norm`:
		a.Body, a.Close = p.row(p.argument(font)), "|"
		if name == `\norm` {
			a.Close = "‖"
		}
		return done(Group, a.Close)
	case `\text`, `\textrm`, `\textit`, `\textbf`, `\textsf`, `\texttt`, `\textsc`, `\textnormal`, `\textup`, `\mbox`, `\hbox`:
		return p.prose(a)
	case `\intertext`, `\shortintertext`:
		list := done(Prose, p.raw())
		return List{{Kind: newRow, Start: a.Start, End: a.Start}, list[0], {Kind: newRow, Start: a.End, End: a.End}}
	case `\label`, `\tag`, `\eqref`, `\ref`, `\phantom`, `\hphantom`, `\vphantom`, `\color`, `\vspace`, `\cite`, `\require`:
		p.take("*")
		p.raw()
		p.spaced = true
		return nil
	case `\hspace`:
		p.take("*")
		if size := p.raw(); strings.Contains(size, "-") || strings.HasSuffix(size, "pt") || strings.HasSuffix(size, "mm") {
			return nil
		}
		return done(gap, "")
	case `\textcolor`, `\colorbox`, `\cancelto`:
		p.raw()
		return p.braced(p.argument(font), a)
	case `\boxed`, `\cancel`, `\bcancel`, `\xcancel`, `\mathop`, `\mathrel`, `\mathbin`, `\mathord`, `\smash`, `\ensuremath`,
		`\lefteqn`, `\mathclap`, `\mathrlap`, `\mathllap`, `\shoveleft`, `\shoveright`:
		return p.braced(p.argument(font), a)
	case `\substack`:
		body := p.argument(font)
		for i := range body {
			if body[i].Kind == newRow {
				body[i].Kind, body[i].Text = Op, ","
			}
		}
		return body
	case `\underbrace`, `\overbrace`, `\underbracket`, `\overbracket`:
		a.Body = p.row(p.argument(font))
		if p.take("_") || p.take("^") {
			p.argument(font)
		}
		if len(a.Body) == 0 || a.Body.Index("+", "-") == 0 || a.Body.HasRelation() || a.Body.Index("+", "-") < 0 && !p.scriptFollows() {
			return p.braced(a.Body, a)
		}
		return done(Group, "")
	case `\overset`, `\stackrel`, `\underset`:
		return p.stacked(a)
	case `\xrightarrow`:
		p.optional()
		p.raw()
		return done(Rel, "→")
	case `\begin`:
		return p.environment(a)
	case `\end`:
		p.raw()
		return done(Bad, "an environment ends that was never begun")
	}
	a.Kind = Op
	return List{a}
}

func (p *parser) sizedBracket(a Atom) List {
	if p.peek() == "" {
		return List{bad(a.Text+" lacks its bracket", a.Start, a.End)}
	}
	a.Kind = opening
	if a.Text == `\right` {
		a.Kind = closing
	}
	a.Text = p.peek()
	p.at++
	if m, ok := meanings()[a.Text]; ok {
		a.Text = m.text
	}
	switch a.Text {
	case "<":
		a.Text = "⟨"
	case ">":
		a.Text = "⟩"
	}
	a.sized, a.End, a.Core = true, p.end(), p.end()
	return List{a}
}

// prose reads a \text, which is a name if it is one word that joins nothing.
func (p *parser) prose(a Atom) List {
	bold := a.Text == `\textbf`
	text := p.raw()
	a.Kind, a.Text, a.Font, a.End, a.Core = Prose, text, Roman, p.end(), p.end()
	word := strings.TrimSuffix(strings.TrimSpace(text), ".")
	switch {
	case word == "":
		p.spaced = true
		return nil
	case listed(connectives, strings.ToLower(word)) && word != "IS" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }):
	case len(word) == 1:
		a.Kind, a.Text = Letter, word
		if bold {
			a.Font = Bold
		}
	case text[0] != ' ' || strings.HasPrefix(word, "const"):
		a.Kind, a.Text = Word, word
	}
	return List{a}
}

// stacked reads \overset and its like. A note over a relation is kept as its Body.
func (p *parser) stacked(a Atom) List {
	note := p.row(p.argument(Italic))
	base := p.argument(a.Font)
	if len(base) != 1 {
		return p.braced(base, a)
	}
	b := base[0]
	b.Start, b.End, b.Core = a.Start, p.end(), p.end()
	switch key := strings.ToLower(note.Key()); {
	case b.Is("=") && (strings.HasPrefix(key, "def") || key == "δ"):
		b.Text = "≡"
	case b.Kind == Rel:
		b.Body = note
	case a.Text == `\underset` && b.Kind != Letter:
		b.Sub = note
	case b.Named():
		b.Text = "over" + key + "(" + b.Text + ")"
	}
	return List{b}
}

func (p *parser) environment(a Atom) List {
	name := strings.TrimSuffix(strings.TrimSpace(p.raw()), "*")
	if listed("array alignat alignedat subarray tabular", name) {
		p.raw()
	} else if p.peek() == "[" && p.at+2 < len(p.tokens) && p.tokens[p.at+2].text == "]" && listed("t b c r l", p.tokens[p.at+1].text) {
		p.optional()
	}
	body := p.list(`\end`, a.Font)
	p.raw()
	a.End, a.Core = p.end(), p.end()
	isMatrix, isCases := strings.HasSuffix(name, "matrix"), strings.HasSuffix(name, "cases")
	if !isMatrix && !isCases && name != "array" {
		return body
	}
	a.Kind, a.Text, a.Rows = Table, "matrix", p.cells(body)
	if !isMatrix && p.isSystem(a.Rows, name) {
		return body
	}
	switch name {
	case "cases", "dcases":
		a.Text = "cases"
	case "vmatrix":
		return List{{Kind: Group, Text: "|", Close: "|", Body: List{a}, Start: a.Start, End: a.End, Core: a.End}}
	}
	return List{a}
}

// isSystem reports whether the rows of an array or of cases are equations, and not values.
func (p *parser) isSystem(rows [][]List, name string) bool {
	if len(rows) == 0 {
		return false
	}
	row := rows[0]
	if name == "array" && len(row) > 1 && len(row[1]) > 0 && row[1][0].Kind == Rel {
		return true
	}
	return row[0].HasRelation() && !slices.ContainsFunc(row[0], func(a Atom) bool { return a.Kind == Prose || a.Is(",") })
}

func (p *parser) cells(body List) [][]List {
	var rows [][]List
	var row []List
	from := 0
	for i := 0; i <= len(body); i++ {
		if i < len(body) && body[i].Kind != tab && body[i].Kind != newRow {
			continue
		}
		row = append(row, p.row(slices.Clone(body[from:i])))
		from = i + 1
		if i == len(body) || body[i].Kind == newRow {
			if len(row) > 1 || len(row[0]) > 0 {
				rows = append(rows, row)
			}
			row = nil
		}
	}
	return rows
}
