package gradebook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cribbook/crib/internal/course"
)

// Format is the latest version of the folder's layout and files. Earlier ones are read too.
const Format = 3

// plainFormat serves for whole chapters of the built-in course, so that an earlier release still opens those.
const plainFormat = 2

type index struct {
	Format int    `json:"format"`
	Seed   uint64 `json:"seed,string"`
	Setting
}

// A Setting is what a marking folder remembers of its syllabus. Formats 1 and 2 have none.
type Setting struct {
	CourseID   string `json:"course,omitempty"`     // empty for the built-in course
	Assignment string `json:"assignment,omitempty"` // empty for whole chapters
	Whole      bool   `json:"whole,omitempty"`
	// The course's folder, in full and from the marking folder, since the two may be moved together.
	Path     string `json:"path,omitempty"`
	Relative string `json:"relative,omitempty"`
}

// SettingOf returns what the marking folder dir remembers. One that is not made yet remembers nothing.
func SettingOf(dir string) (Setting, error) {
	i, err := readIndex(dir)
	return i.Setting, ignoreAbsent(err)
}

// Find opens the course that the marking folder dir remembers. It must not be the built-in one.
func (s Setting) Find(dir string, builtIn fs.FS) (*course.Course, error) {
	var fault error
	for _, place := range []string{filepath.Join(resolved(dir), filepath.FromSlash(s.Relative)), s.Path} {
		if _, err := os.Stat(filepath.Join(place, course.DescriptionFile)); err != nil {
			continue
		}
		switch c, err := course.Open(place, builtIn); {
		case err != nil:
			return nil, fmt.Errorf("%s is for the course in %s, which cannot be read: %w", dir, place, err)
		case c.ID == s.CourseID:
			return c, nil
		default:
			fault = fmt.Errorf("%s now holds the course %s", place, c.ID)
		}
	}
	return nil, fmt.Errorf("%s is for the course %s, but %w: say where it is with --course",
		dir, s.CourseID, cmp.Or(fault, fmt.Errorf("that is no longer in %s", s.Path)))
}

// resolved returns the absolute path without links, so that ".." leads where it seems to.
func resolved(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

func (b *Book) setting() (s Setting) {
	if b.Assignment != nil {
		s.Assignment = b.Assignment.ID
	}
	if id := cmp.Or(b.Course.ID, course.BuiltInID); id != course.BuiltInID {
		s.CourseID, s.Path, s.Whole = id, resolved(b.Course.Dir), b.Whole
		relative, _ := filepath.Rel(resolved(b.Dir), s.Path) // without it, Path serves
		s.Relative = filepath.ToSlash(relative)
	}
	return s
}

// remember writes the index, with where the course is now.
func (b *Book) remember(i index) error {
	if i.Setting, i.Format = b.setting(), max(i.Format, plainFormat); i.Setting != (Setting{}) {
		i.Format = Format
	}
	return writeJSON(filepath.Join(b.Dir, indexFile), i)
}

// admit refuses a folder that holds work marked to another syllabus. One with whole
// chapters may take an assignment, and the built-in course's may pass to a course that draws on it.
func (b *Book) admit(was Setting) error {
	now := b.setting()
	if was.CourseID == now.CourseID && (was.Assignment == now.Assignment || was.Assignment == "") {
		return nil
	}
	names, err := b.entryFiles()
	if err != nil {
		return err
	}
	var unreadable []Key
	for _, name := range names {
		var e Entry
		if err := readJSON(filepath.Join(b.Dir, checkedDir, name), &e); err != nil {
			return err
		}
		switch ch := b.Chapter(e.Chapter); {
		case e.Unreadable != "":
			if e.Chapter != "" {
				unreadable = append(unreadable, e.Key)
			}
		case was.CourseID == now.CourseID:
			return fmt.Errorf("%s holds the marks for the assignment %s: give another assignment its own --out", b.Dir, was.Assignment)
		case was.CourseID != "" || !slices.Contains(b.Chapters(), ch) || ch.CourseID() != course.BuiltInID:
			return fmt.Errorf("%s holds marks for the course %s, not for %s: give each course its own --out",
				b.Dir, cmp.Or(was.CourseID, course.BuiltInID), b.Course.ID)
		}
	}
	for _, k := range unreadable { // their chapter was a guess, made under the other syllabus
		if !slices.Contains(b.Chapters(), b.Chapter(k.Chapter)) {
			err = errors.Join(err, b.Remove(k))
		}
	}
	return err
}

func readIndex(dir string) (index, error) {
	var i index
	path := filepath.Join(dir, indexFile)
	switch err := readJSON(path, &i); {
	case err != nil:
		return i, err
	case i.Format < 1:
		return i, fmt.Errorf("%s is damaged: it gives no format", path)
	case i.Format > Format:
		return i, fmt.Errorf("%s has format %d, and this crib reads up to format %d: update crib", dir, i.Format, Format)
	}
	return i, nil
}
