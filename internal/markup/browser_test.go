package markup_test

import (
	"encoding/json"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// show opens a standalone page, and returns the formulas of each of its pieces:
// "error", or the mode and the characters that were set.
func show(t *testing.T, p *browser.Page, pieces ...template.HTML) [][]string {
	var body strings.Builder
	for _, piece := range pieces {
		fmt.Fprintf(&body, "<section>%s</section>\n", piece)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	page := `<!doctype html><meta charset="utf-8">` + body.String() + string(markup.Standalone(body.String()))
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	p.Open("file://" + path)
	return browser.Eval[[][]string](p, `[...document.querySelectorAll("section")].map((s) => [...s.querySelectorAll(".math")].map((m) =>
		m.matches(".broken") ? "error" : (m.querySelector("math[display]") ? "display " : "inline ") + m.querySelector("math").textContent))`)
}

// testdata/lab.json records what JupyterLab 4.6.4 set for each cell, in the words of show.
func TestMathematicsIsAsInJupyterLab(t *testing.T) {
	p := browser.New(t)
	var cases []struct {
		Markdown string
		Lab      []string
	}
	data, _ := os.ReadFile("testdata/lab.json")
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	var pieces []template.HTML
	for _, c := range cases {
		pieces = append(pieces, markup.Student(c.Markdown, nil))
	}
	shown := show(t, p, pieces...)
	for i, c := range cases {
		if !slices.Equal(shown[i], c.Lab) {
			t.Errorf("%q gave %q, and in JupyterLab %q", c.Markdown, shown[i], c.Lab)
		}
	}
	if browser.Eval[bool](p, `Boolean(document.querySelector("section :is(a, [href])"))`) || len(p.OutsideRequests()) > 0 {
		t.Error("a formula reaches outside the page")
	}
}

func TestMacrosStayWithTheirStudent(t *testing.T) {
	p := browser.New(t)
	const uses = `$\mine \pi \op$ $\begin{box}x\end{box}$ \ref{l}`
	bomb := `$\def\a{xx}`
	for c := 'b'; c <= 'z'; c++ {
		bomb += fmt.Sprintf(`\def\%c{\frac\%c\%[2]c}`, c, c-1)
	}
	shown := show(t, p,
		markup.Student(`$\def\mine{1} \renewcommand{\pi}{3} \DeclareMathOperator{\op}{o} \newenvironment{box}{[}{]}$ $$y\tag{9}\label{l}$$ `+uses, nil),
		markup.Student(uses, nil),
		markup.Course(uses),
		markup.Scope([]string{`\def\mine{2} \frac{1}`}, new(markup.Inert).Markdown(`$\require{cancel}\mine$`, nil)),
		markup.Student(bomb+`\z$ $\def\loop{\frac\loop1}\loop$ $1$`, nil),
	)
	unknown := []string{`inline \mineπ\op`, "error", "inline ???"}
	for i, want := range [][]string{{"inline 13o", "inline [x]", "inline 9"}, unknown, unknown, {"inline 2"}, {"error", "error", "inline 1"}} {
		if got := shown[i][len(shown[i])-len(want):]; !slices.Equal(got, want) {
			t.Errorf("piece %d gave %q, want %q", i, got, want)
		}
	}
}

func TestAPageHasTheFontsThatItUses(t *testing.T) {
	p := browser.New(t)
	for _, tex := range []string{`\mathbb R \mathcal N \sum \vec x \boldsymbol\mu`, `\mathfrak g`, `𝔤`, `\mathscr L`, `ℒ`, `\mathsf T`, `{\sf T}`, `\texttt{x}`, `{\tt x}`, `\verb|x|`} {
		show(t, p, markup.Course("$"+tex+"$"))
		lacking := browser.Eval[[]string](p, `document.fonts.ready.then(() => [...document.querySelectorAll("mjx-c")]
			.map((c) => getComputedStyle(c, "::before").fontFamily.split(", ")[1])
			.filter((family) => ![...document.fonts].some((font) => font.family === family && font.status === "loaded")))`)
		if len(lacking) > 0 {
			t.Errorf("%s lacks %q", tex, lacking)
		}
	}
}
