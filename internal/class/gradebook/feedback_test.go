package gradebook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

func pageOf(b *gradebook.Book, student string) string {
	must(b.Refresh())
	return string(must(os.ReadFile(filepath.Join(b.Dir, gradebook.FeedbackPath(student)))))
}

// markAll ticks every item of every question, and overrides the code.
func markAll(b *gradebook.Book, e *gradebook.Entry, comment string) {
	old := must(b.Marks(e.Key))
	for _, q := range b.Chapter(chapter).Questions {
		m := gradebook.Mark{Points: new(float64(q.Marks())), Comment: comment + q.ID, Answer: e.Answers[q.ID].Digest(), Revision: old[q.ID].Revision}
		for range q.Scheme {
			m.Ticks = append(m.Ticks, true)
		}
		must(b.SetMark(e.Key, q.ID, m))
	}
	must(b.SetMark(e.Key, "01-dev", gradebook.Mark{Points: new(9.0), Comment: comment + "01-dev", Answer: e.Answers["01-dev"].Digest(), Revision: old["01-dev"].Revision}))
}

func TestLateWorkIsNotShownUnderOldMarks(t *testing.T) {
	b := newBook(t)
	markAll(b, put(t, b, "ada", "my first try"), "Seen ")
	marks := []string{"Total: <b>109</b> of 110", "Written: <b>100", "Code: <b>9", "40 / 40", "9 / 10", "Seen 01-q1b", "Seen 01-dev"}
	before := pageOf(b, "ada")
	late := put(t, b, "ada", "my second try")
	after := pageOf(b, "ada")
	markAll(b, late, "Seen ")
	again := pageOf(b, "ada")
	for _, mark := range marks {
		if !strings.Contains(before, mark) || strings.Contains(after, mark) || !strings.Contains(again, mark) {
			t.Errorf("%q should be shown only while the answer is the one that was marked", mark)
		}
	}
	lostTicks := strings.Count(before, "✓") - strings.Count(after, "✓")
	if !strings.Contains(after, "my second try") || !strings.Contains(after, "Seen 01-q1a-i") ||
		strings.Count(after, "waits to be marked again") != 2 || lostTicks != len(b.Chapter(chapter).Question("01-q1b").Scheme)+1 {
		t.Errorf("after late work the page is %.9000s", after)
	}
}

func TestFeedbackGoesByContent(t *testing.T) {
	b := newBook(t)
	e := put(t, b, "ada", "x")
	markAll(b, e, "Old ")
	want := pageOf(b, "ada")
	marked, page := filepath.Join(b.Dir, "marked", "ada+"+chapter+".json"), filepath.Join(b.Dir, gradebook.FeedbackPath("ada"))
	backup := must(os.ReadFile(marked))
	markAll(b, e, "New ")
	newer := pageOf(b, "ada")

	restore := func(path string, data []byte, at time.Time) {
		must(0, os.WriteFile(path, data, 0o644))
		must(0, os.Chtimes(path, at, at))
		if pageOf(b, "ada") != want {
			t.Errorf("the page is stale after %s was restored", path)
		}
	}
	restore(marked, backup, time.Unix(1e9, 0))
	restore(page, []byte(newer), time.Now().Add(time.Hour))
	restore(page, []byte(want[:len(want)/2]), time.Now().Add(time.Hour))

	b.Chapter(chapter).Questions[0].Prompt = "Reworded"
	if !strings.Contains(pageOf(b, "ada"), "Reworded") {
		t.Error("the page is stale after the course was changed")
	}

	copied := filepath.Join(b.Dir, gradebook.FeedbackPath("ada-copy"))
	must(0, os.WriteFile(copied, []byte(want), 0o644))
	must(0, b.Remove(e.Key))
	must(b.Refresh())
	if left := must(filepath.Glob(filepath.Join(b.Dir, gradebook.FeedbackDir, "*"))); len(left) != 1 || left[0] != copied {
		t.Errorf("with no entries, the pages are %q", left)
	}
}

func TestFeedbackIsOfASizeToSend(t *testing.T) {
	b := newBook(t)
	put(t, b, "ada", "$x$")
	photo := "![](data:image/png;base64," + strings.Repeat("A", 3<<20) + ") "
	e := put(t, b, "bo", "x")
	e.Answers["01-q1b"] = gradebook.Answer{Text: photo + photo + photo}
	must(0, b.Put(e))
	if plain, pictured := len(pageOf(b, "ada")), len(pageOf(b, "bo")); plain > 1<<20 || pictured < 3<<20 || pictured > 5<<20 {
		t.Errorf("the pages have %d and %d bytes", plain, pictured)
	}
}

// BenchmarkRefresh is the cost, after each save in crib review, of finding that 300 pages are up to date.
func BenchmarkRefresh(b *testing.B) {
	book := must(gradebook.Create(b.TempDir(), must(course.Load(os.DirFS("../../..")))))
	for i := range 300 {
		answers := map[string]gradebook.Answer{"01-q1b": {Text: strings.Repeat("So $x^2$ is small. ", 1000)}}
		must(0, book.Put(&gradebook.Entry{Key: gradebook.Key{Student: fmt.Sprint(i), Chapter: chapter}, Answers: answers}))
	}
	must(book.Publish())
	for b.Loop() {
		must(book.Refresh())
	}
}
