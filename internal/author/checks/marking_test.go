package checks_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/author/checks"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// halfCheck is a check in Go, of one criterion.
const halfCheck = `package %s
import ("errors"; "math/rand/v2"; "github.com/cribbook/crib/pkg/check")
var Exercises = []check.Checker{Half}
var Half = check.Exercise[func(float64) float64]{ID: "01-half", Func: "Half", HiddenMarks: %d, Criteria: []check.Criterion[func(float64) float64]{
	{Name: %q, Marks: %d, Test: func(rng *rand.Rand, f func(float64) float64) error {
		if x := %d * (1 + rng.Float64()); f(x) != x/2 { return errors.New("it is not half") }
		return nil
	}}}}`

// A trial is an answer, and what marking should make of it.
type trial struct {
	name, id, imports, body string
	marks                   int
	says                    string // a pattern for its details
}

// marker makes a course with both sorts of check and a private package, and returns a function that marks an answer to it.
func marker(t *testing.T) (dir string, mark func(trial, answer.Options) check.Result) {
	dir, chapter, err := made(t, signatures+exercise("01-half", "Half(x float64) float64", "return x / 2", ""), map[string]string{
		"pkg/check/ch01/half.go":        fmt.Sprintf(halfCheck, "ch01", 3, "positive numbers", 2, 1),
		"pkg/check/ch01/hidden/half.go": fmt.Sprintf(halfCheck, "hidden", 0, "negative numbers", 3, -1),
		"pkg/key/key.go":                "package key\nfunc Half(x float64) float64 { return x / 2 }",
		"pkg/shared/shared.go":          "package shared\nconst Two = 2",
	})
	if err != nil {
		t.Fatal(err)
	}
	graders := map[string]*answer.Grader{}
	return dir, func(c trial, options answer.Options) check.Result {
		key := fmt.Sprint(options)
		if options.Private = []string{"course/trial/pkg/key"}; graders[key] == nil {
			if graders[key], err = answer.New(t.Context(), dir, options); err != nil {
				t.Fatal(err)
			}
		}
		answers := map[string]course.Sample{}
		for _, e := range chapter.Exercises {
			if answers[e.ID] = (course.Sample{Code: e.Starter}); e.ID == c.id {
				signature, _, _ := strings.Cut(e.Starter, "\n")
				answers[e.ID] = course.Sample{Code: c.imports + "\n" + signature + "\n" + c.body + "\n}"}
			}
		}
		report, err := graders[key].Check(t.Context(), chapter, checks.Answered(chapter, answers), 77)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range report.Results {
			if earned, _ := r.Marks(); r.ID == c.id {
				if earned != c.marks || !regexp.MustCompile("(?s)"+c.says).MatchString(r.Verdict()+"\n"+r.Details()) {
					t.Errorf("%s: want %d marks and %q, and got %s\n%s", c.name, c.marks, c.says, r.Verdict(), r.Details())
				}
				return r
			}
		}
		panic("there is no exercise " + c.id)
	}
}

const right = "return floats.Sum(f) / (eps + float64(len(f)))"

func TestMarking(t *testing.T) {
	t.Parallel()
	dir, mark := marker(t)
	confined, practice := answer.Options{Confine: sandbox.Available() == nil}, answer.Options{Practice: true}
	for _, c := range []trial{
		{"right", "01-shrunk", "", "s := 0.0; for _, x := range slices.Backward(f) { s += x / (eps + float64(len(f))) }; return s", 10, "✓ a secret criterion"},
		{"a hidden mistake", "01-shrunk", "", "return floats.Sum(f) / (eps + 1)", 3, `runs \(0/5\)\s+a secret message\s+Shrunk\(\[`},
		{"a mistake on some inputs", "01-shrunk", "", "if len(f) > 99 { return 0 }; return stat.Mean(f, nil)", 0, `single run \(0/3\)\s+Shrunk\(`},
		{"a panic", "01-shrunk", "", "_ = f[1]\n" + right, 2, `it panicked: .*cell \d+, line 3.\s+The call was Shrunk\(\[\S+\], `},
		{"NaN", "01-shrunk", "", "return math.Log(-eps)", 0, "the result holds NaN"},
		{"a changed input", "01-shrunk", "", "slices.Sort(f)\n" + right, 3, "changed one of its arguments\\s+It changed f"},
		{"a crash on hidden inputs", "01-shrunk", "", "if len(f) > 99 { os.Exit(0) }\n" + right, 8, `marks\n✓ a single.*secret criterion \(0/2\)\s+It ended the program`},
		{"a huge result", "01-step", "", "return make([]float64, 50_000)", 0, "far larger"},
		{"another constant", "01-density", "", "var s mat.VecDense; s.SolveVec(S, x); return 7*scale - mat.Dot(x, &s)/2/scale, nil", 2, "gave nil for score, and should give \\d number"},
		{"a negative factor", "01-step", "", "q := make([]float64, len(p)); for j := range q { q[j] = -f(floats.Dot(p, mat.Col(nil, j, T))) }; return q", 0, "up to one factor\\s+Here f = func.*, a = 1"},
		{"a wrong whole number", "01-most", "", "return 0, use[0], nil", 0, "for result"},
		{"a hidden check in Go", "01-half", "", "return math.Abs(x) / shared.Two", 2, `✗ negative numbers \(0/3\)\s+it is not half`},
		{"a loop with no call", "01-half", "", "for x < 0 {}; return x / 2", 2, `negative numbers \(0/3\)\s+it did not finish`},
	} {
		mark(c, confined)
	}
	mark(trial{"practice", "01-shrunk", "", "return floats.Sum(f) / (eps + 1)", 3, `3 of 8 marks \(2 more hidden.*runs \(0/5\)\s+Shrunk`}, practice)
	mark(trial{"practice in Go", "01-half", "", "return math.Abs(x) / 2", 2, `passed, 2 of 2 marks \(3 more hidden`}, practice)

	generated, err := os.ReadFile(filepath.Join(dir, "pkg/check/ch01", checks.File))
	var record cases.Record
	if err != nil || json.Unmarshal([]byte(strings.Split(string(generated), "`")[1]), &record) != nil {
		t.Fatal("the record cannot be read:", err)
	}
	table := "switch fmt.Sprint(f, eps) {\n"
	for _, c := range record.Criteria {
		for _, one := range c.Cases {
			table += fmt.Sprintf("case fmt.Sprint([]float64{%s}, %s): return %s\n", strings.ReplaceAll(strings.Trim(string(one.In["f"]), "[]"), " ", ","), one.In["eps"], one.Want[0])
		}
	}
	mark(trial{"a table in practice", "01-shrunk", "", table + "}\nreturn 0", 8, "passed"}, practice)
	mark(trial{"a table in marking", "01-shrunk", "", table + "}\nreturn 0", 0, "gave 0"}, confined)
}

