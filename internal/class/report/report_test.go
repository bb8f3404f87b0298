package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/browser"
	"github.com/cribbook/crib/pkg/check"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

const typed = "<img src=x> is wrong"

// newClass has four students on one exercise and one question. The first two have failed a criterion, the
// first of those is overridden, the last one's writing waits, and a fifth is unreadable.
func newClass(t *testing.T) *Report {
	c := must(course.Load(os.DirFS("../../..")))
	ch := must(c.Find("1"))
	b := must(gradebook.Create(t.TempDir(), c))
	b.Assignment = &course.Assignment{Title: "Sheet 1", Items: []course.Task{{Chapter: ch, ID: "01-q1a-ii", Weight: 1}, {Chapter: ch, ID: "01-dev", Weight: 2}}}
	for i := range 4 {
		second := check.Outcome{Name: "bias", Marks: 7, Passed: i > 1}
		if !second.Passed {
			second.Message = fmt.Sprint(typed, "\nit gave ", i)
		}
		e := &gradebook.Entry{
			Key:      gradebook.Key{Student: fmt.Sprint("student-", i), Chapter: ch.Name},
			Code:     []check.Result{{ID: "01-dev", Func: "Dev", Status: check.Failed, Criteria: []check.Outcome{{Marks: 3, Passed: true}, second}}},
			Answers:  map[string]gradebook.Answer{"01-q1a-ii": {Text: "so"}, "01-dev": {Text: "code"}},
			Readings: map[string]gradebook.Reading{"01-q1a-ii": {Slip: gradebook.Slip{Group: "g", TeX: `w = 2 \text{<img src=y>}`}}},
		}
		must(0, b.Put(e))
		if i == 0 {
			must(b.SetMark(e.Key, "01-dev", gradebook.Mark{Points: new(8.5), Comment: "nearly", Answer: e.Answers["01-dev"].Digest()}))
		}
		if i < 3 {
			must(b.SetMark(e.Key, "01-q1a-ii", gradebook.Mark{Points: new(5.0), Ticks: []bool{i == 0, i > 0}, Comment: typed, Answer: e.Answers["01-q1a-ii"].Digest()}))
		}
	}
	must(0, b.Put(&gradebook.Entry{Key: gradebook.Key{Student: "student-4", Chapter: ch.Name}, Unreadable: "cut short"}))
	return must(New(b))
}

func TestTheFiguresAreThoseOfTheMarks(t *testing.T) {
	c := newClass(t).Chapters[0]
	if d := c.Totals; len(c.Items) != 2 || c.Unreadable != 1 || d.Most != 30 || d.Waiting != 1 || !slices.Equal(d.Marks, []float64{22, 11, 25}) || d.Median() != 22 {
		t.Fatalf("got %+v", c)
	}
	q, x := c.Items[0], c.Items[1]
	if q.Mean() != 5 || q.Waiting != 1 || q.Mistakes[0].N != 4 || q.Missed[0].N != 2 || !strings.HasPrefix(q.Missed[0].Text, "the gradient") || q.Comments[0] != (Count{typed, 3}) {
		t.Errorf("got %+v", q)
	}
	if x.Mean() != 7.875 || x.Median() != 9.25 || !slices.Equal(x.Mistakes, []Count{{typed, 2}}) || !slices.Equal(x.Missed, []Count{{"bias", 2}}) || len(x.Comments) != 0 {
		t.Errorf("got %+v", x)
	}
}

func TestBars(t *testing.T) {
	for want, d := range map[string]Distribution{
		"0:1 1:2 2:0 3:1":                     {Most: 3, Marks: []float64{0.5, 1, 1.9, 3}},
		"0:0 5:1 10:0 15:0 20:1 22:1":         {Most: 22, Marks: []float64{5, 21.5, 22}},
		"0:0 0.3:1":                           {Most: 0.1 + 0.1 + 0.1, Marks: []float64{0.3}},
		"0:1 20:0 40:0 60:0 80:0 100:0 110:0": {Most: 110, Marks: []float64{19}},
	} {
		var got []string
		for _, b := range d.Bars() {
			got = append(got, fmt.Sprint(number(b.From), ":", b.N))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestThePageFitsAPhoneAndKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	must(0, newClass(t).WritePage(&page))
	path := filepath.Join(t.TempDir(), File)
	must(0, os.WriteFile(path, []byte(page.String()), 0o600))
	p := browser.New(t)
	p.Do(chromedp.EmulateViewport(390, 800))
	p.Open("file://" + path)
	p.Wait(`document.querySelector(".student .math.done")`)
	if text := browser.Eval[string](p, `document.querySelector("main").innerText`); !strings.Contains(text, typed) || strings.Contains(text, "student-") {
		t.Errorf("got %s", text)
	}
	if !browser.Eval[bool](p, `!document.querySelector("img") && document.documentElement.scrollWidth <= 390`) {
		t.Error("the page has a picture, or is too wide")
	}
	for _, fault := range p.Axe() {
		t.Error(fault)
	}
}
