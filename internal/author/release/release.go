// Package release makes what students get of a course. It starts from nothing and adds what is
// known to be public, so a file that it has not heard of stays with the lecturer.
package release

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/course/archive"
	"github.com/cribbook/crib/internal/notebook"
)

// A Release is some chapters and assignments of a course, without their secrets.
type Release struct {
	Chapters    []*course.Chapter
	Assignments []*course.Assignment

	Files   map[string][]byte // by their paths
	LeftOut []string          // the course's packages and data files that nothing in it needs
	Zip     []byte
}

// Choose returns what to release. Given nothing, that is all. An assignment brings its chapters.
// Chapters that are named bring the assignments that they complete.
func Choose(c *course.Course, chapters, assignments []string) (*Release, error) {
	if len(chapters)+len(assignments) == 0 {
		return &Release{Chapters: c.Chapters, Assignments: c.Assignments}, nil
	}
	chosen, named := map[*course.Chapter]bool{}, map[*course.Assignment]bool{}
	for _, name := range chapters {
		ch, err := c.Find(name)
		if err != nil {
			return nil, err
		}
		chosen[ch] = true
	}
	for _, id := range assignments {
		a, err := c.Assignment(id)
		if err != nil {
			return nil, err
		}
		named[a] = true
		for _, ch := range a.Chapters() {
			chosen[ch] = true
		}
	}
	missing := func(ch *course.Chapter) bool { return !chosen[ch] }
	r := &Release{Chapters: slices.DeleteFunc(slices.Clone(c.Chapters), missing)}
	for _, a := range c.Assignments {
		own := slices.DeleteFunc(a.Chapters(), func(ch *course.Chapter) bool { return ch.CourseID() != c.ID })
		if named[a] || len(named) == 0 && len(own) > 0 && !slices.ContainsFunc(own, missing) {
			r.Assignments = append(r.Assignments, a)
		}
	}
	return r, nil
}

// Make fills in the release from a course that has been built.
func (r *Release) Make(c *course.Course, now time.Time) (err error) {
	if r.Files, err = c.Public(r.Chapters, r.Assignments, now); err != nil {
		return err
	}
	if err := r.addPackages(c); err != nil {
		return err
	}
	if err := r.addNotebooks(c); err != nil {
		return err
	}
	if err := findAnswers(c, r.Files); err != nil {
		return err
	}
	if r.Zip, err = archive.Bytes(r.Files); err != nil {
		return err
	}
	files, err := archive.Read(r.Zip)
	if err == nil {
		_, err = archive.Course(files, c.BuiltIn)
	}
	if err != nil {
		return fmt.Errorf("\"crib add\" would refuse this release: %w", err)
	}
	return nil
}

// Private returns the import paths of the course's packages that no release of it holds. An answer may not import them.
func Private(c *course.Course) (paths []string, err error) {
	r := &Release{Chapters: c.Chapters}
	if r.Files, err = c.Public(c.Chapters, nil, time.Time{}); err != nil {
		return nil, err
	}
	if err := r.addPackages(c); err != nil {
		return nil, err
	}
	for _, dir := range r.LeftOut {
		paths = append(paths, course.ModuleOf(c.ID)+"/"+dir)
	}
	return paths, nil
}

// addNotebooks adds each lesson as it was built, and each sheet as it is laid out.
func (r *Release) addNotebooks(c *course.Course) error {
	for _, ch := range r.Chapters {
		for _, kind := range []course.Kind{course.Lesson, course.Sheet} {
			if !ch.Has(kind) {
				continue
			}
			nb := ch.Notebook(kind)
			if kind == course.Lesson {
				data, err := fs.ReadFile(c.Files, kind.Path(ch.Name))
				if err == nil {
					nb, err = notebook.Read(bytes.NewReader(data))
				}
				if err != nil {
					return err
				}
				nb.Metadata = ch.Notebook(kind).Metadata // the hash of its inputs may cover private files
			}
			var err error
			if r.Files[kind.Path(ch.Name)], err = nb.Bytes(); err != nil {
				return err
			}
		}
	}
	return nil
}

// addPackages adds the data, the chapters' public checks, and the packages that the public sources name.
func (r *Release) addPackages(c *course.Course) error {
	packages, err := course.ReadTree(c.Files, "pkg")
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, data := range r.Files {
		text.Write(append(data, '\n'))
	}
	for _, ch := range r.Chapters {
		text.WriteString(ch.ChecksPath() + "\n")
	}
	reached, err := build.Reached(packages, course.ModuleOf(c.ID), text.String())
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		data, public := reached[name]
		hidden := slices.Contains(strings.Split(path.Dir(name), "/"), course.HiddenPackage)
		withheld := slices.ContainsFunc(c.Chapters, func(ch *course.Chapter) bool {
			return strings.HasPrefix(name, ch.ChecksDir()+"/") && (!slices.Contains(r.Chapters, ch) || name == ch.ManifestPath())
		})
		switch {
		case public && (hidden || withheld):
			return fmt.Errorf("%s is private, but something that students get names, imports or embeds it", name)
		case public:
			r.Files[name] = data
		case !hidden && !withheld && path.Ext(name) == ".go" && !slices.Contains(r.LeftOut, path.Dir(name)):
			r.LeftOut = append(r.LeftOut, path.Dir(name))
		}
	}
	return r.addData(c)
}

// addData adds each data file, unless it is named only by chapters that are not released.
func (r *Release) addData(c *course.Course) error {
	data, err := course.ReadTree(c.Files, course.DataDir)
	if err != nil {
		return err
	}
	public, withheld := slices.Collect(maps.Values(r.Files)), [][]byte{}
	for _, ch := range c.Chapters {
		sources, err := course.ReadTree(c.Files, course.Lesson.Source(ch.Name), course.Sheet.Source(ch.Name))
		if err != nil {
			return err
		}
		if slices.Contains(r.Chapters, ch) {
			public = slices.AppendSeq(public, maps.Values(sources))
		} else {
			withheld = slices.AppendSeq(withheld, maps.Values(sources))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		names := func(text []byte) bool { return bytes.Contains(text, []byte(path.Base(name))) }
		if slices.ContainsFunc(withheld, names) && !slices.ContainsFunc(public, names) {
			r.LeftOut = append(r.LeftOut, name)
		} else {
			r.Files[name] = data[name]
		}
	}
	return nil
}
