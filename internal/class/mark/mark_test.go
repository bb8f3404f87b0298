package mark

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/sample"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

var theGrader = sync.OnceValue(func() *answer.Grader {
	return must(answer.New(context.Background(), "../../..", answer.Options{Confine: sandbox.Available() == nil}))
})

const first = "01-monte-carlo-weights"

// A desk is a folder of submissions and a marking folder.
type desk struct {
	Marker
	t     *testing.T
	inbox string
	clock time.Time
	told  map[string]string
}

func newDesk(t *testing.T) *desk {
	book := must(gradebook.Create(t.TempDir(), theCourse()))
	return &desk{Marker{Book: book, Grader: theGrader(), Jobs: 2}, t, t.TempDir(), time.Unix(1e9, 0), nil}
}

// hand puts in a file that is later than those before.
func (d *desk) hand(name string, data []byte) {
	name, d.clock = filepath.Join(d.inbox, name), d.clock.Add(time.Minute)
	must(0, errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600), os.Chtimes(name, d.clock, d.clock)))
}

func (p *paper) data() []byte { return must(p.Bytes()) }

func (d *desk) markUntil(ctx context.Context) (*Outcome, error) {
	class := must(submission.Open(d.inbox, submission.Options{Chapters: []string{first}, Known: Known(must(d.Book.Rows())), Told: d.told}))
	defer class.Close()
	return d.Mark(ctx, class)
}

func (d *desk) mark() *Outcome {
	d.t.Helper()
	outcome, err := d.markUntil(d.t.Context())
	if err != nil || len(outcome.Failures) > 0 {
		d.t.Fatal(err, outcome)
	}
	return outcome
}

// table reads marks.csv into rows by "student chapter-number", and cells by column.
func (d *desk) table() map[string]map[string]string {
	records := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(d.Book.Dir, "marks.csv"))))).ReadAll())
	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows[fmt.Sprintf("%s %.2s", row["student"], row["chapter"])] = row
	}
	return rows
}

// A want is a row's code mark, or "" if it is unreadable, and words in its flags.
type want struct{ code, flag string }

func (d *desk) expect(wants map[string]want) {
	d.t.Helper()
	rows := d.table()
	for key, w := range wants {
		row := rows[key]
		if row == nil || row["code"] != w.code || (row["status"] == "unreadable") != (w.code == "") || w.code == "" && row["total"] != "" ||
			!strings.Contains(row["flags"], w.flag) || w.flag == "" && row["flags"] != "" {
			d.t.Errorf("%s: got %v, want %+v", key, row, w)
		}
	}
	if len(rows) != len(wants) {
		d.t.Errorf("got %d rows, want %d", len(rows), len(wants))
	}
}

// oneWrong returns chapter 01 with 50 marks of the 60.
func oneWrong() *paper {
	p := answered("1")
	p.set("01-epsilon", "func Epsilon(values, probs []float64) float64 { return -1 }")
	return p
}

func TestDamagedFiles(t *testing.T) {
	need.Time(t)
	d, right := newDesk(t), answered("1").data()
	ch, start := answered("1").chapter, answered("0")
	stripped := answered("1")
	stripped.strip()
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(right))
	for _, f := range []struct {
		name string
		data []byte
	}{
		{"renamed/ps1 (1).ipynb", stripped.data()},
		{"no-extension/homework", right},
		{"utf16/x.ipynb", utf16},
		{"=cmd()/x.ipynb", right},
		{"truncated/x.ipynb", right[:len(right)/2]},
		{"empty/x.ipynb", nil},
		{"pdf/x.pdf", []byte("%PDF")},
		{"lesson/x.ipynb", must(ch.Notebook(course.Lesson).Bytes())},
		{"python/x.ipynb", []byte(`{"cells": [{"cell_type": "code", "source": "print(1)"}]}`)},
		{"blank/x.ipynb", must(ch.Notebook(course.Sheet).Bytes())},
		{"solutions-copy/x.ipynb", must(ch.Notebook(course.Solution).Bytes())},
		{"twice/b.ipynb", right},
		{"twice/a.ipynb", oneWrong().data()},
		{"then-damaged/a.ipynb", right},
		{"then-damaged/b.ipynb", right[:3000]},
		{"workspace/exercises/x.ipynb", oneWrong().data()},
		{"workspace/notebooks/x.ipynb", must(ch.Notebook(course.Lesson).Bytes())},
		{"workspace/backups/x.ipynb", right},
		{"workspace/worked.ipynb", must(ch.Notebook(course.Solution).Bytes())},
		{"workspace/fresh.ipynb", must(ch.Notebook(course.Sheet).Bytes())},
	} {
		d.hand(f.name, f.data)
	}
	d.mark()
	wants := map[string]want{
		"renamed 01": {"60", ""}, "no-extension 01": {"60", ""}, "utf16 01": {"60", ""}, "'=cmd() 01": {"60", ""},
		"truncated 01": {"", "cut short"}, "empty 01": {"", "empty"}, "pdf 01": {"", "only x.pdf"},
		"lesson 01": {"", "is a lesson"}, "python 01": {"", "not a notebook of this course"},
		"blank 01": {"0", ""}, "solutions-copy 01": {"60", "verbatim"},
		"twice 01": {"50", "2 attempts, and twice/a.ipynb"}, "then-damaged 01": {"60", "b.ipynb, is unreadable"},
		"workspace 01": {"50", "4 attempts, and workspace/exercises/x.ipynb"},
	}
	d.expect(wants)

	// A second chapter gets its own row, unless one chapter is asked for.
	d.inbox = t.TempDir()
	d.hand("two/a.ipynb", start.data())
	d.hand("two/b.ipynb", right)
	d.hand("other/a.ipynb", start.data())
	d.Only = ch
	d.mark()
	wants["two 01"], wants["other 01"] = want{"60", ""}, want{"", "only other chapters"}
	d.expect(wants)
	d.Only = nil
	d.mark()
	if row := d.table()["two 00"]; row["code"] == "" || row["code"] != row["code_max"] {
		t.Errorf("got %v", row)
	}
}

