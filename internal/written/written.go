// Package written finds a notebook's written answers: which of a student's
// cells belong to each of a chapter's questions. It drops nothing that they wrote.
package written

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
)

// Work is all the writing in a notebook. Marking folders store it as JSON.
type Work struct {
	Answers []Answer `json:"answers"` // one for each question, in order
	// Strays are the student's writing and plots under no question, and Front
	// is the same before the first question, where a name or a list of macros goes.
	Strays []Part `json:"strays,omitempty"`
	Front  []Part `json:"front,omitempty"`
}

// An Answer is what a student gave for one question.
type Answer struct {
	ID string `json:"id"`
	// Text is the Markdown of Parts, with a blank line between them. Attachments are their pasted files.
	Text        string             `json:"-"`
	Attachments markup.Attachments `json:"-"`
	Parts       []Part             `json:"parts,omitempty"`
	// Beside holds the student's code cells under the question, with their outputs.
	Beside []Part `json:"beside,omitempty"`
	// Reworded holds the lines of the question's own cells that the course does not have.
	// Either the student typed them, or they are an earlier release's.
	Reworded []Part `json:"reworded,omitempty"`
	// Macros are the formulas elsewhere in the notebook whose definitions Text uses.
	Macros   []string `json:"macros,omitempty"`
	Found    Found    `json:"-"`
	Verbatim bool     `json:"-"` // it holds the worked answer, word for word
}

// Blank reports whether there is nothing at all under the question.
func (a Answer) Blank() bool { return len(a.Parts)+len(a.Beside)+len(a.Reworded) == 0 }

// Found says how an answer was found.
type Found int

// The ways of finding an answer.
const (
	InItsCell Found = iota // or by place, in a notebook that has no ids to go by
	InCopies               // its cell was split or copied, and all of them are Parts
	ByPlace                // outside its own cell
	NoCell                 // its cell is gone, and there is no writing in its place
)

// A Part is a cell, or as much of one as the student wrote.
type Part struct {
	Cell        int                `json:"cell"` // its place in the notebook, from 1
	Text        string             `json:"text"`
	Offset      int                `json:"-"`              // of Text within the answer's, in bytes
	Code        bool               `json:"code,omitempty"` // Text is a program, and not Markdown
	Attachments markup.Attachments `json:"attachments,omitempty"`
	Outputs     []notebook.Output  `json:"outputs,omitempty"`
	// Macros is as for an Answer, in a part that belongs to none.
	Macros []string `json:"macros,omitempty"`
}

// AsCell returns the part as a cell that can be rendered.
func (p Part) AsCell() notebook.Cell {
	c := notebook.Cell{Type: notebook.Markdown, Source: notebook.Text(p.Text), Attachments: p.Attachments, Outputs: p.Outputs}
	if p.Code {
		c.Type = notebook.Code
	}
	return c
}

// straysWithMacros bounds how often a notebook's macros are repeated in its Work.
const straysWithMacros = 100

// Find returns the writing in a notebook of the chapter ch. If one of the other
// chapters has been pasted into the notebook, its cells are passed over.
func Find(ch *course.Chapter, nb *notebook.Notebook, others ...*course.Chapter) *Work {
	s := sortCells(ch, nb, pastedIn(ch, nb, others))
	var macros markup.Macros
	for i, c := range nb.Cells {
		if c.Type == notebook.Markdown {
			macros.Add(i+1, string(c.Source))
		}
	}
	work := &Work{Strays: s.strays, Front: s.front}
	for _, parts := range [][]Part{work.Strays, work.Front} {
		for i, p := range parts[:min(len(parts), straysWithMacros)] {
			parts[i].Macros = macros.For(p.Cell, p.Text)
		}
	}
	hasIDs := ch.KeepsIDs(nb)
	for _, q := range ch.Questions {
		a := s.found[q].answer(hasIDs)
		a.ID, a.Verbatim = q.ID, strings.Contains(notebook.Squeeze(a.Text), notebook.Squeeze(q.Answer))
		if len(a.Parts) > 0 {
			a.Macros = macros.For(a.Parts[0].Cell, a.Text)
		}
		work.Answers = append(work.Answers, a)
	}
	return work
}

// answer makes one answer of what was found under a question.
func (f *section) answer(hasIDs bool) Answer {
	a := Answer{Beside: f.code, Reworded: f.reworded}
	parts := slices.Concat(f.own, f.nearby)
	if len(parts) == 0 && len(f.changed) > 0 {
		parts, a.Reworded = f.changed, nil
	}
	slices.SortFunc(parts, func(a, b Part) int { return a.Cell - b.Cell })
	switch a.join(parts); {
	case len(f.own) > 1:
		a.Found = InCopies
	case len(parts) > 0 && len(f.own) == 0 && (hasIDs || f.seen):
		a.Found = ByPlace
	case len(parts) == 0 && !f.seen:
		a.Found = NoCell
	}
	return a
}

// join takes in the parts, but for exact copies. Jupyter calls every pasted
// image image.png, so a name that is taken gains its cell's place in the answer.
func (a *Answer) join(parts []Part) {
	var text strings.Builder
	seen := map[string]bool{}
	for k, p := range parts {
		if len(p.Attachments) == 0 && seen[p.Text] {
			continue
		}
		pasted := p.Attachments
		if len(pasted) > 0 {
			p.Attachments = markup.Attachments{}
			if a.Attachments == nil {
				a.Attachments = markup.Attachments{}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(pasted)) {
			unique := name
			if _, taken := a.Attachments[name]; taken {
				unique = fmt.Sprintf("%d-%s", k+1, name)
				p.Text = strings.NewReplacer("attachment:"+name, "attachment:"+unique,
					"attachment:"+escapeSpaces(name), "attachment:"+escapeSpaces(unique)).Replace(p.Text)
			}
			a.Attachments[unique], p.Attachments[unique] = pasted[name], pasted[name]
		}
		if len(a.Parts) > 0 {
			text.WriteString("\n\n")
		}
		p.Offset, seen[p.Text] = text.Len(), true
		text.WriteString(p.Text)
		a.Parts = append(a.Parts, p)
	}
	a.Text = text.String()
}

func escapeSpaces(name string) string { return strings.ReplaceAll(name, " ", "%20") }
