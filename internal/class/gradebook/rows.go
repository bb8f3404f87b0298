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
	"github.com/cribbook/crib/pkg/check"
)

// A Status says how far a row has got. The values are those of marks.csv.
type Status string

// The statuses of a row.
const (
	Marked     Status = "marked"
	Partial    Status = "partial" // some answers still wait for a mark
	Unreadable Status = "unreadable"
)

// A Row sums up what counts in one entry, weighted. A mark that is not known is nil, never 0.
type Row struct {
	Key
	Origin
	Name, File           string
	Status               Status
	Cause                string // why it is unreadable
	Missing              bool   // the assignment needs the chapter, and it was not handed in: there is no entry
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
	// Unchecked is true if the machine failed or the exercise has changed, so that Checked does not count.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Changed reports whether the mark was given to an earlier version of the answer.
func (s Standing) Changed() bool { return s.Mark.Points != nil && s.Mark.Answer != s.Digest }

func (b *Book) row(e *Entry, marks map[string]Mark) (Row, error) {
	r := Row{Key: e.Key, Origin: e.Origin, Name: e.Name, File: e.File, Status: Unreadable, Cause: e.Unreadable, Flags: slices.Concat(e.Flags, e.CodeFlags)}
	chapter, owner := b.Chapter(e.Chapter), cmp.Or(e.Course, course.BuiltInID)
	switch {
	case e.Chapter == "" && e.Unreadable != "":
		return r, nil
	case chapter != nil && chapter.CourseID() == owner:
	case b.setting().CourseID == "":
		return r, fmt.Errorf("%s holds marks for the chapter %q, which this crib does not have: use the crib that marked it", b.Dir, e.Chapter)
	case owner == course.BuiltInID && chapter == nil: // no assignment draws on it now
		return r, nil
	default:
		return r, fmt.Errorf("%s holds marks for the chapter %q of %s, but the course has since dropped that name or given it to another chapter: undo that, or mark into another folder", b.Dir, e.Chapter, owner)
	}
	if r.Flags = b.Relevant(chapter, r.Flags); e.Unreadable != "" {
		return r, nil
	}
	r.Answers = map[string]Standing{}
	stand := func(id string) Standing {
		return Standing{Digest: e.Answers[id].Digest(), Blank: e.Answers[id].Blank(), Mark: marks[id],
			Slip: e.Readings[id].Slip.Group, Unchecked: slices.Contains(e.Unchecked, id)}
	}
	r.Code, r.CodeMax, r.Written, r.WrittenMax = new(0.0), new(0.0), new(0.0), new(0.0)
	results, stale := b.Results(e)
	for _, result := range results {
		s, weight, why := stand(result.ID), b.Weight(chapter, result.ID), "not checked, through a fault of this machine"
		if slices.Contains(stale, result.ID) {
			s.Unchecked, why = true, "not checked since the exercise was added or its marks changed"
		}
		earned, available := result.Marks()
		s.Checked, s.Mark = earned, s.Mark.within(available)
		r.Code = sum(r.Code, times(weight, r.codePoints(result.ID, s, why)))
		*r.CodeMax += weight * float64(available)
	}
	for _, q := range b.Questions(chapter) {
		weight := b.Weight(chapter, q.ID)
		r.Written = sum(r.Written, times(weight, r.decided(q.ID, stand(q.ID))))
		*r.WrittenMax += weight * float64(q.Marks())
	}
	for _, id := range slices.Sorted(maps.Keys(marks)) {
		if _, counted := r.Answers[id]; !counted && marks[id].Points != nil && b.Assignment == nil {
			r.flag(Outdated, id, "its mark of %s does not count, since the chapter no longer has it", Number(marks[id].Points))
		}
	}
	r.settle()
	return r, nil
}

// Results returns a result for each of a readable entry's exercises that counts. Those in stale were not
// checked as the course now has them, and their results are empty. The built-in course's marks never change.
func (b *Book) Results(e *Entry) (results []check.Result, stale []string) {
	chapter := b.Chapter(e.Chapter)
	if b.Assignment == nil && chapter.CourseID() == course.BuiltInID {
		return e.Code, nil
	}
	for _, x := range b.Exercises(chapter) {
		if i := slices.IndexFunc(e.Code, func(r check.Result) bool { return r.ID == x.ID }); i >= 0 {
			if _, available := e.Code[i].Marks(); available == x.Marks() {
				results = append(results, e.Code[i])
				continue
			}
		}
		results, stale = append(results, x.Unchecked(check.Failed, "")), append(stale, x.ID)
	}
	return results, stale
}

// settle gives a readable row its total and status.
func (r *Row) settle() {
	if r.Status, r.Total = Partial, sum(r.Code, r.Written); r.Total != nil {
		r.Status = Marked
	}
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
func (r *Row) codePoints(id string, s Standing, whyUnchecked string) *float64 {
	switch override := r.decided(id, s); {
	case override != nil:
		r.flag(Overridden, id, "overridden from %d to %g", s.Checked, *override)
		return override
	case s.Unchecked:
		r.flag(Unchecked, id, "%s: run crib mark again", whyUnchecked)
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

func times(weight float64, points *float64) *float64 {
	if points == nil {
		return nil
	}
	return new(weight * *points)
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

// Rows returns a row for each entry that counts and each chapter that is missing, by student and
// then chapter. It holds one entry in memory at a time, and reads again only those that have changed.
func (b *Book) Rows() ([]Row, error) {
	names, err := b.entryFiles()
	if err != nil {
		return nil, err
	}
	counts := map[string]bool{"": true}
	for _, ch := range b.Chapters() {
		counts[b.Label(ch)] = true
	}
	var rows []Row
	for _, name := range names {
		r, err := b.rowOf(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // removed meanwhile by crib mark
		} else if err != nil {
			return nil, err
		}
		if counts[r.Chapter] {
			rows = append(rows, r)
		}
	}
	slices.SortFunc(rows, compareRows)
	return b.withMissing(rows), nil
}

func compareRows(a, b Row) int {
	return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Chapter, b.Chapter))
}

func (b *Book) entryFiles() (names []string, err error) {
	files, err := os.ReadDir(filepath.Join(b.Dir, checkedDir))
	for _, f := range files {
		if !strings.HasPrefix(f.Name(), ".") && filepath.Ext(f.Name()) == ".json" {
			names = append(names, f.Name())
		}
	}
	return names, ignoreAbsent(err)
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
