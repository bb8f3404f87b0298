package acceptance

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/course/archive"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// newExercise uses a package and a data file of the lecturer's own.
const newExercise = `
### Exercise 4: a change of units (6 marks)

Return the sum of the sizes of ~x~, over ~units.Scale~ and over the first of ~data.Numbers("rain.csv", "mm")~.

~~~go answer 01-rescaled
func Rescaled(x []float64) float64 {
	// BEGIN SOLUTION
	confidential := floats.Norm(x, 1)
	return confidential / units.Scale / data.Numbers("rain.csv", "mm")[0]
	// END SOLUTION
}
~~~

::: check
- x: positive vector N
- 2 marks: positive entries
- 4 hidden marks: entries below zero
  - x: vector N
:::
`

const newDescription = `{"format": 1, "id": "stats101", "title": "Monte Carlo methods", "assignments": [
	{"id": "ps1", "items": ["01-best-c", "01-effective-size", {"id": "01-rescaled", "weight": 2}, "crib/01-epsilon"]}]}`

func (s *student) write(name, text string) {
	path := filepath.Join(s.dir, name)
	succeed(s.t, os.MkdirAll(filepath.Dir(path), 0o777))
	succeed(s.t, os.WriteFile(path, []byte(text), 0o666))
}

// answer fills in some of a notebook's cells, by their ids.
func (s *student) answer(name string, answers map[string]string) {
	nb := must(notebook.ReadFile(filepath.Join(s.dir, name)))
	for i, c := range nb.Cells {
		if text, ok := answers[c.ID]; ok {
			nb.Cells[i].Source = notebook.Text(text)
		}
	}
	s.write(name, string(must(nb.Bytes())))
}

