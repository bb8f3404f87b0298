package written

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var theCourse = sync.OnceValues(func() (*course.Course, error) { return course.Load(os.DirFS("../..")) })

func chapters(t *testing.T) []*course.Chapter {
	c, err := theCourse()
	if err != nil {
		t.Fatal(err)
	}
	return c.Chapters
}

// fill answers every question of a sheet, and returns it as a notebook.
func fill(ch *course.Chapter, cells []notebook.Cell) *notebook.Notebook {
	nb := &notebook.Notebook{Cells: slices.Clone(cells)}
	for i, c := range nb.Cells {
		if ch.Question(c.ID) != nil {
			nb.Cells[i].Source = notebook.Text("On " + c.ID)
		}
	}
	return nb
}

func cell(kind, text string) notebook.Cell {
	return notebook.Cell{Type: kind, Source: notebook.Text(text)}
}

func plot(source string) notebook.Cell {
	c := cell(notebook.Code, source)
	c.Outputs = []notebook.Output{{Data: map[string]json.RawMessage{"text/html": []byte(`"<img src=x>"`)}}}
	return c
}

func index(nb *notebook.Notebook, id string) int {
	return slices.IndexFunc(nb.Cells, func(c notebook.Cell) bool { return c.ID == id })
}

// plain fails unless the work is the answers that fill gave, and nothing else.
func plain(t *testing.T, name string, work *Work) {
	t.Helper()
	for _, a := range work.Answers {
		if a.Text != "On "+a.ID || len(a.Beside)+len(a.Reworded) > 0 || a.Found != InItsCell {
			t.Errorf("%s: got %+v", name, a)
		}
	}
	if len(work.Strays)+len(work.Front) > 0 {
		t.Errorf("%s: the strays are %+v %+v", name, work.Front, work.Strays)
	}
}

func TestNoEditionsWordsAreTakenForTheStudents(t *testing.T) {
	if len(earlier()) == 0 {
		t.Fatal("earlier.json holds nothing")
	}
	for _, ch := range chapters(t) {
		for i, cells := range editions(ch) {
			nb := fill(ch, cells)
			plain(t, fmt.Sprint(ch.Name, " edition ", i), Find(ch, nb, chapters(t)...))
		}
	}
}

func TestAChapterPastedInIsPassedOver(t *testing.T) {
	all := chapters(t)
	for i, first := range all[:len(all)-1] {
		second := all[i+1]
		nb := fill(first, editions(first)[0])
		nb.Cells = append(nb.Cells, fill(second, editions(second)[0]).Cells...)
		plain(t, first.Name, Find(first, nb, all...))
		plain(t, second.Name, Find(second, nb, all...))
	}
}

func TestWhatBelongsToAQuestion(t *testing.T) {
	const id = "01-q1b"
	ch := chapters(t)[1]
	nb := fill(ch, editions(ch)[0])
	at := index(nb, id)
	half := nb.Cells[at]
	half.ID, half.Source = "new", `and so $\R$`
	hint := &nb.Cells[slices.IndexFunc(nb.Cells[at-2:], func(c notebook.Cell) bool { return isHint(string(c.Source)) })+at-2]
	hint.Source = notebook.Text(strings.Replace(string(hint.Source), "\n\n", "\n\nTyped in the hint\n\n", 1))
	nb.Cells = slices.Insert(nb.Cells, at+1, half, plot("%%\ndraw()"), cell(notebook.Code, "é, in a code cell"), cell("raw", "raw"))
	nb.Cells = slices.Concat([]notebook.Cell{cell(notebook.Markdown, `$\def\R{x}$`)}, nb.Cells,
		[]notebook.Cell{cell(notebook.Code, "%%\nscratch()"), plot("%%\ndraw()"), cell(notebook.Code, "// (b), continued")})

	work := Find(ch, nb)
	a := work.Answers[slices.Index(ch.Questions, ch.Question(id))]
	if a.Text != "On "+id+"\n\nand so $\\R$\n\né, in a code cell\n\nraw" || a.Found != InCopies || !slices.Equal(a.Macros, []string{`\def\R{x}`}) {
		t.Errorf("got %+v", a)
	}
	for _, p := range a.Parts {
		if a.Text[p.Offset:][:len(p.Text)] != string(nb.Cells[p.Cell-1].Source) {
			t.Errorf("%+v is out of place", p)
		}
	}
	if len(a.Beside) != 1 || len(a.Beside[0].Outputs) != 1 || len(a.Reworded) != 1 || a.Reworded[0].Text != "Typed in the hint" {
		t.Errorf("beside it are %+v and %+v", a.Beside, a.Reworded)
	}
	if len(work.Front) != 1 || len(work.Strays) != 2 {
		t.Errorf("the strays are %+v and %+v", work.Front, work.Strays)
	}
}

func TestNoWritingIsLost(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		ch := chapters(t)[rng.IntN(len(chapters(t)))]
		nb := fill(ch, editions(ch)[0])
		const pieces = 8
		for k := range pieces {
			text, at := fmt.Sprintf("Piece %d.", k), rng.IntN(len(nb.Cells))
			c := nb.Cells[at]
			switch kind := rng.IntN(4); {
			case kind == 0 && ch.Question(c.Role()) != nil:
				c.Source = notebook.Text(text)
			case kind == 1 && c.Type == notebook.Markdown:
				nb.Cells[at].Source += notebook.Text("\n\n" + text)
				continue
			case kind == 2:
				c = plot("%%\n// " + text)
			default:
				c = cell([]string{notebook.Markdown, notebook.Code, "raw"}[rng.IntN(3)], text)
			}
			nb.Cells = slices.Insert(nb.Cells, at, c)
		}
		if rng.IntN(3) == 0 {
			for i := range nb.Cells {
				nb.Cells[i].ID, nb.Cells[i].Metadata = "", notebook.CellMetadata{}
			}
		}
		found, _ := json.Marshal(Find(ch, nb, chapters(t)...))
		for k := range pieces {
			if !strings.Contains(string(found), fmt.Sprintf("Piece %d.", k)) {
				t.Fatalf("%s: piece %d is not in %s", ch.Name, k, found)
			}
		}
	}
}
