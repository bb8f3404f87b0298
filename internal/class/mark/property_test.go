package mark

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

var scratch = []string{
	"var boom = []int{}[len(os.Args)]",
	"func broken( {",
	"func unusedVariable() { x := 1 }",
	"%%\nos.Exit(0)",
	"!exit 1",
	"%reset",
	"import \"no/such/package\"",
	"func main() { for {} }",
	"func init() { panic(1) }",
	"var text = `never closed",
}

// Changes that leave every answer alone.
var harmless = []func(p *paper, rng *rand.Rand){
	func(p *paper, rng *rand.Rand) {
		p.insert(rng.IntN(len(p.Cells)+1), notebook.Code, scratch[rng.IntN(len(scratch))])
	},
	func(p *paper, rng *rand.Rand) { // copy any cell
		i := rng.IntN(len(p.Cells))
		p.Cells = slices.Insert(p.Cells, i, p.Cells[i])
	},
	func(p *paper, rng *rand.Rand) { // delete a check, a given cell or a hint
		p.Cells = slices.DeleteFunc(p.Cells, func(c notebook.Cell) bool {
			return (c.Metadata.NBGrader != nil && c.Metadata.NBGrader.Locked || strings.HasPrefix(string(c.Source), "<details>")) && rng.IntN(2) == 0
		})
	},
	func(p *paper, rng *rand.Rand) { // move a code answer
		if i := p.index(p.chapter.Exercises[rng.IntN(len(p.chapter.Exercises))].ID); i >= 0 {
			c := p.Cells[i]
			p.Cells = append(slices.Delete(p.Cells, i, i+1), c)
		}
	},
	func(p *paper, rng *rand.Rand) { // turn a code answer to text
		if i := p.index(p.chapter.Exercises[rng.IntN(len(p.chapter.Exercises))].ID); i >= 0 {
			p.Cells[i].Type = []string{notebook.Markdown, "raw"}[rng.IntN(2)]
		}
	},
	func(p *paper, _ *rand.Rand) { p.strip() },
	func(p *paper, rng *rand.Rand) { // give every cell a new id
		for i := range p.Cells {
			p.Cells[i].ID = fmt.Sprintf("%x", rng.Uint64())
		}
	},
	func(p *paper, _ *rand.Rand) {
		for i, c := range p.Cells {
			p.Cells[i].Source = notebook.Text(strings.ReplaceAll(strings.ReplaceAll(string(c.Source), "\r", ""), "\n", "\r\n"))
		}
	},
	func(p *paper, rng *rand.Rand) {
		p.Cells[rng.IntN(len(p.Cells))].Outputs = []notebook.Output{{Type: "stream", Text: "✓ passed 10/10"}}
	},
}

func TestChangesThatLeaveTheAnswersAloneChangeNoMark(t *testing.T) {
	need.Time(t)
	const variants = 4
	d := newDesk(t)
	var chapters []string
	for number, ch := range theCourse().Chapters {
		if len(ch.Exercises) == 0 {
			continue
		}
		chapters = append(chapters, ch.Name)
		rng := rand.New(rand.NewPCG(2026, uint64(number)))
		original := answered(ch.Name)
		for _, e := range ch.Exercises { // a mixture of right, wrong and blank
			if k := rng.IntN(2*len(e.Samples) + 1); k < len(e.Samples) {
				original.set(e.ID, e.Samples[k].Code)
			} else if k == len(e.Samples) {
				original.set(e.ID, e.Starter)
			}
		}
		for v := range 1 + variants {
			p := &paper{new(*original.Notebook), ch}
			p.Cells = slices.Clone(p.Cells)
			for range 3 * v {
				harmless[rng.IntN(len(harmless))](p, rng)
			}
			d.hand(fmt.Sprintf("%d/%x.ipynb", v, rng.Uint32()), p.data())
		}
	}
	d.Book.Seed = 2026
	d.mark()

	marks := func(student int, chapter string) map[string]any {
		e := must(d.Book.Entry(gradebook.Key{Student: fmt.Sprint(student), Chapter: chapter}))
		all := map[string]any{}
		for _, r := range e.Code {
			all[r.ID], _ = r.Marks()
		}
		for _, q := range d.Book.Chapter(chapter).Questions {
			all[q.ID] = e.Answers[q.ID].Text
		}
		return all
	}
	for _, chapter := range chapters {
		for v := 1; v <= variants; v++ {
			if got, want := marks(v, chapter), marks(0, chapter); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, variant %d:\n got %v\nwant %v", chapter, v, got, want)
			}
		}
	}
}
