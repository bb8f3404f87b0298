package book

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

const (
	manifestName   = ".crib-book.json"
	manifestFormat = 1
)

// A manifest tells the book's own files from anyone else's.
type manifest struct {
	Format int `json:"format"`
	// Files gives the hashes that each file may have: two, while it is being replaced.
	Files map[string][]string `json:"files"`
}

// Write saves the site in dir, which must be new, empty or an earlier book.
// It replaces or removes a file only if it wrote that file and nobody has changed it.
func (s Site) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier, err := readManifest(root)
	if err != nil {
		return err
	}
	during, after := maps.Clone(earlier), map[string][]string{}
	for name, data := range s {
		after[name] = []string{hash(data)}
		during[name] = slices.Concat(earlier[name], after[name])
	}
	names := slices.Sorted(maps.Keys(during))
	for _, name := range names {
		data, err := root.ReadFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !slices.Contains(during[name], hash(data)):
			return fmt.Errorf("%s in %s is not as crib wrote it, so nothing was changed: move that file away, or name another folder", name, dir)
		}
	}

	// The manifest goes first, so that a run that is cut short can be repeated.
	if err := writeManifest(root, during); err != nil {
		return err
	}
	for _, name := range names {
		if data, wanted := s[name]; wanted {
			err = replace(root, name, data)
		} else if err = root.Remove(name); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return writeManifest(root, after)
}

// readManifest returns the files of the book in root, which has none if it is empty.
func readManifest(root *os.Root) (map[string][]string, error) {
	m := manifest{Files: map[string][]string{}}
	data, err := root.ReadFile(manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		entries, err := fs.ReadDir(root.FS(), ".")
		if len(entries) > 0 {
			err = fmt.Errorf("%s holds other files, such as %s: name a new or empty folder", root.Name(), entries[0].Name())
		}
		return m.Files, err
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &m)
	switch {
	case m.Format > manifestFormat:
		return nil, fmt.Errorf("the book in %s comes from a newer release of Crib: update crib, or name another folder", root.Name())
	case err != nil || m.Files == nil:
		return nil, fmt.Errorf("%s in %s is damaged: name a new or empty folder", manifestName, root.Name())
	}
	return m.Files, nil
}

func writeManifest(root *os.Root, files map[string][]string) error {
	data, err := json.Marshal(manifest{manifestFormat, files})
	if err != nil {
		return err
	}
	return replace(root, manifestName, data)
}

// replace writes a file whole or not at all.
func replace(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	const partial = ".crib-book.partial"
	if err := root.WriteFile(partial, data, 0o666); err != nil {
		return errors.Join(err, root.Remove(partial))
	}
	return root.Rename(partial, name)
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
