package book

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/markup/tex"
)

// An entry is what search.js knows of a section.
type entry struct {
	Address string `json:"address"`
	Page    string `json:"page"`
	IsSheet bool   `json:"isSheet"`
	Heading string `json:"heading"`

	Terms    []string `json:"terms,omitempty"`   // that it introduces
	Results  []string `json:"results,omitempty"` // that it derives
	Passages []string `json:"passages,omitempty"`
	Code     []string `json:"code,omitempty"`

	rows []string // of tables and derivations, which make worse extracts than prose
}

var (
	goString  = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\\n]|\\.)*"`)
	holdsTeX  = regexp.MustCompile(`\$|\\[a-zA-Z]{2}|^` + "`" + `[^\\]*[\\^_]`)
	numbering = regexp.MustCompile(`\\(?:tag|label)\*?\{[^}]*\}|\\(?:notag|nonumber|displaystyle)\b`)
	acronym   = regexp.MustCompile(`\b[a-z]?[A-Z]{2,}\b`)
	word      = regexp.MustCompile(`[\pL\pN]+`)
)

// read adds an element to the entry, and reports whether that is the end of it, or its children are still to be read.
func (e *entry) read(n *html.Node) (done bool) {
	switch {
	case dom.Is(n, "details") && !dom.HasClass(n, "cell"): // a search must not give a hint away
	case dom.Is(n, "pre"):
		code := goString.ReplaceAllStringFunc(text(n), func(literal string) string {
			if holdsTeX.MatchString(literal) {
				return `"…"`
			}
			return literal
		})
		for line := range strings.Lines(code) {
			e.Code = append(e.Code, strings.TrimSpace(line))
		}
	case dom.HasClass(n, "result"):
		e.Results = append(e.Results, searchable(text(n)))
	case dom.HasClass(n.Parent, "crib-derivation"):
		if _, row, ok := strings.Cut(text(n), formulaMark); ok { // without its number and tick
			e.rows = append(e.rows, searchable(formulaMark+row))
		}
	case dom.Is(n, "tr"):
		var cells []string
		for cell := range n.ChildNodes() {
			if words := searchable(text(cell)); words != "" {
				cells = append(cells, words)
			}
		}
		e.rows = append(e.rows, strings.Join(cells, " · "))
	case dom.Is(n, "p", "li", "h4"):
		e.Passages = append(e.Passages, searchable(text(n)))
		e.Terms = append(e.Terms, introduced(n)...)
	case dom.Is(n, "img") && dom.Get(n, "alt") != "", dom.Get(n, "role") == "img":
		e.Passages = append(e.Passages, "Figure: "+dom.Get(n, "alt")+dom.Get(n, "aria-label"))
	default:
		return false
	}
	return true
}

// introduced returns the terms that a passage introduces: what it emphasises, and what a displayed formula defines.
func introduced(passage *html.Node) []string {
	var terms []string
	for n := range passage.Descendants() {
		switch {
		case dom.Is(n, "em", "strong", "dfn"):
			terms = append(terms, searchable(text(n)))
		case dom.HasClass(n, "math") && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "data-display" }):
			if left, _, ok := strings.Cut(text(n.FirstChild), "="); ok && len(tex.Words(left)) == 1 {
				terms = append(terms, tex.Words(left)[0])
			}
		}
	}
	return terms
}

// acronyms returns those that the section explains: as the initials of a term that
// it introduces, or in brackets after the words that they stand for.
func (e *entry) acronyms() []string {
	prose := strings.Join(e.Passages, " ")
	var found []string
	for _, at := range acronym.FindAllStringIndex(prose, -1) {
		short, before := prose[at[0]:at[1]], prose[max(0, at[0]-200):at[0]]
		letters := strings.ToLower(short)
		explained := strings.HasSuffix(before, "(") && strings.HasSuffix(initials(before), letters) ||
			slices.ContainsFunc(e.Terms, func(term string) bool { return initials(term) == letters })
		if explained && !slices.Contains(found, short) {
			found = append(found, short)
		}
	}
	return found
}

func initials(text string) string {
	var letters []rune
	for _, w := range word.FindAllString(strings.ToLower(text), -1) {
		letters = append(letters, []rune(w)[0])
	}
	return string(letters)
}

// searchable puts text on one line, and after each formula's source the words by which it may be found.
func searchable(text string) string {
	return strings.Join(strings.Fields(markedFormula.ReplaceAllStringFunc(text, func(marked string) string {
		source := numbering.ReplaceAllString(strings.Trim(marked, formulaMark), "")
		return formulaMark + source + wordsMark + strings.Join(tex.Words(source), " ") + formulaMark
	})), " ")
}

// addIndex stores the text for searching. It is a script because a page opened from a file may not fetch.
func (s Site) addIndex(pages []*page) error {
	entries := []entry{}
	for _, p := range pages {
		for _, sec := range p.Sections {
			e := sec.entry
			e.Address, e.Page, e.IsSheet = p.Path+"#"+sec.ID, p.Label+" · "+p.Title, p.IsSheet
			e.Passages = slices.Concat(e.Passages, e.rows)
			e.Terms = slices.Concat(e.Terms, e.acronyms())
			entries = append(entries, e)
		}
	}
	data, err := json.Marshal(entries)
	s["assets/sections.js"] = fmt.Appendf(nil, "const sections = %s;\n", data)
	return err
}
