// Package report makes one page on how a class did. It names no student.
package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/check"
)

// File is the name of the page in a marking folder.
const File = "report.html"

// mostShown is how many lines of each list the page has.
const mostShown = 5

// A Report is on all that counts in a marking folder.
type Report struct {
	Assignment string        // its title, or empty for whole chapters
	Totals     *Distribution // for an assignment of several chapters
	Chapters   []Chapter
}

// A Chapter is how the class did on one sheet.
type Chapter struct {
	Title               string
	Unreadable, Missing int
	Totals              Distribution
	Items               []Item
}

// An Item is how the class did on one exercise or question.
type Item struct {
	Title  string // Markdown
	Weight float64
	Distribution
	Blank    int
	Mistakes []Count // the checks' diagnoses, or the first false line of the mathematics as Markdown
	Missed   []Count // the criteria or the items of the scheme that were not met
	Comments []Count // the instructor's, where given more than once
	Written  bool
}

// A Count is how many students something applies to.
type Count struct {
	Text string
	N    int
}

// New reads the marking folder.
func New(book *gradebook.Book) (*Report, error) {
	summary, err := mark.Summarise(book)
	if err != nil {
		return nil, err
	}
	rows, err := book.Rows()
	if err != nil {
		return nil, err
	}
	r := new(Report)
	if a := book.Assignment; a != nil {
		if r.Assignment = a.Title; len(book.Chapters()) > 1 {
			r.Totals = &Distribution{Most: a.Total()}
			for _, total := range book.Totals(rows, false) {
				r.Totals.add(total.Total)
			}
		}
	}
	for _, s := range summary.Chapters {
		c, err := chapter(book, s, slices.DeleteFunc(slices.Clone(rows), func(r gradebook.Row) bool { return r.Chapter != s.Label }))
		if err != nil {
			return nil, err
		}
		r.Chapters = append(r.Chapters, c)
	}
	return r, nil
}

func chapter(book *gradebook.Book, s mark.ChapterSummary, rows []gradebook.Row) (Chapter, error) {
	ch := book.Chapter(s.Label)
	code, written := book.Worth(ch)
	c := Chapter{Title: cmp.Or(ch.Title, s.Label), Totals: Distribution{Most: code + written}}
	failed := map[string]tally{}
	for _, r := range rows {
		switch {
		case r.Missing:
			c.Missing++
		case r.Status == gradebook.Unreadable:
			c.Unreadable++
		default:
			c.Totals.add(r.Total)
			if err := countFailures(book, r, failed); err != nil {
				return c, err
			}
		}
	}
	for _, q := range s.Questions {
		item := newItem(rows, q.ID, q.Title, q.Marks(), true)
		item.Weight, item.Missed = book.Weight(ch, q.ID), missedItems(rows, q)
		for _, slip := range s.Slips[q.ID][:min(len(s.Slips[q.ID]), mostShown)] {
			item.Mistakes = append(item.Mistakes, Count{"$" + slip.TeX + "$", slip.Count})
		}
		c.Items = append(c.Items, item)
	}
	for _, e := range s.Exercises {
		item, mistakes := newItem(rows, e.ID, e.Title, e.Marks(), false), tally{}
		for m, n := range s.Mistakes {
			if m.Func == e.Func {
				mistakes[m.Diagnosis] = n
			}
		}
		item.Weight, item.Mistakes, item.Missed = book.Weight(ch, e.ID), mistakes.commonest(1), failed[e.ID].commonest(1)
		c.Items = append(c.Items, item)
	}
	return c, nil
}

func newItem(rows []gradebook.Row, id, title string, most int, written bool) Item {
	item, comments := Item{Title: title, Distribution: Distribution{Most: float64(most)}, Written: written}, tally{}
	for _, r := range rows {
		s, ok := r.Answers[id]
		if !ok {
			continue
		}
		_, points := s.Result(!written)
		if item.add(points); s.Blank {
			item.Blank++
		}
		if comment := strings.TrimSpace(s.Mark.Comment); comment != "" && points != nil {
			comments[comment]++
		}
	}
	item.Comments = comments.commonest(2)
	return item
}

// countFailures adds, by exercise, the criteria that a row's attempts failed. An answer that never ran failed none in particular.
func countFailures(book *gradebook.Book, r gradebook.Row, failed map[string]tally) error {
	e, err := book.Entry(r.Key)
	if err != nil || e == nil {
		return err
	}
	results, _ := book.Results(e)
	for _, result := range results {
		if result.Status == check.NotAttempted || r.Answers[result.ID].Unchecked {
			continue
		}
		if failed[result.ID] == nil {
			failed[result.ID] = tally{}
		}
		for _, c := range result.Criteria {
			if c.Tried() && !c.Passed {
				failed[result.ID][c.Name]++
			}
		}
	}
	return nil
}

// missedItems counts the scheme's items that were left unticked, in the attempts that were marked by ticks.
func missedItems(rows []gradebook.Row, q *course.Question) []Count {
	missed := tally{}
	for _, r := range rows {
		s := r.Answers[q.ID]
		if _, points := s.Result(false); points == nil || s.Blank {
			continue
		}
		for i, met := range s.Mark.Ticks {
			if !met {
				missed[q.WithMacros(q.Scheme[i].Text)]++
			}
		}
	}
	return missed.commonest(1)
}

type tally map[string]int

func (t tally) commonest(least int) (counts []Count) {
	for text, n := range t {
		if n >= least {
			counts = append(counts, Count{text, n})
		}
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.N-a.N, cmp.Compare(a.Text, b.Text)) })
	return counts[:min(len(counts), mostShown)]
}

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"number": number, "course": markup.Course, "student": markup.Student,
}).Parse(pageSource))

// WritePage writes the report as one self-contained page.
func (r *Report) WritePage(w io.Writer) error {
	var body strings.Builder
	if err := page.Execute(&body, map[string]any{"Report": r, "Script": markup.ScriptSource()}); err != nil {
		return err
	}
	_, err := io.WriteString(w, body.String()+string(markup.Standalone(body.String())))
	return err
}
