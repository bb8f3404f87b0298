package formula_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

var fuzzedSymbols = let(`$N$, $n$, $S$: size`, `$a$, $b$, $h$, $u$: real`, `$x$, $\tau$: positive`, `$\mathbf y$, $\alpha$: vector $N$`,
	`$K$: positive definite $N$`, `$A$, $B$: matrix $N \times N$`, `$X$, $Y$: random`, `$s(t) = t^2$`, `$\pi$: law $S$`, `$z$: state $S$`,
	`$f \sim \mathcal N(a, x)$`, `case at zero: $a = 0$`)

// FuzzCheck holds that no text makes the checker panic, point outside the text, or change its mind.
func FuzzCheck(f *testing.F) {
	for _, file := range []string{"layout.md", "spelling.md", "prose.md"} {
		data, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line, _, _ = strings.Cut(line, " ## "); strings.HasPrefix(line, "- ") {
				f.Add("::: let\n" + line + "\n:::\n")
			} else if strings.Contains(line, "$") {
				f.Add(line)
			}
		}
	}
	s := formula.Scope{}.Check(fuzzedSymbols).Scope
	f.Fuzz(func(t *testing.T, text string) {
		r := s.Check(text)
		for _, rel := range append(s.CheckTeX(text).Relations, r.Relations...) {
			inside := func(s formula.Span) bool { return 0 <= s.Start && s.Start <= s.End && s.End <= len(text) }
			if !inside(rel.At) || !inside(rel.RightAt) || !inside(rel.Formula) || rel.RowEnd > rel.Formula.End || rel.Why == "" || strings.Contains(rel.Why, "fault in the checker") {
				t.Errorf("%+v", rel)
			}
		}
		for _, m := range r.Mistakes {
			if strings.Contains(m.Message, "fault in the checker") {
				t.Error(m)
			}
		}
		if again := s.Check(text); !reflect.DeepEqual(again.Relations, r.Relations) {
			t.Errorf("the verdicts changed from\n%+v\nto\n%+v", r.Relations, again.Relations)
		}
	})
}
