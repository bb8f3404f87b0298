package build_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
)

func TestLaTeXOutsideAFormulaIsPointedOut(t *testing.T) {
	for text, want := range map[string]string{
		"So\n\\[ a \\]":                                  `md:4: Jupyter does not read \[ outside a formula: write $$…$$`,
		"The \\emph{mode} of $\\alpha$":                  `md:3: Jupyter does not read \emph`,
		"\\begin{enumerate}\n\\item a\n\\end{enumerate}": `md:3: Jupyter cannot show \begin{enumerate}`,
		"::: hint\nUse \\alpha\n:::":                     `md:4: Jupyter does not read \alpha`,
		"$\\alpha$, `\\emph`, \\\\(\\beta\\\\) and\n\\begin{align}\\gamma\\end{align}\n```\n\\item\n```": "[]",
	} {
		loaded, err := course.Load(fstest.MapFS{"notebooks/src/01-one.md": {Data: []byte("# One\n\n" + text)}})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(build.AuditFormulas(loaded.Chapters).Warnings); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", text, got)
		}
	}
}
