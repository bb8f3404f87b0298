package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/author/release"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/student/workspace"
)

// courseVariable names the folder of the course that kernels run, where no workspace says which.
const courseVariable = "CRIB_COURSE"

// openCourse reads the course in a lecturer's folder, or the built-in one if dir is "".
func openCourse(files fs.FS, dir string) (*course.Course, error) {
	if dir == "" {
		return course.Load(files)
	}
	return course.Open(dir, files)
}

// courseAround returns the top of the course's folder that the current folder is in, or "". It looks no higher than a workspace.
func courseAround() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, course.DescriptionFile)); err == nil {
			return dir
		}
		if workspace.IsAt(dir) {
			break
		}
	}
	return ""
}

// courseGrader returns a grader for a course's own chapters and the built-in ones.
func courseGrader(ctx context.Context, c *course.Course, options answer.Options) (*answer.Grader, error) {
	moduleDir, err := env.Module(c, nil)
	if err != nil {
		return nil, err
	}
	if c.Dir != "" && !c.Released {
		stale, err := staleChecks(ctx, c, c.Chapters, moduleDir)
		if err != nil {
			return nil, err
		}
		if len(stale) > 0 {
			return nil, fmt.Errorf("the checks have changed since the course was built: run \"crib build\" in %s", c.Dir)
		}
	}
	if c.ID != course.BuiltInID && !c.Released {
		if options.Private, err = release.Private(c); err != nil {
			return nil, err
		}
	}
	return answer.New(ctx, moduleDir, options)
}
