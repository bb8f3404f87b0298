package answer_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

var (
	loadCourse = sync.OnceValues(func() (*course.Course, error) { return course.Load(os.DirFS("../..")) })
	newGrader  = sync.OnceValues(func() (*answer.Grader, error) {
		return answer.New(context.Background(), "../..", answer.Options{Confine: sandbox.Available() == nil})
	})
)

// A paper is chapter 01's exercises, answered rightly, for a test to change.
type paper struct {
	*notebook.Notebook
	t       *testing.T
	course  *course.Course
	chapter *course.Chapter
}

func newPaper(t *testing.T) *paper {
	t.Helper()
	c, err := loadCourse()
	if err != nil {
		t.Fatal(err)
	}
	p := &paper{t: t, course: c}
	p.turnTo("1")
	return p
}

// turnTo makes the paper another chapter's.
func (p *paper) turnTo(chapter string) {
	ch, err := p.course.Find(chapter)
	if err != nil {
		p.t.Fatal(err)
	}
	p.chapter, p.Notebook = ch, ch.Notebook(course.Sheet)
	for _, e := range ch.Exercises {
		p.set(e.ID, e.Solution)
	}
}

func grader(t *testing.T) *answer.Grader {
	g, err := newGrader()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func (p *paper) index(id string) int {
	i := slices.IndexFunc(p.Cells, func(c notebook.Cell) bool { return c.ID == id })
	if i < 0 {
		p.t.Fatalf("there is no cell %s", id)
	}
	return i
}

func (p *paper) cell(id string) *notebook.Cell { return &p.Cells[p.index(id)] }
func (p *paper) get(id string) string          { return string(p.cell(id).Source) }
func (p *paper) set(id, src string)            { p.cell(id).Source = notebook.Text(src) }
func (p *paper) remove(id string)              { p.Cells = slices.Delete(p.Cells, p.index(id), p.index(id)+1) }

// begin makes the statement the second line of an answer.
func (p *paper) begin(id, statement string) {
	p.set(id, strings.Replace(p.get(id), "{\n", "{\n\t"+statement+"\n", 1))
}

func (p *paper) insert(at int, src string) {
	p.Cells = slices.Insert(p.Cells, at, notebook.Cell{Type: notebook.Code, ID: fmt.Sprint("new-", len(p.Cells)), Source: notebook.Text(src)})
}

func (p *paper) before(id, src string) { p.insert(p.index(id), src) }
func (p *paper) last(src string)       { p.insert(len(p.Cells), src) }

func (p *paper) strip() {
	p.Metadata = notebook.Metadata{}
	for i := range p.Cells {
		p.Cells[i].ID, p.Cells[i].Metadata = "", notebook.CellMetadata{}
	}
}

// A trial is a change to a right notebook, and what must come of it.
type trial struct {
	change func(p *paper)
	lost   []string // the answers that get 0; the others get full marks
	says   string   // words in a message
	flag   string   // words in a flag; "" for no flags
}

func runTrials(t *testing.T, trials map[string]trial) {
	need.Time(t)
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPaper(t)
			trial.change(p)
			report := p.check()
			var said strings.Builder
			for _, r := range report.Results {
				got, want := r.Marks()
				if slices.Contains(trial.lost, r.ID) {
					want = 0
				}
				if got != want {
					t.Errorf("%s got %d marks, and should get %d: %+v", r.ID, got, want, r)
				}
				said.WriteString(r.Message)
				for _, c := range r.Criteria {
					said.WriteString(c.Message)
				}
			}
			says := strings.ReplaceAll(trial.says, "CELL", fmt.Sprint("cell ", 1+slices.IndexFunc(p.Cells, func(c notebook.Cell) bool { return c.ID == epsilon })))
			if !strings.Contains(said.String(), says) {
				t.Errorf("the messages lack %q:\n%s", says, &said)
			}
			if flags := strings.Join(report.Flags.Strings(), "; "); !strings.Contains(flags, trial.flag) || trial.flag == "" && flags != "" {
				t.Errorf("got flags %q, want %q", flags, trial.flag)
			}
		})
	}
}

func (p *paper) check() *answer.Report {
	p.t.Helper()
	ch, err := answer.Recognise(p.course, p.Notebook)
	if err != nil || ch != p.chapter {
		p.t.Fatalf("recognised as %v: %v", ch, err)
	}
	report, err := grader(p.t).Check(p.t.Context(), ch, p.Notebook, 7)
	if err != nil {
		p.t.Fatal(err)
	}
	return report
}

// The exercises that the tests change.
const (
	epsilon = "01-epsilon"
	shrunk  = "01-shrunk"
	solve   = "01-rank-one-solve"
	unequal = "01-unequal-weights"
)

const (
	zeroEpsilon = "func Epsilon(values, probs []float64) float64 {\n\treturn -7\n}"
	// unequalBySolve is right, and calls another exercise's answer.
	unequalBySolve = `func UnequalWeights(eps []float64) []float64 {
	ones := slices.Repeat([]float64{1}, len(eps))
	return RankOneSolve(eps, ones, ones)
}`
	// shrunkByHelper is right if total adds up.
	shrunkByHelper = "func Shrunk(f []float64, eps float64) float64 {\n\treturn total(f) / (eps + float64(len(f)))\n}"
	total          = "func total(f []float64) float64 { return floats.Sum(f) }"
)

func ids(ids ...string) []string { return ids }
