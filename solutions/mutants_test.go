package solutions_test

import (
	"os"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/mutate"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

// TestMutants alters each worked answer in one place at a time. A mutant may keep
// full marks only if survivors.txt says why it is right too.
func TestMutants(t *testing.T) {
	need.Time(t)
	c, root := load(t)
	excuses, err := os.ReadFile("samples/survivors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, chapter := range c.Chapters {
		t.Run(chapter.Name, func(t *testing.T) {
			t.Parallel()
			mutants, err := mutate.Chapter(t.Context(), root, chapter, check.PracticeSeed)
			if err != nil {
				t.Fatal(err)
			}
			unexcused := map[string]int{}
			for line := range strings.Lines(string(excuses)) {
				if strings.HasPrefix(line, chapter.Name[:3]) {
					unexcused[strings.TrimSpace(line)]--
				}
			}
			tried, survivors := map[string]bool{}, 0
			for _, m := range mutants {
				if tried[m.Exercise] = true; m.Survived {
					unexcused[m.Exercise+": "+m.Line]++
					survivors++
				}
			}
			for line, n := range unexcused {
				if n > 0 {
					t.Errorf("this earns full marks: %s", line)
				} else if n < 0 {
					t.Errorf("survivors.txt lists a mutant that does not survive: %s", line)
				}
			}
			if len(tried) != len(chapter.Exercises) {
				t.Errorf("only %d of %d exercises have mutants", len(tried), len(chapter.Exercises))
			}
			t.Logf("%d mutants, of which %d survive", len(mutants), survivors)
		})
	}
}
