// Package scaffold starts a lecturer's course, with one example chapter.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

//go:embed example
var example embed.FS

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// New writes the example course into dir, which must be new or empty, and returns
// its id. If none is given, the id is made of the folder's name.
func New(dir, id string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if id == "" {
		id = strings.Trim(notInID.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	}
	if err := course.CheckID(id); err != nil {
		return "", fmt.Errorf("%w: name the folder otherwise, or give an id with --id", err)
	}
	if id == course.BuiltInID {
		return "", fmt.Errorf("%q is the built-in course's id: name the folder otherwise, or give an id with --id", id)
	}
	entries, _ := os.ReadDir(dir) // it need not exist
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) {
		return "", fmt.Errorf("%s has files in it already: name a new folder", dir)
	}
	embedded, err := course.ReadTree(example, "example")
	if err != nil {
		return "", err
	}
	files := map[string][]byte{}
	for name, data := range embedded {
		files[strings.TrimPrefix(name, "example/")] = bytes.ReplaceAll(data, []byte("COURSE"), []byte(id))
	}
	return id, os.CopyFS(dir, course.InMemory(files))
}
