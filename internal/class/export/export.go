// Package export fills marks into a Canvas gradebook or a Moodle grading
// worksheet. Every byte outside the cells that it fills stays as it was.
package export

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/terminal"
)

// MaxBytes is the size of the largest file to fill in.
const MaxBytes = 50 << 20

const unmarkedWriting = "written answers still wait"

// Options says what to fill in, and where.
type Options struct {
	Chapter   *course.Chapter
	Part      string  // "total", "code" or "written"
	Column    string  // the header, or a part of it; "" if there is only one likely column
	OutOf     float64 // 0 for the file's own maximum
	Overwrite bool    // replace a different mark that is in the file
}

// A Report says what Fill did. Its lists have a line for each student.
type Report struct {
	Product, Column, MatchedBy string
	Available, OutOf           float64
	Filled, Same               int
	TitleAbove                 bool
	WritingWaits               bool // some student was left out for want of written marks

	Replaced, Kept, Unfinished, NoWork, NotInFile []string
}

// Fill returns the file with the marks in it.
func Fill(data []byte, rows []gradebook.Row, o Options) ([]byte, *Report, error) {
	if len(data) > MaxBytes {
		return nil, nil, fmt.Errorf("the file is larger than %d MB", MaxBytes>>20)
	}
	s, err := recognise(data)
	if err != nil {
		return nil, nil, err
	}
	column, err := s.column(o.Column, o.Chapter)
	if err != nil {
		return nil, nil, err
	}
	maximum, err := s.maximum(column)
	if err != nil {
		return nil, nil, err
	}
	outOf, decimalComma, _ := number(maximum)
	if o.OutOf > 0 {
		outOf = o.OutOf
	} else if maximum != "" && outOf == 0 {
		return nil, nil, fmt.Errorf("the maximum of %q is %q, which is not a plain number above 0: give it with --out-of", s.header.text(column), maximum)
	}

	rows = chapterRows(rows, o.Chapter.Name)
	known := map[string][]int{}
	for i, r := range rows {
		known[key(r.Student)] = append(known[key(r.Student)], i)
	}
	by, matched := s.matchColumn(known, column)
	if matched == 0 {
		return nil, nil, errors.New("none of its students has work in the marking folder: is it for this class and assignment? " +
			"Canvas's anonymous submissions cannot be matched")
	}
	inFile := map[string]int{}
	for _, r := range s.students {
		inFile[s.key(r, by)]++
		_, comma, _ := number(r.text(column))
		decimalComma = decimalComma || comma
	}

	report := &Report{
		Product: s.product, Column: s.header.text(column), MatchedBy: s.header.text(by), OutOf: outOf,
		TitleAbove: s.header.line > 1,
	}
	filled := map[int]string{}
	for _, r := range s.students {
		k, old := s.key(r, by), r.text(column)
		who := fmt.Sprintf("line %d, %s", r.line, label(r.text(s.id), r.text(s.name)))
		if known[k] == nil {
			report.NoWork = append(report.NoWork, who)
			continue
		}
		points, available, why := markOf(rows[known[k][0]], o.Part)
		if len(known[k]) > 1 || inFile[k] > 1 {
			why = fmt.Sprintf("more than one student or row goes by %q", r.text(by))
		}
		if why != "" {
			report.WritingWaits = report.WritingWaits || why == unmarkedWriting
			if old != "" {
				why += fmt.Sprintf("; the file's %q stays", old)
			}
			report.Unfinished = append(report.Unfinished, who+": "+why)
			continue
		}
		if report.Available = available; outOf > 0 {
			points *= outOf / available
		}
		mark := gradebook.Number(&points)
		if decimalComma {
			mark = strings.Replace(mark, ".", ",", 1)
		}
		both := fmt.Sprintf("%s: the file has %q, and Crib has %s", who, old, mark)
		switch was, _, isNumber := number(old); {
		case isNumber && math.Round(was*100) == math.Round(points*100):
			report.Same++
		case old != "" && (!o.Overwrite || slices.Contains([]string{"ex", "excused", "n/a"}, fold(old))):
			report.Kept = append(report.Kept, both)
		default:
			if old != "" {
				report.Replaced = append(report.Replaced, both)
			}
			filled[r.line] = mark
		}
	}
	for _, r := range rows {
		if inFile[key(r.Student)] == 0 {
			report.NotInFile = append(report.NotInFile, label(r.Student, r.Name))
		}
	}
	report.Filled = len(filled)
	return s.with(column, filled), report, nil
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
func markOf(r gradebook.Row, part string) (points, available float64, why string) {
	if r.Status == gradebook.Unreadable {
		return 0, 0, "unreadable: " + r.Cause
	}
	if part != "written" {
		if r.Code == nil {
			return 0, 0, "a code answer has no mark"
		}
		points, available = *r.Code, *r.CodeMax
	}
	if part != "code" {
		if r.Written == nil {
			return 0, 0, unmarkedWriting
		}
		points, available = points+*r.Written, available+*r.WrittenMax
	}
	for _, s := range r.Answers {
		if s.Changed() {
			return 0, 0, "an answer has changed since it was marked"
		}
	}
	if available == 0 {
		return 0, 0, "the chapter has no " + part + " marks"
	}
	return points, available, ""
}

func label(id, name string) string {
	if name == "" || name == id {
		return id
	}
	return fmt.Sprintf("%s (%s)", name, id)
}

// Print writes the report for a terminal.
func (r *Report) Print(out io.Writer) {
	fmt.Fprintf(out, "%s column %q, matched by %q: %d filled in, %d there already.\n", r.Product, r.Column, r.MatchedBy, r.Filled, r.Same)
	switch {
	case r.Available == 0 || r.Available == r.OutOf:
	case r.OutOf == 0:
		fmt.Fprintf(out, "The file gives no maximum, so the marks are out of %g. Use --out-of to scale them.\n", r.Available)
	default:
		fmt.Fprintf(out, "The marks were scaled from %g to %g.\n", r.Available, r.OutOf)
	}
	if r.TitleAbove {
		fmt.Fprintf(out, "%s wants the header on the first line: delete the lines above it before you upload.\n", r.Product)
	}
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(out, "\n%s (%d):\n", title, len(lines))
		}
		for _, line := range lines {
			fmt.Fprintln(out, "  "+terminal.Line(line))
		}
	}
	list("Replaced", r.Replaced)
	list("Kept as in the file; --overwrite replaces a mark, but never EX or N/A", r.Kept)
	list("Not filled in", r.Unfinished)
	list("In the file, with no work in the marking folder", r.NoWork)
	list("In the marking folder, but not in the file", r.NotInFile)
	if r.WritingWaits {
		fmt.Fprintln(out, "\nMark the written answers with crib review, or export the code marks alone with --part code.")
	}
}
