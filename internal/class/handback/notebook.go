package handback

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/written"
)

// maxPictures bounds the bytes of pasted pictures in a notebook.
const maxPictures = 4 << 20

// A letter is feedback as a notebook. It has only Markdown cells, so nothing in it runs.
type letter struct {
	cells    []notebook.Cell
	pictures int
}

func (l *letter) add(format string, args ...any) {
	l.cells = append(l.cells, notebook.Cell{
		Type: notebook.Markdown, ID: fmt.Sprint("feedback-", len(l.cells)+1), Source: notebook.Text(strings.TrimSpace(fmt.Sprintf(format, args...))),
	})
}

// feedbackNotebook says what [gradebook.Book.Feedback] does.
func feedbackNotebook(book *gradebook.Book, rows []gradebook.Row) ([]byte, error) {
	l := new(letter)
	l.add("# Feedback for %s\n\nThis is a report to read, and is not the notebook that you handed in.", plain(cmp.Or(rows[0].Name, rows[0].Student)))
	if a := book.Assignment; a != nil && len(rows) > 1 && !slices.ContainsFunc(rows, func(r gradebook.Row) bool { return unfinished(r) != "" }) {
		if total := book.Totals(rows, false)[0].Total; total != nil {
			l.add("%s: %s", a.Title, outOf("Total", total, new(a.Total())))
		}
	}
	for _, r := range rows {
		if r.Missing {
			l.add("## %s\n\nNo notebook for this chapter was found in what you handed in. If you did hand one in, please tell your instructor.", book.Chapter(r.Chapter).Title)
			continue
		}
		e, err := book.Entry(r.Key)
		if err != nil || e == nil {
			return nil, cmp.Or(err, fmt.Errorf("the entry of %s has gone", r.Student))
		}
		if err := l.chapter(book, e); err != nil {
			return nil, err
		}
	}
	return (&notebook.Notebook{Cells: l.cells, Major: 4, Minor: 5, Metadata: notebook.Metadata{
		Kernelspec: map[string]any{"name": course.KernelName, "display_name": course.KernelTitle, "language": "go"},
	}}).Bytes()
}

func (l *letter) chapter(book *gradebook.Book, e *gradebook.Entry) error {
	f, err := book.FeedbackOn(e)
	if err != nil {
		return err
	}
	if f.Cause != "" {
		l.add("## %s\n\nThis file could not be marked: %s. It has no mark yet, so please ask your instructor what to do.", plain(f.Title), plain(f.Cause))
		return nil
	}
	work, err := book.Work(e)
	if err != nil {
		return err
	}
	var sums []string
	if len(f.Exercises) > 0 {
		sums = append(sums, outOf("Code", f.Code, f.CodeMax))
	}
	if len(f.Questions) > 0 {
		sums = append(sums, outOf("Written", f.Written, f.WrittenMax))
	}
	l.add("## %s\n\n%s %s", f.Title, strings.Join(sums, " "), outOf("Total", f.Total, &f.Most))
	for _, q := range f.Questions {
		l.add("### %s\n\n%s%s\n\n%s", q.WithMacros(q.Title), outOf("Mark", q.Mark.Points, new(float64(q.Marks()))), remarks(q.Weight, q.Changed), q.WithMacros(q.Prompt))
		if i := slices.IndexFunc(work.Answers, func(a written.Answer) bool { return a.ID == q.ID }); i >= 0 && len(work.Answers[i].Parts) > 0 {
			l.answer(work.Answers[i], e.Readings[q.ID])
		} else if q.Blank {
			l.add("*No answer.*")
		} else {
			l.add("*No text is under this question. The marker was shown the rest of what you handed in.*")
		}
		var ticks strings.Builder
		if q.Mark.Points != nil && len(q.Mark.Ticks) == len(q.Scheme) {
			for i, item := range q.Scheme {
				score := "✗ 0"
				if q.Mark.Ticks[i] {
					score = fmt.Sprint("✓ ", item.Marks)
				}
				fmt.Fprintf(&ticks, "- %s/%d for %s\n", score, item.Marks, q.WithMacros(item.Text))
			}
		}
		if q.Mark.Comment != "" {
			fmt.Fprintf(&ticks, "\n**Your instructor's comment**\n\n%s", q.Mark.Comment)
		}
		if ticks.Len() > 0 {
			l.add("%s", &ticks)
		}
	}
	for _, x := range f.Exercises {
		l.exercise(x)
	}
	return nil
}

// answer gives the student's cells back as they wrote them, each in a cell of its own so that it can swallow no mark.
func (l *letter) answer(a written.Answer, reading gradebook.Reading) {
	heading := "**Your answer**"
	for _, macro := range a.Macros {
		heading += " $" + macro + "$"
	}
	l.add("%s", heading)
	for i, p := range a.Parts {
		if len(reading.Parts) == len(a.Parts) {
			p.Text = reading.Parts[i]
		}
		if p.Code {
			p.Text = fenced("go", p.Text)
		}
		l.add("%s", p.Text)
		for _, forms := range p.Attachments {
			for _, data := range forms {
				l.pictures += len(data)
			}
		}
		if l.pictures <= maxPictures {
			l.cells[len(l.cells)-1].Attachments = p.Attachments
		} else if len(p.Attachments) > 0 {
			l.add("*Your pictures are too large to send back.*")
		}
	}
	if reading.Summary != "" {
		l.add("%s", reading.Summary)
	}
}

func (l *letter) exercise(x gradebook.ExerciseFeedback) {
	points := cmp.Or(x.Mark.Points, new(float64(x.Earned)))
	if x.Waits {
		points = nil
	}
	parts := []string{"### " + x.Title, outOf("Mark", points, new(float64(x.Available))) + remarks(x.Weight, x.Changed), fenced("go", x.Code)}
	switch {
	case x.Waits:
	case !x.Attempted:
		parts = append(parts, "Not attempted.")
	default:
		parts = append(parts, fenced("text", x.Message))
		for _, c := range x.Criteria {
			parts = append(parts, c.Sign()+" "+c.Score()+" "+plain(c.Name), fenced("text", c.Message))
		}
	}
	if x.Mark.Points != nil {
		parts = append(parts, fmt.Sprintf("**The checks gave %d, and your instructor changed that**", x.Earned), x.Mark.Comment)
	}
	l.add("%s", strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n"))
}

func outOf(what string, points, most *float64) string {
	if points == nil {
		return what + ": not marked yet."
	}
	return fmt.Sprintf("%s: **%s** of %s.", what, gradebook.Number(points), gradebook.Number(most))
}

func remarks(weight float64, changed bool) (text string) {
	if weight != 1 {
		text = fmt.Sprintf(" Its weight is %g.", weight)
	}
	if changed {
		text += " This answer has changed since it was marked."
	}
	return text
}

var markdownSign = regexp.MustCompile("[\\\\`*_<>\\[\\]$&#~|]")

// plain keeps one line of text from being read as Markdown or mathematics.
func plain(text string) string {
	return markdownSign.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

var backticks = regexp.MustCompile("`+")

// fenced returns text in a block that nothing in it can close, or "" for no text.
func fenced(language, text string) string {
	if text == "" {
		return ""
	}
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + language + "\n" + text + "\n" + fence
}
