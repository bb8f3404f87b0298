package gradebook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

// A Key names one student's work on one chapter.
type Key struct {
	Student string `json:"student"`
	Chapter string `json:"chapter"` // empty for an unreadable file whose chapter is not known
}

// An Origin says where an entry came from. Format 1 has none.
type Origin struct {
	Sum    string `json:"sum,omitempty"`    // of the file's bytes
	Upload int64  `json:"upload,omitempty"` // Canvas's number for the file
	Told   bool   `json:"told,omitempty"`   // the instructor said whose it is
	// Displaced has the sums of the files in whose place the instructor put this one, or for format 1 their names.
	Displaced []string `json:"displaced,omitempty"`
	Marker    string   `json:"marker,omitempty"` // the build of Crib and of the course that checked it
}

// An Entry is what the marker found in one submission.
type Entry struct {
	Key
	Course string `json:"course,omitempty"` // the id of the chapter's course; empty for the built-in one
	Name   string `json:"name,omitempty"`   // the student's name, where the layout gives one beside the id
	File   string `json:"file"`             // within the submissions
	Digest string `json:"digest"`           // of the cells that were marked
	Origin
	// Unreadable is the cause, if the file could not be marked.
	Unreadable string `json:"unreadable,omitempty"`
	Flags      []Flag `json:"flags,omitempty"`
	// Code has a result for each code exercise, in order.
	Code []check.Result `json:"code,omitempty"`
	// CodeFlags are those that checking the code raised.
	CodeFlags []Flag `json:"code_flags,omitempty"`
	// Unchecked lists the exercises whose result is no verdict, because the machine failed.
	Unchecked []string `json:"unchecked,omitempty"`
	// Answers holds the student's text by id, for questions and code exercises
	// alike. One that is missing or untouched has no element.
	Answers map[string]Answer `json:"answers,omitempty"`
	// Readings has the verdicts on each written answer's mathematics. Format 1 has none.
	Readings map[string]Reading `json:"readings,omitempty"`
	HandedIn
}

var (
	plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,59}$`)
	unsafeRun = regexp.MustCompile(`[^a-z0-9]+`)
)

// fileName gives each student a name of their own on any file system, whatever their id holds.
func fileName(student string) string {
	if plainName.MatchString(student) {
		return student
	}
	slug := strings.Trim(unsafeRun.ReplaceAllString(strings.ToLower(student), "-"), "-")
	return strings.TrimPrefix(fmt.Sprintf("%.40s.%.6x", slug, sha256.Sum256([]byte(student))), ".")
}

func (b *Book) path(dir string, k Key) string {
	return filepath.Join(b.Dir, dir, fileName(k.Student)+"+"+strings.ReplaceAll(k.Chapter, "/", ".")+".json")
}

// vet says why an entry that was read from path cannot be one that Put stored there.
func (b *Book) vet(e *Entry, path string) error {
	if e.Student == "" || b.path(checkedDir, e.Key) != path {
		return fmt.Errorf("%s is damaged, or is a copy of another student's file: move it out of the folder", path)
	}
	for _, r := range e.Code {
		if slices.ContainsFunc(r.Criteria, func(c check.Outcome) bool { return c.Marks < 0 || c.Marks > math.MaxInt32 }) {
			return fmt.Errorf("%s is damaged: %q has impossible marks", path, r.ID)
		}
	}
	return nil
}

// Put stores an entry in place of any with the same key. Publish then brings
// marks.csv and the feedback up to date.
func (b *Book) Put(e *Entry) error {
	if ch := b.Chapter(e.Chapter); ch != nil && ch.CourseID() != course.BuiltInID {
		e.Course = ch.CourseID()
	}
	return writeJSON(b.path(checkedDir, e.Key), e)
}

// Entry returns the entry with the given key, or nil if there is none.
func (b *Book) Entry(k Key) (*Entry, error) {
	e := new(Entry)
	if err := readJSON(b.path(checkedDir, k), e); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return e, nil
}

// Remove drops an entry, such as that of an unreadable file that has been
// replaced. The instructor's marks for it stay.
func (b *Book) Remove(k Key) error {
	return ignoreAbsent(os.Remove(b.path(checkedDir, k)))
}
