package gradebook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/check"
)

//go:embed feedback.html
var feedbackSource string

var feedbackPage = template.Must(template.New("").Funcs(template.FuncMap{
	"number": Number, "course": markup.Course, "student": markup.Student,
}).Parse(feedbackSource))

// letterStyles turns \mathbb and \mathcal capitals into Unicode's own, since Chromium ignores
// mathvariant. Those that Unicode had already are not in their alphabet's block.
const letterStyles = `
for (const [variant, a, older] of [["double-struck", 0x1D538, "ℂℍℕℙℚℝℤ"], ["script", 0x1D49C, "ℬℰℱℋℐℒℳℛ"]]) {
  for (const e of document.querySelectorAll("[mathvariant=" + variant + "]")) {
    e.textContent = e.textContent.replace(/[A-Z]/g, (c) =>
      [...older].find((o) => o.normalize("NFKC") === c) ?? String.fromCodePoint(a + c.charCodeAt(0) - 65));
  }
}`

// typesetter is the one script that a feedback page may run, with its hash.
// It writes MathML, so that the page needs no fonts.
var typesetter = sync.OnceValues(func() (script, hash string) {
	katex, _ := fs.ReadFile(markup.Assets, "katex/katex.min.js") // both are embedded
	math, _ := fs.ReadFile(markup.Assets, "math.js")
	script = string(katex) + "\n" + string(math) + `typeset(document, "mathml");` + letterStyles
	sum := sha256.Sum256([]byte(script))
	return script, base64.StdEncoding.EncodeToString(sum[:])
})

type chapterFeedback struct {
	Row
	Title, Unreadable string
	Exercises         []exerciseFeedback
	Questions         []questionFeedback
}

type exerciseFeedback struct {
	check.Result
	Title, Code       string
	Earned, Available int
	Override          Mark
}

type questionFeedback struct {
	*course.Question
	Given Answer
	Mark  Mark
}

// writeFeedback writes the page of the student whose rows these are. It leaves
// out the flags, which are for the instructor.
func (b *Book) writeFeedback(rows []Row) error {
	var chapters []chapterFeedback
	for _, r := range rows {
		f, err := b.feedback(r)
		if err != nil {
			return err
		}
		chapters = append(chapters, f)
	}
	script, hash := typesetter()
	var page bytes.Buffer
	err := feedbackPage.Execute(&page, map[string]any{
		"Who": cmp.Or(rows[0].Name, rows[0].Student), "Chapters": chapters, "ScriptHash": hash,
	})
	if err != nil {
		return err
	}
	if bytes.Contains(page.Bytes(), []byte("<span class=math")) {
		page.WriteString("<script>" + script + "</script>\n")
	}
	return writeFile(filepath.Join(b.Dir, FeedbackPath(rows[0].Student)), page.Bytes())
}

func (b *Book) feedback(r Row) (chapterFeedback, error) {
	f := chapterFeedback{Row: r, Title: r.File}
	e, err := b.Entry(r.Key)
	if err != nil || e == nil {
		return f, err
	}
	if r.Status == Unreadable {
		f.Unreadable = r.Cause
		return f, nil
	}
	marks, err := b.Marks(r.Key)
	if err != nil {
		return f, err
	}
	chapter := b.Chapter(r.Chapter)
	f.Title = chapter.Title
	for _, result := range e.Code {
		x := exerciseFeedback{Result: result, Title: result.ID, Code: e.Answers[result.ID].Text, Override: marks[result.ID]}
		if exercise := chapter.Exercise(result.ID); exercise != nil {
			x.Title = exercise.Title
		}
		x.Earned, x.Available = result.Marks()
		f.Exercises = append(f.Exercises, x)
	}
	for _, q := range chapter.Questions {
		f.Questions = append(f.Questions, questionFeedback{q, e.Answers[q.ID], marks[q.ID]})
	}
	return f, nil
}
