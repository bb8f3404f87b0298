// Package submission finds each student's notebooks in a folder or zip, as
// Canvas, Moodle, nbgrader or a person has laid them out.
package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/cribbook/crib/internal/notebook"
)

// A Class is everything that was handed in.
type Class struct {
	Students []*Student // in order of id
	Ignored  []string   // the files that belong to no student
	tree     tree
}

// A Student is one person's work.
type Student struct {
	ID     string // the id that the layout gives, or else the folder's or file's name
	Name   string // if the layout gives one
	Layout Layout
	Files  []*File // what may be notebooks, oldest first
	Others []*File // their other files
}

// A File is one that a student handed in.
type File struct {
	Name string // its path within the class's folder or zip
	Path string // its path within the student's work, under the name that they gave it
	Size int64
	Late bool // Canvas says so
	// Spare is true in a workspace's solutions or backups folder.
	Spare bool
	// Doubtful is true if its name does not say that it is a notebook.
	Doubtful bool

	entry  entry
	upload int64
	time   time.Time
}

// Open returns the file's contents, or says why they cannot be had.
func (f *File) Open() (io.ReadCloser, error) {
	switch {
	case f.entry.problem != nil:
		return nil, f.entry.problem
	case f.Size > notebook.MaxBytes:
		return nil, notebook.ErrTooLarge
	}
	return f.entry.open()
}

// Options says what Open should know beyond the files.
type Options struct {
	Chapters []string // the chapters' names, which never name a student
	Students []string // ids from an earlier run, whose folders are never wrappers
	Skip     string   // a folder to pass over, such as the marks
}

