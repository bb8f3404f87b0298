// Package course reads the chapters from their Markdown sources, whose form
// docs/authoring.md describes, and lays them out as notebooks.
package course

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/ch00"
	"github.com/cribbook/crib/pkg/check/ch01"
	"github.com/cribbook/crib/pkg/check/ch02"
	"github.com/cribbook/crib/pkg/check/ch03"
	"github.com/cribbook/crib/pkg/check/ch04"
	"github.com/cribbook/crib/pkg/check/ch05"
	"github.com/cribbook/crib/pkg/check/ch06"
	"github.com/cribbook/crib/pkg/check/ch07"
	"github.com/cribbook/crib/pkg/check/ch08"
)

// Module is the course's Go module.
const Module = "github.com/cribbook/crib"

// checks maps each chapter's package of checks to its exercises.
var checks = map[string][]check.Checker{
	"ch00": ch00.Exercises, "ch01": ch01.Exercises, "ch02": ch02.Exercises, "ch03": ch03.Exercises,
	"ch04": ch04.Exercises, "ch05": ch05.Exercises, "ch06": ch06.Exercises, "ch07": ch07.Exercises,
	"ch08": ch08.Exercises,
}

// A Course is every chapter, in order.
type Course struct {
	Files    fs.FS // the repository's layout, on disk or embedded
	Chapters []*Chapter
}

// A Chapter is a lesson and its exercises.
type Chapter struct {
	Name   string // such as "01-monte-carlo-weights"
	Title  string // the lesson's heading
	Checks string // the name of its package under pkg/check

	Given     []string // the locked cells of Go that answers may use
	Exercises []*Exercise
	Questions []*Question

	lesson, sheet []block
}

// An Exercise is answered in Go.
type Exercise struct {
	check.Info
	Title    string // the heading above it
	Solution string // the worked answer's cell
	Starter  string // the cell that the student is given
	Samples  []Sample
}

// A Sample is an answer whose verdict is known. The checks are tested on these.
type Sample struct {
	Code      string
	Right     bool
	Diagnosis string // for a wrong answer, words that the check must say
	Worthless bool   // it must earn no marks at all
}

// A Question is answered in writing.
type Question struct {
	ID     string
	Title  string // the heading above it
	Prompt string // Markdown, without the heading and hints
	Answer string // the worked answer, in Markdown
	Scheme []Item

	setting
	// reaches lists the ways of earning each item of the scheme. A way is some results in LaTeX, all of which an answer must reach.
	reaches map[int][][]string
}

// An Item is one line of a mark scheme.
type Item struct {
	Marks int
	Text  string // Markdown
}

// Marks returns what the question is worth.
func (q *Question) Marks() int {
	total := 0
	for _, item := range q.Scheme {
		total += item.Marks
	}
	return total
}

// Marks returns what the exercise is worth.
func (e *Exercise) Marks() int {
	_, available := e.Unchecked(check.NotAttempted, "").Marks()
	return available
}

// Load reads the course from files laid out as the repository is.
func Load(files fs.FS) (*Course, error) {
	sources, _ := fs.Glob(files, "notebooks/src/*.md") // the pattern is well formed
	if len(sources) == 0 {
		return nil, fmt.Errorf("there are no lessons in notebooks/src: run this at the top of Crib's repository")
	}
	c := &Course{Files: files}
	for _, source := range sources {
		chapter, err := loadChapter(files, strings.TrimSuffix(path.Base(source), ".md"))
		if err != nil {
			return nil, err
		}
		c.Chapters = append(c.Chapters, chapter)
	}
	return c, nil
}

// Find returns the chapter that a person means by "1", "01", its name or its notebook's path.
func (c *Course) Find(name string) (*Chapter, error) {
	want := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".ipynb")
	if n, err := strconv.Atoi(want); err == nil {
		want = fmt.Sprintf("%02d", n)
	}
	var names []string
	for _, chapter := range c.Chapters {
		number, words, _ := strings.Cut(chapter.Name, "-")
		if want == chapter.Name || want == number || want == words {
			return chapter, nil
		}
		names = append(names, chapter.Name)
	}
	return nil, fmt.Errorf("there is no chapter %q; the chapters are %s", name, strings.Join(names, ", "))
}

// Exercise returns the code exercise with the given id, or nil.
func (c *Chapter) Exercise(id string) *Exercise {
	for _, e := range c.Exercises {
		if e.ID == id {
			return e
		}
	}
	return nil
}

// Question returns the written question with the given id, or nil.
func (c *Chapter) Question(id string) *Question {
	for _, q := range c.Questions {
		if q.ID == id {
			return q
		}
	}
	return nil
}

// CodeMarks returns what the chapter's code exercises are worth together.
func (c *Chapter) CodeMarks() int {
	total := 0
	for _, e := range c.Exercises {
		total += e.Marks()
	}
	return total
}

// KeepsIDs reports whether any answer cell of nb still has the id that the chapter gave it.
func (c *Chapter) KeepsIDs(nb *notebook.Notebook) bool {
	return slices.ContainsFunc(nb.Cells, func(cell notebook.Cell) bool {
		return c.Exercise(cell.Role()) != nil || c.Question(cell.Role()) != nil
	})
}
