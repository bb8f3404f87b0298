package course

import (
	"fmt"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
)

// A Kind is one of a chapter's three notebooks, named for the folder that holds it.
type Kind string

// The kinds of notebook.
const (
	Lesson   Kind = "notebooks"
	Sheet    Kind = "exercises"
	Solution Kind = "solutions"
)

// Kinds lists every Kind.
var Kinds = []Kind{Lesson, Sheet, Solution}

// Path returns where the built notebook lives.
func (k Kind) Path(chapter string) string { return string(k) + "/" + chapter + ".ipynb" }

// Source returns the Markdown file that the notebook is built from.
func (k Kind) Source(chapter string) string {
	if k == Sheet {
		k = Solution
	}
	return string(k) + "/src/" + chapter + ".md"
}

// The Jupyter kernel that the notebooks ask for, and what Jupyter's menus call it.
const (
	KernelName  = "crib"
	KernelTitle = "Go (Crib)"
)

// How the headings of a chapter's exercises and of its solution begin.
const (
	SheetHeading    = "# Exercises"
	SolutionHeading = "# Solutions"
)

// FailsTag marks a cell whose derivation or check is meant to fail.
const FailsTag = "fails"

// Notebook lays the chapter out as a notebook with no outputs. An answer's cell
// has its exercise's id, both as the cell's id and as nbgrader's.
func (c *Chapter) Notebook(kind Kind) *notebook.Notebook {
	nb, _ := c.layOut(kind)
	return nb
}

// Origin returns the file and the line from which a cell of the notebook starts, counting cells from 0.
func (c *Chapter) Origin(kind Kind, cell int) (file string, line int) {
	if _, origins := c.layOut(kind); cell < len(origins) {
		return origins[cell].file, origins[cell].line
	}
	return kind.Source(c.Name), 1
}

// layOut returns the notebook, and the block that each cell comes from.
func (c *Chapter) layOut(kind Kind) (nb *notebook.Notebook, origins []block) {
	nb = &notebook.Notebook{Cells: []notebook.Cell{}, Major: 4, Minor: 5, Metadata: notebook.Metadata{
		Crib:         &notebook.Stamp{Chapter: c.Name, Course: c.CourseID(), Format: notebook.Format, Kind: string(kind)},
		Kernelspec:   map[string]any{"name": KernelName, "display_name": KernelTitle, "language": "go"},
		LanguageInfo: map[string]any{"name": "go", "file_extension": ".go", "mimetype": "text/x-go"},
	}}
	blocks := c.sheet
	if kind == Lesson {
		blocks = c.lesson
	}
	lets := 0
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		plainID, before := fmt.Sprintf("%s-%d", b.kind, len(nb.Cells)+1), len(nb.Cells)
		switch b.kind {
		case notation:
			nb.Cells = append(nb.Cells, newCell(notebook.Markdown, fmt.Sprintf("%s-%d", prose, len(nb.Cells)+1), b.text))
		case prose:
			if rest, ok := strings.CutPrefix(b.text, SheetHeading); ok && kind == Solution && i == 0 {
				b.text = SolutionHeading + rest
			}
			nb.Cells = append(nb.Cells, newCell(notebook.Markdown, plainID, forReaders(b.text)))
		case let:
			if kind == Lesson {
				lets++
				nb.Cells = append(nb.Cells, notationCell(plainID, b, lets))
			} else if table := notationTable(b.text); table != "" && !c.released {
				nb.Cells = append(nb.Cells, newCell(notebook.Markdown, fmt.Sprintf("%s-%d", prose, len(nb.Cells)+1), table))
			}
		case derivation:
			nb.Cells = append(nb.Cells, derivationCell(plainID, b, lets))
		case hint:
			var hints []string
			for ; i < len(blocks) && blocks[i].kind == hint; i++ {
				hints = append(hints, forReaders(blocks[i].text))
			}
			i--
			nb.Cells = append(nb.Cells, newCell(notebook.Markdown, plainID, unfold(hints, 1)))
		case cell:
			code := newCell(notebook.Code, plainID, b.text)
			if b.id == FailsTag {
				code.Metadata.Tags = []string{FailsTag}
			}
			nb.Cells = append(nb.Cells, code)
		case worked:
			if kind == Solution {
				nb.Cells = append(nb.Cells, newCell(notebook.Code, fmt.Sprintf("%s-%d", cell, len(nb.Cells)+1), b.text))
			}
		case given:
			nb.Cells = append(nb.Cells, gradedCell(notebook.Code, b.text, notebook.NBGrader{GradeID: b.id, Locked: true}))
		case answer:
			nb.Cells = append(nb.Cells, c.exerciseCells(c.Exercise(b.id), kind)...)
		case written:
			nb.Cells = append(nb.Cells, questionCell(c.Question(b.id), kind), c.questionCheck(b.id))
		}
		for range nb.Cells[before:] {
			origins = append(origins, b)
		}
	}
	if kind != Lesson && c.CourseID() != BuiltInID {
		nb.Metadata.Crib.Cells = handedOut(nb)
	} else if kind == Sheet {
		nb.Cells = append(nb.Cells, newCell(notebook.Markdown, "origin", fmt.Sprintf(
			"---\n*Generated from `%s`. For the worked answers, run `crib solution %s` in a terminal (File → New → Terminal).*", kind.Source(c.Name), c.Name)))
	}
	return nb, origins
}

