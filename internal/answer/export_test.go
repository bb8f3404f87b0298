package answer

import (
	"context"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check/decls"
)

// Dropped says, for the number of each cell that declares something, whether the model of the kernel drops it in Run All.
func (g *Grader) Dropped(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook) (map[int]bool, error) {
	j := &job{Grader: g, chapter: ch}
	if err := j.open(ctx, nb); err != nil {
		return nil, err
	}
	j.query.Packages.Importer = decls.Compiled(j.query.Packages.Exports)
	s, dropped := newSheet(&j.query, func(*cell) {}), map[int]bool{}
	for _, c := range s.cells {
		if c.declares() && !c.Prose {
			dropped[c.Number] = s.kernel.dropped[c]
		}
	}
	return dropped, nil
}
