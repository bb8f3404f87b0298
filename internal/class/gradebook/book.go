// Package gradebook keeps a marking folder:
//
//	gradebook.json   the format's version, the seed of the checks, and the course and assignment
//	checked/         what crib mark found, one file for each student and chapter
//	marked/          what the instructor decided, likewise; crib mark changes none of them
//	files/           the notebooks, pictures and PDFs that were handed in, named for their contents
//	marks.csv        made from those
//	questions.csv    likewise, one row for each student and question
//	feedback/        likewise, one page for each student
//
// Every file is replaced whole, so a kill loses at most the change in hand.
package gradebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/whole"
)

const (
	indexFile  = "gradebook.json"
	checkedDir = "checked"
	markedDir  = "marked"
)

// A Book is an open marking folder. Goroutines and processes may share one.
type Book struct {
	Dir  string
	Seed uint64 // of the checks' random inputs, so that marking again agrees
	Syllabus

	mu   sync.Mutex
	rows sync.Map // file name → cachedRow
}

// Create is [Syllabus.Create] for a course's whole chapters.
func Create(dir string, c *course.Course) (*Book, error) { return Syllabus{Course: c}.Create(dir) }

// Create opens the marking folder dir for new entries, and makes it if it is missing or empty.
// A folder of an earlier format takes a later one, so that a release which would misread it refuses it.
func (s Syllabus) Create(dir string) (*Book, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	b := &Book{Dir: dir, Syllabus: s}
	err := b.locked(func() error {
		i, err := readIndex(dir)
		if errors.Is(err, fs.ErrNotExist) {
			for _, name := range []string{TableFile, FeedbackDir, checkedDir, markedDir, keptDir, QuestionsFile} {
				if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
					return fmt.Errorf("%s already holds %s, and is not a marking folder: choose another", dir, name)
				}
			}
			i.Seed = rand.Uint64()
		} else if err != nil {
			return err
		}
		if err := b.admit(i.Setting); err != nil {
			return err
		}
		if _, err := b.Rows(); err != nil {
			return err
		}
		return b.remember(i)
	})
	if err != nil {
		return nil, err
	}
	i, err := readIndex(dir)
	b.Seed = i.Seed
	return b, err
}

// Open opens an existing marking folder of the course c, with the assignment that it remembers.
// It changes nothing but its note of where the course is, and refuses a folder that it cannot read whole.
func Open(dir string, c *course.Course) (*Book, error) {
	i, err := readIndex(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a marking folder: give the folder that \"crib mark --out\" wrote", dir)
	} else if err != nil {
		return nil, err
	}
	b := &Book{Dir: dir, Seed: i.Seed, Syllabus: Syllabus{Course: c, Whole: i.Whole}}
	now := b.setting()
	if now.CourseID != i.CourseID {
		return nil, fmt.Errorf("%s holds marks for the course %s, not for %s", dir, cmp.Or(i.CourseID, course.BuiltInID), c.ID)
	}
	if i.Assignment != "" {
		if b.Assignment, err = c.Assignment(i.Assignment); err != nil {
			return nil, fmt.Errorf("%s holds the marks for an assignment that has left %s: %w", dir, course.DescriptionFile, err)
		}
	}
	if _, err := b.Rows(); err != nil {
		return nil, err
	}
	if now.Path != i.Path && c.Dir != "" {
		_ = b.locked(func() error { return b.remember(i) }) // a folder that cannot be written still opens
	}
	return b, nil
}

// locked runs f while no other goroutine or process is changing the folder.
func (b *Book) locked(f func() error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	lock := flock.New(filepath.Join(b.Dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	// A later release may have taken the folder over since it was opened.
	if _, err := readIndex(b.Dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return f()
}

func readJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

func writeJSON(path string, v any) error {
	data, err := json.MarshalIndent(v, "", " ")
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return whole.WriteFile(path, data, 0o644)
}
