package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// graders has a Grader for each course by its id, so that no answer is given another course's packages.
type graders map[string]*answer.Grader

func newGraders(ctx context.Context, c *course.Course, chapters []*course.Chapter, options answer.Options) (g graders, err error) {
	g = graders{}
	for _, ch := range chapters {
		id, owner := ch.CourseID(), c
		if id != c.ID {
			owner = &course.Course{ID: id, Files: c.BuiltIn}
		}
		if g[id] == nil {
			if g[id], err = courseGrader(ctx, owner, options); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (g graders) Check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*answer.Report, error) {
	return g[ch.CourseID()].Check(ctx, ch, nb, seed)
}

// courseDigest changes with whatever marking takes from a lecturer's folder.
func courseDigest(c *course.Course) (string, error) {
	sources, err := c.Sources()
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(sources[name]))
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), err
}