// Open lists the submissions in a folder, a zip or a single notebook.
func Open(name string, options Options) (*Class, error) {
	c := new(Class)
	if err := c.read(name, options); err != nil {
		c.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// Close releases the zips. No File can be opened afterwards.
func (c *Class) Close() { c.tree.close() }

func (c *Class) read(name string, options Options) error {
	root, err := filepath.EvalSymlinks(name)
	if errors.Is(err, os.ErrNotExist) {
		return errors.New("there is no such folder or zip")
	} else if err != nil {
		return err
	}
	if root, err = filepath.Abs(root); err != nil {
		return err
	}
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	switch {
	case info.IsDir():
		skip, _ := os.Stat(options.Skip) // if it is not there, there is nothing to skip
		err = c.tree.addFolder(root, skip)
	case !info.Mode().IsRegular():
		err = errLink
	case isNotebook(root):
		c.tree.entries = []entry{{path: split(info.Name()), size: info.Size(), open: func() (io.ReadCloser, error) { return os.Open(root) }}}
	default:
		var f *os.File
		if f, err = os.Open(root); err == nil {
			err = c.tree.addZip(f, nil, 1, MaxFiles, nil)
		}
	}
	if err != nil {
		return err
	}
	c.assign(info.Name() == "submitted", options)
	if len(c.Students) == 0 {
		return errors.New("it holds no notebooks")
	}
	return c.applyLimits()
}

// assign gives each file to its student.
func (c *Class) assign(inSubmitted bool, options Options) {
	entries := c.tree.entries
	canvas := looksLikeCanvas(entries)
	var top []string
	nbgrader := inSubmitted
	if !inSubmitted {
		top, nbgrader = unwrap(entries, options)
	}
	stamps := timestamps(entries)

	students := map[string]*Student{}
	for _, e := range entries {
		name := path.Join(e.path...)
		o, named := moodleOwner(e.path)
		if !named && canvas && !nbgrader {
			o, named = canvasOwner(e.path)
		}
		if !named {
			o = plainOwner(e, under(top, e.path), nbgrader)
		}
		if o.id == "" {
			c.Ignored = append(c.Ignored, name)
			continue
		}
		s := students[o.id]
		if s == nil {
			s = &Student{ID: o.id, Name: o.name, Layout: o.layout}
			students[o.id] = s
		}
		f := &File{Name: name, Path: cmp.Or(path.Join(o.rest...), e.name()), Size: e.size, Late: o.late, entry: e, upload: o.upload}
		f.time = cmp.Or(stamps[path.Dir(name)], e.modified)
		f.Spare = slices.Contains(o.rest, "solutions") || slices.Contains(o.rest, "backups")
		f.Doubtful = !isNotebook(e.name()) && e.problem == nil
		switch {
		case e.name() == stampFile:
		case !f.Doubtful || hasExtension(e.name(), ".json", ".txt", "") && e.size <= notebook.MaxBytes:
			s.Files = append(s.Files, f)
		default:
			s.Others = append(s.Others, f)
		}
	}

	natural := collate.New(language.Und, collate.Numeric)
	compare := func(a, b string) int { return cmp.Or(natural.CompareString(a, b), strings.Compare(a, b)) }
	for _, id := range slices.SortedFunc(maps.Keys(students), compare) {
		s := students[id]
		slices.SortStableFunc(s.Files, func(a, b *File) int {
			return cmp.Or(cmp.Compare(a.upload, b.upload), a.time.Compare(b.time), compare(stem(a.Name), stem(b.Name)))
		})
		c.Students = append(c.Students, s)
	}
}

// plainOwner takes the student's id from the first part of a path.
func plainOwner(e entry, rest []string, nbgrader bool) owner {
	switch {
	case len(rest) > 1 && nbgrader:
		return owner{id: rest[0], layout: NBGrader, rest: rest[1:]}
	case len(rest) > 1 && isZip(rest[0]):
		return owner{id: stem(rest[0]), layout: Folders, rest: rest[1:]}
	case len(rest) > 1:
		return owner{id: rest[0], layout: Folders, rest: rest[1:]}
	case len(rest) == 1 && (isNotebook(rest[0]) || e.problem != nil || hasExtension(rest[0], ".zip", ".pdf", ".html", ".docx", ".go", ".rar", ".7z")):
		return owner{id: stem(rest[0]), layout: Files}
	}
	return owner{}
}

const stampFile = "timestamp.txt"

// timestamps returns the time that nbgrader recorded for each folder that has one.
func timestamps(entries []entry) map[string]time.Time {
	stamps := map[string]time.Time{}
	for _, e := range entries {
		if e.name() != stampFile || e.problem != nil {
			continue
		}
		if r, err := e.open(); err == nil {
			// A stamp that cannot be read leaves the files' own times to decide.
			text, _ := io.ReadAll(io.LimitReader(r, 100))
			r.Close()
			if t, err := time.Parse("2006-01-02 15:04:05.999999 MST", strings.TrimSpace(string(text))); err == nil {
				stamps[path.Dir(path.Join(e.path...))] = t
			}
		}
	}
	return stamps
}

// applyLimits replaces the files of a student who has handed in too much with one that says so.
func (c *Class) applyLimits() error {
	var total int64
	for _, s := range c.Students {
		if s.tooMuch() {
			s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return f.Doubtful })
		}
		if s.tooMuch() {
			problem := fmt.Errorf("the student handed in more than %d notebooks, or more than %d MB of them", MaxNotebooks, MaxStudentBytes>>20)
			s.Files = []*File{{Name: s.ID, entry: entry{problem: problem}}}
		}
		total += s.size()
	}
	if total > MaxClassBytes {
		return fmt.Errorf("the notebooks come to more than %d GB: mark the class in parts", MaxClassBytes>>30)
	}
	return nil
}

func (s *Student) tooMuch() bool { return len(s.Files) > MaxNotebooks || s.size() > MaxStudentBytes }

// size returns the number of bytes that will be read.
func (s *Student) size() (size int64) {
	for _, f := range s.Files {
		if f.Size <= notebook.MaxBytes {
			size += f.Size
		}
	}
	return size
}