func TestMarkingAgain(t *testing.T) {
	d, p := newDesk(t), answered("1")
	for _, student := range []string{"a", "b", "c", "d"} {
		d.hand(student+"/x.ipynb", p.data())
	}
	d.hand("e/x.ipynb", nil)

	ctx, interrupt := context.WithCancel(t.Context())
	d.Jobs, d.Progress = 1, func(done int) {
		if done == 2 {
			interrupt()
		}
	}
	if _, err := d.markUntil(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if got := d.mark(); got.Checked != 2 || got.Unchanged != 2 {
		t.Errorf("after an interruption: %+v", got)
	}

	for _, student := range []string{"a", "b", "c"} {
		key := gradebook.Key{Student: student, Chapter: first}
		for _, q := range p.chapter.Questions {
			must(d.Book.SetMark(key, q.ID, gradebook.Mark{Points: new(1.0), Answer: must(d.Book.Entry(key)).Answers[q.ID].Digest()}))
		}
	}
	// The late work comes alone.
	d.inbox = t.TempDir()
	p.cell("01-epsilon-check").Outputs = []notebook.Output{{Type: "stream", Text: "only the output is new"}}
	d.hand("a/x.ipynb", p.data())
	d.hand("e/x.ipynb", p.data())
	p.set(partB, "Second thoughts")
	d.hand("b/x.ipynb", p.data())
	d.hand("c/x.ipynb", p.data()[:5000])
	if got := d.mark(); got.Checked != 2 || got.Unchanged != 1 {
		t.Errorf("with late work: %+v", got)
	}
	d.expect(map[string]want{
		"a 01": {"60", ""}, "b 01": {"60", "replaces b/x.ipynb; " + partB + " has changed"}, "c 01": {"60", "unreadable"}, "d 01": {"60", ""}, "e 01": {"60", ""},
	})
	for _, key := range []string{"a 01", "b 01", "c 01"} {
		if row := d.table()[key]; row["total"] != "65" || row["status"] != "marked" {
			t.Errorf("written marks were lost: %v", row)
		}
	}
	d.Release = "newer"
	if got := d.mark(); got.Checked != 3 {
		t.Errorf("under another release: %+v", got)
	}
}

func TestSampleClass(t *testing.T) {
	need.Time(t)
	d, dir := newDesk(t), t.TempDir()
	ch := answered("1").chapter
	must(0, sample.Write(dir, ch, 12))
	if err := sample.Write(dir, ch, 1); err == nil {
		t.Error("a class was overwritten")
	}
	d.inbox = filepath.Join(dir, sample.ZipName)
	d.mark()
	summary := must(Summarise(d.Book))
	if summary.Waiting != 11 || len(summary.Looks) != 3 || summary.Rows != 12 || summary.Chapters[0].Marked != 11 || len(summary.Chapters[0].Mistakes) == 0 {
		t.Fatalf("got %+v", summary)
	}
	if cut := summary.Looks[0]; cut.Student != "1007" || cut.Chapter != first || cut.Status != gradebook.Unreadable {
		t.Errorf("got %+v", cut)
	}
	for i, words := range []string{"does not compile", "repeated"} {
		if got := strings.Join(summary.Looks[i+1].Notes(), "; "); !strings.Contains(got, words) {
			t.Errorf("got %q, want %q", got, words)
		}
	}
	seen := map[string]bool{}
	for _, row := range must(d.Book.Rows()) {
		must(os.Stat(filepath.Join(d.Book.Dir, gradebook.FeedbackPath(row.Student))))
		for _, a := range must(d.Book.Entry(row.Key)).Answers {
			if seen[a.Text] {
				t.Errorf("two students wrote %q", a.Text)
			}
			seen[a.Text] = true
		}
	}
}
