package mark

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A sorter tells which course and chapters a notebook is of.
type sorter struct {
	gradebook.Syllabus
	known []*course.Chapter // all the course's, and all the built-in ones
}

func newSorter(s gradebook.Syllabus) (*sorter, error) {
	t := &sorter{s, s.Course.All()}
	if s.Course.ID == course.BuiltInID || s.Course.BuiltIn == nil {
		return t, nil
	}
	builtIn, err := course.Load(s.Course.BuiltIn)
	if err != nil {
		return nil, err
	}
	for _, ch := range builtIn.Chapters {
		if !slices.ContainsFunc(t.known, func(k *course.Chapter) bool { return k.Key() == ch.Key() }) {
			t.known = append(t.known, ch)
		}
	}
	return t, nil
}

// An unsetError says that a notebook is of a course or chapter that does not count.
type unsetError struct {
	why    string
	course string // its id, if it is another course than those that count
	begun  bool   // it may hold answers
	file   string
}

func (e *unsetError) Error() string { return e.why }

// checksImport matches the import of a chapter's checks, and gives the id of any course but the built-in one.
var checksImport = regexp.MustCompile(`"(?:` + regexp.QuoteMeta(course.Module) + `|` + course.ModuleOf(`([a-z0-9-]{1,40})`) + `)/pkg/check/ch\d\d"`)

// coursesOf returns the ids of the courses that a notebook says it is of: first by its stamp, and then by the checks that it imports.
func coursesOf(nb *notebook.Notebook) (ids []string) {
	if stamp := nb.Metadata.Crib; stamp != nil {
		ids = append(ids, stamp.CourseID())
	}
	for _, c := range nb.Cells {
		if c.Type != notebook.Code {
			continue
		}
		for _, m := range checksImport.FindAllStringSubmatch(string(c.Source), 8) {
			if m[1] == "" {
				m[1] = course.BuiltInID
			}
			if !slices.Contains(ids, m[1]) && len(ids) < 8 {
				ids = append(ids, m[1])
			}
		}
	}
	return ids
}

// eligible returns the chapters that a notebook could hold.
func (t *sorter) eligible(nb *notebook.Notebook) []*course.Chapter {
	ids := coursesOf(nb)
	return slices.DeleteFunc(slices.Clone(t.known), func(ch *course.Chapter) bool { return ids != nil && !slices.Contains(ids, ch.CourseID()) })
}

// chaptersOf returns the chapters in a notebook that count, the surest first, or else why there are none.
func (t *sorter) chaptersOf(nb *notebook.Notebook) ([]*course.Chapter, error) {
	counted := t.Chapters()
	otherCourse := func(id string, begun bool) error {
		return &unsetError{why: fmt.Sprintf("it is a notebook of the course %.40q, not of %q", id, t.Course.ID), course: id, begun: begun}
	}
	ids := coursesOf(nb)
	if ids != nil && ids[0] != t.Course.ID && ids[0] != course.BuiltInID {
		return nil, otherCourse(ids[0], nb.Metadata.Crib == nil || nb.Metadata.Crib.Kind != string(course.Lesson))
	}
	eligible := t.eligible(nb)
	// Two courses may share a chapter's name and ids, so that of the stamp wins a tie.
	slices.SortStableFunc(eligible, func(a, b *course.Chapter) int {
		return slices.Index(ids, a.CourseID()) - slices.Index(ids, b.CourseID())
	})
	found, err := answer.Chapters(&course.Course{Chapters: eligible}, nb)
	if err != nil {
		return nil, err
	}
	first := found[0]
	found = slices.DeleteFunc(found, func(ch *course.Chapter) bool {
		// Shared ids alone do not show that another course's chapter was pasted in.
		return !slices.Contains(counted, ch) || ch.CourseID() != first.CourseID() && !slices.Contains(ids, ch.CourseID())
	})
	switch begun := answersIn(first, nb) > 0; {
	case len(found) > 0:
		return found, nil
	case first.CourseID() != t.Course.ID && !slices.ContainsFunc(counted, func(ch *course.Chapter) bool { return ch.CourseID() == first.CourseID() }):
		return nil, otherCourse(first.CourseID(), begun)
	case t.Assignment != nil:
		return nil, &unsetError{why: fmt.Sprintf("it is chapter %s, which is not in the assignment %s", t.Label(first), t.Assignment.ID), begun: begun}
	default:
		return nil, &unsetError{why: fmt.Sprintf("it is the built-in chapter %s, which this course does not set", first.Name), begun: begun}
	}
}

// releaseFlags says if a notebook of a lecturer's chapter may be another course's, or lacks what a later release added.
func releaseFlags(ch *course.Chapter, nb *notebook.Notebook) (flags []gradebook.Flag) {
	if ch.CourseID() == course.BuiltInID {
		return nil
	}
	if coursesOf(nb) == nil {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Release, Text: "nothing in it names its course, so it was known by its cells alone"})
	}
	absent := slices.DeleteFunc(ch.IDs(), func(id string) bool {
		return slices.ContainsFunc(nb.Cells, func(c notebook.Cell) bool { return c.Role() == id || c.Role() == id+"-check" })
	})
	if len(absent) > 0 && ch.KeepsIDs(nb) {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Release, Answers: absent, Text: "not in this notebook, which may be of an earlier release"})
	}
	return flags
}
