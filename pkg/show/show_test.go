package show

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/internal/testkit/expect"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/derive"
)

// capture returns the one output of show.
func capture(t *testing.T, show func()) output {
	t.Helper()
	var outputs []output
	usual := display
	defer func() { display = usual }()
	display = func(out output) { outputs = append(outputs, out) }
	show()
	if len(outputs) != 1 || outputs[0].plain == "" {
		t.Fatalf("want one output with a plain form, got %d", len(outputs))
	}
	return outputs[0]
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}

func anyNumber(rng *rand.Rand, _ int) float64 { return rng.NormFloat64() }
func same(x float64) float64                  { return x }

func doubling(name string) check.Exercise[func(float64) float64] {
	at := func(x float64) func(*rand.Rand, func(float64) float64) error {
		return func(_ *rand.Rand, f func(float64) float64) error {
			return check.Number(name, f(x), 2*x, 1e-9, check.If(x*x, "that is the square"))
		}
	}
	return check.Exercise[func(float64) float64]{Func: name, Criteria: []check.Criterion[func(float64) float64]{
		{Name: name + " at 2", Marks: 3, Test: at(2)}, {Name: "at 5", Marks: 7, Test: at(5)},
	}}
}

func TestCheck(t *testing.T) {
	usual := exit
	defer func() { exit = usual }()
	for _, c := range []struct {
		answer       any
		class, plain string
	}{
		{func(x float64) float64 { return x + x }, "crib-passed", "passed, 10 of 10"},
		{func(x float64) float64 { return x * x }, "crib-failed", "✗ at 5 (0/7)\n    that is the square\n    Double gave 25"},
		{func(float64) float64 { panic(check.Stub) }, "crib-blank", "not attempted yet"},
		{func(int) {}, "crib-failed", "Keep the signature"},
	} {
		for _, grading := range []string{"", "autograde"} {
			t.Setenv("NBGRADER_EXECUTION", grading)
			status := 0
			exit = func(code int) { status = code }
			out := capture(t, func() { Check(doubling("Double"), c.answer) })
			wantAll(t, out.rich, `<div class="crib-check `+c.class)
			wantAll(t, out.plain, c.plain)
			if (status != 0) != (grading != "" && c.class != "crib-passed") {
				t.Errorf("%s with NBGRADER_EXECUTION=%q exits with %d", c.class, grading, status)
			}
		}
	}
}

func TestDerivation(t *testing.T) {
	d := derive.From(anyNumber, "x", same)
	d.AtMost("x+1", "one is positive", func(x float64) float64 { return x + 1 })
	out := capture(t, func() { Derivation(d.Check()) })
	wantAll(t, out.rich, `class="crib-derivation crib-holds"`, `$\le$`, "one is positive", "checked on 200 random instances")

	d.Equal("x+2", "a slip", func(x float64) float64 { return x + 2 })
	d.Equal("2+x", "never reached", func(x float64) float64 { return 2 + x })
	report := d.Check()
	out = capture(t, func() { Derivation(report) })
	wantAll(t, out.rich, `class="crib-derivation crib-fails"`, "Line 3", report.Failure.Instance, report.Failure.Above, report.Failure.Here)
	wantAll(t, out.plain, "✓ ≤ x+1", "✗ = x+2", "? = 2+x")
}

func TestTextStaysText(t *testing.T) {
	const text = `"><u>&`
	d := derive.From(anyNumber, text, same)
	d.Equal(text, text, same)
	failed := d.Check()
	failed.Failure = &derive.Counterexample{Step: 1, Instance: text, Above: text, Here: text, Note: text}
	plots := []*Plot{NewPlot(text, "", "")}
	for name, show := range map[string]func(){
		"Figure":     func() { Figure(text, plots...) },
		"Slider":     func() { Slider(text, 1, func(int) (string, []*Plot) { return text, plots }) },
		"Table":      func() { Table([]string{text}, []any{text}) },
		"Matrix":     func() { Matrix(text, mat.NewDense(1, 1, nil)) },
		"Derivation": func() { Derivation(failed) },
		"Check":      func() { Check(doubling(text), same) },
	} {
		if rich := capture(t, show).rich; strings.Contains(rich, "<u>") || !strings.Contains(rich, "&lt;u&gt;&amp;") {
			t.Errorf("%s does not escape its text: %.300s", name, rich)
		}
	}
}

func TestMatrix(t *testing.T) {
	out := capture(t, func() { Matrix("A", mat.NewDense(2, 2, []float64{1.0 / 3, 2e-9, math.Inf(-1), 12345})) })
	wantAll(t, out.rich, `A = \begin{pmatrix}0.3333 &amp; 2\times10^{-9} \\ -\infty &amp; 12345\end{pmatrix}`)
	large := mat.NewDense(500, 500, nil)
	large.Set(499, 499, 7)
	if out = capture(t, func() { Matrix("", large) }); len(out.rich) > 2000 || !strings.HasSuffix(out.plain, "… 0 7]]") {
		t.Errorf("a large matrix is shown as %.2000s", out.plain)
	}
}

func TestTextFormatsOnlyWithArguments(t *testing.T) {
	literal := "95% of $x$"
	wantAll(t, capture(t, func() { Text(literal) }).rich, literal)
	wantAll(t, capture(t, func() { Text("$x = %.1f$", 1.23) }).rich, "$x = 1.2$")
}

func TestSource(t *testing.T) {
	out := capture(t, func() { Source("show.Must", "derive.Derivation.Check", "derive.Step", "derive.MaxSize") })
	wantAll(t, out.rich, "```go\n// Must returns v", "\treturn v\n}\n\n// Check tries", "func (d *Derivation[I, V]) Check() Report {",
		"type Step struct {", "const MaxSize = 5\n```")
}

func TestMisuseNamesItsCause(t *testing.T) {
	p := func() *Plot { return NewPlot("", "", "") }
	one, two := []float64{1}, []float64{1, 2}
	for cause, misuse := range map[string]func(){
		`Line "a" has 1 xs but 2 ys`: func() { p().Line("a", one, two) },
		"has none yet":               func() { p().Dashed() },
		"XRange needs finite ends":   func() { p().XRange(0, math.NaN()) },
		"cannot start at 0":          func() { Figure("a", p().LogY().YRange(0, 1)) },
		"cannot be logarithmic":      func() { Figure("a", p().Bars("", []string{"a"}, one).LogX()) },
		"at least one bin":           func() { p().Histogram("", one, 0, 1, 0) },
		"the same names":             func() { p().Bars("", []string{"a"}, one).Bars("", []string{"b"}, one) },
		"must follow Heat":           func() { p().Line("", one, one).Shades(0, 1) },
		"picture 1 has 1 pixels":     func() { p().Image([][]float64{two, one}, 2, 1) },
		"not 2 states and 1×1":       func() { p().Flow([]string{"a", "b"}, mat.NewDense(1, 1, nil)) },
		"says what it shows":         func() { Figure(" ", p()) },
		"from 1 to 12 plots":         func() { Figure("a") },
		"from 1 to 100 frames":       func() { Slider("a", 101, nil) },
		"row 0 has 2 cells":          func() { Table([]string{"a"}, []any{1, 2}) },
		"declares no Check":          func() { Source("derive.Check") },
		"package missing":            func() { Source("missing.F") },
		"a name such as":             func() { Source("Dev") },
		"singular":                   func() { Must(0, errors.New("singular")) },
	} {
		expect.Panic(t, cause, misuse)
	}
}
