// Package archive writes and reads the zip of a release. To the reader it is a stranger's file.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// The most that a release may hold, unpacked.
const (
	MaxBytes = 100 << 20
	MaxFiles = 2000
	maxDepth = 12
)

var (
	errTooLarge = fmt.Errorf("it holds more than %d MB, which is the limit for a release", MaxBytes>>20)
	errTooMany  = fmt.Errorf("it holds more than %d files, which is the limit for a release", MaxFiles)

	// belongs matches the paths that a release may have.
	belongs = regexp.MustCompile(`^(course\.json|(notebooks|exercises)/[^/]+\.ipynb|(notebooks|solutions)/src/[^/]+\.md|(pkg|data)/.+)$`)
	// litter matches what a desktop adds to a folder or a zip.
	litter = regexp.MustCompile(`(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$|\._[^/]*$)`)
)

// Bytes returns the zip that holds files, which are given by their paths.
func Bytes(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		w, err := z.CreateHeader(header)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := z.Close()
	return out.Bytes(), err
}

// An entry is a file or a folder that has not been read yet.
type entry struct {
	name string
	mode fs.FileMode
	size uint64
	open func() (io.ReadCloser, error)
}

// ReadFile returns the files of the release at a path: a zip, or the folder that a browser has unpacked it into.
func ReadFile(name string) (map[string][]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return readFolder(os.DirFS(name))
	case info.Size() > MaxBytes:
		return nil, errTooLarge
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Read(data)
}

// Read returns the files in a release's zip, by their paths.
func Read(data []byte) (map[string][]byte, error) {
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // such a path is named below
		return nil, fmt.Errorf("it is not a zip, or its download was cut short (%w)", err)
	}
	var entries []entry
	for _, f := range z.File {
		entries = append(entries, entry{f.Name, f.Mode(), f.UncompressedSize64, f.Open})
	}
	return read(entries)
}

func readFolder(folder fs.FS) (map[string][]byte, error) {
	var entries []entry
	err := fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if len(entries) > 2*MaxFiles {
			return errTooMany
		}
		info, err := d.Info()
		if err == nil {
			entries = append(entries, entry{name, info.Mode(), uint64(info.Size()), func() (io.ReadCloser, error) { return folder.Open(name) }})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return read(entries)
}

func read(entries []entry) (map[string][]byte, error) {
	entries, err := vet(entries)
	if err != nil {
		return nil, err
	}
	top := "" // the folder that holds it all, if it was unpacked and zipped again
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e entry) bool { return e.name == course.DescriptionFile }) {
		top, _, _ = strings.Cut(entries[0].name, "/")
		top += "/"
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.name == top+course.DescriptionFile }) {
		return nil, fmt.Errorf("it is not a course's release, since it has no %s", course.DescriptionFile)
	}
	files := map[string][]byte{}
	for _, e := range entries {
		name, inside := strings.CutPrefix(e.name, top)
		if !inside || !belongs.MatchString(name) || path.Base(name) == "go.mod" {
			return nil, fmt.Errorf("it holds %.200q, which is no part of a release: \"crib release\" makes one", e.name)
		}
		r, err := e.open()
		if err == nil {
			files[name], err = io.ReadAll(io.LimitReader(r, int64(e.size)+1)) // a zip's reader fails if there is more than it stated
			r.Close()
		}
		if err != nil {
			return nil, fmt.Errorf("%.200q in it is damaged: %w", e.name, err)
		}
	}
	return files, nil
}

// vet returns the entries that are files, unless one of them could do harm when it is written.
func vet(entries []entry) (files []entry, err error) {
	var total uint64
	isFile := map[string]bool{} // by the path as a disk that ignores letter case would see it
	for _, e := range entries {
		name := strings.TrimSuffix(strings.TrimPrefix(e.name, "./"), "/")
		switch {
		case e.name == "./":
			continue
		case !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || strings.ContainsFunc(name, unicode.IsControl):
			return nil, fmt.Errorf("it holds the path %.200q, which could lead outside it", e.name)
		case strings.Count(name, "/") >= maxDepth || len(name) > 240:
			return nil, fmt.Errorf("it holds the path %.200q, which is longer than 240 bytes or %d folders deep", e.name, maxDepth)
		case !e.mode.IsRegular() && !e.mode.IsDir():
			return nil, fmt.Errorf("%.200q in it is a link or a device, and a release holds only files", e.name)
		case e.mode.IsDir() || litter.MatchString(name):
			continue
		case e.size > MaxBytes-total:
			return nil, errTooLarge
		case len(files) == MaxFiles:
			return nil, errTooMany
		}
		key := strings.ToLower(norm.NFC.String(name))
		_, clash := isFile[key]
		for dir := path.Dir(key); dir != "."; dir = path.Dir(dir) {
			clash, isFile[dir] = clash || isFile[dir], false
		}
		if clash {
			return nil, fmt.Errorf("it holds the path %.200q twice", e.name)
		}
		e.name, isFile[key], total = name, true, total+e.size
		files = append(files, e)
	}
	return files, nil
}

// Course reads the release in files, and refuses what a student should not add.
func Course(files map[string][]byte, builtIn fs.FS) (*course.Course, error) {
	c, err := course.LoadBeside(course.InMemory(files), builtIn)
	switch {
	case err != nil:
		return nil, err
	case c.ID == course.BuiltInID:
		return nil, fmt.Errorf("its id is %q, which is the built-in course's", c.ID)
	case !c.Released:
		return nil, errors.New(`it is a course's own folder, with the answers: "crib release" makes what students get`)
	}
	_, err = course.Packages(c.Files)
	return c, err
}

// Notebooks requires that a release has each of its notebooks, and that they are its own.
func Notebooks(c *course.Course) error {
	for _, ch := range c.Chapters {
		for _, kind := range []course.Kind{course.Lesson, course.Sheet} {
			if !ch.Has(kind) {
				continue
			}
			data, err := fs.ReadFile(c.Files, kind.Path(ch.Name))
			if err != nil {
				return fmt.Errorf("it lacks %s", kind.Path(ch.Name))
			}
			nb, err := notebook.Read(bytes.NewReader(data))
			if err == nil && (nb.Major != 4 || nb.Metadata.Crib == nil || nb.Metadata.Crib.CourseID() != c.ID) {
				err = errors.New("the file is not a notebook of this course")
			}
			if err != nil {
				return fmt.Errorf("%s: %w", kind.Path(ch.Name), err)
			}
		}
	}
	return nil
}
