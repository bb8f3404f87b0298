// Package page finds the formulas, the let blocks and the prose in a Markdown
// text or a LaTeX document.
package page

import (
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// A Kind is a kind of block.
type Kind int

// The kinds of block.
const (
	Formula  Kind = iota
	Let           // a let block
	Macro         // a \newcommand that stands outside any formula
	Unclosed      // the opening of a displayed formula that never ends
)

// A Block is a part of the text that is not prose.
type Block struct {
	Kind Kind
	Span      // with its delimiters
	Body Span // without them

	Display       bool
	Before, After string // the nearest prose on each side
	// Paragraph counts the paragraphs. One runs on over a displayed formula,
	// and over a blank line in the middle of a sentence.
	Paragraph int

	Items  []Span // of a let block, without their bullets
	Closed bool   // whether a let block has its closing fence
}

// A Page is a text, taken apart.
type Page struct {
	// Text is the text with blanks in place of code, comments and the marks of
	// a quotation. Every offset is the same as in the original.
	Text   string
	Blocks []Block
	lines  []int // where each starts
}

// Line returns the number, from 1, of the line that holds an offset.
func (p *Page) Line(offset int) int { return sort.SearchInts(p.lines, offset+1) }

// LineEnd returns the end of the line that holds an offset.
func (p *Page) LineEnd(offset int) int {
	if n := p.Line(offset); n < len(p.lines) {
		return p.lines[n]
	}
	return len(p.Text)
}

// Markdown takes a Markdown text apart.
func Markdown(text string) *Page { return find(text, false) }

// TeX takes a LaTeX document apart.
func TeX(text string) *Page { return find(text, true) }

func find(text string, tex bool) *Page {
	s := &scanner{src: text, out: []byte(text), tex: tex, found: map[string]int{}}
	s.scan()
	p := &Page{Text: string(s.out), Blocks: s.blocks, lines: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			p.lines = append(p.lines, i+1)
		}
	}
	p.addProse()
	return p
}

// nearby is how many bytes of prose on each side of a formula may bear on it.
const nearby = 400

func (p *Page) addProse() {
	paragraph, from := 0, 0
	for i := range p.Blocks {
		b := &p.Blocks[i]
		gap := p.Text[from:b.Start]
		if cut := lastBreak(gap, b.Display); cut >= 0 {
			paragraph++
			gap = gap[cut:]
		}
		b.Before, b.Paragraph = gap[max(0, len(gap)-nearby):], paragraph
		end := len(p.Text)
		if i+1 < len(p.Blocks) {
			end = p.Blocks[i+1].Start
		}
		b.After = p.Text[b.End:min(end, b.End+nearby)]
		if b.Kind == Let {
			paragraph++
		}
		from = b.End
	}
}

var bullet = regexp.MustCompile(`^\s*([-*+]\s|\d+[.)]\s|#+\s|\\item\b)`)

// lastBreak returns where the last paragraph that starts in gap does so, or -1.
// The gap runs up to a formula.
func lastBreak(gap string, display bool) int {
	cut, at, blank := -1, 0, false
	for i, line := range strings.Split(gap, "\n") {
		words := strings.TrimSpace(line)
		first, _ := utf8.DecodeRuneInString(words)
		last := at+len(line) == len(gap)
		switch {
		case i == 0:
		case words == "" && !last:
			blank = true
		case bullet.MatchString(line):
			cut, blank = at, false
		case blank && words == "":
			if !display && !openEnded(gap[:at]) {
				cut = at
			}
		case blank && !unicode.IsLower(first):
			cut, blank = at, false
		default:
			blank = false
		}
		at += len(line) + 1
	}
	return cut
}

// openEnded reports whether prose stops in the middle of a sentence.
func openEnded(prose string) bool {
	prose = strings.TrimSpace(prose)
	return prose != "" && !strings.HasSuffix(prose, ".")
}
