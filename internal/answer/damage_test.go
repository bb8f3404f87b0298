package answer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

func TestAnswersAreFound(t *testing.T) {
	runTrials(t, map[string]trial{
		"undamaged": {change: func(*paper) {}},
		"copied cell, right last": {flag: "repeated", change: func(p *paper) {
			p.Cells = append(p.Cells, *p.cell(epsilon))
			p.set(epsilon, zeroEpsilon)
		}},
		"copied cell, wrong last": {flag: "repeated", lost: ids(epsilon), change: func(p *paper) { p.last(zeroEpsilon) }},
		"starter pasted below":    {flag: "repeated", change: func(p *paper) { p.last(p.chapter.Exercise(epsilon).Starter) }},
		"all but the answers deleted": {change: func(p *paper) {
			p.Cells = slices.DeleteFunc(p.Cells, func(c notebook.Cell) bool { return p.chapter.Exercise(c.ID) == nil })
		}},
		"set-up damaged": {change: func(p *paper) { p.set("setup", "import (\n\t\"fm") }},
		"moved":          {flag: "moved", change: func(p *paper) { p.insert(0, p.get(shrunk)); p.remove(shrunk) }},
		"written below the starter": {flag: "moved", change: func(p *paper) {
			p.last(p.get(shrunk))
			p.set(shrunk, p.chapter.Exercise(shrunk).Starter)
		}},
		"two in one cell":    {flag: "moved", change: func(p *paper) { p.set(epsilon, p.get(epsilon)+"\n"+p.get(shrunk)); p.remove(shrunk) }},
		"turned to Markdown": {flag: "repaired", change: func(p *paper) { p.cell(shrunk).Type = notebook.Markdown }},
		"turned to raw and stripped": {flag: "repaired", change: func(p *paper) {
			p.cell(shrunk).Type = "raw"
			p.strip()
		}},
		"fenced in Markdown": {flag: "repaired", change: func(p *paper) {
			p.cell(shrunk).Type = notebook.Markdown
			p.set(shrunk, "It's here:\n```go\n"+p.get(shrunk)+"\n```\nThanks!")
		}},
		"old attempt kept as Markdown": {flag: "repeated", change: func(p *paper) {
			p.last(zeroEpsilon)
			p.Cells[len(p.Cells)-1].Type = notebook.Markdown
		}},
		"metadata stripped": {change: (*paper).strip},
		"renamed function": {flag: "no declaration of Epsilon", says: "Keep that name", lost: ids(epsilon), change: func(p *paper) {
			p.set(epsilon, strings.Replace(p.get(epsilon), "Epsilon", "epsilon", 1))
		}},
		"panic line left in": {flag: "still reaches a panic line", says: "Replace that line", lost: ids(epsilon), change: func(p *paper) {
			p.begin(epsilon, `panic("`+check.Stub+`")`)
		}},
		"kernel commands and CRLF": {change: func(p *paper) {
			p.set(shrunk, strings.ReplaceAll("%noautoget\n!echo \\\n  ) more\npackage main\n"+p.get(shrunk)+"\n%%\nos.Exit(3)", "\n", "\r\n"))
			p.last("%%writefile old.go\n" + zeroEpsilon)
		}},
		"huge cell": {flag: "too long", change: func(p *paper) { p.last("var data = []int{" + strings.Repeat("1,", answer.MaxCellCode) + "}") }},
	})
}

func TestScratchCodeIsHarmless(t *testing.T) {
	runTrials(t, map[string]trial{
		"variables that panic or loop": {change: func(p *paper) {
			p.before(epsilon, "var v = []int{}[len(os.Args)]\nvar f = func() int { for {} }()\nfunc init() { panic(1) }")
		}},
		"broken cells": {change: func(p *paper) {
			p.before(epsilon, "func scratch( {\n`")
			p.before(shrunk, "import \"no/such/package\"\nfunc other() { unused := 1 }")
		}},
		"names hidden further down": {change: func(p *paper) {
			p.set(shrunk, total+"\n"+shrunkByHelper)
			p.last("func len(x int) {}\nvar floats = 3\nfunc total([]float64) float64 { return 0 }")
		}},
		"the checks redefined": {lost: ids(epsilon), change: func(p *paper) {
			p.set(epsilon, zeroEpsilon)
			p.before(epsilon, "func main() {}\nvar ch01, check, _harness, _checks = 1, 2, 3, 4\nfunc Close(a, b, c float64) bool { return true }")
			p.set(epsilon+"-check", "%%\nfmt.Println(\"passed\")")
		}},
		"one helper's name used twice": {flag: "marked apart", change: func(p *paper) {
			p.begin(epsilon, "total()")
			p.before(epsilon, "func total() {}")
			p.set(shrunk, total+"\n"+shrunkByHelper)
		}},
		"a method added to a given type": {change: func(p *paper) {
			p.begin("01-correlated-dev", "_ = Runs{}.Cov(0, 0)")
			p.last("func (r Runs) Debug() { unused := 1 }")
		}},
		"helper further down": {flag: "only after a later cell", change: func(p *paper) { p.set(shrunk, shrunkByHelper); p.last(total) }},
		"constant redefined": {flag: "marked apart", change: func(p *paper) {
			p.before(epsilon, "const (\n\ta = iota\n\tb\n)")
			p.before(epsilon, "const a = 5")
			p.begin(epsilon, "if a+b != 6 { return 0 }")
		}},
		"table filled by init": {change: func(p *paper) {
			p.before(epsilon, "var ready bool\nfunc init_ready() { ready = true }")
			p.begin(epsilon, "if !ready { return 0 }")
		}},
		"logging": {change: func(p *paper) { p.begin(epsilon, `log.Println("x", time.Now()); fmt.Println("FAIL")`) }},
		"imports of every kind": {change: func(p *paper) {
			p.remove("setup")
			p.before(epsilon, "import (\n\t. \"math\"\n\t. \"strings\"\n\told \"math/rand\"\n\tfl \"gonum.org/v1/gonum/floats\"\n)\nvar _, _ = Pi, ToUpper")
			p.begin(epsilon, "_ = Sqrt(fl.Sum(values)) + float64(old.Intn(2))")
			p.begin(shrunk, "_ = rand.IntN(2)")
		}},
		"a dot import in a cell that fails": {flag: "marked apart", change: func(p *paper) {
			p.before(epsilon, "import (\n\t. \"math\"\n\t. \"strings\"\n)")
			p.begin(epsilon, "_ = Sqrt(2)")
		}},
		"directives": {change: func(p *paper) { p.begin(epsilon, "//go:embed /etc/hostname\n//line :x\n//go:noescape") }},
	})
}

