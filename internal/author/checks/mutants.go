package checks

import (
	"context"
	"io/fs"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/author/mutate"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/decls"
)

// Survivors is the file in a course that lists the mutants which are right too, one "ID: LINE" to a line.
const Survivors = "solutions/samples/survivors.txt"

// mutants warns of each altered worked answer that keeps full marks, unless the course says that it is right.
func (v *vetting) mutants(ctx context.Context) error {
	mutants, err := mutate.Chapter(ctx, v.moduleDir, v.chapter, check.PracticeSeed)
	if err != nil {
		return err
	}
	excuses, _ := fs.ReadFile(v.chapter.Files, Survivors) // there need be none
	excused := map[string]bool{}
	for line := range strings.Lines(string(excuses)) {
		excused[strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))] = true
	}
	for _, m := range mutants {
		if line := m.Exercise + ": " + m.Line; m.Survived && !excused[line] {
			e := v.chapter.Exercise(m.Exercise)
			at := answer.Worked(e)
			at.Line += decls.Split(e.Solution).Scope()[e.Func].Line - 1 + m.Below
			v.warn(at.At(), "with this line changed, the answer still earns full marks. Vary the inputs more or, if it is right too, add this to %s:\n%s", Survivors, line)
		}
	}
	return nil
}
