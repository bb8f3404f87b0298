package mark

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// picture returns a PNG, and the same as it stands in a page.
func picture(width int) (data []byte, inPage string) {
	var b bytes.Buffer
	must(0, png.Encode(&b, image.NewGray(image.Rect(0, 0, width, 1))))
	return b.Bytes(), base64.StdEncoding.EncodeToString(b.Bytes())
}

// collected hands in one student's files, and stores all but the code's results.
func collected(t *testing.T, book *gradebook.Book, files map[string][]byte) *gradebook.Entry {
	t.Helper()
	d := &desk{inbox: t.TempDir()}
	for name, data := range files {
		d.hand(name, data)
	}
	class := must(submission.Open(d.inbox, submission.Options{Told: map[string]string{"": "ada"}}))
	defer class.Close()
	sorter := must(newSorter(book.Syllabus))
	a := sorter.choose(class.Students[0])[0]
	e := &gradebook.Entry{Key: gradebook.Key{Student: "ada", Chapter: first}, Unreadable: a.cause, Answers: map[string]gradebook.Answer{}}
	if old := must(book.Entry(e.Key)); old != nil && a.notebook == nil {
		e = old
	}
	must(0, (&run{Marker: &Marker{Book: book}, sorter: sorter}).collect(a, e))
	must(0, book.Put(e))
	return e
}

func TestTheMarkerSeesAllThatWasHandedIn(t *testing.T) {
	type files = map[string][]byte
	photo, shown := picture(1)
	other, _ := picture(2)
	pdf := []byte("%PDF-1.4\nanswers")
	writes := func(text string) func(*paper) { return func(p *paper) { p.set(partB, text) } }
	blank := writes(course.WrittenStub)
	plotAt := func(p *paper, at int) {
		blank(p)
		p.insert(at, notebook.Code, "%%\ndraw()").Outputs = []notebook.Output{{Type: "display_data", Data: map[string]json.RawMessage{"image/png": []byte(`"` + shown + `"`)}}}
	}
	for name, c := range map[string]struct {
		change     func(*paper)
		files      files
		sees, flag string
	}{
		"nothing":              {blank, nil, "", ""},
		"housekeeping":         {blank, files{"go.mod": []byte("module x"), ".DS_Store": {1}, ".git/HEAD": []byte("x")}, "", ""},
		"a PDF":                {blank, files{"answers.pdf": pdf}, "Another file", "handed in with answers.pdf"},
		"a text file":          {blank, files{"answers.txt": []byte("(b) yes")}, "Another file", "handed in with answers.txt"},
		"a Word file":          {blank, files{"answers.docx": []byte("PK\x03\x04\x00")}, "Another file", "cannot be shown: answers.docx"},
		"an empty file":        {blank, files{"answers.pdf": {}}, "Another file", "answers.pdf (it is empty)"},
		"a link":               {writes("![](img/b.png)"), files{"img/b.png": photo, "old/b.png": other}, shown, "img/b.png"},
		"a tag":                {writes(`<IMG SRC="my work.png" width=50%>`), files{"my work.png": photo}, shown, "my work.png"},
		"a link, uploaded":     {writes("![](../My%20Work.PNG)"), files{"my_work-1.png": photo}, shown, "my_work-1.png"},
		"a link from Windows":  {writes(`<img src="C:\Users\ada\b.png">`), files{"b.png": photo}, shown, "b.png"},
		"a link to one of two": {writes("![](b.png)"), files{"x/b.png": photo, "y/b.png": other}, "2 other files", "cannot be shown: b.png"},
		"a link to nothing":    {writes("![](b.png)"), nil, "cannot be shown: b.png", partB + ": a picture in it cannot be shown: b.png"},
		"a link to the web":    {writes("![](https://outside.invalid/b.png)"), files{"b.png": photo}, "cannot be shown", "cannot be shown: https:"},
		"a pasted PDF": {func(p *paper) {
			blank(p)
			p.cell(partB).Attachments = map[string]map[string]notebook.Text{"b.pdf": {"application/pdf": notebook.Text(base64.StdEncoding.EncodeToString(pdf))}}
		}, nil, "Another file", "handed in with b.pdf"},
		"a plot":            {func(p *paper) { plotAt(p, p.index(partB)+1) }, nil, shown, ""},
		"a plot at the end": {func(p *paper) { plotAt(p, len(p.Cells)) }, nil, shown, "under no question"},
		"more at the end":   {func(p *paper) { p.insert(len(p.Cells), notebook.Markdown, "(b), continued") }, nil, "(b), continued", ""},
		"a macro": {func(p *paper) {
			p.set(partB, `$\R$`)
			p.insert(1, notebook.Markdown, `$\def\R{r}$`)
		}, nil, `hidden>\def\R{r}`, ""},
	} {
		book, p := must(gradebook.Create(t.TempDir(), theCourse())), answered("1")
		c.change(p)
		all := files{"work.ipynb": p.data()}
		for name, data := range c.files {
			all[name] = data
		}
		e := collected(t, book, all)
		page, flags := string(must(book.AnswerHTML(e, partB))), fmt.Sprint(e.Flags)
		if !strings.Contains(page, c.sees) || (page == "") != (c.sees == "") || e.Answers[partB].Blank() != (page == "") {
			t.Errorf("%s: the marker sees %q, and blank is %v", name, page, e.Answers[partB].Blank())
		}
		if !strings.Contains(flags, c.flag) || c.flag == "" && len(e.Flags) > 0 {
			t.Errorf("%s: got flags %s, want %q", name, flags, c.flag)
		}
		for _, f := range append(e.Files, e.Notebook) {
			if want := all[f.Name]; len(want) > 0 && !bytes.Equal(must(book.ReadFile(f)), want) {
				t.Errorf("%s: %s was not kept", name, f.Name)
			}
		}
		if whole := string(must(book.NotebookHTML(e))); !strings.Contains(whole, "On 01-q1a-i") || c.sees == shown && !strings.Contains(whole, shown) {
			t.Errorf("%s: the whole notebook lacks something", name)
		}
		if again := collected(t, book, all); !bytes.Equal(must(json.Marshal(e)), must(json.Marshal(again))) {
			t.Errorf("%s: marking again changed %+v to %+v", name, e, again)
		}
	}
}

