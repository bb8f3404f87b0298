package mark

import (
	"path"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
)

// Known returns what the rows of earlier runs say of the class, for [submission.Open].
func Known(rows []gradebook.Row) []submission.Known {
	var known []submission.Known
	for _, r := range rows {
		if !r.Missing {
			known = append(known, submission.Known{ID: r.Student, Name: r.Name, File: r.File, Sum: r.Sum, Told: r.Told})
		}
	}
	return known
}

// Describe tells [submission.Open] what in a path or a notebook is the course's, and so names no student.
func Describe(c *course.Course, options *submission.Options) error {
	t, err := newSorter(gradebook.Syllabus{Course: c})
	if err != nil {
		return err
	}
	if c.ID != course.BuiltInID {
		options.Course = c.ID
	}
	for _, ch := range t.known {
		options.Chapters = append(options.Chapters, ch.Name)
	}
	for _, a := range c.Assignments {
		var set []string
		for _, ch := range a.Chapters() {
			set = append(set, ch.CourseID()+"/"+ch.Name)
		}
		options.Sets = append(options.Sets, set)
	}
	return nil
}

// A Move is a file that an earlier run gave to someone else.
type Move struct {
	File, From, To string
	// Displaced is true if the file had replaced the work of From, which must be marked again.
	Displaced bool
}

// rehome moves each entry whose file now proves to be another student's.
func (r *run) rehome(class *submission.Class) error {
	rows, err := r.Book.Rows()
	if err != nil {
		return err
	}
	byName := map[string][]gradebook.Row{}
	for _, row := range rows {
		byName[row.File] = append(byName[row.File], row)
		if base := path.Base(row.File); base != row.File && (row.Told || strings.HasPrefix(base, row.Student+".")) {
			byName[base] = append(byName[base], row)
		}
	}
	for _, s := range class.Students {
		for _, f := range s.Files {
			candidates := byName[f.Name]
			if base := path.Base(f.Name); f.Told && base != f.Name {
				candidates = append(byName[base], candidates...)
			}
			moved := map[gradebook.Key]bool{}
			for _, row := range candidates {
				if row.Student == s.ID || moved[row.Key] || !sameFile(row, s, f) {
					continue
				}
				moved[row.Key] = true
				displaced := len(row.Displaced) > 0
				if err := r.Book.Move(row.Key, s.ID, !displaced); err != nil {
					return err
				}
				r.outcome.Moved = append(r.outcome.Moved, Move{f.Name, row.Student, s.ID, displaced})
			}
		}
	}
	return nil
}

// sameFile reports whether a row was made from f, and f's owner is now better known.
func sameFile(row gradebook.Row, s *submission.Student, f *submission.File) bool {
	if row.Sum == "" { // format 1 has none, but a service's names are unique
		return row.File == f.Name && (row.Name != "" || s.Layout == submission.Moodle)
	}
	return (f.Told || !row.Told && row.File == f.Name) && row.Sum == f.Sum()
}
