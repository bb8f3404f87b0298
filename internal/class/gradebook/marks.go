package gradebook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Mark is the instructor's decision on one answer: the mark for a written
// question, or an override of the checked mark for a code exercise.
type Mark struct {
	// Points is nil while the answer waits, or once an override is withdrawn.
	Points *float64 `json:"points"`
	// Ticks says which items of a question's scheme were met, if it was marked that way.
	Ticks []bool `json:"ticks,omitempty"`
	// Comment goes to the student. An override must have one, as its reason.
	Comment string `json:"comment,omitempty"`
	// Answer is the Digest of the answer that the instructor saw.
	Answer string `json:"answer"`
	// Scheme is the one that the instructor saw. SetMark takes nil for today's.
	Scheme Scheme `json:"scheme,omitempty"`
	// Outdated holds a mark that does not fit today's scheme. Points is then nil.
	Outdated *Award `json:"outdated,omitempty"`
	// Revision counts the saves.
	Revision int `json:"revision"`
	// Save is an id of the sender's choosing, by which it knows this save for its own.
	Save string `json:"save,omitempty"`
}

// ErrConflict reports a save made without sight of the latest one.
var ErrConflict = errors.New("this mark was changed elsewhere, perhaps in another tab")

// Marks returns the instructor's marks for one entry, by the answer's id, as
// they stand under today's schemes: none is above its maximum, and each tick
// is on the item that it was given for.
func (b *Book) Marks(k Key) (map[string]Mark, error) {
	marks, err := b.storedMarks(k)
	if chapter := b.Chapter(k.Chapter); chapter != nil {
		for id, m := range marks {
			if scheme, ok := SchemeOf(chapter, id); ok {
				marks[id] = m.under(scheme)
			}
		}
	}
	return marks, err
}

func (b *Book) storedMarks(k Key) (map[string]Mark, error) {
	marks := map[string]Mark{}
	if err := readJSON(b.path(markedDir, k), &marks); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return marks, nil
}

// SetMark saves a mark whose Revision is that of the one it replaces, or 0 for
// the first. It may also replace any save in follows: the sender's own, to which
// it has had no reply. Sending a save again changes nothing.
//
// It returns the mark now stored, as Marks would, also with ErrConflict.
// Publish then brings the tables and the feedback up to date.
func (b *Book) SetMark(k Key, id string, m Mark, follows ...string) (Mark, error) {
	chapter := b.Chapter(k.Chapter)
	if chapter == nil {
		return Mark{}, fmt.Errorf("there is no chapter %q", k.Chapter)
	}
	scheme, ok := SchemeOf(chapter, id)
	if !ok {
		return Mark{}, fmt.Errorf("chapter %s has no answer %q", k.Chapter, id)
	}
	if m.Scheme == nil {
		m.Scheme = scheme
	}
	if err := m.validate(chapter.Exercise(id) != nil); err != nil {
		return Mark{}, err
	}
	var stored Mark
	err := b.locked(func() error {
		if _, err := os.Stat(b.path(checkedDir, k)); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the marking folder holds no work on %s by this student", k.Chapter)
		}
		marks, err := b.storedMarks(k)
		if err != nil {
			return err
		}
		stored = marks[id]
		switch identified := stored.Save != ""; {
		case identified && stored.Save == m.Save:
			return nil
		case identified && slices.Contains(follows, stored.Save):
		case stored.Revision != m.Revision:
			return ErrConflict
		}
		m.Revision = stored.Revision + 1
		stored = m.asGiven()
		marks[id] = stored
		return writeJSON(b.path(markedDir, k), marks)
	})
	return stored.under(scheme), err
}

func (m Mark) validate(override bool) error {
	if override && m.asGiven().Points != nil && strings.TrimSpace(m.Comment) == "" {
		return errors.New("give a reason for overriding a code mark")
	}
	if m.Points == nil {
		return m.Scheme.allows(0, m.Ticks)
	}
	return m.Scheme.allows(*m.Points, m.Ticks)
}

// Version changes whenever an entry or a mark does, whichever process changed it. It opens no file.
func (b *Book) Version() (string, error) {
	sum := sha256.New()
	for _, dir := range []string{checkedDir, markedDir} {
		files, err := os.ReadDir(filepath.Join(b.Dir, dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		for _, f := range files {
			if info, err := f.Info(); err == nil { // or it has just been removed
				fmt.Fprintln(sum, dir, f.Name(), info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), nil
}
