package handback

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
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

// put stores work that bears its owner's id. It is all marked unless waiting.
func put(b *gradebook.Book, student, name, file string, origin gradebook.Origin, waiting bool) {
	origin.Sum = "sum"
	e := &gradebook.Entry{
		Key: gradebook.Key{Student: student, Chapter: chapter}, Name: name, File: file, Origin: origin,
		Flags: []gradebook.Flag{{Kind: gradebook.Copied, Text: "for the instructor"}},
		Code: []check.Result{{ID: "01-dev", Status: check.Failed, Criteria: []check.Outcome{
			{Name: "variance", Marks: 3, Passed: true}, {Name: "bias", Marks: 7, Message: "the bias is missing"},
		}}},
		Answers: map[string]gradebook.Answer{"01-q1b": {Text: "written by " + student + "."}, "01-dev": {Text: "// ```\n// <b>"}},
	}
	must(0, b.Put(e))
	for _, q := range b.Chapter(chapter).Questions {
		m := gradebook.Mark{Points: new(0.0), Answer: e.Answers[q.ID].Digest()}
		if q.ID == "01-q1b" {
			m.Points, m.Ticks, m.Comment = new(15.0), []bool{true, false, false, true, false}, "Invert it."
		}
		if !waiting {
			must(b.SetMark(e.Key, q.ID, m))
		}
	}
}

