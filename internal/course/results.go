package course

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
)

// A Result is a derivation that is named on its opening line: "::: derivation NAME: STATEMENT".
type Result struct {
	Name, Statement string // Markdown; the statement may be empty
	Cell            string // the id of the lesson's cell that derives it
}

// title returns what follows the kind on a block's opening line.
func (b block) title() string { return strings.TrimSpace(b.id + " " + b.rest) }

// Results returns the lesson's named results, in order.
func (c *Chapter) Results() []Result {
	cells := c.cellsTagged(DerivationTag)
	var results []Result
	for _, b := range c.lesson {
		if b.kind != derivation {
			continue
		}
		if name, statement, _ := strings.Cut(b.title(), ": "); name != "" {
			results = append(results, Result{name, statement, cells[0].ID})
		}
		cells = cells[1:]
	}
	return results
}

func (c *Chapter) cellsTagged(tag string) []notebook.Cell {
	return slices.DeleteFunc(c.Notebook(Lesson).Cells, func(cell notebook.Cell) bool { return !slices.Contains(cell.Metadata.Tags, tag) })
}

// link returns the address of one of the lesson's cells, from a notebook beside it.
func (c *Chapter) link(cell string) string { return c.Name + ".ipynb#cell-id=" + cell }

// resultsIndex returns the Markdown cells that list the named results, or nil if there are none.
func (c *Course) resultsIndex() []string {
	var cells []string
	for _, ch := range c.Chapters {
		var list strings.Builder
		for _, r := range ch.Results() {
			fmt.Fprintf(&list, "\n- [%s](%s)", r.Name, ch.link(r.Cell))
			if r.Statement != "" {
				fmt.Fprintf(&list, ": %s.", strings.TrimSuffix(r.Statement, "."))
			}
		}
		if title, _, _ := strings.Cut(ch.Title, ": "); list.Len() > 0 {
			cells = append(cells, fmt.Sprintf("## %.2s. %s\n%s", ch.Name, title, &list))
		}
	}
	if cells == nil {
		return nil
	}
	return slices.Insert(cells, 0, "# Index of results\n\nEach result links to its derivation, which gives its symbols and what it assumes.")
}

// A Reference is a notebook of Markdown that is made from all the lessons, and lies beside them.
type Reference struct {
	Path     string
	Notebook *notebook.Notebook
}

// References returns the page of notation and the index of results, or those of them that would list anything.
func (c *Course) References() []Reference {
	var all []Reference
	add := func(name string, cells []string) {
		nb := &notebook.Notebook{Major: 4, Minor: 5, Metadata: notebook.Metadata{
			Kernelspec: map[string]any{"name": KernelName, "display_name": KernelTitle, "language": "go"},
		}}
		for i, text := range cells {
			nb.Cells = append(nb.Cells, newCell(notebook.Markdown, fmt.Sprintf("%s-%d", prose, i+1), text))
		}
		if cells != nil {
			all = append(all, Reference{Lesson.Path(name), nb})
		}
	}
	add("notation", c.notationIndex())
	add("results", c.resultsIndex())
	return all
}
