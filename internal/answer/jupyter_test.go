package answer_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

var (
	firstSeed = flag.Uint64("first", 0, "the seed of the first notebook that is edited at random")
	notebooks = flag.Uint64("notebooks", 2, "how many notebooks to edit at random")
)

// scraps are cells that a student might leave anywhere. They share a few names, so that they meet each other and the answers.
var scraps = []string{
	"import \"math/rand\"\nfunc noise() int { return rand.Intn(\"6\") }",
	"import \"math/rand\"",
	"import old \"math/rand\"\nfunc noise() int { return old.Intn(6) }",
	"func noise() int { return rand.IntN(6) }",
	"import . \"math\"", "import . \"math\"\nvar root = Sqrt(2)",
	"import \"no/such\"", "import \"no/such\"\nvar odd = such.Thing",
	"import floats \"strings\"", "var floats = 3", "var flag = true",
	"var text, _ = json.Marshal(1)",
	"func log(x float64) float64 { return math.Log(x) }", "func say() { log.Println() }",
	"func len(x int) {}", "func max(a, b float64) float64 { return a }",
	"func one() float64 { return 1 }", "func one() float64 { return 2 }", "func one() float64 { unused := 1 }", "func one() int { return 1 }",
	"var one = 1.0", "type one struct{}",
	"const (\n\tlow = iota\n\thigh\n)", "const low = 0", "const high = 1", "const high, low = 1, 0",
	"var whole, part = math.Modf(1.5)", "var whole = 1.0", "var part = 0.5", "var whole, part = 1.0, 0.5",
	"func init() {}", "func init() { unit = 2 }", "func init_late() { unit = 1 }", "var unit float64",
	"func (Runs) Show() { show.Text(\"runs\") }", "func (Runs) Show() { show.Text(1, 2, no) }",
	"%rm one", "%rm low", "%rm high", "%rm whole", "%rm floats", "%rm init", "%rm Runs~Cov", "%rm Shrunk", "%rm Epsilon", "%rm rand", "%reset",
	"func broken( {", "x := 1", "%%writefile old.go\nfunc one() float64 { return 3 }", "func one() float64 { return 1 }\n%%bash",
}

// spices are ways to make an answer depend on other code, and leave it right.
var spices = []struct{ declarations, factor string }{
	{"func one() float64 { return 1 }", "one()"},
	{"func log(x float64) float64 { return math.Log(x) }", "1 + log(1)"},
	{"var unit float64\nfunc setUp() { unit = 1 }\nfunc init() { setUp() }", "unit"},
	{"var units = make([]float64, 1)\nfunc fill(u []float64) int { u[0] = 1; return 0 }\nvar _ = fill(units)", "units[0]"},
	{"const (\n\tlow = iota\n\thigh\n)", "high - low"},
	{"var whole, part = math.Modf(1.5)", "whole/2 + part"},
	{"type Sums map[string]float64\nvar key = \"k\"", `Sums{key: 1}["k"]`},
	{"type box struct{ Dev float64 }\nfunc (b box) Get() float64 { return b.Dev }", "box{Dev: 1}.Get()"},
}

// edit makes one random change to the notebook.
func (p *paper) edit(rng *rand.Rand) {
	e := p.chapter.Exercises[rng.IntN(3)]
	at := p.index(e.ID)
	anywhere := func() int { return 1 + rng.IntN(len(p.Cells)) }
	switch spice := spices[rng.IntN(len(spices))]; rng.IntN(12) {
	case 0, 1, 2:
		p.begin(e.ID, "if "+"("+spice.factor+") != 1 { return 0 }")
		switch rng.IntN(4) {
		case 0:
			p.set(e.ID, p.get(e.ID)+"\n"+spice.declarations)
		case 1:
			p.insert(anywhere(), spice.declarations)
		default:
			p.insert(1+rng.IntN(at), spice.declarations)
		}
	case 3:
		p.set(e.ID, []string{"%%time\n", "%args -x\n", "package main\n", "!true\n", "%rm " + e.Func + "\n"}[rng.IntN(5)]+p.get(e.ID))
	case 4:
		p.set(e.ID, p.get(e.ID)+"\n"+scraps[rng.IntN(len(scraps))])
	case 5:
		p.insert(anywhere(), strings.Replace(e.Solution, "{\n", "{\n"+[]string{"", "unused := 1\n", "if true { return 0 }\n"}[rng.IntN(3)], 1))
	default:
		p.insert(anywhere(), scraps[rng.IntN(len(scraps))])
	}
}

var shownMarks = regexp.MustCompile(`^\w+: [a-z ]+, (\d+) of \d+ marks`)

// inJupyter runs the notebook in the real kernel. It returns the marks that each exercise's
// check cell shows, if it shows any, and the numbers of the cells that the kernel drops.
func (p *paper) inJupyter() (marks map[string]int, dropped map[int]bool) {
	jupyter, err := env.Prepare(p.t.Context(), "../..", p.t.Output())
	if err != nil {
		p.t.Fatal(err)
	}
	ran, err := jupyter.Execute(p.t.Context(), p.Notebook)
	if err != nil {
		p.t.Fatal(err)
	}
	marks, dropped = map[string]int{}, map[int]bool{}
	for i, c := range ran.Cells {
		for _, out := range c.Outputs {
			// A program that compiled, and then failed, ends with its status.
			dropped[i+1] = dropped[i+1] || out.Type == "error" && !strings.HasPrefix(out.ErrorText, "exit status")
			if m := shownMarks.FindStringSubmatch(out.As("text/plain")); m != nil {
				marks[strings.TrimSuffix(c.ID, "-check")], _ = strconv.Atoi(m[1])
			}
		}
	}
	return marks, dropped
}

