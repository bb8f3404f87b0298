package review

import (
	"crypto/sha256"
	"fmt"
	"html"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/check"
)

// A class is one chapter's marking, without the answers themselves.
type class struct {
	Chapter    string    `json:"chapter"`
	Chapters   []string  `json:"chapters"` // all that have work
	Questions  []item    `json:"questions"`
	Students   []student `json:"students"`
	Unreadable []student `json:"unreadable"`
}

// An item is a written question or a code exercise.
type item struct {
	ID     string        `json:"id"`
	Code   bool          `json:"code"`
	Marks  int           `json:"marks"`
	Title  template.HTML `json:"title"`
	Prompt template.HTML `json:"prompt"`
	Worked template.HTML `json:"worked"`
	Scheme []line        `json:"scheme"`
}

type line struct {
	Marks int           `json:"marks"`
	Text  template.HTML `json:"text"`
}

type student struct {
	ID      string                        `json:"id"`
	Name    string                        `json:"name"`
	File    string                        `json:"file"`
	Shuffle string                        `json:"shuffle"` // sorts the class while names are hidden
	Flags   []string                      `json:"flags"`
	Answers map[string]gradebook.Standing `json:"answers"`
}

// class returns the chapter that is asked for, or else the first with answers waiting.
func (s *Server) class(r *http.Request) (any, error) {
	rows, err := s.book.Rows()
	if err != nil {
		return nil, err
	}
	c := class{Chapter: r.FormValue("chapter"), Students: []student{}, Unreadable: []student{}}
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
	c.Questions = items(s.book.Chapter(c.Chapter))
	for _, row := range rows {
		shuffle := fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, s.book.Seed, row.Student)))
		one := student{row.Student, row.Name, row.File, shuffle, row.Notes(), row.Answers}
		switch {
		case row.Chapter != c.Chapter && row.Chapter != "":
		case row.Status == gradebook.Unreadable:
			c.Unreadable = append(c.Unreadable, one)
		default:
			c.Students = append(c.Students, one)
		}
	}
	return c, nil
}

func items(ch *course.Chapter) []item {
	var all []item
	for _, q := range ch.Questions {
		i := item{ID: q.ID, Marks: q.Marks(), Title: markup.Course(q.Title), Prompt: markup.Course(q.Prompt), Worked: markup.Course(q.Answer)}
		for _, part := range q.Scheme {
			i.Scheme = append(i.Scheme, line{part.Marks, markup.Course(part.Text)})
		}
		all = append(all, i)
	}
	for _, e := range ch.Exercises {
		all = append(all, item{ID: e.ID, Code: true, Marks: e.Marks(), Title: markup.Course(e.Title), Worked: listing(e.Solution), Scheme: []line{}})
	}
	return all
}

type answer struct {
	Digest string        `json:"digest"`
	HTML   template.HTML `json:"html"`
	Result *check.Result `json:"result,omitempty"` // of a code answer
}

func (s *Server) answer(r *http.Request) (any, error) {
	key, id := gradebook.Key{Student: r.FormValue("student"), Chapter: r.FormValue("chapter")}, r.FormValue("id")
	if s.book.Chapter(key.Chapter) == nil {
		return nil, badRequest{fmt.Errorf("there is no chapter %q", key.Chapter)}
	}
	e, err := s.book.Entry(key)
	if err != nil {
		return nil, err
	}
	if e == nil {
		return nil, badRequest{fmt.Errorf("that student has no work on %s", key.Chapter)}
	}
	given := e.Answers[id]
	if i := slices.IndexFunc(e.Code, func(r check.Result) bool { return r.ID == id }); i >= 0 {
		return answer{given.Digest(), listing(given.Text), &e.Code[i]}, nil
	}
	return answer{Digest: given.Digest(), HTML: markup.Student(given.Text, given.Attachments)}, nil
}

var tokenClasses = map[chroma.TokenType]string{chroma.Keyword: "keyword", chroma.Comment: "remark", chroma.Literal: "literal"}

// listing returns Go source as coloured HTML.
func listing(source string) template.HTML {
	tokens := []chroma.Token{{Value: source}}
	if len(source) <= 10_000 { // colouring can take quadratic time
		if coloured, err := chroma.Tokenise(lexers.Go, nil, source); err == nil {
			tokens = coloured
		}
	}
	var out strings.Builder
	for _, t := range tokens {
		if class := tokenClasses[t.Type.Category()]; class != "" {
			fmt.Fprintf(&out, "<span class=%s>%s</span>", class, html.EscapeString(t.Value))
		} else {
			out.WriteString(html.EscapeString(t.Value))
		}
	}
	return template.HTML("<pre>" + out.String() + "</pre>")
}
