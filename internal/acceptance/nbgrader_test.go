package acceptance

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/need"
)

func installNBGrader(t *testing.T, s *student) func(args ...string) {
	installed, err := env.Conda(t.Context(), "nbgrader-tools", []string{"nbgrader>=0.9.5,<0.10"}, io.Discard)
	if err != nil {
		need.Missing(t, err.Error())
	}
	return func(args ...string) {
		s.shell(`bin=$1; shift; PATH=$bin:$PATH nbgrader "$@"`, append([]string{filepath.Join(installed, "bin")}, args...)...)
	}
}

// submit answers a release as plain JSON, to keep nbgrader's checksums.
func submit(t *testing.T, path, released string, ch *course.Chapter, code func(*course.Exercise) string) {
	var nb map[string]any
	succeed(t, json.Unmarshal([]byte(released), &nb))
	for _, c := range nb["cells"].([]any) {
		if e := ch.Exercise(c.(map[string]any)["id"].(string)); e != nil {
			c.(map[string]any)["source"] = code(e)
		}
	}
	succeed(t, os.MkdirAll(filepath.Dir(path), 0o777))
	succeed(t, os.WriteFile(path, must(json.Marshal(nb)), 0o666))
}

// exported returns a column of nbgrader's export, by student.
func exported(s *student, column string) map[string]float64 {
	rows := must(csv.NewReader(strings.NewReader(read(s.dir, "grades.csv"))).ReadAll())
	scores := map[string]float64{}
	for _, row := range rows[1:] {
		scores[row[slices.Index(rows[0], "student_id")]] = must(strconv.ParseFloat(row[slices.Index(rows[0], column)], 64))
	}
	return scores
}

func TestNBGrader(t *testing.T) {
	s, ch := newStudent(t), courseChapter()
	nbgrader := installNBGrader(t, s)

	// The instructor has a config already, and adds Crib's lines to it.
	const own = "c = get_config()\nc.ClearSolutions.code_stub = {'python': 'pass'}\n"
	succeed(t, os.WriteFile(filepath.Join(s.dir, "nbgrader_config.py"), []byte(own), 0o666))
	contains(t, s.run("nbgrader", ".", "--chapter", "1"), "add the lines of crib_config.py")
	if read(s.dir, "nbgrader_config.py") != own {
		t.Fatal("the instructor's config was changed")
	}
	s.shell("cat crib_config.py >>nbgrader_config.py")

	nbgrader("generate_assignment", chapter)
	released := read(s.dir, "release", chapter, chapter+".ipynb")
	ours := ch.Notebook(course.Sheet).Cells
	theirs := must(notebook.Read(strings.NewReader(released)))
	for i, c := range theirs.Cells {
		if c.Source != ours[i].Source || len(c.Outputs) > 0 {
			t.Errorf("nbgrader released\n%s\nwhere the exercises have\n%s", c.Source, ours[i].Source)
		}
	}
	if kind := theirs.Metadata.Crib.Kind; kind != string(course.Sheet) {
		t.Errorf("the release is stamped %q", kind)
	}

	blank := func(e *course.Exercise) string { return e.Starter }
	for name, code := range map[string]func(*course.Exercise) string{"right": rightAnswer, "blank": blank, "wrong": func(e *course.Exercise) string {
		if e == ch.Exercises[0] {
			return e.Solution + "\nvar broken int = \"this does not compile\""
		}
		if e == ch.Exercises[1] {
			return strings.Replace(e.Solution, "return ", "os.Exit(0)\nreturn ", 1)
		}
		return wrongAnswer(e)
	}} {
		submit(t, filepath.Join(s.dir, "submitted", name, chapter, chapter+".ipynb"), released, ch, code)
	}
	nbgrader("autograde", chapter, "--Execute.timeout=600")
	nbgrader("export")
	scores := exported(s, "score")
	if want := map[string]float64{"right": float64(codeMarks(ch)), "wrong": 0, "blank": 0}; !maps.Equal(scores, want) {
		t.Errorf("nbgrader gave %v, want %v", scores, want)
	}
}
