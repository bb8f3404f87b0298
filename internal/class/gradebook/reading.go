package gradebook

import (
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/written"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// A Reading is what the formula checker made of a written answer. It earns no marks.
type Reading struct {
	Parts   []string `json:"parts"`   // the Markdown of each part, with its ticks
	Summary string   `json:"summary"` // Markdown to go under them
	Slip    Slip     `json:"slip,omitzero"`
}

// A Slip is the first relation of an answer that fails.
type Slip struct {
	Group string `json:"group"` // shared by the answers that make the same slip
	TeX   string `json:"tex"`
}

// A Suggestion is an item of the scheme whose result an answer has reached. It counts only once a person accepts it.
type Suggestion struct {
	Item, Line int      // from 0, and from 1
	TeX        []string // each chain of relations on that line
	Macros     []string // that it may use
}

// Read checks the mathematics of an entry's written answers, and keeps the verdicts in it.
func (b *Book) Read(e *Entry, work *written.Work) {
	e.Readings = map[string]Reading{}
	for _, a := range work.Answers {
		if q := b.question(e, a.ID); q != nil && len(a.Parts) > 0 {
			e.Readings[a.ID], _ = read(q, a)
		}
	}
}

func (b *Book) question(e *Entry, id string) *course.Question {
	if chapter := b.Chapter(e.Chapter); chapter != nil {
		return chapter.Question(id)
	}
	return nil
}

func read(q *course.Question, a written.Answer) (Reading, *formula.Report) {
	var texts []string
	for _, p := range a.Parts {
		texts = append(texts, p.Text)
	}
	const between = "\n\n"
	report := q.Check(strings.Join(texts, between), a.Macros)
	if len(report.Relations)+len(report.Lets)+len(report.Mistakes) == 0 {
		return Reading{}, report
	}
	r, offset := Reading{Summary: ticks.Summary(report)}, 0
	for _, text := range texts {
		r.Parts = append(r.Parts, ticks.Mark(text, offset, report))
		offset += len(text) + len(between)
	}
	for _, rel := range report.Relations {
		if rel.Verdict == formula.Fails {
			r.Slip = Slip{rel.Fingerprint, ticks.TeX(rel)}
			break
		}
	}
	return r, report
}

// Suggestions returns the items of today's scheme that a written answer seems to have earned.
func (b *Book) Suggestions(e *Entry, id string) ([]Suggestion, error) {
	work, err := b.Work(e)
	if err != nil {
		return nil, err
	}
	var all []Suggestion
	for _, a := range work.Answers {
		q := b.question(e, id)
		if a.ID != id || q == nil {
			continue
		}
		_, report := read(q, a)
		for item := range q.Scheme {
			// A result that cannot be read stops crib build, and here is just not suggested.
			if line, _ := q.Earned(item, report); line > 0 {
				s := Suggestion{Item: item, Line: line, Macros: a.Macros}
				end := "" // of the last chain
				for _, rel := range report.Relations {
					if rel.Line != line || rel.Verdict == formula.Fails {
						continue
					}
					if left := rel.Left; left != "" && left == end {
						rel.Left = s.TeX[len(s.TeX)-1]
						s.TeX = s.TeX[:len(s.TeX)-1]
					}
					s.TeX, end = append(s.TeX, ticks.TeX(rel)), rel.Right
				}
				all = append(all, s)
			}
		}
	}
	return all, nil
}
