// Package solutions_test tests the course itself: its notebooks, its solutions and its checks.
package solutions_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// load returns the course in the working tree, and the top of that tree.
func load(t *testing.T) (*course.Course, string) {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	c, err := course.Load(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	return c, root
}

var statedMarks = regexp.MustCompile(`\((\d+) marks?\)`)

func TestMarksAndNames(t *testing.T) {
	c, _ := load(t)
	used := map[string]bool{}
	for i, chapter := range c.Chapters {
		t.Run(chapter.Name, func(t *testing.T) {
			entry := func(id, title string, marks int) {
				if used[id] || !strings.HasPrefix(id, chapter.Name[:3]) {
					t.Errorf("the id %s is taken, or lacks its chapter's number", id)
				}
				used[id] = true
				if m := statedMarks.FindStringSubmatch(title); m != nil && m[1] != fmt.Sprint(marks) {
					t.Errorf("%s is worth %d, under the heading %q", id, marks, title)
				}
			}
			written := 0
			for _, q := range chapter.Questions {
				entry(q.ID, q.Title, q.Marks())
				written += q.Marks()
			}
			if i > 0 && written != 100 {
				t.Errorf("the written questions are worth %d, not 100", written)
			}
			for _, e := range chapter.Exercises {
				entry(e.ID, e.Title, e.Marks())
				if used[e.Func] {
					t.Errorf("two exercises ask for %s", e.Func)
				}
				used[e.Func] = true
			}
		})
	}
}

func TestEveryExerciseHasAHint(t *testing.T) {
	c, _ := load(t)
	for _, chapter := range c.Chapters {
		hinted := false
		for _, cell := range chapter.Notebook(course.Sheet).Cells {
			hinted = hinted || strings.HasPrefix(string(cell.Source), "<details>")
			if role := cell.Metadata.NBGrader; role != nil && role.Solution {
				if !hinted {
					t.Errorf("%s has no hint", cell.ID)
				}
				hinted = false
			}
		}
	}
}

var goFence = regexp.MustCompile("(?ms)^```go( cell.*?)?\n(.*?)^```$")

// The count takes in blank lines, and the Go in folded cells.
func TestALessonIsOneSitting(t *testing.T) {
	const most = 220
	c, root := load(t)
	for _, chapter := range c.Chapters {
		source, err := os.ReadFile(filepath.Join(root, course.Lesson.Source(chapter.Name)))
		mainPath, _, found := strings.Cut(string(source), "\n## Summary")
		lines := 0
		for _, m := range goFence.FindAllStringSubmatch(mainPath, -1) {
			lines += strings.Count(m[2], "\n")
		}
		if err != nil || !found || lines == 0 || lines > most {
			t.Errorf("%s has %d lines of Go before its summary, and may have %d (%v)", chapter.Name, lines, most, err)
		}
	}
}

var notebookLink = regexp.MustCompile(`\]\(([^)#]+\.ipynb)[^)]*\)`)

func TestLinksBetweenNotebooks(t *testing.T) {
	c, _ := load(t)
	exists := map[string]bool{}
	for _, r := range c.References() {
		exists[r.Path] = true
	}
	for _, chapter := range c.Chapters {
		exists[course.Lesson.Path(chapter.Name)], exists[course.Sheet.Path(chapter.Name)] = true, true
	}
	for _, chapter := range c.Chapters {
		for _, kind := range course.Kinds {
			for _, cell := range chapter.Notebook(kind).Cells {
				for _, m := range notebookLink.FindAllStringSubmatch(string(cell.Source), -1) {
					if cell.Type == notebook.Markdown && !exists[path.Join(string(kind), m[1])] {
						t.Errorf("%s links to %s, which is not in a workspace", kind.Path(chapter.Name), m[1])
					}
				}
			}
		}
	}
}
