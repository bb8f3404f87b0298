package answer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

const (
	wrongTotal  = "func total(f []float64) float64 { return -7 }"
	brokenTotal = "func total(f []float64) float64 { unused := 1; return 0 }"
)

func TestWhatTheKernelKeepsIsMarked(t *testing.T) {
	needs := func(above, condition string) trial {
		return trial{change: func(p *paper) { p.before(epsilon, above); p.begin(epsilon, "if !("+condition+") { return 0 }") }}
	}
	runTrials(t, map[string]trial{
		"%%time":                    {change: func(p *paper) { p.set(epsilon, "%%time\n"+p.get(epsilon)) }},
		"set through a call":        needs("var ready bool\nfunc prepare() { ready = true }\nfunc init() { prepare() }", "ready"),
		"set by a variable's value": needs("var ready bool\nfunc prepare() int { ready = true; return 0 }\nvar _ = prepare()", "ready"),
		"set through a pointer":     needs("var ready bool\nvar at = &ready\nfunc init_a() { *at = true }", "ready"),
		"set by a method":           needs("var m = mat.NewDense(1, 1, nil)\nfunc fill() { m.Set(0, 0, 1) }\nfunc init() { fill() }", "m.At(0, 0) == 1"),
		"inits run by name":         needs("var n int\nfunc init_b() { n *= 2 }\nfunc init_a() { n = 3 }", "n == 6"),
		"a variable as a key":       needs("type Sums map[int]float64\nvar key = 2", "(Sums{key: 1})[2] == 1"),
		"keys of an elided type":    needs("var key = 2", "([]map[int]int{{key: 1}})[0][2] == 1"),
		"a field named as a global": needs("type T struct{ v int }\nvar none *T\nvar v = none.v", "(T{v: 1}).v == 1"),
		"a later init replaces": {change: func(p *paper) {
			p.before(epsilon, "var n int\nfunc init() { n += 1 }")
			p.before(epsilon, "func init() { n += 2 }")
			p.begin(epsilon, "if n != 2 { return 0 }")
		}},
		"one of two variables again": {change: func(p *paper) {
			p.before(epsilon, "var a, b = 1, 2")
			p.before(epsilon, "var a = 5")
			p.begin(epsilon, "if a+b != 7 { return 0 }")
		}},
		"a nil global costs its user alone": {lost: ids(epsilon), says: "panicked at start-up", flag: "crashed", change: func(p *paper) {
			p.before(epsilon, "var none *struct{ x float64 }\nvar x = none.x")
			p.begin(epsilon, "_ = x")
		}},
		"a trial run that uses pkg": {change: func(p *paper) {
			p.before(epsilon, "var calls int")
			p.begin(epsilon, "calls++")
			p.last("var gap = Epsilon([]float64{1}, []float64{1}) - montecarlo.OptimalWeights(1, 1)[0]")
		}},
		"a trial run that panics": {flag: "whether bad", change: func(p *paper) {
			p.before(epsilon, "var calls int\nvar bad = func() int { return Epsilon2() }()\nfunc Epsilon2() int { count(); panic(1) }\nfunc count() { calls++ }")
			p.begin(epsilon, "count()")
		}},
		"start-up code that draws": {lost: ids(epsilon), flag: "marked without _", change: func(p *paper) {
			p.before(epsilon, "var m = []int{0}\nfunc fill(m []int) int { m[0] = 1; show.Text(\"done\"); return 0 }\nvar _ = fill(m)")
			p.begin(epsilon, "if m[0] != 1 { return -7 }")
		}},
		"own log further down": {flag: "only after a later cell", change: func(p *paper) {
			p.begin(epsilon, "_ = log(1)")
			p.last("func log(x float64) float64 { return math.Log(x) }")
		}},
		"own log further down, and Go's above": {change: func(p *paper) {
			p.begin(epsilon, "log.Print()")
			p.last("func log(x float64) float64 { return math.Log(x) }")
		}},
		"own max further down": {flag: "whether max", change: func(p *paper) {
			p.begin(epsilon, "if max(1, 2) != 1 { return 0 }")
			p.last("func max[T int | float64](a, b T) T { return a }")
		}},
		"broken helper mended below": {flag: "only after a later cell", change: func(p *paper) {
			p.before(shrunk, brokenTotal)
			p.set(shrunk, shrunkByHelper)
			p.last(total)
		}},
		"broken helper in its cell, mended below": {flag: "only after a later cell", change: func(p *paper) {
			p.set(shrunk, brokenTotal+"\n"+shrunkByHelper)
			p.last(total)
		}},
		"wrong helper mended below":    {flag: "whether total", change: func(p *paper) { p.set(shrunk, wrongTotal+"\n"+shrunkByHelper); p.last(total) }},
		"right helper spoilt below":    {flag: "whether total", change: func(p *paper) { p.set(shrunk, total+"\n"+shrunkByHelper); p.last(wrongTotal) }},
		"right helper broken above":    {flag: "does not keep the total", change: func(p *paper) { p.before(epsilon, total); p.before(shrunk, brokenTotal); p.set(shrunk, shrunkByHelper) }},
		"right answer broken below":    {flag: "does not keep the Epsilon", change: func(p *paper) { p.last(strings.Replace(zeroEpsilon, "-7", `"x"`, 1)) }},
		"broken answer mended below":   {flag: "last attempt", change: func(p *paper) { p.last(p.get(epsilon)); p.begin(epsilon, "unused := 1") }},
		"wrong copy removed":           {flag: "does not keep the Epsilon", change: func(p *paper) { p.last(zeroEpsilon); p.last("%rm Epsilon") }},
		"wrong copy in a failing cell": {flag: "does not keep the Epsilon", change: func(p *paper) { p.last(zeroEpsilon + "\n%%\nshow.Text()(1)") }},
		"removed before its check":     {flag: "removes Epsilon", change: func(p *paper) { p.before(epsilon+"-check", "%rm Epsilon") }},
		"reset at the end":             {change: func(p *paper) { p.last("%reset") }},
		"a spoiling init removed": {change: func(p *paper) {
			p.before(epsilon, "var n int\nfunc init_spoil() { n = 1 }")
			p.before(epsilon, "%rm init_spoil")
			p.begin(epsilon, "if n != 0 { return 0 }")
		}},
		"a mistake below its %%": {flag: "marked apart", change: func(p *paper) { p.set(epsilon, p.get(epsilon)+"\n%%\nunused := 1") }},
		"odd imports": {change: func(p *paper) {
			for _, path := range []string{"a//b", "x/", "-toolexec=x", "./...", "all", "C", "a.go", "internal/abi", "golang.org/x/tools/go/ssa/interp/testdata", "github.com/yuin/goldmark-meta"} {
				p.before(epsilon, fmt.Sprintf("import odd %q\nvar _ = odd.X", path))
			}
		}},
		"no such package":                  {lost: ids(epsilon), says: "may not use", flag: "may not", change: func(p *paper) { p.before(epsilon, `import "no/such"`); p.begin(epsilon, "such.Thing()") }},
		"a package of Go's that is barred": {lost: ids(epsilon), says: `"encoding/json"`, flag: "may not", change: func(p *paper) { p.begin(epsilon, "json.Valid(nil)") }},
	})
}

