package similar

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

// InBook compares the answers that count in a marking folder: those of its assignment together, or else each chapter's.
func InBook(book *gradebook.Book) ([]*Finding, error) {
	rows, err := book.Rows()
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r gradebook.Row) bool { return r.Status == gradebook.Unreadable })
	given := Given(book.Course)
	var findings []*Finding
	compare := func(title string, chapters ...*course.Chapter) error {
		items, works, err := gather(book, rows, chapters)
		if len(works) > 0 {
			f := Find(items, given, works)
			f.Title, findings = title, append(findings, f)
		}
		return err
	}
	if book.Assignment != nil {
		err := compare(book.Assignment.Title, book.Chapters()...)
		return findings, err
	}
	for _, ch := range book.Chapters() {
		if err := compare(book.Label(ch), ch); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// gather returns the chapters' items, and the answers to them in rows, which are in order of student.
func gather(book *gradebook.Book, rows []gradebook.Row, chapters []*course.Chapter) (items []Item, works []Work, err error) {
	places := map[string]map[string]int{} // of the items, by chapter and id
	for _, ch := range chapters {
		place := map[string]int{}
		add := func(id string, item Item) {
			if len(chapters) > 1 {
				item.Title = book.Label(ch) + ": " + item.Title
			}
			place[id], items = len(items), append(items, item)
		}
		for _, e := range book.Exercises(ch) {
			add(e.ID, Item{e.Title, Code, e.Solution})
		}
		for _, q := range book.Questions(ch) {
			add(q.ID, Item{q.Title, Writing, q.Answer})
		}
		places[book.Label(ch)] = place
	}
	for _, r := range rows {
		if places[r.Chapter] == nil {
			continue
		}
		e, err := book.Entry(r.Key)
		if err != nil {
			return nil, nil, err
		} else if e == nil {
			continue // removed meanwhile by crib mark
		}
		if len(works) == 0 || works[len(works)-1].Student != r.Student {
			works = append(works, Work{r.Student, r.Name, make([]Answer, len(items))})
		}
		for id, i := range places[r.Chapter] {
			a := e.Answers[id]
			answer := Answer{Text: strings.TrimSpace(a.Text)}
			if a.Text = ""; !a.Blank() {
				answer.More = a.Digest()
			}
			works[len(works)-1].Answers[i] = answer
		}
	}
	return items, works, nil
}
