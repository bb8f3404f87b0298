package gradebook

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"math"
	"slices"
	"sync"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/check"
)

//go:embed feedback.html
var feedbackSource string

var feedbackPage = template.Must(template.New("").Funcs(template.FuncMap{
	"number": Number, "course": courseHTML, "student": markup.Student,
}).Parse(feedbackSource))

var rendered sync.Map // the course's Markdown → HTML, since every page repeats it

func courseHTML(text string) template.HTML {
	if page, ok := rendered.Load(text); ok {
		return page.(template.HTML)
	}
	page := markup.Course(text)
	rendered.Store(text, page)
	return page
}

// feedbackPictures bounds the bytes of pictures in a page, so that it can be sent.
const feedbackPictures = 4 << 20

// A ChapterFeedback is what a student is told of one chapter.
type ChapterFeedback struct {
	Row
	Title     string
	Most      float64 // the total's maximum
	Files     []File
	Exercises []ExerciseFeedback
	Questions []QuestionFeedback
}

// A verdict is the instructor's mark, unless that was given to other work.
type verdict struct {
	Mark    Mark
	Changed bool // since it was marked
}

// An ExerciseFeedback has the student's own code, and each criterion's name and message.
type ExerciseFeedback struct {
	check.Result
	verdict
	Title, Code       string
	Earned, Available int
	Waits             bool // it has no mark
	Attempted         bool
	Weight            float64
}

// A QuestionFeedback is the mark for a written answer. Its Question holds the worked answer, which is not for students.
type QuestionFeedback struct {
	*course.Question
	verdict
	Given  template.HTML
	Blank  bool
	Weight float64
}

// Feedback returns the page of the student whose rows these are. It leaves out
// the flags, which are for the instructor.
func (b *Book) Feedback(rows []Row) ([]byte, error) {
	var chapters []ChapterFeedback
	in := &markup.Inert{MaxPictures: feedbackPictures}
	for _, r := range rows {
		if r.Missing {
			chapters = append(chapters, ChapterFeedback{Row: r, Title: b.Chapter(r.Chapter).Title})
			continue
		}
		// The row is made again, so that it is of the very entry that is shown.
		e, err := b.Entry(r.Key)
		if err != nil {
			return nil, err
		}
		if e == nil {
			continue
		}
		f, err := b.feedbackOn(e, in)
		if err != nil {
			return nil, err
		}
		chapters = append(chapters, f)
	}
	data := map[string]any{"Who": cmp.Or(rows[0].Name, rows[0].Student), "Chapters": chapters, "Script": markup.ScriptSource()}
	if a := b.Assignment; a != nil {
		total := b.total(rows, false)
		if slices.ContainsFunc(chapters, func(f ChapterFeedback) bool { return f.Total == nil && f.Chapter != "" }) {
			total.Total = nil
		}
		data["Assignment"], data["Total"], data["Most"] = a.Title, total.Total, new(a.Total())
	}
	var page bytes.Buffer
	err := feedbackPage.Execute(&page, data)
	page.WriteString(string(markup.Standalone(page.String())))
	return page.Bytes(), err
}

// FeedbackOn returns what [Book.Feedback] shows of one entry.
func (b *Book) FeedbackOn(e *Entry) (ChapterFeedback, error) {
	return b.feedbackOn(e, &markup.Inert{MaxPictures: feedbackPictures})
}

func (b *Book) feedbackOn(e *Entry, in *markup.Inert) (f ChapterFeedback, err error) {
	marks, err := b.Marks(e.Key)
	if err != nil {
		return f, err
	}
	f.Title, f.Files = e.File, e.Files
	if f.Row, err = b.row(e, marks); err != nil || f.Status == Unreadable {
		return f, err
	}
	chapter := b.Chapter(e.Chapter)
	f.Title, f.Most = chapter.Title, math.Round((*f.CodeMax+*f.WrittenMax)*100)/100
	results, _ := b.Results(e)
	for _, result := range results {
		s := f.Answers[result.ID]
		x := ExerciseFeedback{Result: result, verdict: verdictOf(s), Title: result.ID, Code: e.Answers[result.ID].Text, Weight: b.Weight(chapter, result.ID)}
		if exercise := chapter.Exercise(result.ID); exercise != nil {
			x.Title = exercise.Title
		}
		x.Earned, x.Available = result.Marks()
		x.Attempted = result.Status != check.NotAttempted
		if _, points := s.Result(true); points == nil {
			x.Waits, f.Code, f.Total = true, nil, nil
		}
		f.Exercises = append(f.Exercises, x)
	}
	v, err := b.viewer(e, in)
	if err != nil {
		return f, err
	}
	for _, q := range b.Questions(chapter) {
		s := f.Answers[q.ID]
		if s.Changed() {
			f.Written, f.Total = nil, nil
		}
		f.Questions = append(f.Questions, QuestionFeedback{q, verdictOf(s), v.answer(q.ID), s.Blank, b.Weight(chapter, q.ID)})
	}
	return f, nil
}

func verdictOf(s Standing) verdict {
	if s.Changed() {
		return verdict{Changed: true}
	}
	if s.Mark.Points == nil && s.Mark.Answer != s.Digest { // a comment on an earlier answer
		return verdict{}
	}
	return verdict{Mark: s.Mark}
}
