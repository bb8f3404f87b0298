package env

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/whole"
)

// CacheDir returns the folder that holds all that Crib sets up. It may be deleted at any time.
func CacheDir() (string, error) {
	if dir := os.Getenv("CRIB_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set CRIB_CACHE to a folder that Crib may write", err)
	}
	return filepath.Join(dir, "crib"), nil
}

// Unpack writes the part of the course that notebooks import (go.mod, go.sum and
// pkg, without its tests) into the cache, and returns that module's folder.
func Unpack(files fs.FS) (moduleDir string, err error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	contents := map[string][]byte{}
	for _, root := range []string{"go.mod", "go.sum", "pkg"} {
		err := fs.WalkDir(files, root, func(name string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || strings.HasSuffix(name, "_test.go") {
				return err
			}
			contents[name], err = fs.ReadFile(files, name)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	contents["go.mod"] = withoutTestOnly(contents["go.mod"])
	return store(filepath.Join(cache, "modules"), contents)
}

// store writes files into a folder of parent that is named for their contents, and
// mends any that are missing or changed. Each appears whole, so it needs no lock.
func store(parent string, contents map[string][]byte) (string, error) {
	dir := filepath.Join(parent, digest(contents))
	for name, data := range contents {
		if err := ensureFile(filepath.Join(dir, name), data); err != nil {
			return "", fmt.Errorf("%w: set CRIB_CACHE to a folder that Crib may write", err)
		}
	}
	return dir, nil
}

// ensureFile makes path hold data. A script is made executable.
func ensureFile(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o777
	}
	return whole.WriteFile(path, data, mode)
}

// digest names some contents by a short hash. The fmt package prints maps in order.
func digest(contents ...any) string {
	h := sha256.New()
	fmt.Fprintf(h, "%x", contents)
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}

// once runs install unless dir is already complete. Of two processes, one installs
// and the other waits. What an interrupted install left behind is cleared first.
func once(ctx context.Context, dir string, progress io.Writer, install func() error, needs ...string) error {
	if complete(dir, needs...) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	unlock, err := lock(ctx, dir+".lock", progress)
	if err != nil {
		return err
	}
	defer unlock()
	if complete(dir, needs...) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := install(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, completeMark), nil, 0o666)
}

const completeMark = ".complete"

// complete reports whether an install into dir finished, and the files it needs are still there.
func complete(dir string, needs ...string) bool {
	return holds(dir, completeMark) && holds(dir, needs...)
}

func holds(dir string, names ...string) bool {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}
