//go:build unix

package whole

import (
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func replace(path string, perm fs.FileMode, keepPerm bool, fill func(io.Writer) error) error {
	options := []renameio.Option{renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(perm)}
	if keepPerm {
		options = append(options, renameio.WithExistingPermissions())
	}
	f, err := renameio.NewPendingFile(path, options...)
	if err != nil {
		return err
	}
	defer func() { _ = f.Cleanup() }() // it fails only to remove a temporary file
	if err := fill(f); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}