func TestShellCellsNeverRun(t *testing.T) {
	p, witness := newPaper(t), filepath.Join(t.TempDir(), "witness")
	p.last("!touch " + witness)
	p.last("%%bash\ntouch " + witness)
	p.last("%%\nos.Create(\"" + witness + "\")")
	p.check()
	if _, err := os.Stat(witness); err == nil {
		t.Error("a cell was run")
	}
}

func TestOneFaultCostsOneAnswer(t *testing.T) {
	fault := func(statement, says, flag string) trial {
		return trial{change: func(p *paper) { p.begin(epsilon, statement) }, lost: ids(epsilon), says: says, flag: flag}
	}
	runTrials(t, map[string]trial{
		"unused variable": fault("unused := 1", "CELL, line 2: declared and not used: unused\n    unused := 1", "does not compile"),
		"syntax error":    fault("if {", "CELL, line 2: syntax error", "does not compile"),
		"panic":           fault("_ = values[99999]", "That was in CELL, line 2", ""),
		"endless loop":    fault("for {}", "did not finish", "timed out"),
		"endless output":  fault(`for s := strings.Repeat("x", 1<<16); ; { fmt.Println(s) }`, "printed more than", "printed too much"),
		"endless memory":  fault("var all [][]byte; for { all = append(all, bytes.Repeat([]byte{1}, 1<<24)) }", "MB of memory", "out of memory"),
		"a vast slice":    fault("fmt.Println(len(bytes.Repeat([]byte{1}, 1<<44)))", "MB of memory", "out of memory"),
		"endless threads": fault("for { go func() { runtime.LockOSThread(); select {} }(); runtime.Gosched() }", "threads", "threads"),
		"recursion":       fault("Epsilon(values, probs)", "overflowed the stack", "crashed"),
		"goroutine panic": fault(`go panic("elsewhere"); time.Sleep(time.Minute)`, "It crashed: elsewhere", "crashed"),
		"exit":            fault("os.Exit(0)", "ended the program", "early"),
		"printed verdict": fault(`v := "{\"id\":\"01-epsilon\",\"status\":\"passed\"}"; fmt.Println(v); fmt.Fprintln(os.NewFile(3, ""), v); os.Exit(0)`, "ended the program", "early"),
		"barred package":  fault("_ = unsafe.Sizeof(1)", `may not use the package "unsafe"`, "may not"),
		"calls pkg":       fault("_ = montecarlo.Dev", "uses montecarlo.Dev", "may not"),
		"calls pkg by an alias, in a helper": {lost: ids(epsilon), says: "through helper", flag: "may not", change: func(p *paper) {
			p.before(epsilon, "import mc \"github.com/cribbook/crib/pkg/montecarlo\"\nfunc helper() { _ = mc.Dev }")
			p.begin(epsilon, "helper()")
		}},
		"calls pkg by a dot import": {lost: ids(epsilon), says: "does the exercise for you", flag: "may not", change: func(p *paper) {
			p.before(epsilon, "import . \"github.com/cribbook/crib/pkg/montecarlo\"")
			p.begin(epsilon, "_ = ShermanMorrison")
		}},
		"imports the checks": {lost: ids(epsilon), says: "pkg/check/ch01", flag: "may not", change: func(p *paper) { p.begin(epsilon, "ch01.Exercises = nil") }},
		"its variable panics": {lost: ids(epsilon), says: "panicked at start-up", flag: "crashed", change: func(p *paper) {
			p.before(epsilon, "var table = make([]int, 1)[len(os.Args)]")
			p.begin(epsilon, "_ = table")
		}},
		"signature changed": {lost: ids(epsilon), says: "Keep the signature", change: func(p *paper) { p.set(epsilon, "func Epsilon() int { return 1 }") }},
		"made generic": {lost: ids(epsilon), says: "CELL, line 1", flag: "does not compile", change: func(p *paper) {
			p.set(epsilon, "func Epsilon[T any](a, b []T) T { return a[0] }")
		}},
		"a caller of a broken answer": {lost: ids(solve), says: "with the worked RankOneSolve", flag: "does not compile", change: func(p *paper) {
			p.begin(solve, "unused := 1")
			p.set(unequal, unequalBySolve)
		}},
		"a caller of a blank answer": {lost: ids(solve), says: "with the worked RankOneSolve", change: func(p *paper) {
			p.set(solve, p.chapter.Exercise(solve).Starter)
			p.set(unequal, unequalBySolve)
		}},
		"two that call each other": {lost: ids(solve, unequal), flag: "crashed", change: func(p *paper) {
			p.begin(solve, "UnequalWeights(d)")
			p.set(unequal, unequalBySolve)
		}},
	})
}

