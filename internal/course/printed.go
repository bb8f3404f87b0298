package course

import (
	"regexp"
	"slices"

	"github.com/cribbook/crib/internal/notebook"
)

// notebookOnly matches words that make sense in Jupyter alone, such as "Run this cell first."
var notebookOnly = regexp.MustCompile(`(?s)<span class="notebook">(.*?)</span>`)

// Printed returns the cells of [Chapter.Notebook] in their order, as a book has them: without the words for Jupyter alone.
func (c *Chapter) Printed(kind Kind) []notebook.Cell {
	without := func(blocks []block) []block {
		blocks = slices.Clone(blocks)
		for i, b := range blocks {
			if b.kind == prose || b.kind == hint {
				blocks[i].text = notebookOnly.ReplaceAllString(b.text, "")
			}
		}
		return blocks
	}
	printed := *c
	printed.lesson, printed.sheet = without(c.lesson), without(c.sheet)
	return printed.Notebook(kind).Cells
}
