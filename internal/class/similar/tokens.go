package similar

import (
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cribbook/crib/internal/markup"
)

// A Kind is a kind of answer. Each is compared apart.
type Kind string

// The kinds of answer.
const (
	Code    Kind = "code"
	Writing Kind = "writing"
)

// A span is a stretch of a text, in bytes.
type span struct{ start, end int }

// A term is one token of an answer.
type term struct {
	span
	text   string
	name   bool // its author chose it, and a copier may change it
	weight int  // its part of a gram's length
}

// clauses splits a text into statements or sentences. No gram crosses from one to the next, so their order does not matter.
func (k Kind) clauses(text string) [][]term {
	if k == Code {
		return statements(text)
	}
	return sentences(text)
}

// statements reads Go, even if it does not compile. It drops comments and layout.
func statements(text string) [][]term {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, 0)
	all, last := [][]term{nil}, token.ILLEGAL
	for {
		pos, tok, lit := s.Scan()
		switch tok {
		case token.EOF:
			return all
		case token.SEMICOLON, token.LBRACE, token.RBRACE:
			all = append(all, nil)
			continue
		}
		if lit == "" {
			lit = tok.String()
		}
		start := file.Offset(pos)
		t := term{span: span{start, min(start+len(lit), len(text))}, text: lit, weight: 2}
		switch tok {
		case token.IDENT:
			t.name = types.Universe.Lookup(lit) == nil && (last != token.PERIOD || !token.IsExported(lit))
		case token.INT, token.FLOAT:
			if x, err := strconv.ParseFloat(lit, 64); err == nil {
				t.text = strconv.FormatFloat(x, 'g', -1, 64)
			}
		case token.STRING:
			t.text = `""`
		}
		all[len(all)-1], last = append(all[len(all)-1], t), tok
	}
}

var (
	// writingToken matches a pasted picture, the end of a sentence, a command of LaTeX, a word or a symbol.
	writingToken = regexp.MustCompile(`!\[[^\]\n]{0,200}\]\([^)\s]*\)|[.?!](?:\s|$)|\n\s*\n|\\[a-zA-Z]+|\\.|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\pL\pM]+|\pN+|\S`)
	// layout matches what changes only how writing looks.
	layout = regexp.MustCompile(`^(?:[${}*#&,;:~"'’>` + "`" + `]|!\[.*|\\[^a-zA-Z]|\\(?:left|right|[bB]igg?[lr]?|q?quad|math(?:bf|rm|bb|cal|it)|boldsymbol|text|operatorname|displaystyle))$`)
)

// sentences reads Markdown. Mathematics is alike by nature, so it takes three of its symbols to weigh as much as a word.
func sentences(text string) [][]term {
	all, formulas := [][]term{nil}, markup.Formulas(text)
	for _, at := range writingToken.FindAllStringIndex(text, -1) {
		for len(formulas) > 0 && formulas[0].End <= at[0] {
			formulas = formulas[1:]
		}
		t := term{span: span{at[0], at[1]}, text: strings.TrimSpace(text[at[0]:at[1]]), weight: 1}
		first, _ := utf8.DecodeRuneInString(t.text)
		switch {
		case t.text == "" || strings.Contains(".?!", t.text):
			all = append(all, nil)
			continue
		case layout.MatchString(t.text):
			continue
		case unicode.IsLetter(first) && (len(formulas) == 0 || at[0] < formulas[0].Start):
			t.text, t.weight = strings.ToLower(t.text), 3
		default:
			t.text = strings.Replace(t.text, `\var`, `\`, 1) // \varphi is \phi
		}
		all[len(all)-1] = append(all[len(all)-1], t)
	}
	return all
}
