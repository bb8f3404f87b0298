package mark

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

func question(id, prompt string) string {
	return fmt.Sprintf("\n### On %[1]s\n\n%[2]s\n\n::: hint\nThink of this: %[2]s\n:::\n\n::: written %[1]s\nThe worked words.\n:::\n\n::: scheme\n- 4: the idea\n:::\n", id, prompt)
}

func exercise(id, name string, marks int) string {
	return fmt.Sprintf("\n### On %[1]s\n\nWrite it.\n\n```go answer %[1]s\nfunc %[2]s(x float64) float64 {\n\t// BEGIN SOLUTION\n\treturn 271828 * x\n\t// END SOLUTION\n}\n```\n\n"+
		"::: check\n- x: real\n- %[3]d marks: any number\n- 2 hidden marks: large numbers\n  - x: real from 100 to 200\n:::\n", id, name, marks)
}

// ownCourse writes a course whose one chapter has the name of a built-in one, and reads it.
func ownCourse(dir, id, assignments string, parts ...string) *course.Course {
	must(0, os.MkdirAll(filepath.Join(dir, "solutions/src"), 0o700))
	must(0, os.WriteFile(filepath.Join(dir, course.DescriptionFile), fmt.Appendf(nil, `{"format": 1, "id": %q, "title": "Ours", "assignments": [%s]}`, id, assignments), 0o600))
	must(0, os.WriteFile(filepath.Join(dir, course.Solution.Source(first)), []byte("# Exercises of ours\n"+strings.Join(parts, "")), 0o600))
	return must(course.Open(dir, os.DirFS("../../..")))
}

// done returns a chapter's sheet with every answer given.
func done(ch *course.Chapter) *paper {
	p := &paper{ch.Notebook(course.Sheet), ch}
	for _, e := range ch.Exercises {
		p.set(e.ID, "func "+e.Func+"() { /* right */ }")
	}
	for _, q := range ch.Questions {
		p.set(q.ID, "On "+q.ID)
	}
	return p
}

// byComment passes the answers that say that they are right, and so needs no compiler.
type byComment struct{}

