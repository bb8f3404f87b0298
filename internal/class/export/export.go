// Package export fills marks into a Canvas gradebook or a Moodle grading worksheet. Every
// byte outside the cells that it fills stays as it was, unless the service could not read it so.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

// A Part is the marks to export. The values are those of the command's flag.
type Part string

// The parts.
const (
	Total   Part = "total"
	Code    Part = "code"
	Written Part = "written"
)

// Options says what to fill in, and where.
type Options struct {
	// Either a chapter, or an assignment, for which the rows are [gradebook.Syllabus.Totals].
	Chapter       *course.Chapter
	Assignment    *course.Assignment
	Label         string // of the chapter in the rows, if that is not its name
	Course        []*course.Chapter
	Assignments   []*course.Assignment // all the course's
	SeveralMarked bool                 // the marking folder holds other chapters too
	Part          Part
	Column        string  // the header, or a part of it; "" if there is no choice
	OutOf         float64 // 0 for the file's own maximum
	Overwrite     bool    // replace a different mark that is in the file

	By     string              // the header of the column that identifies the students, if it is in doubt
	Groups Groups              // for Canvas, whose gradebook has none
	Give   map[string][]string // by student in the marking folder, the ids in the file that get the mark
}

// Name says what the marks are for.
func (o Options) Name() string {
	if o.Assignment != nil {
		return o.Assignment.ID
	}
	return cmp.Or(o.Label, o.Chapter.Name)
}

// A Report says what Fill did.
type Report struct {
	Product           Product
	Column, MatchedBy string
	Separator         byte // of the copy
	Available, OutOf  float64
	Filled, Same      int
	Groups            int // whose marks go to each member
	Mended, Unmended  []Fault

	Replaced, Kept, Unfinished, NoWork []Line
	Zeroed                             []Line // the mark counts a missing chapter as 0
	NotInFile                          []Person
}

// A Person is a student or a group.
type Person struct{ ID, Name string }

// A Line is a student's row in the file.
type Line struct {
	Person
	Number   int
	Old, New string // the file's mark, and Crib's
	Reason   Reason // why it was not filled in
	Work     []Person
	Cause    string // why the work is unreadable
}

// A Reason says why a row was not filled in.
type Reason int

// The reasons.
const (
	Unreadable Reason = iota + 1
	Missing           // one of the assignment's chapters
	WritingWaits
	CodeWaits
	Changed
	NoSuchPart
	OtherExercises // it was checked against other exercises than the rest
	SeveralRows    // have its id
	SeveralWorks   // are for it
	OtherName      // the work with its id has another name
	GroupUnclear   // the work has its group's name, but may be another group's
	Locked         // Moodle would skip it
	AboveMaximum   // likewise
)

// Fill returns the file with the marks in it.
func Fill(data []byte, rows []gradebook.Row, o Options) ([]byte, *Report, error) {
	s, err := recognise(data)
	if err != nil {
		return nil, nil, err
	}
	if s.product == Moodle && o.Groups != nil {
		return nil, nil, errors.New("--groups is for Canvas: Moodle's worksheet has its own Group column")
	}
	f := &filling{Options: o, marks: map[int]string{}}
	if f.column, err = s.column(o); err != nil {
		return nil, nil, err
	}
	if err := f.readMaximum(s); err != nil {
		return nil, nil, err
	}
	if o.Assignment == nil {
		rows = chapterRows(rows, o.Name())
	}
	if f.matching, err = s.match(rows, f.column, o); err != nil {
		return nil, nil, err
	}
	if len(f.claims)+len(f.refused) == 0 {
		return nil, nil, errors.New("none of its students has work in the marking folder: is it for this class and assignment? " +
			"Canvas's anonymous submissions can be matched only with --give")
	}
	f.report = Report{
		Product: s.product, Column: s.header.text(f.column), MatchedBy: s.header.text(f.by),
		Separator: s.separator, OutOf: f.OutOf, Groups: f.groups,
	}
	f.mixed = o.Assignment == nil && mixedExercises(f.work)
	for _, r := range s.students {
		f.fill(r)
	}
	for i, w := range f.work {
		if !f.placed[i] {
			f.report.NotInFile = append(f.report.NotInFile, Person{w.Student, w.Name})
		}
	}
	f.report.Filled = len(f.marks)
	if f.report.Mended, f.report.Unmended = s.faults(); len(f.report.Mended) > 0 {
		f.report.Separator = ','
		return s.rewritten(f.column, f.marks), &f.report, nil
	}
	return s.with(f.column, f.marks), &f.report, nil
}

// A filling is one call of Fill.
type filling struct {
	Options
	*matching
	column       int
	most         float64 // the file's own maximum, or 0
	decimalComma bool
	mixed        bool
	marks        map[int]string // by line
	report       Report
}

