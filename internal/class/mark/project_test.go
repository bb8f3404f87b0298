package mark

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

var shownPicture = regexp.MustCompile(`<img[^>]* src="data:image/png;base64,([^"]+)"`)

// The student's cells are those of the worked project, with the figures that the kernel drew for them.
func TestAProjectsFiguresReachTheMarkerAndTheFeedback(t *testing.T) {
	need.Time(t)
	p := answered("9")
	solution := must(notebook.ReadFile("../../../" + course.Solution.Path(p.chapter.Name)))
	pictures, question := map[string][]string{}, ""
	for _, c := range solution.Cells {
		if p.chapter.Question(c.ID) != nil {
			question = c.ID
		}
		if c.Type != notebook.Code || c.Metadata.NBGrader != nil {
			continue
		}
		p.insert(p.index(question)+1, notebook.Code, string(c.Source)).Outputs = c.Outputs
		for _, o := range c.Outputs {
			for _, m := range shownPicture.FindAllStringSubmatch(o.As("text/html"), -1) {
				pictures[question] = append(pictures[question], m[1])
			}
		}
	}
	if len(pictures) != 3 {
		t.Fatalf("%d worked answers have figures, want 3", len(pictures))
	}
	d := newDesk(t)
	d.hand("ada.ipynb", p.data())
	d.mark()
	d.expect(map[string]want{"ada 09": {"60", ""}})
	rows := must(d.Book.Rows())
	entry, feedback := must(d.Book.Entry(rows[0].Key)), string(must(d.Book.Feedback(rows)))
	for _, q := range p.chapter.Questions {
		review := string(must(d.Book.AnswerHTML(entry, q.ID)))
		if n := len(shownPicture.FindAllString(review, -1)); n != len(pictures[q.ID]) {
			t.Errorf("%s: the marker sees %d pictures, want %d", q.ID, n, len(pictures[q.ID]))
		}
		for i, picture := range pictures[q.ID] {
			if !strings.Contains(review, picture) || !strings.Contains(feedback, picture) {
				t.Errorf("%s: picture %d is missing from the review page or the feedback", q.ID, i+1)
			}
		}
	}
}
