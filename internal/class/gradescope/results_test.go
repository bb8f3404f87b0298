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
