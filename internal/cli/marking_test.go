package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
)

// runOnSources runs crib on the repository's own course, and returns all that it printed.
func runOnSources(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	cmd := rootCommand(os.DirFS("../.."))
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

// saveFirstChapter saves one of chapter 01's notebooks at path.
func saveFirstChapter(t *testing.T, kind course.Kind, path string) string {
	t.Helper()
	c, err := course.Load(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	ch, err := c.Find("1")
	if err != nil {
		t.Fatal(err)
	}
	data, err := ch.Notebook(kind).Bytes()
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCheckPassesOnlyIfEveryAnswerDoes(t *testing.T) {
	dir := t.TempDir()
	right := saveFirstChapter(t, course.Solution, filepath.Join(dir, "right.ipynb"))
	if out, err := runOnSources(t, "check", right); err != nil || !strings.Contains(out, "6 of 6 code answers pass") {
		t.Errorf("got %v:\n%s", err, out)
	}
	for says, path := range map[string]string{
		"not attempted yet":      saveFirstChapter(t, course.Sheet, filepath.Join(dir, "blank.ipynb")),
		"this is a lesson":       saveFirstChapter(t, course.Lesson, filepath.Join(dir, "lesson.ipynb")),
		"not a Jupyter notebook": "root.go",
		"no such file":           filepath.Join(dir, "absent.ipynb"),
	} {
		if out, err := runOnSources(t, "check", path, right); !errors.Is(err, exitStatus(1)) || !strings.Contains(out, says) || !strings.Contains(out, "6 of 6") {
			t.Errorf("%s: got %v:\n%s", says, err, out)
		}
	}
}

func TestCheckShowsTheWorkspacesProgress(t *testing.T) {
	w, err := workspace.At(t.TempDir())
	if err == nil {
		_, err = w.Update(os.DirFS("../.."))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CRIB_WORKSPACE", w.Dir)
	saveFirstChapter(t, course.Solution, w.Path(course.Sheet, "01-monte-carlo-weights"))
	out, err := runOnSources(t, "check")
	if !errors.Is(err, exitStatus(1)) || !strings.Contains(out, "✓✓✓✓✓✓") || !strings.Contains(out, "crib check 00-start") {
		t.Errorf("got %v:\n%s", err, out)
	}
	if out, err := runOnSources(t, "check", "1"); err != nil {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestMarkASampleClassTwice(t *testing.T) {
	dir := t.TempDir()
	if _, err := runOnSources(t, "sample-class", dir, "--students", "3"); err != nil {
		t.Fatal(err)
	}
	// The marks are inside the folder of submissions, and are not taken for a student's.
	args := []string{"mark", dir, "--out", filepath.Join(dir, "marks")}
	if sandbox.Available() != nil {
		args = append(args, "--unconfined")
	}
	for _, says := range []string{"Checked 3 notebooks", "3 unchanged"} {
		if out, err := runOnSources(t, args...); err != nil || !strings.Contains(out, says) || !strings.Contains(out, "Need a look: 1 of 3") {
			t.Errorf("got %v:\n%s", err, out)
		}
	}
}
