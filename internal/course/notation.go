package course

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cribbook/crib/internal/markup/tex"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// A use is one meaning of a symbol, with the places that give it.
type use struct {
	symbol  string // LaTeX, without arguments or subscripts
	letter  rune   // that it is filed under, as written
	written string // Markdown: the symbols of its item, and their kind or definition
	words   string
	links   []string
}

var (
	inlineFormula = regexp.MustCompile(`\$([^$]+)\$`)
	// afterSymbol matches from a symbol's first argument, subscript or power.
	afterSymbol = regexp.MustCompile(`\s*[(_^'].*`)
	braces      = strings.NewReplacer("{", " ", "}", " ")
)

// uses lists what the lessons' let blocks give a meaning in words. It leaves
// out conditions and cases, which have no symbol, and functions from Go.
func (c *Course) uses() []*use {
	var all []*use
	for _, ch := range c.Chapters {
		for _, cell := range ch.cellsTagged(NotationTag) {
			for _, let := range formula.Lets(Mathematics(cell)) {
				for _, item := range let.Items {
					if item.Words != "" && !strings.Contains(item.Symbols, `\mathtt`) {
						all = addUses(all, item, fmt.Sprintf("[%.2s](%s)", ch.Name, ch.link(cell.ID)))
					}
				}
			}
		}
	}
	return all
}

func addUses(all []*use, item formula.Item, link string) []*use {
	written := item.Symbols
	switch {
	case strings.HasPrefix(item.Kind, "$"):
		written = strings.TrimSuffix(written, "$") + " " + item.Kind[1:]
	case item.Kind != "" && item.Kind != "from Go":
		written += ": " + item.Kind
	}
	for _, m := range inlineFormula.FindAllStringSubmatch(item.Symbols, -1) {
		symbol := afterSymbol.ReplaceAllString(m[1], "")
		letters := []rune(tex.Letters(symbol))
		if len(letters) == 0 || strings.Count(symbol, "{") != strings.Count(symbol, "}") {
			symbol, letters = m[1], append(letters, '?')
		}
		i := slices.IndexFunc(all, func(u *use) bool {
			return spelling(u.symbol) == spelling(symbol) && u.written == written && u.words == item.Words
		})
		if i < 0 {
			all = append(all, &use{symbol, letters[0], written, item.Words, []string{link}})
		} else if last := all[i].links[len(all[i].links)-1]; last[:3] != link[:3] { // one link for each chapter
			all[i].links = append(all[i].links, link)
		}
	}
	return all
}

// spelling is the same for \mathbf x and \mathbf{x}.
func spelling(symbol string) string { return strings.Join(strings.Fields(braces.Replace(symbol)), " ") }

// notationIndex returns the Markdown cells that list the symbols in alphabetical order, or nil if there are none.
func (c *Course) notationIndex() []string {
	uses := c.uses()
	if uses == nil {
		return nil
	}
	slices.SortStableFunc(uses, func(a, b *use) int {
		return cmp.Or(cmp.Compare(tex.Base(a.letter), tex.Base(b.letter)), cmp.Compare(b.letter, a.letter),
			cmp.Compare(len(spelling(a.symbol)), len(spelling(b.symbol))), cmp.Compare(spelling(a.symbol), spelling(b.symbol)))
	})
	cells := []string{"# Notation\n\nA symbol can mean different things in different chapters, or even in one, so it has a row for each use. " +
		"The chapter's number links to where that use begins."}
	var alphabet, symbol string
	for _, u := range uses {
		if a := alphabetOf(u.letter); a != alphabet {
			alphabet = a
			cells = append(cells, "## "+a+"\n\n| Symbol | Chapter | Meaning |\n|:--|:--|:--|")
		}
		first := "$" + u.symbol + "$"
		if spelling(u.symbol) == symbol {
			first = ""
		}
		symbol = spelling(u.symbol)
		meaning := u.words
		if u.written != "$"+u.symbol+"$" {
			meaning = u.written + ", " + meaning
		}
		meaning = strings.TrimPrefix(meaning, "$"+u.symbol+"$: ")
		cells[len(cells)-1] += fmt.Sprintf("\n| %s | %s | %s |", first, strings.Join(u.links, ", "), ticks.TableCell(meaning))
	}
	return cells
}

func alphabetOf(letter rune) string {
	switch {
	case unicode.Is(unicode.Latin, letter):
		return "Latin letters"
	case unicode.Is(unicode.Greek, letter):
		return "Greek letters"
	}
	return "Other symbols"
}
