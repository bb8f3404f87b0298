// Package whole writes a file so that a reader, or a crash, finds the old contents or the new and never a part.
// Only this package imports renameio, which has nothing for Windows.
package whole

import (
	"io"
	"io/fs"
)

// WriteFile is like [os.WriteFile]: a file that is there already keeps its permissions.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return replace(path, perm, true, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write puts in path's place a new file that holds what fill writes. If fill fails, nothing changes.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	return replace(path, perm, false, fill)
}
