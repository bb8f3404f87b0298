package course

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/pkg/formula"
)

func lessons(t *testing.T, first, second string) *Course {
	t.Helper()
	c, err := Load(fstest.MapFS{
		DescriptionFile:         {Data: []byte(`{"format": 1, "id": "mine", "title": "Mine"}`)},
		"notebooks/src/01-a.md": {Data: []byte("# A: a subtitle\n" + first)},
		"notebooks/src/02-b.md": {Data: []byte("# B\n" + second)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestReferences(t *testing.T) {
	c := lessons(t, `::: let
- $N$: size, how many
- $\beta$, $a$: real, two slopes
- case for a small slope: $a = 0$
- given $\beta > 0$, as it rises
- $\mathtt{math.Exp}$: from Go, the library's
:::
::: derivation
$$a = a$$
:::
::: derivation Doubling: $a + a = 2a$
$$a + a = 2a$$
:::
`, `::: let
- $N$: size, how many
- $x$: real
- $a(x) = x^2$, an area
- hidden $\mathbf{A} = 7$, a secret
:::
`)
	const one, two = "[01](01-a.ipynb#cell-id=let-2)", "[02](02-b.ipynb#cell-id=let-2)"
	want := map[string][]string{
		"notebooks/notation.ipynb": {
			"| $a$ | " + one + " | $\\beta$, $a$: real, two slopes |\n|  | " + two + " | $a(x) = x^2$, an area |\n" +
				"| $\\mathbf{A}$ | " + two + " | a secret |\n| $N$ | " + one + ", " + two + " | size, how many |",
			"| $\\beta$ | " + one + " | $\\beta$, $a$: real, two slopes |",
		},
		"notebooks/results.ipynb": {"## 01. A\n\n- [Doubling](01-a.ipynb#cell-id=derivation-4): $a + a = 2a$."},
	}
	references := c.References()
	if len(references) != len(want) {
		t.Fatalf("there are %d references", len(references))
	}
	for _, r := range references {
		for i, cell := range r.Notebook.Cells[1:] {
			if got := string(cell.Source); got != want[r.Path][i] && !strings.HasSuffix(got, ":--|\n"+want[r.Path][i]) {
				t.Errorf("%s has\n%s\nand not\n%s", r.Path, got, want[r.Path][i])
			}
		}
	}
	if got := lessons(t, "", "").References(); got != nil {
		t.Errorf("a course with no mathematics has %v", got)
	}
}

func TestAResultsStatementIsChecked(t *testing.T) {
	ch := lessons(t, "::: let\n- $a$: real\n:::\n::: derivation Doubling: $a + a = 3a$\n$$a + a = 2a$$\n:::\n", "").Chapters[0]
	var lines []int
	for _, p := range ch.Passages() {
		if p.Report.Count(formula.Fails) > 0 {
			lines = append(lines, p.Line)
		}
	}
	if len(lines) != 1 || lines[0] != 5 {
		t.Errorf("the crosses are on lines %v", lines)
	}
}

func TestEveryLessonNamesItsResults(t *testing.T) {
	c, err := Load(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	for _, ch := range c.Chapters {
		if len(ch.Results()) == 0 {
			t.Errorf("%s names no result", ch.Name)
		}
	}
}

func TestWordsForJupyterAlone(t *testing.T) {
	ch := lessons(t, "\nRead.<span class=\"notebook\"> Run\nit.</span> Think.", "").Chapters[0]
	if got := ch.Notebook(Lesson).Cells[0].Source; !strings.HasSuffix(string(got), "Read. Run\nit. Think.") {
		t.Errorf("the notebook has %q", got)
	}
	if got := ch.Printed(Lesson)[0].Source; !strings.HasSuffix(string(got), "Read. Think.") {
		t.Errorf("the book has %q", got)
	}
}
