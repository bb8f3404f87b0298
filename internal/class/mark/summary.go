package mark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

// A Summary says who needs a look and how each chapter went, over a whole gradebook.
type Summary struct {
	Rows     int
	Looks    []gradebook.Row // the unreadable first
	Chapters []ChapterSummary
	Waiting  int // rows that wait for written marks
}

// A ChapterSummary is how one chapter's code exercises went.
type ChapterSummary struct {
	*course.Chapter // with only the exercises and questions that count
	Label           string
	Marked          int
	Tallies         map[string]Tally // by exercise
	Mistakes        map[Mistake]int
	Slips           map[string][]SharedSlip // by question, the commonest first
}

// A SharedSlip is a slip as one student wrote it, and how many make it.
type SharedSlip struct {
	gradebook.Slip
	Count int
}

// A Tally counts the answers to one exercise, and adds up their marks.
type Tally struct{ Full, Part, None, Blank, Marks int }

// A Mistake is one diagnosis of one function.
type Mistake struct{ Func, Diagnosis string }

// Summarise sums up the gradebook.
func Summarise(book *gradebook.Book) (*Summary, error) {
	rows, err := book.Rows()
	if err != nil {
		return nil, err
	}
	s := &Summary{Rows: len(rows)}
	s.Looks = slices.DeleteFunc(slices.Clone(rows), func(r gradebook.Row) bool { return r.Status != gradebook.Unreadable && len(r.Flags) == 0 })
	slices.SortStableFunc(s.Looks, func(a, b gradebook.Row) int {
		return truth(b.Status == gradebook.Unreadable) - truth(a.Status == gradebook.Unreadable)
	})
	for _, ch := range book.Chapters() {
		counted := *ch
		counted.Exercises, counted.Questions = book.Exercises(ch), book.Questions(ch)
		c := ChapterSummary{Chapter: &counted, Label: book.Label(ch), Tallies: map[string]Tally{}, Mistakes: map[Mistake]int{}, Slips: map[string][]SharedSlip{}}
		for _, row := range rows {
			if row.Chapter != c.Label || row.Status == gradebook.Unreadable {
				continue
			}
			e, err := book.Entry(row.Key)
			if err != nil || e == nil {
				return nil, cmp.Or(err, fmt.Errorf("the entry of %s has gone", row.Student))
			}
			s.Waiting += truth(row.Written == nil)
			c.add(e, row)
		}
		for _, slips := range c.Slips {
			slices.SortStableFunc(slips, func(a, b SharedSlip) int { return b.Count - a.Count })
		}
		if c.Marked > 0 {
			s.Chapters = append(s.Chapters, c)
		}
	}
	return s, nil
}

func (c *ChapterSummary) add(e *gradebook.Entry, row gradebook.Row) {
	c.Marked++
	for id, r := range e.Readings {
		if r.Slip.TeX == "" || c.Question(id) == nil {
			continue
		}
		if i := slices.IndexFunc(c.Slips[id], func(s SharedSlip) bool { return s.Group != "" && s.Group == r.Slip.Group }); i >= 0 {
			c.Slips[id][i].Count++
		} else {
			c.Slips[id] = append(c.Slips[id], SharedSlip{r.Slip, 1})
		}
	}
	for _, r := range e.Code {
		if s, counts := row.Answers[r.ID]; !counts || s.Unchecked {
			continue
		}
		c.Tallies[r.ID] = c.Tallies[r.ID].add(r)
		for _, diagnosis := range diagnoses(r) {
			c.Mistakes[Mistake{r.Func, diagnosis}]++
		}
	}
}

func (t Tally) add(r check.Result) Tally {
	earned, available := r.Marks()
	switch t.Marks += earned; {
	case r.Status == check.NotAttempted:
		t.Blank++
	case earned == available:
		t.Full++
	case earned > 0:
		t.Part++
	default:
		t.None++
	}
	return t
}

// Mean returns the mean mark of the answers that were counted.
func (t Tally) Mean() float64 {
	return float64(t.Marks) / float64(max(1, t.Full+t.Part+t.None+t.Blank))
}

// diagnoses returns the mistakes that a result names. A diagnosis is the first
// line of a message that goes on to give its evidence.
func diagnoses(r check.Result) []string {
	messages := []string{r.Message}
	for _, c := range r.Criteria {
		messages = append(messages, c.Message)
	}
	var found []string
	for _, message := range messages {
		if diagnosis, _, ok := strings.Cut(message, "\n"); ok && !slices.Contains(found, diagnosis) {
			found = append(found, diagnosis)
		}
	}
	return found
}