func unzip(data []byte) map[string]string {
	files := map[string]string{}
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		files[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return files
}

func pack(b *gradebook.Book, o Options) (p *Plan, files map[string]string, sizes []int) {
	p, files = must(NewPlan(b, o)), map[string]string{}
	must(0, p.Pack(func(data []byte, _ bool) error {
		maps.Copy(files, unzip(data))
		sizes = append(sizes, len(data))
		return nil
	}))
	return p, files, sizes
}

func TestEachFileIsNamedForItsOwner(t *testing.T) {
	type work struct {
		student, name, file string
		upload              int64
		told                bool
		want                string // its path in the zip, or why it is left out
	}
	for service, class := range map[Service][]work{
		Canvas: {
			{"1001", "ada", "down/ada_1001_501_ps1 (1).ipynb", 501, false, "ada_1001_501_ps1 (1).ipynb"},
			{"1002", "zoë", "zoë_LATE_1002_502_1001_501_x.ipynb", 502, false, "zoë_LATE_1002_502_1001_501_x.ipynb"},
			{"1003", "team_1", "team_1_1003_503_a.ipynb", 503, false, "team_1_1003_503_a.ipynb"},
			{"aB3dE", "", "LATE_anon_aB3dE_504_a.ipynb", 504, false, "LATE_anon_aB3dE_504_a.ipynb"},
			{"1005", "cy", "cy_1005_505_my_links.ipynb", 505, false, "cy_1005_505_feedback.ipynb"},
			{"1006", "di", "di_1006_506_work.zip/exercises/01.ipynb", 506, false, "di_1006_506_work.zip"},
			{"1007", "ed", "ed_1007_507_work.pdf", 507, false, "no notebook or zip"},
			{"1008", "flo", "homework.ipynb", 0, true, "not in Canvas's download"},
			{"1009", "gus", "ada_1001_509_for_gus.ipynb", 0, true, "not in Canvas's download"},
			{"1011", "ivy", "ada_1001_1011_7_a.ipynb", 0, true, "not in Canvas's download"},
			{"1010", "hal", "hal_1010_510_a.ipynb", 0, true, "hal_1010_510_a.ipynb"},
			{"ps_1_1001_ada", "", "ps_1_1001_ada.ipynb", 0, false, "not in Canvas's download"},
		},
		Moodle: {
			{"42", "Zoë O'Neil", "PS1/Zoë O'Neil_42_assignsubmission_file/a.ipynb", 0, false, "Zoë O'Neil_42_assignsubmission_file/feedback.html"},
			{"43", "Participant", "Participant_43_assignsubmission_file_/in/a.ipynb", 0, false, "Participant_43_assignsubmission_file_/feedback.html"},
			{"44", "Bo", "Bo_44_assignsubmission_file_a.ipynb", 0, false, "Bo_44_assignsubmission_file_/feedback.html"},
			{"45", "Cy_42", "Cy_42_45_assignsubmission_file/a.ipynb", 0, false, "Cy 42_45_assignsubmission_file/feedback.html"},
			{"46", "Di", "Bo_44_assignsubmission_file/di.ipynb", 0, true, "Di_46_assignsubmission_file_/feedback.html"},
			{"47", "", "emailed.ipynb", 0, true, "no number"},
			{"48", "", "48.ipynb", 0, false, "no number"},
			{"Default group", "Default group", "Default group_assignsubmission_file/a.ipynb", 0, false, "no number"},
		},
	} {
		b := newBook(t)
		for _, w := range class {
			put(b, w.student, w.name, w.file, gradebook.Origin{Upload: w.upload, Told: w.told}, false)
		}
		p, files, sizes := pack(b, Options{})
		if p.Service != service || len(sizes) != 1 || len(files)+len(p.LeftOut) != len(class) {
			t.Errorf("%s: got %d files in %d zips for %s", service, len(files), len(sizes), p.Service)
		}
		for _, w := range class {
			text := files[w.want]
			if strings.HasSuffix(w.want, ".zip") {
				text = unzip([]byte(text))["feedback.html"]
			}
			returned := strings.Contains(text, "written by "+w.student+".") && strings.Count(text, "written by ") == 1
			if !returned && !slices.ContainsFunc(p.LeftOut, func(l LeftOut) bool { return l.Student == w.student && strings.Contains(l.Why, w.want) }) {
				t.Errorf("%s: want %q, among %q", w.file, w.want, slices.Sorted(maps.Keys(files)))
			}
		}
	}
}

func TestTheNotebookHoldsTheFeedbackAndNoMore(t *testing.T) {
	b := newBook(t)
	put(b, "1001", "<i>ada</i>", "ada_1001_501_a.ipynb", gradebook.Origin{Upload: 501}, false)
	_, files, _ := pack(b, Options{})
	var text string
	for _, c := range must(notebook.Read(strings.NewReader(files["ada_1001_501_a.ipynb"]))).Cells {
		if text += string(c.Source) + "\n"; c.Type != notebook.Markdown {
			t.Errorf("a %s cell", c.Type)
		}
	}
	for _, want := range []string{
		`for \<i\>ada\</i\>`, "Code: **3** of 10. Written: **15** of 100. Total: **18** of 110.", "✓ 5/5 for the estimator",
		"✗ 0/10 for the inverse", "Invert it.", "the bias is missing", "````go\n// ```\n// <b>\n````",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	for _, secret := range []string{"for the instructor", b.Chapter(chapter).Question("01-q1b").Answer[:60]} {
		if strings.Contains(text, secret) {
			t.Errorf("it holds %q", secret)
		}
	}
}

func TestUnfinishedWorkIsHeldBack(t *testing.T) {
	b := newBook(t)
	if _, err := NewPlan(b, Options{}); !errors.Is(err, ErrNoService) {
		t.Errorf("got %v", err)
	}
	put(b, "1", "A", "A_1_assignsubmission_file/a.ipynb", gradebook.Origin{}, true)
	put(b, "2", "B", "B_2_assignsubmission_file/a.ipynb", gradebook.Origin{}, false)
	changed := must(b.Entry(gradebook.Key{Student: "2", Chapter: chapter}))
	changed.Answers["01-q1b"] = gradebook.Answer{Text: "later work"}
	must(0, b.Put(changed))
	must(0, b.Put(&gradebook.Entry{Key: gradebook.Key{Student: "3"}, File: "C_3_assignsubmission_file/a.ipynb", Unreadable: "cut short"}))
	p, _, sizes := pack(b, Options{})
	for i, why := range []string{"wait", "changed", "cut short"} {
		if len(sizes) != 0 || !strings.Contains(p.LeftOut[i].Why, why) {
			t.Errorf("got %+v", p.LeftOut[i])
		}
	}
	_, files, _ := pack(b, Options{Unfinished: true, Notebooks: true})
	for _, name := range []string{"A_1", "B_2"} {
		if text := files[name+"_assignsubmission_file/feedback.ipynb"]; len(files) != 3 || !strings.Contains(text, "Total: not marked yet") {
			t.Errorf("got %d files, and %s", len(files), text)
		}
	}
}

func TestZipsKeepWithinALimit(t *testing.T) {
	b := newBook(t)
	for i := range 7 {
		put(b, fmt.Sprint(i), "A", fmt.Sprintf("A_%d_assignsubmission_file/a.ipynb", i), gradebook.Origin{}, true)
	}
	_, whole, sizes := pack(b, Options{Unfinished: true, Notebooks: true})
	limit := sizes[0] / 3
	if _, files, sizes := pack(b, Options{Unfinished: true, Notebooks: true, MaxBytes: int64(limit)}); !maps.Equal(files, whole) || len(sizes) != 4 || slices.Max(sizes) > limit {
		t.Errorf("got %d files in zips of %v, for a limit of %d", len(files), sizes, limit)
	}
	if p, files, _ := pack(b, Options{Unfinished: true, Notebooks: true, MaxBytes: 100}); len(files)+len(p.Files) != 0 || len(p.LeftOut) != 7 {
		t.Errorf("got %+v", p.LeftOut)
	}
}
