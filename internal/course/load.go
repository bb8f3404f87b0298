package course

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var chapterName = regexp.MustCompile(`^\d\d-[a-z0-9][a-z0-9-]*$`)

// Load reads a course that needs no other: the built-in one, or one whose assignments do not draw on it.
func Load(files fs.FS) (*Course, error) { return LoadBeside(files, nil) }

// Open reads the course in a folder. Its assignments may draw on the course in builtIn.
func Open(dir string, builtIn fs.FS) (*Course, error) { return open(dir, builtIn, false) }

// OpenDraft is [Open] for a build. An exercise that the manifest of checks lacks has only its id.
func OpenDraft(dir string, builtIn fs.FS) (*Course, error) { return open(dir, builtIn, true) }

func open(dir string, builtIn fs.FS, draft bool) (*Course, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, DescriptionFile)); err != nil {
		return nil, fmt.Errorf("%s is not a course's folder, since it has no %s: \"crib new\" makes one", dir, DescriptionFile)
	}
	c, err := load(os.DirFS(dir), builtIn, draft)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, "pkg", "show")); err != nil && c.ID == BuiltInID {
		return nil, c.description.mistake("/id", "%q is the built-in course's id: choose another", c.ID)
	}
	c.Dir = dir
	return c, nil
}

// LoadBeside reads the course in files. Its assignments may draw on the course in builtIn.
func LoadBeside(files, builtIn fs.FS) (*Course, error) { return load(files, builtIn, false) }

func load(files, builtIn fs.FS, draft bool) (*Course, error) {
	d, err := readDescription(files)
	if err != nil {
		return nil, err
	}
	c, err := newCourse(d, files, builtIn, draft)
	if err != nil {
		return nil, err
	}
	if len(c.Chapters) == 0 && len(d.Assignments) == 0 {
		return nil, errors.New("there are no chapters in notebooks/src or solutions/src: run this at the top of a course's folder")
	}
	if err := c.readAssignments(d); err != nil {
		return nil, err
	}
	return c, nil
}

// newCourse reads all but the assignments.
func newCourse(d *description, files, builtIn fs.FS, draft bool) (*Course, error) {
	c := &Course{
		ID: d.ID, Title: d.Title, Released: d.Released != nil, CheckWritten: *cmp.Or(d.CheckWritten, new(true)),
		Files: files, BuiltIn: builtIn, description: d, draft: draft,
	}
	if c.ID == BuiltInID {
		c.BuiltIn = files
	}
	names, err := chapterNames(files)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		chapter, err := c.loadChapter(name)
		if err == nil && !draft {
			err = chapter.Complete()
		}
		if err != nil {
			return nil, err
		}
		c.Chapters = append(c.Chapters, chapter)
	}
	return c, nil
}

// chapterNames lists the chapters that have a lesson or a sheet, in order.
func chapterNames(files fs.FS) ([]string, error) {
	var names []string
	sources := map[string]string{} // by the chapter's number
	for _, kind := range []Kind{Lesson, Solution} {
		found, _ := fs.Glob(files, kind.Source("[^.]*")) // the pattern is well formed
		for _, source := range found {
			name := strings.TrimSuffix(path.Base(source), ".md")
			number, _, _ := strings.Cut(name, "-")
			switch {
			case !chapterName.MatchString(name):
				return nil, fmt.Errorf("%s:1: name a chapter with two digits, then small letters, digits and hyphens, as in 01-importance-sampling.md", source)
			case slices.Contains(names, name):
			case sources[number] != "":
				return nil, fmt.Errorf("%s:1: %s is chapter %s too: give each chapter its own number, and its lesson and sheet the same name", source, sources[number], number)
			default:
				names, sources[number] = append(names, name), source
			}
		}
	}
	slices.Sort(names)
	return names, nil
}
