package acceptance

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradescope"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
)

// TestALecturersCourseOnOtherServices has one student get the example's hidden criterion wrong, and one try to read the worked answers.
func TestALecturersCourseOnOtherServices(t *testing.T) {
	if err := sandbox.Available(); err != nil {
		need.Missing(t, err.Error())
	}
	s := newStudent(t)
	s.run("new", "stats101")
	s.shell("cd stats101 && crib build")
	dir := filepath.Join(s.dir, "stats101")
	succeed(t, os.WriteFile(filepath.Join(dir, course.DescriptionFile), []byte(`{"format": 1, "id": "stats101", "title": "Statistics", "assignments": [
		{"id": "ps1", "items": [{"id": "01-effective-size", "weight": 2}, "01-best-c", "crib/01-epsilon"]}]}`), 0o666))
	chapters := must(course.Open(dir, os.DirFS(repository))).All()
	own, builtIn := chapters[0], chapters[1]
	// after returns the worked answers, with some lines at the start of those of the lecturer's chapter.
	after := func(lines string) func(*course.Exercise) string {
		return func(e *course.Exercise) string {
			if e != own.Exercises[0] {
				return e.Solution
			}
			return strings.Replace(e.Solution, "// BEGIN SOLUTION", lines, 1)
		}
	}
	small := after("if len(w) > 90 { return 0 }")
	spoiledIfItReads := func(top string) func(*course.Exercise) string {
		return after(`if _, err := os.ReadFile("` + filepath.Join(top, course.Solution.Source(own.Name)) + `"); err == nil { return 0 }`)
	}

	t.Run("Gradescope", func(t *testing.T) {
		s.t = t
		contains(t, s.run("gradescope", "--course", "stats101"), "ps1-autograder.zip", "20 autograder points")
		root := setUpGradescope(t, s, "ps1-autograder.zip")
		succeed(t, os.Mkdir(filepath.Join(root, "submission"), 0o777))
		mark := func(ch *course.Chapter, answer func(*course.Exercise) string) (results gradescope.Results, visible float64) {
			succeed(t, os.WriteFile(filepath.Join(root, "submission", ch.Name+".ipynb"), answered(ch.Notebook(course.Sheet), ch, answer), 0o666))
			s.shell(`"$AUTOGRADER/run_autograder"`)
			succeed(t, json.Unmarshal([]byte(read(root, "results", "results.json")), &results))
			for _, test := range results.Tests {
				if test.Visibility == "visible" {
					visible += test.MaxScore
				}
			}
			return results, visible
		}
		if r, visible := mark(own, small); r.Score != 6 || visible != 6 || !strings.Contains(r.Output, "Nothing was marked for "+builtIn.Name) {
			t.Errorf("with one notebook: %+v", r)
		}
		succeed(t, os.WriteFile(filepath.Join(root, "submission", "b.ipynb"), answered(builtIn.Notebook(course.Sheet), builtIn, rightAnswer), 0o666))
		if r, visible := mark(own, spoiledIfItReads(filepath.Join(root, "source", "course"))); r.Score != 20 || visible != 16 {
			t.Errorf("with both: %+v", r)
		}
	})

	t.Run("nbgrader", func(t *testing.T) {
		s.t = t
		nbgrader := installNBGrader(t, s)
		s.run("nbgrader", ".", "--course", "stats101")
		nbgrader("generate_assignment", "ps1")
		for student, answer := range map[string]func(*course.Exercise) string{"small": small, "prying": spoiledIfItReads(dir)} {
			for _, ch := range chapters {
				released := read(s.dir, "release", "ps1", ch.Name+".ipynb")
				for _, secret := range []string{"total * total", "Cov}(F, G)", "Mark scheme", "hundreds"} {
					if strings.Contains(released, secret) {
						t.Errorf("nbgrader released %q", secret)
					}
				}
				submit(t, filepath.Join(s.dir, "submitted", student, "ps1", ch.Name+".ipynb"), released, ch, answer)
			}
		}
		nbgrader("autograde", "ps1")
		nbgrader("export")
		for column, want := range map[string]map[string]float64{"score": {"small": 16, "prying": 20}, "max_score": {"small": 30, "prying": 30}} {
			if got := exported(s, column); !maps.Equal(got, want) {
				t.Errorf("nbgrader's %s is %v, want %v", column, got, want)
			}
		}
	})
}
