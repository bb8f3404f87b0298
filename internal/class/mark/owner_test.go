package mark

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

// later starts a run that has this file alone.
func (d *desk) later(name string, data []byte, student string) {
	d.inbox, d.told = d.t.TempDir(), nil
	if d.hand(name, data); student != "" {
		d.told = map[string]string{"": student}
	}
}

// newRelease returns chapter 01 as another release hands it out.
func newRelease() *paper {
	ch := answered("1").chapter
	p := &paper{ch.Notebook(course.Sheet), ch}
	for i, c := range p.Cells {
		if ch.Question(c.ID) == nil {
			p.Cells[i].Source += "\n// Reworded."
		}
	}
	return p
}

func TestAFreshCopyNeverBeatsTheWork(t *testing.T) {
	need.Time(t)
	begun, stripped, work := newRelease(), newRelease(), oneWrong().data()
	begun.set(partB, "Only this.")
	stripped.strip()
	d := newDesk(t)
	for _, f := range []struct {
		name string
		data []byte
	}{
		{"a/x.new.ipynb", newRelease().data()}, {"b/renamed.ipynb", newRelease().data()},
		{"c/x.new-2.ipynb", begun.data()}, {"d/x.new.ipynb", answered("1").data()}, {"e/y.ipynb", stripped.data()},
	} {
		student, _, _ := strings.Cut(f.name, "/")
		d.hand(student+"/x.ipynb", work)
		d.hand(f.name, f.data)
	}
	d.mark()
	wants := map[string]want{
		"a 01": {"50", "a/x.ipynb counts"}, "b 01": {"50", "b/x.ipynb counts"}, "c 01": {"50", "c/x.ipynb counts"},
		"d 01": {"60", "d/x.new.ipynb counts"}, "e 01": {"50", "e/x.ipynb counts"},
	}
	d.expect(wants)

	d.later("a/late.ipynb", newRelease().data(), "")
	d.hand("c/x.new.ipynb", begun.data())
	d.mark()
	wants["a 01"], wants["c 01"] = want{"50", "does not replace it, having begun 0"}, want{"50", "having begun 1"}
	d.expect(wants)
}

func TestTwoChaptersInOneNotebook(t *testing.T) {
	d, both := newDesk(t), answered("1")
	both.Cells = slices.Concat(answered("0").Cells, both.Cells)
	d.hand("a/x.ipynb", both.data())
	both.strip()
	d.hand("b/x.ipynb", both.data())
	d.mark()
	rows := must(d.Book.Rows())
	for _, row := range rows {
		if *row.Code != *row.CodeMax {
			t.Errorf("got %v for %v", *row.Code, row.Key)
		}
		for _, q := range d.Book.Chapter(row.Chapter).Questions {
			alone := answered(row.Chapter)
			if got := must(d.Book.Entry(row.Key)).Answers[q.ID].Text; got != strings.TrimSpace(string(alone.cell(q.ID).Source)) {
				t.Errorf("%v has %q for %s", row.Key, got, q.ID)
			}
		}
	}
	if len(rows) != 4 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestAnEmailedFile(t *testing.T) {
	need.Time(t)
	const emailed = "ps_1_1001_ada.ipynb"
	d, right, wrong := newDesk(t), answered("1").data(), oneWrong().data()
	d.hand("ada_1001_500001_x.ipynb", wrong)
	d.hand("bo_1002_500002_x.ipynb", wrong)
	d.hand("cy.ipynb", right)
	download := d.inbox
	d.mark()
	wants := map[string]want{"1001 01": {"50", ""}, "1002 01": {"50", ""}, "cy 01": {"60", "--student"}}
	d.expect(wants)

	// The marks that a stray has been given go with it.
	stray := gradebook.Key{Student: "cy", Chapter: first}
	must(d.Book.SetMark(stray, partB, gradebook.Mark{Points: new(3.0), Answer: must(d.Book.Entry(stray)).Answers[partB].Digest()}))
	d.told = map[string]string{"cy.ipynb": "1003"}
	d.mark()
	delete(wants, "cy 01")
	wants["1003 01"] = want{"60", ""}
	d.expect(wants)
	_, err := os.Stat(d.Book.Dir + "/" + gradebook.FeedbackPath("cy"))
	if m := must(d.Book.Marks(gradebook.Key{Student: "1003", Chapter: first}))[partB]; gradebook.Number(m.Points) != "3" || err == nil {
		t.Errorf("the mark is %+v, and the old page gives %v", m, err)
	}

	d.later(emailed, right, "")
	d.mark()
	d.expect(wants)

	// A slip is mended by saying again, and marking the download again undoes no late work.
	d.later(emailed, right, "1002")
	d.mark()
	d.later(emailed, right, "1001")
	if moved := d.mark().Moved; !slices.Equal(moved, []Move{{emailed, "1002", "1001", true}}) {
		t.Errorf("got %+v", moved)
	}
	d.inbox, d.told = download, nil
	d.mark()
	wants["1001 01"] = want{"60", "does not replace it, being the earlier"}
	d.expect(wants)

	d.later("bo_LATE_1002_500009_x-1.ipynb", right, "")
	d.mark()
	d.inbox = download
	d.mark()
	wants["1002 01"] = want{"60", "being the earlier"}
	d.expect(wants)
}

// A failing machine checks for real, and then spoils the outcome.
type failing func(*answer.Report) error

func (f failing) Check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*answer.Report, error) {
	return nil, f(must(theGrader().Check(ctx, ch, nb, seed)))
}

func TestTheMachinesFaultSettlesNoMark(t *testing.T) {
	d := newDesk(t)
	d.hand("a.ipynb", oneWrong().data())
	d.mark()
	d.later("a.ipynb", answered("1").data(), "")
	for unchecked, machine := range map[int]failing{
		1: func(r *answer.Report) error { return &answer.Unsettled{Exercises: []string{"01-dev"}, Report: r} },
		6: func(*answer.Report) error { return errors.New("no space left on device") },
	} {
		d.Grader = machine
		outcome := must(d.markUntil(t.Context()))
		row := d.table()["a 01"]
		if len(outcome.Failures) != 1 || row["code"] != "" || row["status"] != "partial" || strings.Count(row["flags"], "not checked") != unchecked {
			t.Errorf("got %v, and %v", outcome.Failures, row)
		}
	}
	d.Grader = theGrader()
	d.mark()
	d.expect(map[string]want{"a 01": {"60", "replaces"}})
}

// Format 1 took the 1 of team_1 for a user's id.
func TestAMisreadGroupKeepsItsMarks(t *testing.T) {
	const file = "team_1_1001_500001_x.ipynb"
	d, misread := newDesk(t), gradebook.Key{Student: "1", Chapter: first}
	must(0, d.Book.Put(&gradebook.Entry{Key: misread, Name: "team", File: file}))
	must(d.Book.SetMark(misread, partB, gradebook.Mark{Points: new(3.0), Comment: "kept"}))
	d.hand(file, answered("1").data())
	d.mark()
	rows := must(d.Book.Rows())
	if len(rows) != 1 || rows[0].Student != "1001" || rows[0].Name != "team_1" || rows[0].Answers[partB].Mark.Comment != "kept" {
		t.Errorf("got %+v", rows)
	}
}
