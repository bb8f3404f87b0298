package decls_test

import (
	"testing"

	"github.com/cribbook/crib/pkg/check/decls"
)

func TestStartUpCode(t *testing.T) {
	const answer = "var n int\nvar s = []int{1}\nfunc F() int { return n + s[0] }\n"
	for src, want := range map[string][2]string{ // what F reaches, and what else could influence it
		"func set() { n = 1 }\nfunc init() { set() }":                {"F n s init set", ""},
		"func set() int { s[0]++; return 0 }\nvar _ = set()":         {"F n s _ set", ""},
		"func init() { n = 1 }\nfunc init() { n++ }":                 {"F n s init init", ""},
		"func fill([]int) int { return 0 }\nvar x = fill(s)":         {"F n s", "x fill"},
		"var p = &n\nfunc init() { *p = 1 }":                         {"F n s", "p init"},
		"func set() { n = 1 }\nvar later = set":                      {"F n s", ""},
		"var x = 1 / (n + s[0] + len(s))\nfunc init() { print(n) }":  {"F n s", ""},
		"func init() { n := 1; n++ }\ntype T struct{}\nvar t = T{} ": {"F n s", ""},
	} {
		p := decls.Split(answer + src).Resolve(nil)
		reached := p.Reach("F")
		all, _ := p.Influences("F")
		if got := [2]string{names(reached), names(all[len(reached):])}; got != want || !p.Compiles() {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestRunsAtStart(t *testing.T) {
	for value, want := range map[string]bool{
		"1 + 2": false, "[]int{1, -2}": false, "func() {}": false, "p": false, "T{x: 1}": false,
		"p.x": true, "*p": true, "[]int{p.x}": true, "any(p).(int)": true, "<-make(chan int)": true,
	} {
		s := decls.Split("var v = " + value + "\ntype T struct{ x int }\nvar p *T")
		if got := s.Resolve(nil).RunsAtStart(s.Decls[0]); got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func FuzzResolve(f *testing.F) {
	for _, seed := range []string{
		"import . \"x/mcmc\"\nvar a, b = Run(), 2\nvar a int\nfunc F() { _ = b }", "const ()\nconst (\n_ = iota\nF\n)\n%%\nx := 1",
		"type T[X any] struct{ *T[X] }\nfunc (t *T[X]) M() { F(t.M) }\nfunc F( {", "func (x.y) F() {}\nfunc init_a() {}\nvar F = init_a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		s := decls.Split(decls.ReadCell(cell).Declarations)
		p := s.Resolve(nil)
		all, _ := p.Influences("F")
		if declared := s.Scope()["F"]; (declared == nil) != (len(all) == 0) || declared != nil && all[0] != declared {
			t.Errorf("F is %v, but it reaches %s", declared, names(all))
		}
		_ = p.Refuse("F", []string{"mcmc", "mcmc.MH.Step"}).String()
	})
}
