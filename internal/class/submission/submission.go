// Package submission finds each student's notebooks in a folder or zip, as
// Canvas, Moodle, nbgrader or a person has laid them out.
package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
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
	Students  []*Student // in order of id
	Ignored   []string   // the files that belong to no student
	Unclaimed []Unclaimed
	tree      tree
}

// A Student is the work of one person, or of one group.
type Student struct {
	ID     string // the id that the layout gives, or else the folder's or file's name
	Name   string // if the layout gives one
	Layout Layout
	New    bool    // earlier runs found other students, and not this one
	Stray  bool    // Canvas or Moodle named the class, but not this work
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
	// Fresh is true if it is named as the new copy that an update puts beside a student's notebook.
	Fresh bool
	// Told is true if the instructor said whose it is.
	Told bool
	// Upload is Canvas's number for it, which grows with time, or 0.
	Upload int64
	// Doubtful is true if its name does not say that it is a notebook.
	Doubtful bool

	entry entry
	time  time.Time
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
	Course   string   // its id, which names a folder in a student's workspace
	// Sets has the stamps of the chapters that each assignment draws on, as COURSE/CHAPTER.
	Sets  [][]string
	Known []Known // from earlier runs
	// Told gives students' ids by the path of a file or folder within the class. The path "" is all of it.
	Told map[string]string
	Skip string // a folder to pass over, such as the marks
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
	case isNotebook(root) || !isZip(root) && len(options.Told) > 0:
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
	known := newRegister(options)
	if err := c.assign(info.Name(), known); err != nil {
		return err
	}
	if len(c.Students) == 0 {
		return errors.New("it holds no notebooks")
	}
	c.question(known)
	return c.applyLimits()
}

// assign gives each file to its student. The root is the name of the folder or zip that holds them all.
func (c *Class) assign(root string, known register) error {
	entries := c.tree.entries
	all, err := owners(entries, root, known)
	if err != nil {
		return err
	}
	stamps := timestamps(entries)
	students := map[string]*Student{}
	for i, e := range entries {
		o, name := all[i], path.Join(e.path...)
		if o.id == "" {
			c.Ignored = append(c.Ignored, name)
			continue
		}
		s := students[o.id]
		if s == nil {
			s = &Student{ID: o.id, Layout: o.layout}
			students[o.id] = s
		}
		if s.Name = cmp.Or(s.Name, o.name); o.layout == Told || o.layout.named() && s.Layout != Told {
			s.Layout = o.layout
		}
		f := &File{
			Name: name, Path: cmp.Or(path.Join(split(path.Join(o.rest...))...), e.name()), Size: e.size,
			Late: o.late, Told: o.layout == Told, Upload: o.upload, entry: e,
		}
		f.time = cmp.Or(stamps[path.Dir(name)], e.modified)
		f.Spare = slices.Contains(o.rest, "solutions") || slices.Contains(o.rest, "backups")
		f.Fresh = freshCopy.MatchString(stem(e.name()))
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
			return cmp.Or(cmp.Compare(a.turn(), b.turn()), a.time.Compare(b.time), compare(stem(a.Name), stem(b.Name)))
		})
		c.Students = append(c.Students, s)
	}
	return nil
}

// turn orders a student's files by upload, with those that the instructor has added last.
func (f *File) turn() int64 {
	if f.Told {
		return math.MaxInt64
	}
	return f.Upload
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
