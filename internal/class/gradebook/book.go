// Package gradebook keeps a marking folder:
//
//	gradebook.json   the format's version and the seed of the checks
//	checked/         what crib mark found, one file for each student and chapter
//	marked/          what the instructor decided, likewise; crib mark never writes here
//	marks.csv        made from those two
//	feedback/        likewise, one page for each student
//
// Every file is replaced whole, so a kill loses at most the change in hand.
package gradebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/cribbook/crib/internal/course"
)

// Format is the version of the folder's layout and files.
const Format = 1

const (
	indexFile  = "gradebook.json"
	checkedDir = "checked"
	markedDir  = "marked"
)

// A Book is an open marking folder. Goroutines and processes may share one.
type Book struct {
	Dir    string
	Seed   uint64 // of the checks' random inputs, so that marking again agrees
	Course *course.Course

	mu   sync.Mutex
	rows sync.Map // file name → cachedRow
}

type index struct {
	Format int    `json:"format"`
	Seed   uint64 `json:"seed,string"`
}

// Create opens the marking folder dir, and makes it if it is missing or empty.
func Create(dir string, c *course.Course) (*Book, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	err := (&Book{Dir: dir}).locked(func() error {
		if _, err := os.Stat(filepath.Join(dir, indexFile)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, name := range []string{TableFile, FeedbackDir, checkedDir, markedDir} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return fmt.Errorf("%s already holds %s, and is not a marking folder: choose another", dir, name)
			}
		}
		return writeJSON(filepath.Join(dir, indexFile), index{Format, rand.Uint64()})
	})
	if err != nil {
		return nil, err
	}
	return Open(dir, c)
}

// Open opens an existing marking folder.
func Open(dir string, c *course.Course) (*Book, error) {
	var i index
	switch err := readJSON(filepath.Join(dir, indexFile), &i); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not a marking folder: give the folder that \"crib mark --out\" wrote", dir)
	case err != nil:
		return nil, err
	case i.Format != Format:
		return nil, fmt.Errorf("%s has format %d, and this crib reads format %d: update crib", dir, i.Format, Format)
	}
	return &Book{Dir: dir, Seed: i.Seed, Course: c}, nil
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
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644, renameio.WithTempDir(filepath.Dir(path)))
}
