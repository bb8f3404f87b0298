package solutions_test

import (
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/need"
)

func TestNotebooksRunInTheKernel(t *testing.T) {
	need.Time(t)
	c, root := load(t)
	jupyter, err := env.Prepare(t.Context(), root, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	for _, chapter := range c.Chapters {
		for _, kind := range course.Kinds {
			t.Run(chapter.Name+"/"+string(kind), func(t *testing.T) {
				t.Parallel()
				nb, err := jupyter.Execute(t.Context(), chapter.Notebook(kind))
				if err != nil {
					t.Fatal(err)
				}
				if kind != course.Lesson {
					verdict := map[course.Kind]string{course.Sheet: "crib-blank", course.Solution: "crib-passed"}[kind]
					if got := takeVerdicts(nb, verdict); got != len(chapter.Exercises) {
						t.Errorf("%d of %d checks gave %s", got, len(chapter.Exercises), verdict)
					}
				}
				if err := build.Verify(nb); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

// takeVerdicts counts the check cells whose only output is the given verdict, and clears them.
func takeVerdicts(nb *notebook.Notebook, verdict string) int {
	count := 0
	for i, cell := range nb.Cells {
		if strings.HasSuffix(cell.ID, "-check") && len(cell.Outputs) == 1 && strings.Contains(cell.Outputs[0].As("text/html"), verdict) {
			nb.Cells[i].Outputs = nil
			count++
		}
	}
	return count
}
