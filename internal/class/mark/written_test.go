package mark

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/written"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var theCourse = sync.OnceValue(func() *course.Course { return must(course.Load(os.DirFS("../../.."))) })

// A paper is a student's notebook, for a test to change.
type paper struct {
	*notebook.Notebook
	chapter *course.Chapter
}

// answered returns a chapter's exercises with every answer right, and none verbatim.
func answered(chapter string) *paper {
	ch := must(theCourse().Find(chapter))
	p := &paper{ch.Notebook(course.Sheet), ch}
	for _, e := range ch.Exercises {
		p.set(e.ID, strings.Replace(e.Solution, "// BEGIN SOLUTION", "const mine = 1", 1))
	}
	for _, q := range ch.Questions {
		p.set(q.ID, "On "+q.ID)
	}
	return p
}

func (p *paper) index(id string) int {
	return slices.IndexFunc(p.Cells, func(c notebook.Cell) bool { return c.ID == id })
}

func (p *paper) cell(id string) *notebook.Cell { return &p.Cells[p.index(id)] }
func (p *paper) set(id, text string)           { p.cell(id).Source = notebook.Text(text) }
func (p *paper) remove(id string)              { p.Cells = slices.Delete(p.Cells, p.index(id), p.index(id)+1) }

func (p *paper) insert(at int, cellType, text string) *notebook.Cell {
	p.Cells = slices.Insert(p.Cells, at, notebook.Cell{Type: cellType, ID: fmt.Sprint("new-", len(p.Cells)), Source: notebook.Text(text)})
	return &p.Cells[at]
}

func (p *paper) strip() {
	p.Metadata = notebook.Metadata{}
	for i := range p.Cells {
		p.Cells[i].ID, p.Cells[i].Metadata = "", notebook.CellMetadata{}
	}
}

const partB = "01-q1b" // the third question of chapter 01

func findWritten(ch *course.Chapter, nb *notebook.Notebook) ([]written.Answer, []gradebook.Flag) {
	work := written.Find(ch, nb, theCourse().Chapters...)
	return work.Answers, (&run{Marker: &Marker{Book: new(gradebook.Book)}}).writtenFlags(ch, work)
}

func TestWrittenAnswersAreFound(t *testing.T) {
	const md, same = notebook.Markdown, "On " + partB
	for name, c := range map[string]struct {
		change     func(p *paper)
		want, flag string
	}{
		"undamaged":      {func(*paper) {}, same, ""},
		"blank":          {func(p *paper) { p.set(partB, course.WrittenStub) }, "", ""},
		"stub left in":   {func(p *paper) { p.set(partB, course.WrittenStub+"\n"+same) }, same, ""},
		"turned to code": {func(p *paper) { p.cell(partB).Type = notebook.Code }, same, ""},
		"deleted":        {func(p *paper) { p.remove(partB) }, "", "no answer cell"},
		"continued":      {func(p *paper) { p.insert(p.index(partB)+1, md, "### More") }, same + "\n\n### More", ""},
		"scratch beside": {func(p *paper) { p.insert(p.index(partB)+1, notebook.Code, "%%\nf()") }, same, ""},
		"copied": {func(p *paper) {
			p.Cells = slices.Insert(p.Cells, p.index(partB), *p.cell(partB))
			p.set(partB, "a first try")
		}, "a first try\n\n" + same, "split or repeated"},
		"moved to the end": {func(p *paper) { c := *p.cell(partB); p.remove(partB); p.Cells = append(p.Cells, c) }, same, ""},
		"in a new cell":    {func(p *paper) { p.insert(p.index(partB), md, same); p.remove(partB) }, same, "by its place"},
		"in a new code cell": {func(p *paper) {
			p.insert(p.index(partB), notebook.Code, same)
			p.set(partB, course.WrittenStub)
		}, same, "by its place"},
		"under the question": {func(p *paper) { p.Cells[p.index(partB)-2].Source += "\n\n" + same; p.set(partB, "") }, same, "by its place"},
		"under the hints":    {func(p *paper) { p.Cells[p.index(partB)-1].Source += "\n\n" + same; p.set(partB, "") }, same, "by its place"},
		"question reworded":  {func(p *paper) { c := &p.Cells[p.index(partB)-2]; c.Source = c.Source[:70] }, same, ""},
		"under no question":  {func(p *paper) { p.set(partB, ""); p.insert(len(p.Cells), md, same) }, "", "under no question"},
		"only the answers kept": {func(p *paper) {
			p.Cells = slices.DeleteFunc(p.Cells, func(c notebook.Cell) bool { return c.Metadata.NBGrader == nil })
		}, same, ""},
		"verbatim": {func(p *paper) { p.set(partB, p.chapter.Question(partB).Answer) }, must(theCourse().Find("1")).Question(partB).Answer, "verbatim"},
	} {
		p := answered("1")
		c.change(p)
		answers, flags := findWritten(p.chapter, p.Notebook)
		for i, q := range p.chapter.Questions {
			want := "On " + q.ID
			if q.ID == partB {
				want = c.want
			}
			if answers[i].Text != want {
				t.Errorf("%s: %s is %q, want %q", name, q.ID, answers[i].Text, want)
			}
		}
		if got := strings.Join(gradebook.Row{Flags: flags}.Notes(), "; "); !strings.Contains(got, c.flag) || c.flag == "" && got != "" {
			t.Errorf("%s: got flags %q, want %q", name, got, c.flag)
		}
	}
}

func TestEveryChapterIsReadByPlaceAlone(t *testing.T) {
	for _, ch := range theCourse().Chapters {
		p, blank := answered(ch.Name), &paper{ch.Notebook(course.Sheet), ch}
		p.strip()
		blank.strip()
		answers, flags := findWritten(ch, p.Notebook)
		none, more := findWritten(ch, blank.Notebook)
		for i, q := range ch.Questions {
			if answers[i].Text != "On "+q.ID || none[i].Text != "" {
				t.Errorf("%s is %q when answered, and %q when not", q.ID, answers[i].Text, none[i].Text)
			}
		}
		if flags = append(flags, more...); len(flags) > 0 {
			t.Errorf("%s: got flags %q", ch.Name, flags)
		}
	}
}

func TestImagesOfOneNameAreBothKept(t *testing.T) {
	p := answered("1")
	p.set(partB, "![](attachment:image.png)")
	p.cell(partB).Attachments = map[string]map[string]notebook.Text{"image.png": {"image/png": "first"}}
	p.insert(p.index(partB)+1, notebook.Markdown, "![](attachment:image.png)").Attachments = map[string]map[string]notebook.Text{"image.png": {"image/png": "second"}}
	answers, _ := findWritten(p.chapter, p.Notebook)
	a := answers[2]
	if a.Text != "![](attachment:image.png)\n\n![](attachment:2-image.png)" || a.Attachments["image.png"]["image/png"] != "first" || a.Attachments["2-image.png"]["image/png"] != "second" {
		t.Errorf("got %+v", a)
	}
}
