// Package verify puts the files that people write in front of the formula
// checker: Markdown, LaTeX and notebooks. It says where each verdict belongs.
package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/written"
	"github.com/cribbook/crib/pkg/formula"
)

// MaxText is the size of the largest Markdown or LaTeX file that is read.
const MaxText = 10 << 20

// A Section is a text that was checked in one piece: a file, a cell or a written answer.
type Section struct {
	Text     string
	TeX      bool // Text is a LaTeX document, and not Markdown
	Report   *formula.Report
	Question *course.Question // that it answers, or nil

	Attachments markup.Attachments
	Macros      []string // formulas from elsewhere whose definitions it uses

	cells []start
}

// A start says that a line of a section's text is a line of a notebook's cell, and so on down.
type start struct{ line, cell, cellLine int }

// Place turns a line of the section into a notebook's cell and its line, both from 1. Outside a notebook the cell is 0.
func (s Section) Place(line int) (cell, cellLine int) {
	cellLine = line
	for i, c := range s.cells {
		if i == 0 || c.line <= line {
			cell, cellLine = c.cell, line-c.line+c.cellLine
		}
	}
	return cell, cellLine
}

// File checks a file, whose kind its name tells. In one of the course's exercise
// notebooks it checks the written answers alone.
func File(c *course.Course, name string, r io.Reader) ([]Section, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".ipynb" {
		nb, err := notebook.ReadAnswers(r)
		if err != nil {
			return nil, err
		}
		return Notebook(c, nb), nil
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxText+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxText:
		return nil, fmt.Errorf("the file is larger than %d MB: split it", MaxText>>20)
	case bytes.ContainsRune(data, 0) || bytes.HasPrefix(data, []byte("%PDF")):
		return nil, errors.New("the file is not text: give Markdown, a notebook or a .tex file")
	}
	s := Section{Text: string(data), TeX: extension == ".tex"}
	if s.TeX {
		s.Report = formula.Scope{}.CheckTeX(s.Text)
	} else {
		s.Report = formula.Scope{}.Check(s.Text)
	}
	return []Section{s}, nil
}

// Notebook checks the written answers of an exercise notebook, or every text cell of any other.
func Notebook(c *course.Course, nb *notebook.Notebook) []Section {
	var sections []Section
	if chapters, err := answer.Chapters(c, nb); err == nil {
		for _, ch := range chapters {
			sections = append(sections, Answers(ch, nb, chapters...)...)
		}
		return sections
	}
	var scope formula.Scope
	for i, cell := range nb.Cells {
		text := course.Mathematics(cell)
		if cell.Type == notebook.Markdown {
			text = string(cell.Source)
		}
		if text != "" {
			report := scope.Check(text)
			scope = report.Scope
			sections = append(sections, Section{Text: text, Report: report, Attachments: cell.Attachments, cells: []start{{1, i + 1, 1}}})
		}
	}
	return sections
}

// Answers checks the answer to each of a chapter's questions. One with no text has an empty section.
// The others are any chapters that were pasted into the same notebook.
func Answers(ch *course.Chapter, nb *notebook.Notebook, others ...*course.Chapter) []Section {
	var sections []Section
	for i, a := range written.Find(ch, nb, others...).Answers {
		sections = append(sections, Answer(ch.Questions[i], a, nb))
	}
	return sections
}

// Answer checks one answer that was found in nb.
func Answer(q *course.Question, a written.Answer, nb *notebook.Notebook) Section {
	s := Section{Text: a.Text, Question: q, Attachments: a.Attachments, Macros: a.Macros}
	above := 0 // the lines of the first cell before the answer, which are kept so that messages count as the student does
	for n, p := range a.Parts {
		first, _, _ := strings.Cut(p.Text, "\n")
		before, _, found := strings.Cut(string(nb.Cells[p.Cell-1].Source), first)
		skipped := 0
		if found {
			skipped = strings.Count(before, "\n")
		}
		if n == 0 {
			above = skipped
		}
		s.cells = append(s.cells, start{above + strings.Count(a.Text[:p.Offset], "\n") + 1, p.Cell, skipped + 1})
	}
	s.Text = strings.Repeat("\n", above) + s.Text
	s.Report = s.Question.Check(s.Text, s.Macros)
	return s
}
