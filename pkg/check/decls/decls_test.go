package decls_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/check/decls"
)

func names(ds []*decls.Decl) string {
	var all []string
	for _, d := range ds {
		name := strings.Join(d.Names, ",")
		if d.Broken {
			name += "!"
		}
		all = append(all, name)
	}
	return strings.Join(all, " ")
}

func ExampleSource_Avoided() {
	s := decls.Split(`
import mc "github.com/cribbook/crib/pkg/montecarlo"

var shortcut = mc.Dev

func Dev(w []float64) float64 { return shortcut(w) }`)
	fmt.Println(s.Avoided("Dev", []string{"montecarlo.Dev"}))
	// Output:
	// Dev uses montecarlo.Dev, which does the exercise for you. Write that part yourself.
	// It does so through shortcut.
}

func TestSplit(t *testing.T) {
	for src, want := range map[string]string{
		"// doc\npackage main\nfunc A() {}":                              "A",
		"var (\n a = 1\n b, c = 2, 3\n)\nconst (\n d = iota\n e\n)":      "a b,c d,e",
		"type T[X any] int\nfunc (t *T[X]) M() {}":                       "T T.M",
		"func A() {\n if {\n}\nfunc B() {}":                              "A! B",
		"func A() { `\n}\nfunc (t *T) M( {}\nfunc B() {\nvar x int\n}":   "A! T.M! B",
		"x := 1\nfunc A() {}":                                            "A",
		"// func Z() {}\n  func A() {":                                   "A!",
		"func A() string { return `\nfunc B() {}\n` }\nfunc C() { ) }\n": "A C!",
		"": "",
	} {
		if got := names(decls.Split(src).Decls); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestLinesAndText(t *testing.T) {
	ds := decls.Split("\n//line x:99\nvar (\n\ta = 1\n)\nfunc Bad( {\n\n// doc\nfunc B() {}\n").Decls
	if len(ds) != 3 || ds[0].Line != 4 || ds[0].Text != "var a = 1" || ds[1].Line != 6 || ds[2].Line != 9 || ds[2].Text != "func B() {}" {
		t.Errorf("got %+v %+v %+v", ds[0], ds[1], ds[2])
	}
}

func TestReach(t *testing.T) {
	const scratch = "\nvar x = boom()\nfunc boom() int { panic(0) }\n"
	for src, want := range map[string]string{
		"func F(x int) int { return x }":                                         "F",
		"func F() { x := 1; _ = x }":                                             "F",
		"func F() { x := x; _ = x }":                                             "F x boom",
		"func F() { _ = T{x: 1}.x }\ntype T struct{ x int }":                     "F T",
		"func F() { _ = map[int]int{x: 1} }":                                     "F x boom",
		"func F() { _ = []int{k: 1} }\nconst k = 2":                              "F k",
		"func F() { var _ T }\ntype T int\nfunc (T) M() { g() }\nfunc g() {}":    "F T T.M g",
		"func F() { g() }\nfunc g() { _ = x }\nfunc g() {}":                      "F g",
		"func F() { _ = v }\nvar v int\nfunc init_v() { v = 1 }\nfunc init() {}": "F v init_v",
		"func G() {}": "",
	} {
		if got := names(decls.Split(src + scratch).Reach("F")); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestAvoided(t *testing.T) {
	for _, c := range []struct {
		src, avoid string
		want       bool
	}{
		{`func F() { mcmc.Run() }`, "mcmc.Run", true},
		{`func F() { mcmc.Run() }`, "mcmc", true},
		{`func F() { mcmc.Other() }`, "mcmc.Run", false},
		{`import m "x/mcmc"; func F() { m.Run() }`, "mcmc.Run", true},
		{`import . "x/mcmc"; func F() { Run() }`, "mcmc.Run", true},
		{`import . "x/mcmc"; func F() { Run() }`, "mcmc", true},
		{`import . "x/mcmc"; func F() { Run(); _ = len("") }; func Run() {}`, "mcmc", false},
		{`import mcmc "x/other"; func F() { mcmc.Run() }`, "mcmc", false},
		{`func F(mcmc T) { mcmc.Run() }`, "mcmc", false},
		{`func F() { /* mcmc.Run */ _ = "mcmc.Run" }; func scratch() { mcmc.Run() }`, "mcmc", false},
		{`func F() { T{}.M() }; type T struct{}; func (T) M() { mcmc.Run() }`, "mcmc.Run", true},
		{`var F = mcmc.Run`, "mcmc.Run", true},
		{`type A = mcmc.MH; func F() { _ = A{}.Step }`, "mcmc.MH", true},
		{`func F() { f := mcmc.New().Step; f() }`, "mcmc.MH.Step", true},
		{`func F() { _ = mcmc.MH{} }`, "mcmc.MH.Step", false},
		{`func F(t T) { t.Step() }`, "mcmc.MH.Step", false},
	} {
		if got := decls.Split(c.src).Avoided("F", []string{c.avoid}); (got != "") != c.want {
			t.Errorf("%s, avoiding %s: got %q", c.src, c.avoid, got)
		}
	}
}
