package review

import (
	"crypto/sha256"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
)

// A class is one chapter's marking, without the answers themselves.
type class struct {
	Folder     string    `json:"folder"` // tells marking folders apart
	Version    string    `json:"version"`
	Assignment string    `json:"assignment"` // its title, or "" for whole chapters
	Chapter    string    `json:"chapter"`
	Waiting    []string  `json:"waiting"`   // the other chapters with answers to mark
	Chapters   []string  `json:"chapters"`  // all that have work
	Elsewhere  float64   `json:"elsewhere"` // what the assignment's other chapters are worth
	Questions  []item    `json:"questions"`
	Students   []student `json:"students"`
	Unreadable []student `json:"unreadable"`
}

// An item is a written question or a code exercise.
type item struct {
	ID     string           `json:"id"`
	Code   bool             `json:"code"`
	Marks  int              `json:"marks"`
	Weight float64          `json:"weight"`
	Title  template.HTML    `json:"title"`
	Prompt template.HTML    `json:"prompt"`
	Worked template.HTML    `json:"worked"`
	Scheme []line           `json:"scheme"`
	Stamp  gradebook.Scheme `json:"stamp"` // comes back with each mark
}

type line struct {
	Marks int           `json:"marks"`
	Text  template.HTML `json:"text"`
}

type student struct {
	ID      string                        `json:"id"`
	Chapter string                        `json:"chapter"` // "" if an unreadable file's is not known
	Name    string                        `json:"name"`
	File    string                        `json:"file"`
	Shuffle string                        `json:"shuffle"` // sorts the class while names are hidden
	Missing bool                          `json:"missing"` // the chapter was not handed in
	Flags   []string                      `json:"flags"`
	Notes   []note                        `json:"notes"`
	Doubts  []string                      `json:"doubts"` // questions whose writing may be elsewhere
	Answers map[string]gradebook.Standing `json:"answers"`
	// Elsewhere is the student's total in the assignment's other chapters, if that is known.
	Elsewhere *float64 `json:"elsewhere"`
}

// A note is a flag for the page to show beside some answers, or with none, beside all.
type note struct {
	Answers []string `json:"answers"`
	Text    string   `json:"text"`
}

// class returns the chapter that is asked for, or else the first with answers waiting.
func (s *Server) class(r *http.Request) (any, error) {
	version, err := s.version() // first, so that the rows are no older
	if err != nil {
		return nil, err
	}
	rows, err := s.book.Rows()
	if err != nil {
		return nil, err
	}
	c := class{Folder: s.digest(""), Version: version, Chapter: r.FormValue("chapter"), Students: []student{}, Unreadable: []student{}}
	var waiting []string
	for _, row := range rows {
		if row.Status != gradebook.Unreadable {
			c.Chapters = append(c.Chapters, row.Chapter)
		}
		if row.Status == gradebook.Partial {
			waiting = append(waiting, row.Chapter)
		}
	}
	slices.Sort(c.Chapters)
	switch c.Chapters = slices.Compact(c.Chapters); {
	case len(c.Chapters) == 0:
		return nil, badRequest{fmt.Errorf("%s holds no readable work yet", s.book.Dir)}
	case slices.Contains(c.Chapters, c.Chapter):
	case len(waiting) > 0:
		c.Chapter = slices.Min(waiting)
	default:
		c.Chapter = c.Chapters[0]
	}
	chapter := s.book.Chapter(c.Chapter)
	c.Questions = s.items(chapter)
	slices.Sort(waiting)
	c.Waiting = append([]string{}, slices.DeleteFunc(slices.Compact(waiting), func(label string) bool { return label == c.Chapter })...)
	elsewhere := map[string]*float64{}
	if a := s.book.Assignment; a != nil {
		c.Assignment = a.Title
		for _, t := range a.Items {
			if t.Chapter != chapter {
				c.Elsewhere += t.Weight * float64(t.Marks())
			}
		}
		others := slices.DeleteFunc(slices.Clone(rows), func(r gradebook.Row) bool { return r.Chapter == c.Chapter })
		for _, total := range s.book.Totals(others, false) {
			elsewhere[total.Student] = total.Total
		}
	}
	for _, row := range rows {
		switch {
		case row.Chapter != c.Chapter && row.Chapter != "":
		case row.Status == gradebook.Unreadable:
			c.Unreadable = append(c.Unreadable, s.student(row))
		default:
			one := s.student(row)
			one.Elsewhere = elsewhere[row.Student]
			c.Students = append(c.Students, one)
		}
	}
	return c, nil
}

// digest hides a name behind the folder's seed.
func (s *Server) digest(name string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, s.book.Seed, name)))
}

// fromMarks are the flags that the page works out for itself, as the marks change.
var fromMarks = []gradebook.FlagKind{gradebook.Changed, gradebook.Outdated, gradebook.Overridden}

func (s *Server) student(row gradebook.Row) student {
	one := student{
		ID: row.Student, Chapter: row.Chapter, Name: row.Name, File: row.File, Shuffle: s.digest(row.Student),
		Missing: row.Missing, Flags: row.Notes(), Notes: []note{}, Doubts: []string{}, Answers: row.Answers,
	}
	ids := slices.Sorted(maps.Keys(row.Answers))
	for _, f := range row.Flags {
		about := slices.DeleteFunc(append([]string{}, f.Answers...), func(id string) bool { return !slices.Contains(ids, id) })
		switch {
		case len(about) == 0 && len(f.Answers) > 0: // the chapter no longer has them
			one.Notes = append(one.Notes, note{about, f.String()})
		case !slices.Contains(fromMarks, f.Kind):
			one.Notes = append(one.Notes, note{about, f.Text})
			one.Doubts = append(one.Doubts, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !f.Doubts(id) })...)
		}
	}
	return one
}

func (s *Server) items(ch *course.Chapter) []item {
	var all []item
	for _, q := range s.book.Questions(ch) {
		render := func(text string) template.HTML { return markup.Course(q.WithMacros(text)) }
		i := item{ID: q.ID, Marks: q.Marks(), Title: render(q.Title), Prompt: render(q.Prompt), Worked: render(q.Answer)}
		for _, part := range q.Scheme {
			i.Scheme = append(i.Scheme, line{part.Marks, render(part.Text)})
		}
		all = append(all, i)
	}
	for _, e := range s.book.Exercises(ch) {
		all = append(all, item{ID: e.ID, Code: true, Marks: e.Marks(), Title: markup.Course(e.Title), Worked: listing(e.Solution), Scheme: []line{}})
	}
	for i := range all {
		all[i].Stamp, _ = gradebook.SchemeOf(ch, all[i].ID) // the id is the chapter's own
		all[i].Weight = s.book.Weight(ch, all[i].ID)
	}
	return all
}
