package show_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/show"
)

// The guard against stale definitions leans on the wording of GoNB's log, so only the real kernel can test it.
func TestCheckCellsInTheKernel(t *testing.T) {
	need.Time(t)
	const (
		setup = `import (
	"github.com/cribbook/crib/pkg/check/ch01"
	"github.com/cribbook/crib/pkg/montecarlo"
	"github.com/cribbook/crib/pkg/show"
	"gonum.org/v1/gonum/floats"
)
`
		helper  = "func sq(x float64) float64 { return x * x }\n"
		answer  = "func Epsilon(v, p []float64) float64 {\n\treturn floats.Dot(floats.MulTo(make([]float64, len(v)), v, v), p)/sq(floats.Dot(v, p)) - 1\n}\n"
		check   = "%%\nshow.Check(ch01.Epsilon, Epsilon)"
		failure = "error"
		passed  = "passed, 10 of 10"
		stale   = "not checked\nThe cell that defines Epsilon did not compile"
	)
	// reword returns statements that change the log so far, as another version of GoNB might have written it.
	reword := func(old, new string) string {
		return fmt.Sprintf(`%%%%
path := os.Getenv("CRIB_KERNEL_LOG")
os.WriteFile(path, bytes.ReplaceAll(show.Must(os.ReadFile(path)), []byte(%q), []byte(%q)), 0o666)`, old, new)
	}
	steps := []struct{ code, want string }{
		{setup + helper + answer + check, passed},
		{strings.Replace(answer, "- 1", `- "one"`, 1), failure},
		{check, stale},
		{check, stale},
		{answer + check, passed},
		{"%%\nEpsilon(undefined)", failure},
		{check, passed + " marks\nThe last cell that you ran did not compile"},
		{check, passed + " marks\n✓"},
		{strings.TrimSuffix(answer, "}\n"), failure},
		{check, stale},
		{answer + "%%\npanic(\"goexec.ExecuteCell() failed\")", failure}, // it compiled, so it is live
		{check, passed + " marks\n✓"},
		{strings.Replace(answer, "func", "fnc", 1), failure},
		{check, stale},
		{answer, ""},
		{strings.Replace(helper, "x * x", "x * y", 1), failure},
		{check, "The cell that defines sq did not compile"},
		{helper + "func Epsilon(v, p []float64) float64 { return montecarlo.Law{Values: v, Probs: p}.Moments().I }\n" + check, "does the exercise for you"},
		{strings.Replace(answer, "return", `show.Text("here"); return`, 1) + check, "may not use the package"},
		{answer + reword("Executing: ", "Running: "), ""},
		{check, "not checked\nThe kernel's log does not say whether the cell that defines Epsilon compiled"},
		{helper + answer + check, passed},
		{reword("ExecuteCell: ", "Cell: ") + "\nshow.Check(ch01.Epsilon, Epsilon)", "not checked\nThe kernel's log is not in the form"},
		{"%%\nos.Setenv(\"CRIB_KERNEL_LOG\", \"missing\")\nshow.Check(ch01.Epsilon, Epsilon)", "not checked\nThe kernel's log cannot be read"},
		{"%%\nos.Unsetenv(\"CRIB_KERNEL_LOG\")\nshow.Check(ch01.Epsilon, Epsilon)", "not checked\nThis kernel keeps no log"},
		{"%env NBGRADER_EXECUTION autograde\n" + strings.Replace(answer, "- 1", "- 2", 1) + check, failure},
		{answer + check, passed},
	}
	nb := &notebook.Notebook{Major: 4, Minor: 5, Metadata: notebook.Metadata{
		Kernelspec: map[string]any{"name": course.KernelName, "display_name": "Go", "language": "go"},
	}}
	for i, step := range steps {
		nb.Cells = append(nb.Cells, notebook.Cell{Type: notebook.Code, ID: fmt.Sprint("cell-", i), Source: notebook.Text(step.code)})
	}
	jupyter, err := env.Prepare(t.Context(), show.Must(filepath.Abs("../..")), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	if nb, err = jupyter.Execute(t.Context(), nb); err != nil {
		t.Fatal(err)
	}
	for i, step := range steps {
		var text string
		failed := false
		for _, out := range nb.Cells[i].Outputs {
			text += out.As("text/plain") + out.ErrorText
			failed = failed || out.Type == failure
		}
		if failed != (step.want == failure) || !failed && !strings.Contains(text, step.want) {
			t.Errorf("cell %d, %q: want %q, got %q", i, step.code, step.want, text)
		}
	}
}