func (c *Chapter) exerciseCells(e *Exercise, kind Kind) []notebook.Cell {
	code := e.Starter
	if kind == Solution {
		code = e.Solution
	}
	call := fmt.Sprintf("%%%%\nshow.Check(%s.%s, %s)", c.Checks, e.Func, e.Func)
	if c.CourseID() != BuiltInID { // the built-in course has a package of this name too
		call = fmt.Sprintf("import (%q; %q)\n%s", c.ChecksPath(), Module+"/pkg/show", call)
	}
	return []notebook.Cell{
		gradedCell(notebook.Code, code, notebook.NBGrader{GradeID: e.ID, Solution: true}),
		gradedCell(notebook.Code, call, notebook.NBGrader{GradeID: e.ID + "-check", Grade: true, Locked: true, Points: float64(e.Marks())}),
	}
}

func questionCell(q *Question, kind Kind) notebook.Cell {
	text := WrittenStub
	if kind == Solution {
		text = q.Answer + "\n\n**Mark scheme**\n"
		for _, item := range q.Scheme {
			text += fmt.Sprintf("\n- **%d** for %s", item.Marks, item.Text)
		}
	}
	return gradedCell(notebook.Markdown, text, notebook.NBGrader{GradeID: q.ID, Grade: true, Solution: true, Points: float64(q.Marks())})
}

// questionCheck returns the cell that checks a written answer. It carries no marks, and needs no other cell to have run.
func (c *Chapter) questionCheck(id string) notebook.Cell {
	name := id
	if c.CourseID() != BuiltInID {
		name = c.Course + "/" + id
	}
	call := fmt.Sprintf("import %q\n%%%%\nshow.Written(%q) // run this to check the mathematics in your answer", Module+"/pkg/show", name)
	return gradedCell(notebook.Code, call, notebook.NBGrader{GradeID: id + "-check", Locked: true})
}

// IsCheck reports whether a cell is the check under an answer. In the solutions, its output shows that answer.
func IsCheck(c notebook.Cell) bool { return strings.HasSuffix(c.Role(), "-check") }

func newCell(cellType, id, source string) notebook.Cell {
	return notebook.Cell{Type: cellType, ID: id, Source: notebook.Text(source)}
}

func gradedCell(cellType, source string, role notebook.NBGrader) notebook.Cell {
	role.Schema = 3
	c := newCell(cellType, role.GradeID, source)
	c.Metadata = notebook.CellMetadata{NBGrader: &role, Deletable: new(false)}
	if role.Locked {
		c.Metadata.Editable = new(false)
	}
	return c
}

// unfold nests the hints, so that each is reached only through the one before.
func unfold(hints []string, number int) string {
	if len(hints) == 0 {
		return ""
	}
	body := strings.TrimSpace(hints[0] + "\n\n" + unfold(hints[1:], number+1))
	return fmt.Sprintf("<details><summary>Hint %d</summary>\n\n%s\n\n</details>", number, body)
}
