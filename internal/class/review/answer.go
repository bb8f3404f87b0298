package review

import (
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/check"
)

// An answer is all that the page shows of one student's answer to one question.
type answer struct {
	Digest string        `json:"digest"`
	HTML   template.HTML `json:"html"`
	handedIn
	Suggestions []suggestion `json:"suggestions,omitempty"` // for a written answer
	// What the checks made of a code answer, as values and in words.
	Result   *check.Result `json:"result,omitempty"`
	Message  string        `json:"message,omitempty"`
	Verdicts []verdict     `json:"verdicts,omitempty"`
}

type suggestion struct {
	Item int           `json:"item"`
	Line int           `json:"line"`
	HTML template.HTML `json:"html"` // what stands on that line
}

type verdict struct {
	Sign    string `json:"sign"`
	Score   string `json:"score"`
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Message string `json:"message"`
}

// entry returns the work that the request names.
func (s *Server) entry(r *http.Request) (*gradebook.Entry, error) {
	key := gradebook.Key{Student: r.FormValue("student"), Chapter: r.FormValue("chapter")}
	if key.Chapter != "" && s.book.Chapter(key.Chapter) == nil {
		return nil, badRequest{fmt.Errorf("there is no chapter %q", key.Chapter)}
	}
	e, err := s.book.Entry(key)
	if err == nil && e == nil {
		err = badRequest{fmt.Errorf("that student has no work on %q", key.Chapter)}
	}
	return e, err
}

func (s *Server) answer(r *http.Request) (any, error) {
	e, err := s.entry(r)
	if err != nil {
		return nil, err
	}
	id := r.FormValue("id")
	given := e.Answers[id]
	a := answer{Digest: given.Digest(), handedIn: handedIn{e.Files, e.Notebook}}
	results := e.Code
	if e.Unreadable == "" {
		results, _ = s.book.Results(e)
	}
	i := slices.IndexFunc(results, func(r check.Result) bool { return r.ID == id })
	if i < 0 {
		if a.HTML, err = s.book.AnswerHTML(e, id); err != nil {
			return nil, err
		}
		suggestions, err := s.book.Suggestions(e, id)
		for _, one := range suggestions {
			a.Suggestions = append(a.Suggestions, suggestion{one.Item, one.Line, markup.Scope(one.Macros, new(markup.Inert).Markdown("${"+strings.Join(one.TeX, "}$, ${")+"}$", nil))})
		}
		return a, err
	}
	a.HTML, a.Result, a.Message = listing(given.Text), &results[i], results[i].Message
	for _, c := range a.Result.Criteria {
		a.Verdicts = append(a.Verdicts, verdict{c.Sign(), c.Score(), c.Name, c.Passed, c.Message})
	}
	return a, nil
}

// preview renders a comment as the feedback page does.
func preview(r *http.Request) (any, error) {
	var comment struct{ Text string }
	if err := json.NewDecoder(r.Body).Decode(&comment); err != nil {
		return nil, badRequest{err}
	}
	return markup.Student(comment.Text, nil), nil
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