// keep deletes all cells but those that the course gives, and those of some exercises.
func (p *paper) keep(exercises ...*course.Exercise) {
	p.Cells = slices.DeleteFunc(p.Cells, func(c notebook.Cell) bool {
		return !slices.Contains(p.chapter.Given, string(c.Source)) &&
			!slices.ContainsFunc(exercises, func(e *course.Exercise) bool { return e.ID == strings.TrimSuffix(c.ID, "-check") })
	})
}

func TestMarkingAgreesWithJupyterAfterRandomEdits(t *testing.T) {
	need.Time(t)
	g := grader(t)
	for seed := *firstSeed; seed < *firstSeed+*notebooks; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p, rng := newPaper(t), rand.New(rand.NewPCG(seed, 11))
			p.keep(p.chapter.Exercises[:3]...)
			for range 14 {
				p.edit(rng)
			}
			shown, dropped := p.inJupyter()
			modelled, err := g.Dropped(t.Context(), p.chapter, p.Notebook)
			if err != nil {
				t.Fatal(err)
			}
			for number, got := range modelled {
				if got != dropped[number] {
					t.Errorf("cell %d: the kernel drops it is %v, but the model says %v", number, dropped[number], got)
				}
			}
			report, err := g.Check(t.Context(), p.chapter, p.Notebook, check.PracticeSeed)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range report.Results[:3] {
				flagged := func(kinds ...answer.FlagKind) bool {
					return slices.ContainsFunc(report.Flags, func(f answer.Flag) bool { return f.Exercise == r.ID && slices.Contains(kinds, f.Kind) })
				}
				got, _ := r.Marks()
				want, checked := shown[r.ID]
				t.Logf("%s: Jupyter %d (%v), marking %d", r.ID, want, checked, got)
				// Only a later attempt may cost marks, and only a flagged choice may add to them.
				if checked && (got < want && !flagged(answer.Repeated, answer.Superseded) ||
					got > want && !flagged(answer.Repeated, answer.Superseded, answer.TwoReadings, answer.Salvaged, answer.OutOfOrder)) {
					t.Errorf("%s earns %d in Jupyter, but %d in marking: %+v", r.ID, want, got, r)
				}
			}
			if t.Log(report.Flags.Strings()); t.Failed() {
				for i, c := range p.Cells {
					t.Logf("cell %d:\n%s", i+1, c.Source)
				}
			}
		})
	}
}

// A name that is merely spelt like an avoided method is no fault, in Jupyter or in marking.
func TestJupyterAndMarkingRefuseTheSameAnswers(t *testing.T) {
	need.Time(t)
	p := newPaper(t)
	p.turnTo("7")
	i := slices.IndexFunc(p.chapter.Exercises, func(e *course.Exercise) bool { return slices.Contains(e.Avoid, "boltzmann.Machine.Gradient") })
	e := p.chapter.Exercises[i]
	p.keep(e)
	checkCell := *p.cell(e.ID + "-check")
	p.remove(e.ID)
	p.remove(checkCell.ID)
	shared := slices.Clone(p.Cells)
	cases := []struct {
		id, above, statement string
		want                 int
	}{
		{"own", "type report struct{ Gradient float64 }", "_, _ = report{Gradient: 1}.Gradient, boltzmann.Machine{}", e.Marks()},
		{"gonum's", "", "_, _ = optimize.Location{}.Gradient, boltzmann.Machine{}", e.Marks()},
		{"embedded", "type wrapped struct{ *boltzmann.Machine }", "_ = func(w wrapped) { _ = w.Gradient }", 0},
		{"init", "var short any\nfunc prepare() { short = (*boltzmann.Machine).Gradient }\nfunc init_a() { prepare() }\nfunc init_b() {}", "_ = short", 0},
	}
	var together []notebook.Cell
	for i, c := range cases {
		p.Cells = slices.Clone(shared)
		p.last(c.above + "\n" + strings.Replace(e.Solution, "{\n", "{\n"+c.statement+"\n", 1))
		p.Cells[len(shared)].ID, checkCell.ID = fmt.Sprint("answer-", i), fmt.Sprint(i, "-check")
		together = append(together, p.Cells[len(shared)], checkCell)
		report, err := grader(t).Check(t.Context(), p.chapter, p.Notebook, check.PracticeSeed)
		if err != nil {
			t.Fatal(err)
		}
		r := report.Results[slices.Index(p.chapter.Exercises, e)]
		if got, _ := r.Marks(); got != c.want || got == 0 && !strings.Contains(r.Message, "Machine.Gradient, which does") {
			t.Errorf("%s, in marking: got %+v", c.id, r)
		}
	}
	p.Cells = append(shared, together...)
	shown, _ := p.inJupyter()
	for i, c := range cases {
		if got, checked := shown[fmt.Sprint(i)]; !checked || got != c.want {
			t.Errorf("%s, in Jupyter: got %d (checked is %v), want %d", c.id, got, checked, c.want)
		}
	}
}