func TestTheOtherRandCostsNothing(t *testing.T) {
	need.Time(t)
	for scratch, flagged := range map[string]bool{
		"import \"math/rand\"\nfunc noise() int { return rand.Intn(\"6\") }": false,
		"import \"math/rand\"": true, // this compiles, and then no cell that uses rand does
	} {
		p := newPaper(t)
		p.turnTo("2")
		p.insert(p.index("setup")+1, scratch)
		report := p.check()
		for _, r := range report.Results {
			if r.Status != check.Passed {
				t.Errorf("%q: got %+v", scratch, r)
			}
		}
		if (len(report.Flags) > 0) != flagged {
			t.Errorf("%q: got flags %q", scratch, report.Flags)
		}
	}
}

func TestTwoChaptersInOneNotebook(t *testing.T) {
	need.Time(t)
	p := newPaper(t)
	chapters, all := p.course.Chapters, p.Notebook
	all.Cells = nil
	for _, ch := range chapters {
		p.turnTo(ch.Name)
		all.Cells = append(all.Cells, p.Cells...)
	}
	for _, ch := range chapters {
		report, err := grader(t).Check(t.Context(), ch, all, 7)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range report.Results {
			if r.Status != check.Passed {
				t.Errorf("got %+v, with flags %q", r, report.Flags)
			}
		}
	}
}

func TestCellsThatAreHardToRead(t *testing.T) {
	runTrials(t, map[string]trial{
		"a constant of a terabyte": {flag: "too much time or memory", change: func(p *paper) {
			cell := "const s0 = \"ab\"\n"
			for i := range 39 {
				cell += fmt.Sprintf("const s%d = s%d + s%[2]d\n", i+1, i)
			}
			p.before(epsilon, cell+"const same = s39 < s38")
		}},
		"a thousand cells": {change: func(p *paper) {
			for i := range 1000 {
				p.before(epsilon, fmt.Sprintf("func scratch%d(x float64) float64 { return math.Sqrt(x) + %[1]d }", i))
			}
		}},
	})
}
