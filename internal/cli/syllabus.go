package cli

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/terminal"
)

// noAssignment is what --assignment takes for whole chapters, unless the course has an assignment of that name.
const noAssignment = "none"

// markingCourse opens the lecturer's course in dir, or with none, the built-in one.
func markingCourse(files fs.FS, dir string) (*course.Course, error) {
	if dir == "" {
		return course.Load(files)
	}
	if strings.HasSuffix(strings.ToLower(dir), ".zip") {
		return nil, fmt.Errorf("%s is a zip, and a release holds no answers: give --course the folder that it was made from", dir)
	}
	c, err := course.Open(dir, files)
	if err == nil && c.Released {
		err = fmt.Errorf("%s is a release, which holds no answers: give --course the folder that it was made from", dir)
	}
	return c, err
}

// courseOfMarks opens the course in courseDir, or with none, the one that the marking folder remembers.
func courseOfMarks(files fs.FS, marks, courseDir string) (*course.Course, error) {
	setting, err := gradebook.SettingOf(marks)
	if err != nil {
		return nil, err
	}
	if courseDir == "" && setting.CourseID != "" {
		return setting.Find(marks, files)
	}
	return markingCourse(files, courseDir)
}

func openBook(files fs.FS, dir string) (*gradebook.Book, error) { return openBookOf(files, dir, "") }

// openBookOf opens a marking folder whose course may have moved to courseDir.
func openBookOf(files fs.FS, dir, courseDir string) (*gradebook.Book, error) {
	c, err := courseOfMarks(files, dir, courseDir)
	if err != nil {
		return nil, err
	}
	return gradebook.Open(dir, c)
}

func movedCourseFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "course", "", "the folder of your own course, if it has moved")
}

// namedSyllabus returns the course with the assignment that a flag names.
func namedSyllabus(c *course.Course, id string) (gradebook.Syllabus, error) {
	a, err := c.Assignment(id)
	if strings.EqualFold(id, noAssignment) {
		err = nil
	}
	return gradebook.Syllabus{Course: c, Assignment: a, Whole: a == nil}, err
}

// onlyAssignment returns the course with the one assignment that is possible, if there is any.
func onlyAssignment(c *course.Course, possible []*course.Assignment) (gradebook.Syllabus, error) {
	s := gradebook.Syllabus{Course: c}
	var ids []string
	for _, s.Assignment = range possible {
		ids = append(ids, s.Assignment.ID)
	}
	if len(ids) > 1 {
		return s, fmt.Errorf("say which assignment this is, with --assignment and one of %s, or %s for whole chapters", strings.Join(ids, ", "), noAssignment)
	}
	return s, nil
}

// givenSyllabus is for a command that has no submissions to go by. It takes the assignment that is
// named, or else the only one with the chapter. The chapter is nil if none is named.
func givenSyllabus(c *course.Course, assignment, chapter string) (s gradebook.Syllabus, ch *course.Chapter, err error) {
	if assignment != "" {
		if s, err = namedSyllabus(c, assignment); err == nil && chapter != "" {
			ch, err = findCounted(s, chapter)
		}
		return s, ch, err
	}
	if chapter != "" {
		if ch, err = c.Find(chapter); err != nil {
			return s, nil, err
		}
	}
	s, err = onlyAssignment(c, slices.DeleteFunc(slices.Clone(c.Assignments), func(a *course.Assignment) bool {
		return ch != nil && !slices.Contains(a.Chapters(), ch)
	}))
	return s, ch, err
}

// chooseSyllabus takes the assignment that is named, or that the marking folder remembers, or that the class has done.
func chooseSyllabus(c *course.Course, class *submission.Class, flags markFlags) (s gradebook.Syllabus, err error) {
	if flags.assignment != "" {
		return namedSyllabus(c, flags.assignment)
	}
	setting, err := gradebook.SettingOf(flags.out)
	if err != nil {
		return s, err
	}
	var marked []*course.Chapter
	if book, err := gradebook.Open(flags.out, c); err == nil {
		rows, _ := book.Rows() // Open has read them
		for _, r := range rows {
			if ch := book.Chapter(r.Chapter); r.Status != gradebook.Unreadable && !slices.Contains(marked, ch) {
				marked = append(marked, ch)
			}
		}
		if book.Whole || book.Assignment != nil && marked != nil {
			return book.Syllabus, nil
		}
	} else if setting.CourseID == c.ID {
		return s, err
	}
	var only *course.Chapter
	if flags.chapter != "" {
		if only, err = c.Find(flags.chapter); err != nil {
			return s, err
		}
	}
	possible, err := mark.Assignments(c, class, only)
	if err != nil {
		return s, err
	}
	// Work that is marked already never drops out of the table unasked.
	return onlyAssignment(c, slices.DeleteFunc(possible, func(a *course.Assignment) bool {
		return slices.ContainsFunc(marked, func(ch *course.Chapter) bool { return !slices.Contains(a.Chapters(), ch) })
	}))
}

// findCounted returns the chapter that a person means, of those that count.
func findCounted(s gradebook.Syllabus, name string) (*course.Chapter, error) {
	ch, err := s.Course.Find(name)
	if err != nil || slices.Contains(s.Chapters(), ch) {
		return ch, err
	}
	if builtIn, err := s.Course.Find(course.BuiltInID + "/" + name); err == nil && slices.Contains(s.Chapters(), builtIn) {
		return builtIn, nil
	}
	return nil, fmt.Errorf("chapter %s is not in the assignment %s", ch.Name, s.Assignment.ID)
}

// printSyllabus says what counts, and so shows up an exercise that was added to a sheet and not to its assignment.
func printSyllabus(w io.Writer, s gradebook.Syllabus) {
	a := s.Assignment
	if a == nil {
		if len(s.Course.Assignments) > 0 {
			fmt.Fprintln(w, "No assignment applies, so whole chapters count.")
		}
		return
	}
	fmt.Fprintln(w, terminal.Line(fmt.Sprintf("Assignment %s: %s, for %s marks.", a.ID, counted(len(a.Items), "item"), gradebook.Number(new(a.Total())))))
	for _, ch := range a.Chapters() {
		if left := slices.DeleteFunc(ch.IDs(), func(id string) bool { return a.Weight(ch, id) > 0 }); len(left) > 0 {
			fmt.Fprintf(w, "Not set in %s, and not counted: %s\n", s.Label(ch), terminal.Short(strings.Join(left, ", "), 200))
		}
	}
}
