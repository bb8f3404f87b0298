package course

import (
	"errors"
	"io/fs"
	"strings"
)

// Packages reads the Go code and the data under a course's pkg, by their paths. It leaves
// out what Go would: tests, testdata, and whatever has a name that starts with . or _.
func Packages(files fs.FS) (map[string][]byte, error) {
	contents := map[string][]byte{}
	err := fs.WalkDir(files, "pkg", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			if name == "pkg" && errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}
		ignored := strings.HasPrefix(d.Name(), ".") || strings.HasPrefix(d.Name(), "_") || d.Name() == "testdata" || strings.HasSuffix(name, "_test.go")
		switch {
		case ignored && d.IsDir():
			return fs.SkipDir
		case !ignored && !d.IsDir():
			contents[name], err = fs.ReadFile(files, name)
		}
		return err
	})
	return contents, err
}
