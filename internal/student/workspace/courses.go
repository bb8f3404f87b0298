package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/course/archive"
)

// coursesDir holds a folder for each course that was added, with the zips of its releases.
const coursesDir = ".crib/courses"

// An Addition is what came of adding a release.
type Addition struct {
	Course     *course.Course // with what remains of its other releases
	Changes    []Change
	Superseded bool // the workspace had a later release of all of it
}

// Add keeps a release, whose files are given by their paths, and brings in its notebooks on the terms of
// [Workspace.Update]. They go in a folder named for the course. The built-in course is in builtIn.
func (w *Workspace) Add(builtIn fs.FS, files map[string][]byte) (*Addition, error) {
	release, err := archive.Course(files, builtIn)
	if err == nil {
		err = archive.Notebooks(release)
	}
	if err != nil {
		return nil, err
	}
	if exists(w.path(path.Join(release.ID, course.DescriptionFile))) {
		return nil, fmt.Errorf("its notebooks would go in %s, which is a course's own folder: move that out of the workspace", w.path(release.ID))
	}
	zip, err := archive.Bytes(files)
	if err != nil {
		return nil, err
	}
	added, name := new(Addition), path.Join(coursesDir, release.ID, hash(zip)[:16]+".zip")
	err = w.edit(func(*record) error {
		kept, names, _ := w.releases(builtIn, release.ID, name) // those that are damaged go
		combined, used, err := course.Combine(append([]*course.Course{release}, kept...))
		if err != nil {
			return err
		}
		if added.Course, added.Superseded = combined, !slices.Contains(used, release); !added.Superseded {
			if err := w.write(name, zip); err != nil {
				return err
			}
		}
		for old, c := range names {
			if !slices.Contains(used, c) {
				err = errors.Join(err, os.Remove(w.path(old)))
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	added.Changes, err = w.bringCourse(added.Course)
	return added, err
}

// Courses returns the courses that were added, by their ids. Its error names those that cannot be read, and the rest are still returned.
func (w *Workspace) Courses(builtIn fs.FS) (courses []*course.Course, err error) {
	folders, _ := os.ReadDir(w.path(coursesDir)) // there may be none
	for _, folder := range folders {
		releases, _, failure := w.releases(builtIn, folder.Name(), "")
		if failure == nil && len(releases) > 0 {
			var c *course.Course
			if c, _, failure = course.Combine(releases); failure == nil {
				courses = append(courses, c)
			}
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the course %s cannot be read (%w): add its release again", folder.Name(), failure))
		}
	}
	return courses, err
}

// releases reads the zips of a course, but for one. It also returns them by their paths, with nil for any that is damaged.
func (w *Workspace) releases(builtIn fs.FS, id, except string) (sound []*course.Course, all map[string]*course.Course, err error) {
	all = map[string]*course.Course{}
	entries, _ := os.ReadDir(w.path(path.Join(coursesDir, id))) // there may be none
	for _, entry := range entries {
		name := path.Join(coursesDir, id, entry.Name())
		if name == except || path.Ext(name) != ".zip" {
			continue
		}
		var c *course.Course
		files, failure := archive.ReadFile(w.path(name))
		if failure == nil {
			c, failure = archive.Course(files, builtIn)
		}
		if failure == nil {
			sound = append(sound, c)
		}
		all[name], err = c, errors.Join(err, failure)
	}
	return sound, all, err
}

// bringCourse brings in an added course's notebooks and data, and the built-in chapters that it draws on.
func (w *Workspace) bringCourse(c *course.Course) ([]Change, error) {
	data, err := course.ReadTree(c.Files, course.DataDir)
	if err != nil {
		return nil, err
	}
	var own, borrowed []string
	for _, ch := range c.All() {
		for _, kind := range []course.Kind{course.Lesson, course.Sheet} {
			if ch.Has(kind) && ch.CourseID() == c.ID {
				own = append(own, kind.Path(ch.Name))
			} else if ch.Has(kind) {
				borrowed = append(borrowed, kind.Path(ch.Name))
			}
		}
	}
	changes, err := w.bring(c.Files, c.ID, slices.Concat(own, slices.Sorted(maps.Keys(data))))
	if err != nil || borrowed == nil {
		return changes, err
	}
	more, err := w.bring(c.BuiltIn, "", borrowed)
	return append(changes, more...), err
}

// folderOf returns where a course's notebooks are, from the top of a workspace.
func folderOf(ch *course.Chapter) string {
	if ch.CourseID() == course.BuiltInID {
		return ""
	}
	return ch.Course
}

// Notebook returns where the workspace keeps one of the notebooks of a chapter, of any course.
func (w *Workspace) Notebook(kind course.Kind, ch *course.Chapter) string {
	return w.path(path.Join(folderOf(ch), kind.Path(ch.Name)))
}
