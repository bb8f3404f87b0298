package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
)

func TestAfterMarkingTwoIdenticalNotebooks(t *testing.T) {
	dir, marks := t.TempDir(), filepath.Join(t.TempDir(), "marks")
	for _, name := range []string{"Ada_41", "Bo_42"} {
		path := saveFirstChapter(t, course.Sheet, filepath.Join(dir, name+"_assignsubmission_file_ps1.ipynb"))
		data, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(strings.Replace(string(data), course.WrittenStub, "Expand the square.", 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	says := func(want string, fails bool, args ...string) {
		t.Helper()
		if out, err := runOnSources(t, args...); (err != nil) != fails || !strings.Contains(out, want) {
			t.Errorf("%s: got %v:\n%s", args[0], err, out)
		}
	}
	args := []string{"mark", dir, "--out", marks}
	if sandbox.Available() != nil {
		args = append(args, "--unconfined")
	}
	says("2 identical  Ada (41), Bo (42)", false, args...)
	if page, err := os.ReadFile(filepath.Join(marks, "feedback", "41.html")); err != nil || strings.Contains(string(page), "Bo (42)") {
		t.Errorf("Ada's feedback speaks of Bo, or: %v", err)
	}
	says("similar.html", false, "similar", marks)
	says("report.html", false, "report", marks)
	says("Bo (42): some answers wait", true, "return", marks)
	says("feedback-2.zip", false, "return", marks, "--unfinished", "--max-mb", "0.7")
	says("2 students to "+filepath.Join(marks, "feedback.zip"), false, "return", marks, "--unfinished", "--notebooks")
	if zips, _ := filepath.Glob(filepath.Join(marks, "*.zip")); len(zips) != 1 {
		t.Errorf("got %q", zips)
	}
	says("", true, "return", marks, "--unfinished", "--out", filepath.Join(marks, "marks.csv"))
}
