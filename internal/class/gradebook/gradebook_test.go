package gradebook_test

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

const chapter = "01-monte-carlo-weights"

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func newBook(t *testing.T) *gradebook.Book {
	return must(gradebook.Create(t.TempDir(), must(course.Load(os.DirFS("../../..")))))
}

func put(t *testing.T, b *gradebook.Book, student, answer string) *gradebook.Entry {
	e := &gradebook.Entry{
		Key:     gradebook.Key{Student: student, Chapter: chapter},
		Code:    []check.Result{{ID: "01-dev", Status: check.Failed, Criteria: []check.Outcome{{Marks: 3, Passed: true}, {Marks: 7, Message: answer}}}},
		Answers: map[string]gradebook.Answer{"01-q1b": {Text: answer}, "01-dev": {Text: answer}},
	}
	if err := b.Put(e); err != nil {
		t.Fatal(err)
	}
	return e
}

// table publishes, and returns the first nine columns of each row.
func table(b *gradebook.Book) string {
	must(b.Publish())
	var lines []string
	data := must(os.ReadFile(filepath.Join(b.Dir, gradebook.TableFile)))
	for _, record := range must(csv.NewReader(strings.NewReader(string(data))).ReadAll())[1:] {
		lines = append(lines, strings.Join(record[:9], ","))
	}
	return strings.Join(lines, "\n")
}

func TestARowFollowsTheMarks(t *testing.T) {
	b := newBook(t)
	expect := func(want string) {
		t.Helper()
		if got := table(b); got != "ada,"+chapter+","+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	e := put(t, b, "ada", "first")
	expect("partial,3,10,,100,,")
	for _, q := range b.Chapter(chapter).Questions {
		must(b.SetMark(e.Key, q.ID, gradebook.Mark{Points: new(2.5), Answer: e.Answers[q.ID].Digest()}))
	}
	expect("marked,3,10,12.5,100,15.5,")
	put(t, b, "ada", "second")
	expect("marked,3,10,12.5,100,15.5,01-q1b has changed since it was marked")
	if err := b.Put(&gradebook.Entry{Key: e.Key, Unreadable: "cut short"}); err != nil {
		t.Fatal(err)
	}
	expect("unreadable,,,,,,cut short")
	put(t, b, "ada", "first")
	must(b.SetMark(e.Key, "01-dev", gradebook.Mark{Points: new(9.0), Comment: "a typo", Answer: e.Answers["01-dev"].Digest()}))
	expect("marked,9,10,12.5,100,21.5,01-dev overridden from 3 to 9")

	if again := must(gradebook.Create(b.Dir, b.Course)); again.Seed != b.Seed || table(again) != table(b) {
		t.Error("opening the folder again changed its seed or its marks")
	}
}

func TestBadMarksAreRefused(t *testing.T) {
	b := newBook(t)
	k := put(t, b, "ada", "x").Key
	must(b.SetMark(k, "01-q1b", gradebook.Mark{Points: new(1.0)}))
	stored, err := b.SetMark(k, "01-q1b", gradebook.Mark{Points: new(2.0)})
	if !errors.Is(err, gradebook.ErrConflict) || *stored.Points != 1 {
		t.Errorf("a stale save gave %+v, %v", stored, err)
	}
	for id, m := range map[string]gradebook.Mark{
		"01-q1b": {Points: new(41.0), Revision: 1}, "01-q1a-i": {Ticks: []bool{true}}, "01-dev": {Points: new(1.0)}, "nothing": {},
	} {
		if _, err := b.SetMark(k, id, m); err == nil {
			t.Errorf("%s took %+v", id, m)
		}
	}
}

func TestAnEditedTableIsKept(t *testing.T) {
	b := newBook(t)
	put(t, b, "ada", "x")
	table(b)
	put(t, b, "bo", "x")
	if kept := must(b.Publish()); kept != "" {
		t.Errorf("an untouched table was kept as %s", kept)
	}
	if err := os.WriteFile(filepath.Join(b.Dir, gradebook.TableFile), []byte("typed by hand"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := must(os.ReadFile(filepath.Join(b.Dir, must(b.Publish())))); string(got) != "typed by hand" {
		t.Errorf("kept %q", got)
	}
}

func TestStudentsTextStaysText(t *testing.T) {
	b := newBook(t)
	students := []string{"=cmd()", "../../up", "Ada", "ada", "李", "<b>" + strings.Repeat("x", 300)}
	for _, s := range students {
		put(t, b, s, "<script>alert(1)</script>")
	}
	if got := table(b); !strings.Contains(got, "'=cmd(),") || strings.Count(got, "\n") != len(students)-1 {
		t.Errorf("table:\n%s", got)
	}
	seen := map[string]bool{}
	for _, s := range students {
		path := gradebook.FeedbackPath(s)
		page := string(must(os.ReadFile(filepath.Join(b.Dir, path))))
		if seen[strings.ToLower(path)] || filepath.Dir(path) != gradebook.FeedbackDir || strings.Contains(page, "<script>alert") || strings.Contains(page, "<b>x") {
			t.Errorf("%q has the page %s", s, path)
		}
		seen[strings.ToLower(path)] = true
	}
}

func TestOtherFoldersAreRefused(t *testing.T) {
	for name, want := range map[string]string{gradebook.TableFile: "not a marking folder", "gradebook.json": "update crib"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(`{"format":99}`), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := gradebook.Create(dir, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", name, err)
		}
	}
}
