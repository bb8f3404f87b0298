package gradebook

import (
	"errors"
	"fmt"
	"io/fs"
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
	// Scheme is what each item was worth when the mark was saved.
	Scheme []int `json:"scheme,omitempty"`
	// Revision counts the saves.
	Revision int `json:"revision"`
}

// ErrConflict reports a save made without sight of the latest one.
var ErrConflict = errors.New("this mark was changed elsewhere, perhaps in another tab")

// Marks returns the instructor's marks for one entry, by the answer's id.
func (b *Book) Marks(k Key) (map[string]Mark, error) {
	marks := map[string]Mark{}
	if err := readJSON(b.path(markedDir, k), &marks); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return marks, nil
}

// SetMark saves a mark whose Revision is that of the one it replaces, or 0 for
// the first. It returns the mark now stored, also with ErrConflict. Publish then
// brings marks.csv and the feedback up to date.
func (b *Book) SetMark(k Key, id string, m Mark) (stored Mark, err error) {
	if err := b.validate(k, id, m); err != nil {
		return Mark{}, err
	}
	m.Scheme = scheme(b.Chapter(k.Chapter), id)
	err = b.locked(func() error {
		marks, err := b.Marks(k)
		if err != nil {
			return err
		}
		if stored = marks[id]; stored.Revision != m.Revision {
			return ErrConflict
		}
		m.Revision++
		marks[id], stored = m, m
		return writeJSON(b.path(markedDir, k), marks)
	})
	return stored, err
}

func (b *Book) validate(k Key, id string, m Mark) error {
	chapter := b.Chapter(k.Chapter)
	if chapter == nil {
		return fmt.Errorf("there is no chapter %q", k.Chapter)
	}
	var most int
	if q := chapter.Question(id); q != nil {
		most = q.Marks()
		if len(m.Ticks) != 0 && len(m.Ticks) != len(q.Scheme) {
			return fmt.Errorf("the scheme of %s has %d items, not %d", id, len(q.Scheme), len(m.Ticks))
		}
	} else if e := chapter.Exercise(id); e != nil {
		most = e.Marks()
		if m.Points != nil && strings.TrimSpace(m.Comment) == "" {
			return errors.New("give a reason for overriding a code mark")
		}
	} else {
		return fmt.Errorf("chapter %s has no answer %q", k.Chapter, id)
	}
	if m.Points != nil && !(*m.Points >= 0 && *m.Points <= float64(most)) {
		return fmt.Errorf("the mark must be between 0 and %d", most)
	}
	return nil
}
