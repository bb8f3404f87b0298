package gradebook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// The statuses of a row.
const (
	Marked     = "marked"
	Partial    = "partial" // written answers still wait
	Unreadable = "unreadable"
)

// A Row sums up one entry. A mark that is not known is nil, never 0.
type Row struct {
	Key
	Name, File, Status   string
	Code, Written, Total *float64
	CodeMax, WrittenMax  *float64
	Flags                []string
	Answers              map[string]Standing // by id; nil if the entry is unreadable
}

// A Standing is how far the marking of one answer has got.
type Standing struct {
	Digest  string `json:"digest"`
	Blank   bool   `json:"blank,omitempty"`
	Checked int    `json:"checked,omitempty"` // what the checks gave a code answer
	Mark    Mark   `json:"mark,omitzero"`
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

func (b *Book) row(e *Entry, marks map[string]Mark) Row {
	r := Row{Key: e.Key, Name: e.Name, File: e.File, Status: Unreadable, Flags: slices.Clone(e.Flags)}
	chapter := b.Chapter(e.Chapter)
	if e.Unreadable != "" || chapter == nil {
		r.Flags = append([]string{cmp.Or(e.Unreadable, "this release has no such chapter")}, r.Flags...)
		return r
	}
	r.Answers = map[string]Standing{}
	decided := func(id string, checked int) *float64 {
		s := Standing{e.Answers[id].Digest(), e.Answers[id].Blank(), checked, marks[id]}
		if r.Answers[id] = s; s.Changed() {
			r.Flags = append(r.Flags, id+" has changed since it was marked")
		}
		return s.Mark.Points
	}

	var code, codeMax, written, writtenMax float64
	for _, result := range e.Code {
		earned, available := result.Marks()
		points := new(float64(earned))
		if override := decided(result.ID, earned); override != nil {
			points = override
			r.Flags = append(r.Flags, fmt.Sprintf("%s overridden from %d to %g", result.ID, earned, *points))
		}
		code, codeMax = code+*points, codeMax+float64(available)
	}
	r.Status = Marked
	for _, q := range chapter.Questions {
		writtenMax += float64(q.Marks())
		if points := decided(q.ID, 0); points != nil {
			written += *points
		} else {
			r.Status = Partial
		}
	}
	r.Code, r.CodeMax, r.WrittenMax = &code, &codeMax, &writtenMax
	if r.Status == Marked {
		r.Written, r.Total = &written, new(code+written)
	}
	return r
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
	marks, err := b.Marks(e.Key)
	if err != nil {
		return Row{}, err
	}
	r := b.row(&e, marks)
	b.rows.Store(name, cachedRow{r, checked, marked})
	return r, nil
}