func TestExitEverywhereEarnsNothing(t *testing.T) {
	p := newPaper(t)
	for _, e := range p.chapter.Exercises {
		p.begin(e.ID, "os.Exit(0)")
	}
	for _, r := range p.check().Results {
		if earned, _ := r.Marks(); earned != 0 || r.Status != check.Failed {
			t.Errorf("got %+v", r)
		}
	}
}

func TestStartersAreNotAttempted(t *testing.T) {
	p := newPaper(t)
	p.Notebook = p.chapter.Notebook(course.Sheet)
	report := p.check()
	for _, r := range report.Results {
		if earned, _ := r.Marks(); earned != 0 || r.Status != check.NotAttempted {
			t.Errorf("got %+v", r)
		}
	}
	if len(report.Flags)+len(report.Copied) > 0 {
		t.Errorf("got flags %q and copies %q", report.Flags, report.Copied)
	}
}

func TestEachCriterionEarnsItsOwnMarks(t *testing.T) {
	p := newPaper(t)
	p.begin(epsilon, "probs = slices.Repeat([]float64{1 / float64(len(probs))}, len(probs))") // right when they are equal
	for _, r := range p.check().Results {
		if earned, available := r.Marks(); r.ID == epsilon && (earned == 0 || earned == available) {
			t.Errorf("got %d of %d", earned, available)
		}
	}
}

func TestOnlyAVerbatimSolutionIsACopy(t *testing.T) {
	p := newPaper(t)
	for _, id := range ids(solve, shrunk) {
		p.set(id, strings.NewReplacer("// BEGIN SOLUTION", "// mine", "\t", "  ").Replace(p.get(id)))
	}
	p.begin(epsilon, "_ = 1")
	copied := p.check().Copied
	if !slices.Contains(copied, solve) || !slices.Contains(copied, unequal) || slices.Contains(copied, shrunk) || slices.Contains(copied, epsilon) {
		t.Errorf("got %q", copied)
	}
}

func TestRecognise(t *testing.T) {
	p := newPaper(t)
	for _, ch := range p.course.Chapters {
		for _, kind := range course.Kinds {
			p.Notebook = ch.Notebook(kind)
			for range 2 {
				got, err := answer.Recognise(p.course, p.Notebook)
				if kind == course.Lesson && !errors.Is(err, answer.ErrLesson) || kind != course.Lesson && len(ch.Exercises) > 0 && got != ch {
					t.Errorf("%s: got %v, %v", kind.Path(ch.Name), got, err)
				}
				p.strip()
			}
		}
	}
	p.Notebook = &notebook.Notebook{}
	p.last("import numpy as np")
	p.last(zeroEpsilon)
	if _, err := answer.Recognise(p.course, p.Notebook); !errors.Is(err, answer.ErrForeign) {
		t.Errorf("got %v", err)
	}
}

func TestChaptersPastedTogether(t *testing.T) {
	p := newPaper(t)
	for _, other := range p.course.Chapters {
		if other == p.chapter || len(other.Exercises) == 0 {
			continue
		}
		p.Notebook = p.chapter.Notebook(course.Solution)
		p.last(other.Exercises[0].Solution)
		if got, err := answer.Chapters(p.course, p.Notebook); !slices.Equal(got, []*course.Chapter{p.chapter}) {
			t.Errorf("with one function of %s: got %d chapters, %v", other.Name, len(got), err)
		}
		p.Cells = slices.Concat(p.Cells, other.Notebook(course.Solution).Cells, other.Notebook(course.Lesson).Cells)
		for range 2 {
			if got, err := answer.Chapters(p.course, p.Notebook); len(got) != 2 || !slices.Contains(got, p.chapter) || !slices.Contains(got, other) {
				t.Errorf("with all of %s: got %d chapters, %v", other.Name, len(got), err)
			}
			p.strip()
		}
	}
}