func TestLateFilesChangeTheAnswersThatMayBeInThem(t *testing.T) {
	book, p := must(gradebook.Create(t.TempDir(), theCourse())), answered("1")
	p.set(partB, "![](b.png)")
	one, _ := picture(1)
	two, _ := picture(2)
	var before *gradebook.Entry
	for i, step := range []struct {
		files                map[string][]byte
		kept                 int
		changesB, changesAll bool
	}{
		{map[string][]byte{"w.ipynb": p.data(), "b.png": one}, 1, false, false},
		{map[string][]byte{"w.ipynb": p.data(), "b.png": two}, 1, true, false},
		{map[string][]byte{"answers.pdf": []byte("%PDF-1")}, 2, true, true},
		{map[string][]byte{"w.ipynb": p.data()}, 2, false, false},
		{map[string][]byte{"w.ipynb": p.data(), "answers.pdf": []byte("%PDF-2")}, 2, true, true},
	} {
		e := collected(t, book, step.files)
		changed := func(id string) bool { return before != nil && before.Answers[id].Digest() != e.Answers[id].Digest() }
		if len(e.Files) != step.kept || changed(partB) != step.changesB || changed("01-q1a-i") != step.changesAll {
			t.Errorf("step %d: the files are %+v, and changed is %v, %v", i, e.Files, changed(partB), changed("01-q1a-i"))
		}
		before = e
	}

	must(0, os.RemoveAll(filepath.Join(book.Dir, "files")))
	if page := string(must(book.AnswerHTML(before, "01-q1a-i"))); !strings.Contains(page, "On 01-q1a-i") || !strings.Contains(page, "run crib mark again") {
		t.Errorf("with the files lost, the marker sees %s", page)
	}
}

func TestTooManyFilesAreCounted(t *testing.T) {
	files := map[string][]byte{"w.ipynb": answered("1").data(), "z.pdf": []byte("%PDF-1")}
	for i := range maxFiles + 4 {
		files[fmt.Sprint(i, ".csv")] = fmt.Append(nil, i)
	}
	e := collected(t, must(gradebook.Create(t.TempDir(), theCourse())), files)
	if !slices.ContainsFunc(e.Files, func(f gradebook.File) bool { return f.MIME == gradebook.PDF }) || !strings.Contains(fmt.Sprint(e.Flags), "5 more files") {
		t.Errorf("got flags %s", e.Flags)
	}
}
