// Package declare makes an exercise's check from its worked answer and a
// "::: check" block, whose form docs/checks.md describes.
//
// [Parse] reads the block. A [Reference] is the program that holds a chapter's
// worked and known wrong answers: it is given inputs, and its outputs are recorded
// as the cases of package cases. No student's code is ever part of that program.
package declare

import (
	"fmt"
	"strings"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// A Source is a stretch of a file.
type Source struct {
	Text, File string
	Line       int // of the text's first line
}

// At returns the source's place, as file:line.
func (s Source) At() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

func (s Source) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", s.At(), fmt.Errorf(format, args...))
}

// with returns other text at the same place.
func (s Source) with(text string) Source { return Source{text, s.File, s.Line} }

// A Spec is a declared exercise.
type Spec struct {
	ID            string
	Answer, Block Source
	// Released says that this is a release's block, which has only the names and marks.
	Released bool
	Criteria []*Criterion
	Wrong    []Wrong

	function
	shared   setting
	avoid    []string
	withheld int // the hidden marks of a release
}

// A Criterion is a named set of inputs, with marks.
type Criterion struct {
	Source
	Name   string
	Marks  int
	Hidden bool

	setting // once the block is read, with what it takes from the shared items
}

// A setting says how inputs are made, and how results are compared.
type setting struct {
	kinds     map[string]*kind
	steps     []step
	compare   []comparison
	tolerance float64
	relative  bool
	mayChange []string
	alone     string // as in [cases.Criterion]
	broken    bool
}

// A step is Go that follows the drawing of the inputs: a definition or, with no name, a condition.
type step struct {
	Source
	name string
}

type comparison struct {
	Source
	cases.Comparison
	in []string // the inputs on which a constant or factor may not depend
}

// A Wrong is a known wrong answer.
type Wrong struct {
	Source  // its text is the function's body
	Message string
	Hidden  bool
	Only    *Criterion // if it is compared on one criterion alone
}

// Info describes the exercise, with its hidden criteria if it has them.
func (s *Spec) Info() check.Info {
	info := check.Info{ID: s.ID, Func: s.name, Avoid: s.avoid, HiddenMarks: s.withheld}
	for _, c := range s.Criteria {
		info.Criteria = append(info.Criteria, check.Outcome{Name: c.Name, Marks: c.Marks, Hidden: c.Hidden})
	}
	return info
}

// Public returns the text of the block for a release. [Parse] reads it beside the starter.
func (s *Spec) Public() string {
	info := s.Info().Public()
	lines := []string{fmt.Sprintf("- released, hiding %d", info.HiddenMarks), "- function " + s.name}
	if s.avoid != nil {
		lines = append(lines, "- avoid "+strings.Join(s.avoid, ", "))
	}
	for _, c := range info.Criteria {
		lines = append(lines, fmt.Sprintf("- %d marks: %s", c.Marks, c.Name))
	}
	return strings.Join(lines, "\n")
}
