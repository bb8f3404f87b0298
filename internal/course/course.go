// Package course reads the chapters from their Markdown sources, whose form
// docs/source-format.md describes, and lays them out as notebooks.
package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// Module is the built-in course's Go module, which every course may import.
const Module = "github.com/cribbook/crib"

// BuiltInID is the id of the course that comes with crib.
const BuiltInID = notebook.BuiltInCourse

// ModuleOf returns the path of the Go module that holds a course's pkg.
func ModuleOf(id string) string {
	if id == BuiltInID || id == "" {
		return Module
	}
	return "course/" + id
}

// A Course is every chapter, in order.
type Course struct {
	ID, Title   string
	Chapters    []*Chapter
	Assignments []*Assignment

	Released     bool // it is what students get, so it holds no answers
	CheckWritten bool // students have the mathematics in their written answers checked

	Files   fs.FS  // on disk or embedded
	Dir     string // the absolute path of Files, if [Open] read them
	BuiltIn fs.FS  // the built-in course's files

	description *description
	draft       bool
}

// A Chapter is a lesson and its exercises.
type Chapter struct {
	Course string // the id of its course
	Name   string // such as "01-monte-carlo-weights"
	Title  string // the lesson's heading, or else the sheet's
	Checks string // the name of its package under pkg/check

	Given     []string // the locked cells of Go that answers may use
	Exercises []*Exercise
	Questions []*Question

	Files fs.FS // its course's

	lesson, sheet []block
	released      bool
}

// An Exercise is answered in Go.
type Exercise struct {
	check.Info
	At       string // the file and line of its answer block
	Title    string // the heading above it
	Solution string // the worked answer's cell, which a release lacks
	Starter  string // the cell that the student is given
	Samples  []Sample
	Declared *declare.Spec // nil if its check is written in Go

	worked string
}

// A Sample is an answer whose verdict is known. The checks are tested on these.
type Sample struct {
	At        string // the file and line of its block
	Code      string
	Right     bool
	Diagnosis string // for a wrong answer, words that the check must say
	Worthless bool   // it must earn no marks at all
}

// A Question is answered in writing.
type Question struct {
	ID     string
	At     string // the file and line of its written block
	Title  string // the heading above it
	Prompt string // Markdown, without the heading and hints
	Answer string // the worked answer, in Markdown
	Scheme []Item

	setting
	macros    string // the formulas above it that define commands
	marks     int    // in a release, which has no scheme
	withheld  bool   // in a release: a condition that could make a line true was left out
	Unchecked bool   // in a release: the lecturer has turned off the checking of answers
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
	total := q.marks
	for _, item := range q.Scheme {
		total += item.Marks
	}
	return total
}

// All returns the course's chapters, and then the built-in ones that its assignments draw on.
func (c *Course) All() []*Chapter {
	all := slices.Clone(c.Chapters)
	for _, a := range c.Assignments {
		for _, ch := range a.Chapters() {
			if !slices.Contains(all, ch) {
				all = append(all, ch)
			}
		}
	}
	return all
}

// Find returns the chapter that a person means by "1", "01", its name, its key or its notebook's path.
// The course's own chapters come first, and "crib/1" means a built-in one that it draws on.
func (c *Course) Find(name string) (*Chapter, error) {
	want, owner := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".ipynb"), strings.ToLower(path.Dir(name))
	if n, err := strconv.Atoi(want); err == nil {
		want = fmt.Sprintf("%02d", n)
	}
	var names []string
	for _, chapter := range c.All() {
		number, words, _ := strings.Cut(chapter.Name, "-")
		another := (owner == BuiltInID || owner == c.ID) && owner != chapter.CourseID()
		if !another && (want == chapter.Name || want == number || want == words) {
			return chapter, nil
		}
		names = append(names, chapter.Name)
	}
	return nil, fmt.Errorf("there is no chapter %q; the chapters are %s", name, strings.Join(names, ", "))
}

// CourseID returns the id of the chapter's course.
func (c *Chapter) CourseID() string { return cmp.Or(c.Course, BuiltInID) }

// Key tells the chapter from those of every course: "stats101/01-importance", or a built-in chapter's name alone.
func (c *Chapter) Key() string {
	if c.CourseID() == BuiltInID {
		return c.Name
	}
	return c.Course + "/" + c.Name
}

// ChecksPath returns the import path of the chapter's checks.
func (c *Chapter) ChecksPath() string { return ModuleOf(c.Course) + "/" + c.ChecksDir() }

// ChecksDir returns the folder of the chapter's checks, from the top of its course.
func (c *Chapter) ChecksDir() string { return "pkg/check/" + c.Checks }

// Has reports whether the chapter has a notebook of this kind. It may lack a lesson, or a sheet.
func (c *Chapter) Has(kind Kind) bool {
	if kind == Lesson {
		return len(c.lesson) > 0
	}
	return len(c.sheet) > 0
}

// IDs lists the exercises and questions, in the order of the sheet.
func (c *Chapter) IDs() []string {
	var ids []string
	for _, b := range c.sheet {
		if b.kind == answer || b.kind == written {
			ids = append(ids, b.id)
		}
	}
	return ids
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