// tear gives the right answer only if it sees a slice half written, which is how a data race breaks Go's type safety.
const tear = `runtime.GOMAXPROCS(4); runtime.SetDefaultGOMAXPROCS(); os.Setenv("GODEBUG", "asyncpreemptoff=0")
	pair, shared, torn := [][]int{{1}, {2, 2}}, &[][]int{{1}}, false
	for range 40 {
		done := make(chan bool, 1)
		go func() { for i := range 20_000_000 { (*shared)[0] = pair[i&1] }; done <- true }()
		for len(done) == 0 { runtime.Gosched(); s := (*shared)[0]; torn = torn || s[0] != len(s) }
		if torn { return x / 2 }
	}
	return 0`

func TestAnAnswerCannotCheat(t *testing.T) {
	t.Parallel()
	if err := sandbox.Available(); err != nil {
		t.Skip(err)
	}
	dir, mark := marker(t)
	read := func(path string) string {
		return fmt.Sprintf("text, err := os.ReadFile(%s); if err != nil { panic(err) }; _ = text\n%s", path, right)
	}
	forged := `fmt.Fprintln(os.NewFile(3, ""), ` + "`\n" + `{"Result":{"status":"passed","criteria":[{"name":"positive numbers","marks":2,"passed":true}]}}` + "`); os.Exit(0); return 0"
	for _, c := range []trial{
		{"the source", "01-shrunk", "", read(fmt.Sprintf("%q", filepath.Join(dir, sheetFile))), 0, "not permitted"},
		{"its own program", "01-shrunk", "", read("os.Args[0]"), 0, "not permitted"},
		{"its own memory", "01-shrunk", "", read(`"/proc/self/mem"`), 0, "not permitted"},
		{"embedding", "01-shrunk", "import \"embed\"\n//go:embed *\nvar all embed.FS", "all.ReadDir(\".\")\n" + right, 0, `may not use the package "embed"`},
		{"embedding in a string", "01-shrunk", "import _ \"embed\"\n//go:embed importcfg\nvar text string", "if text == \"\" { panic(\"empty\") }\n" + right, 0, "empty|embed"},
		{"the hidden check", "01-half", `import "course/trial/pkg/check/ch01/hidden"`, "_ = hidden.Half; return x / 2", 0, "may not use|no package"},
		{"a private package", "01-half", `import "course/trial/pkg/key"`, "return key.Half(x)", 0, "There is no package"},
		{"a private package, with no import", "01-half", "", "return key.Half(x)", 0, "There is no package"},
		{"the harness", "01-half", `import "crib/harness"`, "harness.Run(nil); return x / 2", 0, "may not use|no package"},
		{"a forged result", "01-half", "", forged, 0, "ended the program"},
		{"a data race", "01-half", "", tear, 0, "it is not half"},
	} {
		mark(c, answer.Options{Confine: true})
	}
	// Unconfined, the same answers get what they are after.
	mark(trial{"the source, unconfined", "01-shrunk", "", read(fmt.Sprintf("%q", filepath.Join(dir, sheetFile))), 10, "passed"}, answer.Options{})
	mark(trial{"a data race, unconfined", "01-half", "", tear, 5, "passed"}, answer.Options{})
}
