package workspace

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
)

// Version is Crib's version.
const Version = "0.1.0"

// Release names the course in files: Crib's version, and a hash that tells apart builds between versions.
func Release(files fs.FS) (string, error) {
	h := sha256.New()
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(files, name)
		fmt.Fprintf(h, "%q %s\n", name, hash(data))
		return err
	})
	return fmt.Sprintf("%s+%x", Version, h.Sum(nil)[:4]), err
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// cellsHash covers what a person types into a notebook, so running and saving
// it leaves the hash as it was. A file that cannot be read is hashed whole.
func cellsHash(data []byte) string {
	nb, err := notebook.Read(bytes.NewReader(data))
	if err != nil {
		return hash(data)
	}
	var typed []byte
	for _, c := range nb.Cells {
		typed = fmt.Appendf(typed, "%q %q %q %q\n", c.Type, c.Source, c.Metadata.Tags, c.Attachments)
	}
	return hash(typed)
}
