package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/browser"
)

const (
	twoMatrices = "::: let\n- $N$: size\n- $A$, $B$: matrix $N \\times N$\n:::\n"
	aSquare     = "$$\\begin{aligned}\n(A + B)^2 &= (A + B)(A + B) \\\\\n&= A^2 + 2AB + B^2\n\\end{aligned}$$\n\nAlso $\\beta A = A\\gamma$.\n"
)

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func savedNotebook(t *testing.T, nb *notebook.Notebook) string {
	t.Helper()
	data, err := nb.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return saved(t, "work.ipynb", string(data))
}

// verdicts returns "ANSWER CELL:LINE VERDICT" for each relation in a file.
func verdicts(t *testing.T, path string) (all []string, err error) {
	t.Helper()
	out, err := runOnSources(t, "verify", "--json", path)
	for line := range strings.Lines(out) {
		var r struct {
			File, Verdict, Left, Relation, Right, Why, Answer string
			Cell, Line                                        int
		}
		if json.Unmarshal([]byte(line), &r) != nil || r.File != path || slices.Contains([]string{r.Left, r.Relation, r.Right, r.Why}, "") {
			t.Fatalf("a line of the output is %q", line)
		}
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %d:%d %s", r.Answer, r.Cell, r.Line, r.Verdict)))
	}
	return all, err
}

func TestVerifyReadsEachKindOfFile(t *testing.T) {
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(twoMatrices+aSquare, "\n", "\r\n"))
	cells := &notebook.Notebook{Cells: []notebook.Cell{
		{Type: notebook.Markdown, Source: twoMatrices}, {Type: notebook.Code, Source: "$1 = 2$"}, {Type: notebook.Markdown, Source: aSquare},
	}}
	for path, want := range map[string]string{
		saved(t, "notes.md", twoMatrices+aSquare):                                              "0:6 holds, 0:7 fails, 0:10 unchecked",
		saved(t, "NOTES.TXT", windows):                                                         "0:6 holds, 0:7 fails, 0:10 unchecked",
		saved(t, "paper.tex", "% "+strings.ReplaceAll(twoMatrices, "\n", "\n% ")+"\n"+aSquare): "0:7 holds, 0:8 fails, 0:11 unchecked",
		savedNotebook(t, cells):                                                                "3:2 holds, 3:3 fails, 3:6 unchecked",
	} {
		if got, err := verdicts(t, path); strings.Join(got, ", ") != want || !errors.Is(err, exitStatus(1)) {
			t.Errorf("%s: got %q and %v, want %s", filepath.Base(path), got, err, want)
		}
	}
}

func TestVerifySaysWhereAndWhy(t *testing.T) {
	right := saved(t, "right.md", twoMatrices+"$(AB)^T = B^T A^T$")
	for _, c := range []struct {
		path, says string
		status     error
	}{
		{right, "Checked: 2 hold.", nil},
		{saved(t, "wrong.md", twoMatrices+aSquare), "wrong.md:7: fails: ", exitStatus(1)},
		{saved(t, "let.md", "\n::: let\n- $N$: sighs\n:::\n"), "let.md:3: ", exitStatus(1)},
		{saved(t, "scan.pdf", "%PDF-1.7"), "scan.pdf: the file is not text", exitStatus(2)},
		{saved(t, "cut.ipynb", `{"cells": [`), "cut.ipynb: the notebook is cut short", exitStatus(2)},
		{"absent.md", "absent.md: no such file", exitStatus(2)},
	} {
		out, err := runOnSources(t, "verify", c.path, right)
		if !errors.Is(err, c.status) || !strings.Contains(out, c.says) || !strings.Contains(out, " hold") {
			t.Errorf("%s: got %v:\n%s", c.says, err, out)
		}
	}
	if out, _ := runOnSources(t, append([]string{"verify"}, slices.Repeat([]string{right}, 30)...)...); !strings.Contains(out, "25 of 30 files") {
		t.Errorf("there is no progress in:\n%s", out)
	}
}

func TestTheManualsFirstCross(t *testing.T) {
	_, example, _ := strings.Cut(contents(t, "../../docs/notes.md"), "```markdown\n")
	example, _, _ = strings.Cut(example, "```")
	if got, _ := verdicts(t, saved(t, "notes.md", example)); strings.Join(got, ", ") != "0:7 holds, 0:8 fails" {
		t.Errorf("got %q", got)
	}
}

func TestVerifyWritesThePageWithItsTicks(t *testing.T) {
	path := saved(t, "notes.md", twoMatrices+aSquare+"\n<img src=x onerror='document.title=1'> and \\(A + B = B + A\\)\n")
	page := strings.TrimSuffix(path, ".md") + ".html"
	for range 2 {
		if out, _ := runOnSources(t, "verify", "--html", path); !strings.Contains(out, "Wrote "+page) {
			t.Fatal(out)
		}
	}
	mine := saved(t, "mine.html", "my own")
	if out, _ := runOnSources(t, "verify", "--out", mine, path); contents(t, mine) != "my own" || !strings.Contains(out, "did not write it") {
		t.Errorf("someone's page was not protected:\n%s", out)
	}
	p := browser.New(t)
	p.Open("file://" + page)
	p.Wait(`document.querySelectorAll(".math.done").length > 5`)
	p.Wait(`document.querySelectorAll("mjx-mover").length == 4 && !document.querySelector("mjx-merror, .broken") && document.title == "notes.md"`)
}

// A notebook answered under format 1 has no check cells for its writing, and needs none.
func TestCheckAndVerifyAgreeOnAReleasedNotebook(t *testing.T) {
	nb, err := notebook.ReadFile(filepath.Join(released, "format-1/workspace", frozenSheet))
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(nb.Cells, func(c notebook.Cell) bool { return c.ID == "01-q1b" })
	nb.Cells[i].Source = "YOUR ANSWER HERE\n\n$\\mathbf 1^\\top \\mathbf 1 = N$, so\n$\\mathbf C \\mathbf 1 = (\\epsilon - N)\\mathbf 1$."
	path := savedNotebook(t, nb)
	got, err := verdicts(t, path)
	if want := []string{fmt.Sprintf("01-q1b %d:3 holds", i+1), fmt.Sprintf("01-q1b %d:4 fails", i+1)}; len(got) < 2 || !slices.Equal(got[len(got)-2:], want) || err == nil {
		t.Errorf("got %q and %v, want it to end with %q", got, err, want)
	}
	verified, _ := runOnSources(t, "verify", path)
	checked, _ := runOnSources(t, "check", path)
	for line := range strings.Lines(verified) {
		if !strings.Contains(checked, line) && !strings.HasPrefix(line, "Checked: ") {
			t.Errorf("crib check does not say %q:\n%s", line, checked)
		}
	}
}
