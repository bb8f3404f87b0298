package whole

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// replace has no use for permissions, which a file here takes from its folder.
func replace(path string, _ fs.FileMode, _ bool, fill func(io.Writer) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(fill(f), f.Sync(), f.Close()); err != nil { // an open file cannot be renamed
		return err
	}
	return os.Rename(f.Name(), path)
}
