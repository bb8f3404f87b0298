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
// In a course's folder, a bare name is that course's. Elsewhere, one that fits chapters of two courses is refused.
func (l library) chapter(name string) (*course.Chapter, error) {
	owner, base := path.Dir(filepath.ToSlash(name)), path.Base(name)
	if slices.Contains(course.Kinds, course.Kind(path.Base(owner))) {
		owner = l.ownerOf(path.Dir(owner))
	} else if c := l.here(); c != nil && owner == "." {
		owner = c.ID
	}
	if owner != "." && !strings.HasSuffix(name, ".ipynb") || slices.ContainsFunc(l, func(c *course.Course) bool { return c.ID == owner }) {
		c, err := l.course(strings.ToLower(owner))
		if err != nil {
			return nil, err
		}
		l = library{c}
	}
	var (
		found        *course.Chapter
		choices, all []string
	)
	for _, c := range l {
		if ch, err := c.Find(c.ID + "/" + base); err == nil {
			found, choices = ch, append(choices, c.ID+"/"+ch.Name)
		}
		for _, ch := range c.Chapters {
			all = append(all, ch.Key())
		}
	}
	switch {
	case found == nil:
		return nil, fmt.Errorf("there is no chapter %q; the chapters are %s", name, strings.Join(all, ", "))
	case len(choices) > 1:
		return nil, fmt.Errorf("more than one course has a chapter %s: say %s", name, strings.Join(choices, " or "))
	}
	return found, nil
}

// ownerOf returns the id of the course whose notebooks are in the folders under dir.
func (l library) ownerOf(dir string) string {
	dir, _ = filepath.Abs(dir) // then it is no course's
	for _, c := range l[1:] {
		if c.Dir == dir || filepath.Base(dir) == c.ID {
			return c.ID
		}
	}
	return course.BuiltInID
}

// assignment returns the one that a person means by "ps1" or "stats101/ps1", or nil if there is none.
func (l library) assignment(name string) (*course.Assignment, error) {
	owner, id := path.Split(strings.ToLower(name))
	if c := l.here(); c != nil && owner == "" {
		owner = c.ID + "/"
	}
	var (
		found   *course.Assignment
		choices []string
	)
	for _, c := range l {
		if a, err := c.Assignment(id); err == nil && (owner == "" || owner == c.ID+"/") {
			found, choices = a, append(choices, c.ID+"/"+a.ID)
		}
	}
	if len(choices) > 1 {
		return nil, fmt.Errorf("more than one course has an assignment %s: say %s", name, strings.Join(choices, " or "))
	}
	return found, nil
}

// setting returns the assignments that draw on a chapter.
func (l library) setting(ch *course.Chapter) (assignments []*course.Assignment) {
	for _, c := range l {
		for _, a := range c.Assignments {
			if slices.ContainsFunc(a.Items, func(t course.Task) bool { return t.Chapter.Key() == ch.Key() }) {
				assignments = append(assignments, a)
			}
		}
	}
	return assignments
}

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
