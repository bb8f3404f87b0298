package gradebook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Move gives an entry to another student, unless they have one for that chapter. If withMarks is true,
// the instructor's marks go too, unless that would overwrite some. No marks are ever deleted.
func (b *Book) Move(from Key, student string, withMarks bool) error {
	to := Key{student, from.Chapter}
	return b.locked(func() error {
		e, err := b.Entry(from)
		if err != nil || e == nil {
			return err
		}
		if _, err := os.Stat(b.path(markedDir, to)); withMarks && errors.Is(err, fs.ErrNotExist) {
			if err := ignoreAbsent(os.Rename(b.path(markedDir, from), b.path(markedDir, to))); err != nil {
				return err
			}
		}
		there, err := b.Entry(to)
		if err == nil && there == nil {
			e.Key, e.Name = to, ""
			err = b.Put(e)
		}
		if err == nil {
			err = b.Remove(from)
		}
		if err != nil {
			return err
		}
		rows, err := b.Rows()
		if err != nil || slices.ContainsFunc(rows, func(r Row) bool { return r.Student == from.Student }) {
			return err
		}
		return ignoreAbsent(os.Remove(filepath.Join(b.Dir, FeedbackPath(from.Student))))
	})
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
