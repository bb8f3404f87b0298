package cli

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
)

// lecturersCourses returns the course in the folder that $CRIB_COURSE names or that we are
// in, or else those that were added to the workspace. It returns those that it can read.
func lecturersCourses(files fs.FS) ([]*course.Course, error) {
	if dir := cmp.Or(os.Getenv(courseVariable), courseAround()); dir != "" {
		c, err := course.OpenDraft(dir, files)
		if err != nil {
			return nil, err
		}
		if c.ID != course.BuiltInID {
			return []*course.Course{c}, nil
		}
		if os.Getenv(courseVariable) != "" {
			return nil, nil
		}
	}
	if w, none := workspace.Find(); none == nil {
		return w.Courses(files)
	}
	return nil, nil
}

// A library is the courses that a student's command may mean. The built-in one is first.
type library []*course.Course

// openLibrary warns of a lecturer's course that cannot be read, and goes on without it.
func openLibrary(files fs.FS, warnings io.Writer) (library, error) {
	builtIn, err := course.Load(files)
	if err != nil {
		return nil, err
	}
	others, err := lecturersCourses(files)
	if err != nil {
		fmt.Fprint(warnings, terminal.Indented("crib: ", err.Error()))
	}
	return append(library{builtIn}, others...), nil
}

// course returns the course with the given id.
func (l library) course(id string) (*course.Course, error) {
	for _, c := range l {
		if c.ID == id {
			return c, nil
		}
	}
	return nil, fmt.Errorf("the course %q is not in your workspace: put it there with \"crib add\" and its zip", id)
}

// here returns the lecturer's course whose folder we are in, in the workspace or its own, or nil.
func (l library) here() *course.Course {
	wd, _ := os.Getwd() // then we are in none
	w, none := workspace.Find()
	for _, c := range l[1:] {
		if c.Dir != "" {
			return c
		}
		if none == nil && strings.HasPrefix(wd+"/", filepath.Join(w.Dir, c.ID)+"/") {
			return c
		}
	}
	return nil
}

// chapter returns the one that a person means by "stats101/1", by a notebook's path, or by what [course.Course.Find] takes.
// Outside a course's folder, a name that fits chapters of two courses is refused.
func (l library) chapter(name string) (*course.Chapter, error) {
	folders := strings.Split(strings.ToLower(path.Dir(filepath.ToSlash(name))), "/")
	for _, folder := range slices.Backward(folders[max(0, len(folders)-2):]) {
		if c, err := l.course(folder); err == nil {
			return c.Find(c.ID + "/" + path.Base(name))
		}
	}
	if c := l.here(); c != nil {
		return c.Find(c.ID + "/" + path.Base(name))
	}
	var (
		found   []*course.Chapter
		choices []string
		all     []string
	)
	for _, c := range l {
		if ch, err := c.Find(c.ID + "/" + path.Base(name)); err == nil {
			found, choices = append(found, ch), append(choices, c.ID+"/"+ch.Name)
		}
		for _, ch := range c.Chapters {
			all = append(all, ch.Key())
		}
	}
	switch {
	case len(found) == 0 || len(folders) == 1 && folders[0] != "." && !strings.HasSuffix(name, ".ipynb") && !slices.Contains(course.Kinds, course.Kind(folders[0])):
		return nil, fmt.Errorf("there is no chapter %q; the chapters are %s", name, strings.Join(all, ", "))
	case len(found) > 1:
		return nil, ambiguous{fmt.Errorf("more than one course has a chapter %s: say %s", name, strings.Join(choices, " or "))}
	}
	return found[0], nil
}

// ambiguous is the error for a name that fits several chapters.
type ambiguous struct{ error }

// recognise returns the course that a notebook names. One that has lost its metadata goes
// to the course whose checks it imports, or else to the one that has most of its cells' ids.
func (l library) recognise(nb *notebook.Notebook) (*course.Course, error) {
	if stamp := nb.Metadata.Crib; stamp != nil {
		return l.course(stamp.CourseID())
	}
	best, most := l[0], 0
	for _, c := range l {
		evidence := 0
		for _, ch := range c.Chapters {
			for _, cell := range nb.Cells {
				if strings.Contains(string(cell.Source), strconv.Quote(ch.ChecksPath())) {
					evidence += notebook.MaxCells
				}
				if ch.Exercise(cell.Role()) != nil || ch.Question(cell.Role()) != nil {
					evidence++
				}
			}
		}
		if evidence > most {
			best, most = c, evidence
		}
	}
	return best, nil
}
