package gradescope

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func TestEveryTextSaysThatItIsPlain(t *testing.T) {
	c, dir := must(course.Load(os.DirFS("../../.."))), t.TempDir()
	ch, g := must(c.Find("1")), must(answer.New(t.Context(), "../../..", answer.Options{}))
	for data, tests := range map[string]int{"{": 0, string(must(ch.Notebook(course.Sheet).Bytes())): len(ch.Exercises)} {
		must(0, os.WriteFile(filepath.Join(dir, "<b>.ipynb"), []byte(data), 0o600))
		got := string(must(json.Marshal(must(Autograder{Syllabus: gradebook.Syllabus{Course: c}, Only: ch}.Mark(t.Context(), g, dir)))))
		if strings.Count(got, `"output_format":"text"`) != 1+tests || strings.Count(got, `"name_format":"text"`) != tests {
			t.Errorf("got %s", got)
		}
	}
}

func TestHiddenCriteriaWaitForPublication(t *testing.T) {
	r := check.Result{ID: "x", Status: check.Failed, Criteria: []check.Outcome{
		{Name: "small", Marks: 3, Passed: true}, {Name: "secret name", Marks: 2, Hidden: true, Message: "secret input"},
	}}
	got := tests("X", r, 1.5)
	if len(got) != 2 {
		t.Fatalf("got %+v", got)
	}
	if now := got[0]; now.Visibility != "visible" || now.Status != "passed" || now.Score != 4.5 || now.MaxScore != 4.5 || strings.Contains(now.Output, "secret") {
		t.Errorf("at once: %+v", now)
	}
	if later := got[1]; later.Visibility != "after_published" || later.Score != 0 || later.MaxScore != 3 || !strings.Contains(later.Output, "secret name") {
		t.Errorf("later: %+v", later)
	}
}