func (byComment) Check(_ context.Context, ch *course.Chapter, nb *notebook.Notebook, _ uint64) (*answer.Report, error) {
	report := new(answer.Report)
	for _, e := range ch.Exercises {
		result, p := e.Unchecked(check.Failed, ""), paper{Notebook: nb}
		for i := range result.Criteria {
			result.Criteria[i].Passed = p.index(e.ID) >= 0 && strings.Contains(string(p.cell(e.ID).Source), "right")
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func deskFor(t *testing.T, c *course.Course) *desk {
	s := gradebook.Syllabus{Course: c}
	if len(c.Assignments) > 0 {
		s.Assignment = c.Assignments[0]
	}
	return &desk{Marker{Book: must(s.Create(t.TempDir())), Grader: byComment{}}, t, t.TempDir(), time.Unix(1e9, 0), nil}
}

func (d *desk) give(student, chapter, id string, points float64) {
	k := gradebook.Key{Student: student, Chapter: chapter}
	must(d.Book.SetMark(k, id, gradebook.Mark{Points: &points, Answer: must(d.Book.Entry(k)).Answers[id].Digest()}))
}

func TestAnotherCoursesNotebookIsNeverMarked(t *testing.T) {
	parts := []string{question("01-q1b", "Why?"), exercise("01-epsilon", "Epsilon", 3), exercise("01-dev", "Dev", 3)}
	ours, theirs := ownCourse(t.TempDir(), "ours", "", parts...), ownCourse(t.TempDir(), "theirs", "", parts...)
	own, builtIn := deskFor(t, ours), deskFor(t, theCourse())
	for name, ch := range map[string]*course.Chapter{"ours": ours.Chapters[0], "theirs": theirs.Chapters[0], "crib": must(theCourse().Find("1"))} {
		whole, stripped := done(ch), done(ch)
		stripped.Metadata = notebook.Metadata{}
		for _, d := range []*desk{own, builtIn} {
			d.hand(name+".ipynb", whole.data())
			d.hand(name+"-bare.ipynb", stripped.data())
		}
	}
	if got := own.mark().OtherCourses; len(got) != 2 {
		t.Errorf("the other courses are %q", got)
	}
	builtIn.mark()
	for d, marks := range map[*desk]string{own: "10", builtIn: "60"} {
		wants := map[string]want{}
		for _, id := range []string{"ours", "theirs", "crib"} {
			w := want{"", fmt.Sprintf("of the course %q, not of %q", id, d.Book.Course.ID)}
			if id == d.Book.Course.ID {
				w = want{marks, ""}
			}
			wants[id+" 01"], wants[id+"-bare 01"] = w, w
		}
		d.expect(wants)
	}
}

func TestMarkingAgainSaysWhoseMarksChanged(t *testing.T) {
	dir := t.TempDir()
	c := ownCourse(dir, "ours", "", exercise("01-epsilon", "Epsilon", 3))
	d := deskFor(t, c)
	d.hand("ada.ipynb", done(c.Chapters[0]).data())
	d.hand("bo.ipynb", (&paper{Notebook: c.Chapters[0].Notebook(course.Sheet)}).data())
	d.mark()
	for _, step := range []struct {
		marks int
		want  string
	}{{3, "[] []"}, {5, "[ada] []"}, {1, "[] [ada]"}} {
		d.Book = must(gradebook.Open(d.Book.Dir, ownCourse(dir, "ours", "", exercise("01-epsilon", "Epsilon", step.marks))))
		d.Release += "+"
		if o := d.mark(); fmt.Sprint(o.Rose, o.Fell) != step.want {
			t.Errorf("with %d marks, %q rose and %q fell", step.marks, o.Rose, o.Fell)
		}
	}
}

func TestAnAssignmentSpansTwoChaptersOfOneName(t *testing.T) {
	c := ownCourse(t.TempDir(), "ours", `{"id": "ps1", "title": "Sheet 1", "items": [{"id": "01-epsilon", "weight": 0.5}, {"id": "why", "weight": 2}, "crib/01-epsilon"]}`,
		question("why", "Why?"), question("idle", "Why not?"), exercise("01-epsilon", "Epsilon", 3), exercise("01-dev", "Dev", 3))
	d, own, builtIn := deskFor(t, c), done(c.Chapters[0]), done(c.All()[1])
	own.remove("idle")
	own.set("01-dev", "func Dev() {}")
	builtIn.set("01-dev", "func Dev() {}")
	for _, student := range []string{"both", "half", "damaged", "wrong"} {
		d.hand(student+"/a.ipynb", own.data())
	}
	d.hand("both/b.ipynb", builtIn.data())
	d.hand("both/c.ipynb", answered("2").data())
	d.hand("damaged/b.ipynb", []byte("{"))
	d.hand("wrong/b.ipynb", answered("2").data())
	d.mark()
	missing := want{"", "no notebook for this chapter"}
	d.expect(map[string]want{
		"both 01": {"2.5", ""}, "both cr": {"10", ""}, "half 01": {"2.5", ""}, "half cr": missing,
		"damaged 01": {"2.5", "unreadable"}, "damaged cr": missing, "wrong 01": {"2.5", "not in the assignment ps1"}, "wrong cr": missing,
	})
	for _, student := range []string{"both", "half", "damaged", "wrong"} {
		d.give(student, first, "why", 4)
	}
	must(d.Book.Publish())
	if both, half := d.table()["both cr"], d.table()["half 01"]; both["assignment_total"] != "20.5" || both["assignment_max"] != "20.5" || half["total"] != "10.5" || half["assignment_total"] != "" {
		t.Errorf("got %v and %v", both, half)
	}
	for zeroMissing, want := range map[bool]string{false: "both 20.5,damaged ,half ,wrong ,", true: "both 20.5,damaged ,half 10.5,wrong ,"} {
		got := ""
		for _, r := range d.Book.Totals(must(d.Book.Rows()), zeroMissing) {
			got += r.Student + " " + gradebook.Number(r.Total) + ","
		}
		if got != want {
			t.Errorf("with zeroMissing %v the totals are %s", zeroMissing, got)
		}
	}
	page := string(must(os.ReadFile(filepath.Join(d.Book.Dir, gradebook.FeedbackPath("both")))))
	for words, wanted := range map[string]bool{
		"Sheet 1: <b>20.5</b> of 20.5": true, "weight 0.5": true, "large numbers": true,
		"On idle": false, "On 01-dev": false, "271828": false, "worked words": false, "from 100": false, fmt.Sprint(d.Book.Seed): false,
	} {
		if strings.Contains(page, words) != wanted {
			t.Errorf("that the feedback has %q should be %v", words, wanted)
		}
	}
	if s := must(Summarise(d.Book)); len(s.Chapters) != 2 || len(s.Chapters[1].Exercises) != 1 || len(s.Chapters[1].Tallies) != 1 {
		t.Errorf("the summary is of %+v", s.Chapters)
	}
}

func TestAMendedCourseKeepsTheWrittenMarks(t *testing.T) {
	dir := t.TempDir()
	before := ownCourse(dir, "ours", "", question("kept", "Why?"), question("dropped", "When?"), question("blank", "How?"),
		exercise("gone", "Gone", 3), question("retitled", "Who?"), exercise("raised", "Raised", 3))
	d, old := deskFor(t, before), done(before.Chapters[0])
	old.set("blank", course.WrittenStub)
	d.hand("old.ipynb", old.data())
	d.mark()
	for id, points := range map[string]float64{"kept": 3, "blank": 0, "retitled": 1} {
		d.give("old", first, id, points)
	}

	after := ownCourse(dir, "ours", "", question("kept", "Say why."), question("blank", "Say how, and at length."),
		strings.Replace(question("retitled", "Say who."), "### On", "### About", 1), exercise("raised", "Raised", 6), exercise("added", "Added", 1))
	d.Book = must(gradebook.Open(d.Book.Dir, must(must(gradebook.SettingOf(d.Book.Dir)).Find(d.Book.Dir, after.BuiltIn))))
	must(d.Book.Publish())
	if row := d.table()["old 01"]; row["code"] != "" || row["code_max"] != "11" || row["written"] != "4" || !strings.Contains(row["flags"], "run crib mark again") {
		t.Errorf("before marking again: %v", row)
	}

	d.Release = "mended"
	d.hand("new.ipynb", done(after.Chapters[0]).data())
	d.mark()
	if row := d.table()["old 01"]; row["total"] != "12" || row["flags"] != "added: not in this notebook, which may be of an earlier release" {
		t.Errorf("from the earlier release: %v", row)
	}
	if row := d.table()["new 01"]; row["code"] != "11" || row["flags"] != "" {
		t.Errorf("from the later release: %v", row)
	}
}

func TestTheAssignmentIsToldFromTheChapters(t *testing.T) {
	c := ownCourse(t.TempDir(), "ours", `{"id": "a", "items": ["why"]}, {"id": "b", "items": ["why", "crib/02-metropolis-hastings"]},
		{"id": "c", "items": ["crib/01-epsilon"]}, {"id": "d", "items": ["crib/01-dev"]}`, question("why", "Why?"), question("how", "How?"))
	own, untouched := done(c.Chapters[0]), &paper{Notebook: answered("2").chapter.Notebook(course.Sheet)}
	for want, papers := range map[string][]*paper{"a": {own, untouched}, "b": {own, answered("2")}, "cd": {answered("1")}} {
		d := &desk{inbox: t.TempDir()}
		for i, p := range papers {
			d.hand(fmt.Sprintf("ada/%d.ipynb", i), p.data())
			d.hand(fmt.Sprintf("bo/%d.ipynb", i), p.data())
		}
		class, got := must(submission.Open(d.inbox, submission.Options{})), ""
		for _, a := range must(Assignments(c, class, nil)) {
			got += a.ID
		}
		if class.Close(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALoneStudentsFolderIsNoWrapper(t *testing.T) {
	c := ownCourse(t.TempDir(), "ours", `{"id": "ps1", "items": ["why", "crib/01-dev"]}`, question("why", "Why?"))
	own, builtIn := done(c.Chapters[0]).data(), answered("1").data()
	for _, test := range []struct {
		files map[string][]byte
		want  string
	}{
		{map[string][]byte{"ada/a.ipynb": own, "ada/b.ipynb": builtIn}, "ada"},
		{map[string][]byte{"ada/ours/exercises/" + first + ".ipynb": own, "ada/exercises/02-metropolis-hastings.ipynb": builtIn, "ada/exercises/" + first + ".ipynb": builtIn}, "ada"},
		{map[string][]byte{"class/ada.ipynb": own, "class/bo.ipynb": own}, "adabo"},
	} {
		d, options := &desk{inbox: t.TempDir()}, submission.Options{}
		for name, data := range test.files {
			d.hand(name, data)
		}
		must(0, Describe(c, &options))
		class, got := must(submission.Open(d.inbox, options)), ""
		for _, s := range class.Students {
			got += s.ID
		}
		if class.Close(); got != test.want {
			t.Errorf("the students are %q, want %q", got, test.want)
		}
	}
}
