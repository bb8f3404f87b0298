package gradebook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// A Status says how far a row has got. The values are those of marks.csv.
type Status string

// The statuses of a row.
const (
	Marked     Status = "marked"
	Partial    Status = "partial" // some answers still wait for a mark
	Unreadable Status = "unreadable"
)

// A Row sums up one entry. A mark that is not known is nil, never 0.
type Row struct {
	Key
	Origin
	Name, File           string
	Status               Status
	Cause                string // why it is unreadable
	Code, Written, Total *float64
	CodeMax, WrittenMax  *float64
	Flags                []Flag
	Answers              map[string]Standing // by id; nil if the entry is unreadable
}

// Notes words all that there is to say of the row: the cause if it is unreadable, and its flags.
func (r Row) Notes() []string {
	notes := []string{}
	if r.Cause != "" {
		notes = append(notes, r.Cause)
	}
	for _, f := range r.Flags {
		notes = append(notes, f.String())
	}
	return notes
}

// A Standing is how far the marking of one answer has got.
type Standing struct {
	Digest  string `json:"digest"`
	Blank   bool   `json:"blank,omitempty"`
	Checked int    `json:"checked,omitempty"` // what the checks gave a code answer
	Mark    Mark   `json:"mark,omitzero"`
	Slip    string `json:"slip,omitempty"` // the group of a written answer's first cross
	// Unchecked is true if the machine failed, so that Checked does not count.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Changed reports whether the mark was given to an earlier version of the answer.
func (s Standing) Changed() bool { return s.Mark.Points != nil && s.Mark.Answer != s.Digest }

// Chapter returns the chapter with exactly this name, or nil.
func (b *Book) Chapter(name string) *course.Chapter {
	for _, c := range b.Course.Chapters {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func (b *Book) row(e *Entry, marks map[string]Mark) (Row, error) {
	r := Row{Key: e.Key, Origin: e.Origin, Name: e.Name, File: e.File, Status: Unreadable, Cause: e.Unreadable, Flags: slices.Concat(e.Flags, e.CodeFlags)}
	chapter := b.Chapter(e.Chapter)
	if chapter == nil && (e.Chapter != "" || e.Unreadable == "") {
		return r, fmt.Errorf("%s holds marks for the chapter %q, which this crib does not have: use the crib that marked it", b.Dir, e.Chapter)
	}
	if e.Unreadable != "" {
		return r, nil
	}
	r.Answers = map[string]Standing{}
	stand := func(id string) Standing {
		return Standing{Digest: e.Answers[id].Digest(), Blank: e.Answers[id].Blank(), Mark: marks[id],
			Slip: e.Readings[id].Slip.Group, Unchecked: slices.Contains(e.Unchecked, id)}
	}
	r.Code, r.CodeMax, r.Written, r.WrittenMax = new(0.0), new(0.0), new(0.0), new(0.0)
	for _, result := range e.Code {
		s := stand(result.ID)
		earned, available := result.Marks()
		s.Checked, s.Mark = earned, s.Mark.within(available)
		r.Code = sum(r.Code, r.codePoints(result.ID, s))
		*r.CodeMax += float64(available)
	}
	for _, q := range chapter.Questions {
		r.Written = sum(r.Written, r.decided(q.ID, stand(q.ID)))
		*r.WrittenMax += float64(q.Marks())
	}
	for _, id := range slices.Sorted(maps.Keys(marks)) {
		if _, counted := r.Answers[id]; !counted && marks[id].Points != nil {
			r.flag(Outdated, id, "its mark of %s does not count, since the chapter no longer has it", Number(marks[id].Points))
		}
	}
	if r.Status, r.Total = Partial, sum(r.Code, r.Written); r.Total != nil {
		r.Status = Marked
	}
	return r, nil
}

// decided records an answer's standing, and returns the instructor's mark if one counts.
func (r *Row) decided(id string, s Standing) *float64 {
	if r.Answers[id] = s; s.Changed() {
		r.flag(Changed, id, "has changed since it was marked")
	}
	if s.Mark.Outdated != nil {
		r.flag(Outdated, id, "its mark of %s was given under another scheme, so mark it again", Number(&s.Mark.Outdated.Points))
		return nil
	}
	return s.Mark.Points
}

// codePoints is decided for a code answer, whose mark is the checks' unless it is overridden.
func (r *Row) codePoints(id string, s Standing) *float64 {
	switch override := r.decided(id, s); {
	case override != nil:
		r.flag(Overridden, id, "overridden from %d to %g", s.Checked, *override)
		return override
	case s.Unchecked:
		r.flag(Unchecked, id, "not checked, through a fault of this machine: run crib mark again")
		return nil
	case s.Mark.Outdated != nil:
		return nil
	}
	return new(float64(s.Checked))
}

func (r *Row) flag(kind FlagKind, id, format string, args ...any) {
	r.Flags = append(r.Flags, Flag{kind, []string{id}, fmt.Sprintf(format, args...)})
}

// sum is not known unless both its terms are.
func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

// A cachedRow stands while the two files that it was made from are the same files.
type cachedRow struct {
	Row
	checked, marked fs.FileInfo
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// Rows returns a row for each entry, by student and then chapter. It holds one
// entry in memory at a time, and reads again only those that have changed.
func (b *Book) Rows() ([]Row, error) {
	files, err := os.ReadDir(filepath.Join(b.Dir, checkedDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var rows []Row
	for _, f := range files {
		if strings.HasPrefix(f.Name(), ".") || filepath.Ext(f.Name()) != ".json" {
			continue
		}
		r, err := b.rowOf(f.Name())
		if errors.Is(err, fs.ErrNotExist) {
			continue // removed meanwhile by crib mark
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Chapter, b.Chapter))
	})
	return rows, nil
}

func (b *Book) rowOf(name string) (Row, error) {
	path := filepath.Join(b.Dir, checkedDir, name)
	checked, err := os.Stat(path)
	if err != nil {
		return Row{}, err
	}
	marked, _ := os.Stat(filepath.Join(b.Dir, markedDir, name)) // nil until something is marked
	if v, ok := b.rows.Load(name); ok {
		if c := v.(cachedRow); same(c.checked, checked) && same(c.marked, marked) {
			return c.Row, nil
		}
	}
	var e Entry
	if err := readJSON(path, &e); err != nil {
		return Row{}, err
	}
	if err := b.vet(&e, path); err != nil {
		return Row{}, err
	}
	marks, err := b.Marks(e.Key)
	if err != nil {
		return Row{}, err
	}
	r, err := b.row(&e, marks)
	if err != nil {
		return Row{}, err
	}
	b.rows.Store(name, cachedRow{r, checked, marked})
	return r, nil
}