// TestALecturersOwnCourse follows docs/authoring.md, from nothing to exported marks.
func TestALecturersOwnCourse(t *testing.T) {
	browser.Need(t)
	const source, ownSheet = "solutions/src/01-less-variance.md", "stats101/exercises/01-less-variance.ipynb"
	lecturer := newStudent(t)
	lecturer.shell(`mkdir bin; cp "$1" bin/`, builtCrib)
	lecturer.crib = filepath.Join(lecturer.home, "bin", "crib")
	lecturer.run("new", "stats101")
	lecturer.dir = filepath.Join(lecturer.home, "stats101")
	exercise := strings.ReplaceAll(newExercise, "~", "`")
	lecturer.write(source, "\ufeff"+strings.ReplaceAll(read(lecturer.dir, source)+exercise, "\n", "\r\n"))
	lecturer.write("course.json", newDescription)
	lecturer.write("pkg/units/units.go", "package units\n\nconst Scale = 8.0\n")
	lecturer.write("data/rain.csv", "day,mm\n1,2.5\n")
	contains(t, lecturer.run("release", "--out", "ps1.zip"), "assignment ps1", "pkg/units/units.go", "data/rain.csv")
	contains(t, lecturer.run("build", "--check"), "up to date")
	for name, data := range must(archive.ReadFile(filepath.Join(lecturer.dir, "ps1.zip"))) {
		for _, secret := range []string{"confidential", "below zero", "why it is a minimum", "opens upwards"} {
			if strings.Contains(string(data), secret) {
				t.Errorf("%s in the release holds %q", name, secret)
			}
		}
	}

	t.Log("A student who has no network, and cannot see the lecturer's folder, answers it.")
	s := newStudent(t)
	s.run("init")
	s.write("ps1.zip", read(lecturer.dir, "ps1.zip"))
	succeed(t, os.Rename(lecturer.dir, lecturer.dir+".away"))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the student asked for %s", r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	for _, name := range []string{"GOPROXY", "https_proxy", "http_proxy", "HTTPS_PROXY", "HTTP_PROXY"} {
		s.set(name, proxy.URL)
	}
	contains(t, s.run("add", "ps1.zip"), "run as you")
	s.run("init") // as crib lab does
	s.dir = s.workspace()
	s.answer(ownSheet, map[string]string{
		"01-best-c":         `$\operatorname{Var}(cG) = c^2 \operatorname{Var} G$ and $\operatorname{Var}(F - G) = \operatorname{Var} F + \operatorname{Var} G + 2\operatorname{Cov}(F, G)$`,
		"01-effective-size": "func EffectiveSize(w []float64) float64 { return math.Pow(floats.Sum(w)/floats.Norm(w, 2), 2) }",
		"01-rescaled":       `func Rescaled(x []float64) float64 { return floats.Sum(x) / units.Scale / data.Numbers("rain.csv", "mm")[0] }`,
	})
	epsilon := courseChapter().Exercise("01-epsilon")
	s.answer(sheet, map[string]string{epsilon.ID: epsilon.Solution})
	s.set("CRIB_NOTEBOOK", filepath.Join(s.dir, ownSheet)) // there is no screen
	s.run("jupyter", "nbconvert", "--execute", "--to=notebook", "--inplace", "--log-level=ERROR", ownSheet)
	shown := map[string]string{}
	for _, c := range must(notebook.ReadFile(filepath.Join(s.dir, ownSheet))).Cells {
		for _, o := range c.Outputs {
			shown[c.ID] += o.As("text/html") + o.As("text/markdown")
		}
	}
	contains(t, shown["01-best-c-check"], "1 holds, 1 fails")
	contains(t, shown["01-rescaled-check"], "crib-passed", "hidden")
	contains(t, shown["01-controlled-check"], "crib-blank")
	contains(t, s.run("check", "ps1"), "Assignment ps1: 3 of 3 code answers pass", "10 more hidden", "10 more for writing")
	if out, status := s.try("reset", "1"); status != 1 || !strings.Contains(out, "stats101/01-less-variance") {
		t.Errorf("two courses have a chapter 1, but reset said:\n%s", out)
	}

	t.Log("The lecturer rewords the exercise and releases again. The student's work is kept, and is marked.")
	succeed(t, os.Rename(lecturer.dir+".away", lecturer.dir))
	lecturer.write(source, strings.Replace(read(lecturer.dir, source), "the sizes of", "the absolute values of", 1))
	lecturer.run("release", "--out", "ps1.zip")
	work := read(s.dir, ownSheet)
	contains(t, s.run("add", filepath.Join(lecturer.dir, "ps1.zip")), "Kept "+ownSheet)
	if read(s.dir, ownSheet) != work {
		t.Error("adding the second release changed the student's work")
	}
	lecturer.write("submissions/bob_1002_5003_own.ipynb", read(lecturer.dir, "exercises/01-less-variance.ipynb"))
	lecturer.write("submissions/ada_1001_5001_own.ipynb", work)
	lecturer.write("submissions/ada_1001_5002_weights.ipynb", read(s.dir, sheet))
	contains(t, lecturer.run("mark", "submissions", "--course", ".", "--out", "marks"), "Assignment ps1: 4 items, for 37 marks")

	server := lecturer.command(lecturer.crib, "review", "marks")
	printed := must(server.StdoutPipe())
	succeed(t, server.Start())
	t.Cleanup(func() { _ = server.Process.Kill() }) // unless it has ended
	p := browser.New(t)
	p.Open(strings.Fields(must(bufio.NewReader(printed).ReadString('\n')))[2])
	p.Wait(`!document.querySelector("main").hidden`)
	p.Do(chromedp.KeyEvent("f"))
	p.Wait(`document.getElementById("saving").textContent == "All saved"`)
	succeed(t, server.Process.Signal(os.Interrupt))
	succeed(t, server.Wait())

	lecturer.write("gradebook.csv", "Student,ID,ps1 (7)\nPoints Possible,,37\nada,1001,\n")
	lecturer.run("export", "marks", "gradebook.csv")
	// The writing, the effective size, twice the public marks of the new exercise and none of its hidden ones, and the built-in exercise.
	want := []string{"ada", "1001", fmt.Sprint(10 + 5 + 2*2 + epsilon.Marks())}
	if got := must(csv.NewReader(strings.NewReader(read(lecturer.dir, "gradebook-marked.csv"))).ReadAll())[2]; !slices.Equal(got, want) {
		t.Errorf("the export has %q, want %q", got, want)
	}
}
