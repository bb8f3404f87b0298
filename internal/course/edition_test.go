package course_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/course"
)

// The prose on either side of a block that a release leaves out must stay in two cells.
func TestAReleasesOwnNotebookIsNotEarlier(t *testing.T) {
	const text = "# One\n\n### Halve it\n\nBefore.\n\n```go worked\n// a figure\n```\n\nAfter $$x % why\n$$\n\n" +
		"```go answer 01-half\nfunc Half(x float64) float64 {\n// BEGIN SOLUTION\nreturn x / 2\n// END SOLUTION\n}\n```\n\n::: check\n- x: real\n- 1 mark: any\n:::\n"
	for edit, want := range map[string]int{"After": 0, "Then": 1} {
		first, err := load("", text, "")
		if err != nil {
			t.Fatal(err)
		}
		latest, err := load("", strings.Replace(text, "After", edit, 1), "")
		if err != nil {
			t.Fatal(err)
		}
		first.Chapters[0].Course, latest.ID = "ours", "ours"
		files, err := latest.Public(latest.Chapters, nil, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		released, err := course.Load(course.InMemory(files))
		if err != nil {
			t.Fatal(err)
		}
		if got := released.Chapters[0].MendedSince(first.Chapters[0].Notebook(course.Sheet)); len(got) != want {
			t.Errorf("with %q, the mended exercises are %q", edit, got)
		}
	}
}