func (f *filling) readMaximum(s *sheet) error {
	maximum, err := s.maximum(f.column)
	if err != nil {
		return err
	}
	f.most, f.decimalComma, _ = number(maximum)
	if f.OutOf = cmp.Or(f.OutOf, f.most); maximum != "" && f.OutOf == 0 {
		return fmt.Errorf("the maximum of %q is %q, which is not a plain number above 0: give it with --out-of", s.header.text(f.column), maximum)
	}
	for _, r := range s.students {
		_, comma, _ := number(r.text(f.column))
		f.decimalComma = f.decimalComma || comma
	}
	return nil
}

// fill settles one row.
func (f *filling) fill(r row) {
	line, claims := f.refused[r.line], f.claims[r.line]
	var points float64
	if len(claims) > 0 {
		line = Line{Cause: f.work[claims[0]].Cause}
		for _, i := range claims {
			line.Work = append(line.Work, Person{f.work[i].Student, f.work[i].Name})
		}
		points, line.Reason = f.mark(r, claims)
	}
	line.Person, line.Number, line.Old = Person{r.text(f.id), f.nameOf(r)}, r.line, r.text(f.column)
	if line.New = gradebook.Number(&points); f.decimalComma {
		line.New = strings.Replace(line.New, ".", ",", 1)
	}
	switch was, _, isNumber := number(line.Old); {
	case line.Reason != 0:
		line.New = ""
		f.report.Unfinished = append(f.report.Unfinished, line)
	case len(claims) == 0:
		line.New = ""
		f.report.NoWork = append(f.report.NoWork, line)
	case isNumber && math.Round(was*100) == math.Round(points*100):
		f.report.Same++
	case line.Old != "" && (!f.Overwrite || slices.Contains([]string{"ex", "excused", "n/a"}, fold(line.Old))):
		f.report.Kept = append(f.report.Kept, line)
	default:
		if f.marks[r.line] = line.New; line.Old != "" {
			f.report.Replaced = append(f.report.Replaced, line)
		}
		if f.work[claims[0]].Missing {
			f.report.Zeroed = append(f.report.Zeroed, line)
		}
	}
}

// mark returns the scaled mark for a row, or else why it gets none.
func (f *filling) mark(r row, claims []int) (float64, Reason) {
	if len(claims) > 1 {
		return 0, SeveralWorks
	}
	w := f.work[claims[0]]
	points, available, why := markOf(w, f.Part)
	switch {
	case why != 0:
		return 0, why
	case f.mixed && f.Part != Written && *w.CodeMax != float64(f.Chapter.CodeMarks()):
		return 0, OtherExercises
	case f.product == Moodle && fold(r.text(f.header.find("grade can be changed"))) == "no":
		return 0, Locked
	}
	if f.report.Available = available; f.OutOf > 0 {
		points = points / available * f.OutOf
	}
	if f.product == Moodle && f.most > 0 && math.Round(points*100) > math.Round(f.most*100) {
		return 0, AboveMaximum
	}
	return points, 0
}

// mixedExercises reports whether the code of some work was marked out of another total than the rest.
func mixedExercises(work []gradebook.Row) bool {
	maxima := map[float64]bool{}
	for _, w := range work {
		if w.CodeMax != nil {
			maxima[*w.CodeMax] = true
		}
	}
	return len(maxima) > 1
}

// chapterRows returns each student's row for the chapter, or else their unreadable file of no known chapter.
func chapterRows(rows []gradebook.Row, chapter string) []gradebook.Row {
	has := map[string]bool{}
	for _, r := range rows {
		has[r.Student] = has[r.Student] || r.Chapter == chapter
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r gradebook.Row) bool {
		return r.Chapter != chapter && (r.Chapter != "" || has[r.Student])
	})
}

// markOf returns one part of a row's marks, or else why it is not final.
func markOf(r gradebook.Row, part Part) (points, available float64, why Reason) {
	if r.Status == gradebook.Unreadable && r.Missing {
		return 0, 0, Missing
	}
	if r.Status == gradebook.Unreadable {
		return 0, 0, Unreadable
	}
	if part != Written {
		if r.Code == nil {
			return 0, 0, CodeWaits
		}
		points, available = *r.Code, *r.CodeMax
	}
	if part != Code {
		if r.Written == nil {
			return 0, 0, WritingWaits
		}
		points, available = points+*r.Written, available+*r.WrittenMax
	}
	for _, s := range r.Answers {
		if s.Changed() {
			return 0, 0, Changed
		}
	}
	if available == 0 {
		return 0, 0, NoSuchPart
	}
	return points, available, 0
}
