package submission

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// The limits on a class's folder or zip. Past one, Open refuses it.
const (
	MaxFiles      = 200_000
	MaxClassBytes = 200 << 30 // of notebooks, unpacked
)

// The limits on what is inside. Past one, only that student's work is refused.
const (
	MaxDepth        = 32      // folders within folders
	MaxZipDepth     = 3       // zips within zips
	MaxZipFiles     = 20_000  // in a zip inside the class's folder or zip
	MaxZipBytes     = 1 << 30 // of a zip inside a zip, with the zips that it holds
	MaxNotebooks    = 100     // for one student
	MaxStudentBytes = 1 << 30 // of one student's notebooks, unpacked
)

var errTooManyFiles = fmt.Errorf("there are more than %d files: mark the class in parts", MaxFiles)

// An entry is a file in the tree. A zip counts as a folder.
type entry struct {
	path     []string
	size     int64
	modified time.Time
	open     func() (io.ReadCloser, error)
	problem  error // why it cannot be opened
}

func (e entry) name() string { return e.path[len(e.path)-1] }

// A tree lists the files of a folder or zip. No name from a zip is ever used
// on disk: a zip inside a zip is copied to a temporary file that has no name.
type tree struct {
	entries []entry
	held    []*os.File
}

func (t *tree) close() {
	for _, f := range t.held {
		f.Close()
	}
}

// isLitter reports whether a file or folder is one that programs leave behind.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}, strings.ToLower(name))
}

func isZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// split returns the parts of a path as a zip from any system gives it.
func split(name string) []string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // the zip format's default; every byte has a meaning
	}
	parts := strings.FieldsFunc(norm.NFC.String(name), func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(parts, func(p string) bool { return p == "." || p == ".." })
}

// addFolder adds the files under root, less those under the folder skip.
func (t *tree) addFolder(root string, skip fs.FileInfo) error {
	return filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		if name == root {
			return err
		}
		relative, _ := filepath.Rel(root, name) // name is under root
		e := entry{path: split(relative), problem: err, open: func() (io.ReadCloser, error) { return os.Open(name) }}
		info, err := d.Info()
		switch {
		case isLitter(d.Name()) || len(e.path) == 0 || err == nil && os.SameFile(info, skip):
			if d.IsDir() {
				return fs.SkipDir
			}
			return nil
		case e.problem != nil || err != nil:
			e.problem = errors.Join(e.problem, err)
		case d.IsDir() && len(e.path) <= MaxDepth:
			return nil
		case d.IsDir():
			e.problem = errTooDeep
			t.entries = append(t.entries, e)
			return fs.SkipDir
		case !info.Mode().IsRegular():
			e.problem = errLink
		default:
			e.size, e.modified = info.Size(), info.ModTime()
		}
		return t.add(e, func() (*os.File, error) { return os.Open(name) }, 0, nil)
	})
}

var (
	errLink    = errors.New("it is a link or a special file, which Crib does not follow")
	errTooDeep = fmt.Errorf("it is more than %d folders deep", MaxDepth)
)

// add adds a file, or the contents of a zip. The zip is depth zips deep, and room
// is what is left of MaxZipBytes for the outermost zip that had to be copied.
func (t *tree) add(e entry, asFile func() (*os.File, error), depth int, room *int64) error {
	if e.problem == nil && isZip(e.name()) {
		before := len(t.entries)
		if depth == MaxZipDepth {
			e.problem = fmt.Errorf("zips are nested more than %d deep", MaxZipDepth)
		} else if f, err := asFile(); err != nil {
			e.problem = err
		} else if e.problem = t.addZip(f, e.path, depth+1, MaxZipFiles, room); e.problem == nil && len(t.entries) > before {
			return nil
		}
		if errors.Is(e.problem, errTooManyFiles) {
			return e.problem
		}
		t.entries = t.entries[:before]
	}
	if t.entries = append(t.entries, e); len(t.entries) > MaxFiles {
		return errTooManyFiles
	}
	return nil
}

// addZip adds the files in the zip f, and keeps it open.
func (t *tree) addZip(f *os.File, at []string, depth, maxFiles int, room *int64) error {
	t.held = append(t.held, f)
	info, err := f.Stat()
	if err != nil {
		return err
	}
	tooMany := fmt.Errorf("the zip holds more than %d files", maxFiles)
	// The reader loads the whole list of files at once, so ration what it may read.
	const bytesForEach = 300
	rationed := &rationedReader{r: f, left: int64(maxFiles) * bytesForEach, err: tooMany}
	z, err := zip.NewReader(rationed, info.Size())
	if rationed.left < 0 || z != nil && len(z.File) > maxFiles {
		return tooMany
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the zip is cut short, damaged or not a zip: %w", err)
	}
	rationed.err = nil

	first := len(t.entries)
	for _, file := range z.File {
		parts := split(file.Name)
		if len(parts) == 0 || file.FileInfo().IsDir() || strings.HasSuffix(file.Name, `\`) || slices.ContainsFunc(parts, isLitter) {
			continue
		}
		e := entry{path: slices.Concat(at, parts), size: int64(min(file.UncompressedSize64, 1<<50)), modified: file.Modified, open: file.Open}
		const encrypted = 1
		switch {
		case len(e.path) > MaxDepth:
			e.path, e.problem = e.path[:MaxDepth], errTooDeep
		case !file.Mode().IsRegular():
			e.problem = errLink
		case file.Flags&encrypted != 0:
			e.problem = errors.New("the zip is protected by a password")
		}
		left := room
		if left == nil {
			left = new(int64(MaxZipBytes))
		}
		if err := t.add(e, func() (*os.File, error) { return spool(e, left) }, depth, left); err != nil {
			return err
		}
		if len(t.entries)-first > maxFiles {
			return tooMany
		}
	}
	return nil
}

// spool copies a zip inside a zip to a temporary file, since a zip is read from its end.
func spool(e entry, room *int64) (*os.File, error) {
	if e.size > *room {
		return nil, fmt.Errorf("the zip is larger than %d MB", MaxZipBytes>>20)
	}
	*room -= e.size // archive/zip gives no more bytes than the entry declares
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := os.CreateTemp("", "crib-")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(f.Name()); err == nil {
		_, err = io.Copy(f, r)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// A rationedReader fails with err once it has read its ration, unless err is nil.
type rationedReader struct {
	r    io.ReaderAt
	left int64
	err  error
}

func (r *rationedReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.err != nil {
		if r.left -= int64(len(p)); r.left < 0 {
			return 0, r.err
		}
	}
	return r.r.ReadAt(p, offset)
}
