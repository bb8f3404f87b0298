package export

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// The products whose files can be filled in.
const (
	canvas = "Canvas"
	moodle = "Moodle"
)

// A sheet is a table that has been recognised as a gradebook or a worksheet.
type sheet struct {
	*table
	product  string
	header   row
	students []row
	points   row // Canvas's Points Possible
	id, name int // columns
}

var participant = regexp.MustCompile(`^\D+?(\d+)$`) // "Participant 42", in any language

func recognise(data []byte) (*sheet, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New(`this is a workbook or UTF-16 text: save it as "CSV UTF-8"`)
	}
	var damage error
	for _, separator := range []byte(",;\t|") {
		t := split(data, separator)
		s := findHeader(t)
		if s == nil {
			if separator == ',' {
				damage = t.err
			}
			continue
		}
		if t.err != nil {
			return nil, t.err
		}
		for _, r := range s.students {
			if extra := r.cells[min(len(r.cells), len(s.header.cells)):]; slices.ContainsFunc(extra, func(c cell) bool { return c.text != "" }) {
				return nil, fmt.Errorf("line %d has more cells than the header: put quotes round any cell that holds %q", r.line, separator)
			}
		}
		return s, nil
	}
	return nil, errors.Join(errors.New("this is neither a Canvas gradebook (with columns Student and ID) nor a Moodle grading worksheet "+
		"(whose rows start like \"Participant 42\"), with its columns as they were downloaded"), damage)
}

func findHeader(t *table) *sheet {
	for i, header := range t.rows {
		s := &sheet{table: t, header: header, students: t.rows[i+1:]}
		if s.id, s.name = header.find("id"), header.find("student", "lastname"); s.id >= 0 && s.name >= 0 {
			s.product, s.students = canvas, nil
			for _, r := range t.rows[i+1:] {
				if r.find("points possible") >= 0 {
					s.points = r
				} else if r.text(s.id)+r.text(s.name) != "" { // not the row that says Manual Posting
					s.students = append(s.students, r)
				}
			}
			return s
		}
		if s.id, s.name = header.find("identifier"), header.find("full name"); s.id >= 0 && header.find("grade") >= 0 {
			s.product = moodle
			return s
		}
	}
	// Moodle translates its headers, but keeps their order.
	for i := 1; i < len(t.rows); i++ {
		header, first := t.rows[i-1], t.rows[i]
		id := slices.IndexFunc(first.cells, func(c cell) bool { return c.text != "" })
		if len(first.cells) >= id+5 && header.text(id+4) != "" && participant.MatchString(first.text(id)) {
			return &sheet{table: t, product: moodle, header: header, students: t.rows[i:], id: id, name: id + 1}
		}
	}
	return nil
}

var (
	assignment = regexp.MustCompile(`^(.*?)\s*\((\d+)\)$`) // Canvas's "Title (id)"
	// canvasIdentities are the columns that may hold what a submission was named for.
	canvasIdentities = []string{"id", "sis user id", "sis login id", "integration id", "student"}
)

// column returns the column to fill in: the one named, or else the only likely one.
func (s *sheet) column(name string, ch *course.Chapter) (int, error) {
	var open []int
	for i, c := range s.header.cells {
		about := slices.Contains(canvasIdentities, fold(c.text)) || slices.Contains([]string{"lastname", "firstname", "section", "root account"}, fold(c.text))
		if c.text != "" && i != s.id && i != s.name && !about && !strings.Contains(fold(s.points.text(i)), "read only") {
			open = append(open, i)
		}
	}
	where := func(columns []int, test func(header string) bool) []int {
		return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return !test(fold(s.header.text(i))) })
	}
	var found []int
	switch name = fold(name); {
	case name != "":
		found = where(open, func(h string) bool { return h == name || slices.Contains(assignment.FindStringSubmatch(h), name) })
		if len(found) == 0 {
			found = where(open, func(h string) bool { return strings.Contains(h, name) })
		}
	case s.product == canvas:
		if found = where(open, assignment.MatchString); len(found) > 1 {
			open = found
			words := strings.NewReplacer("-", " ").Replace
			found = where(open, func(h string) bool {
				return strings.Contains(words(h), words(strings.TrimLeft(ch.Name, "0123456789-")))
			})
		}
	default:
		if found = where(open, func(h string) bool { return h == "grade" }); len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(open), func(i int) bool { return !s.looksLikeGrade(i) })
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		open = found
	}
	var list strings.Builder
	for _, i := range open {
		fmt.Fprintf(&list, "\n  %q", s.header.text(i))
	}
	if len(open) == 0 {
		return 0, fmt.Errorf("there is no column for marks: make the assignment in %s, and download the file again", s.product)
	}
	return 0, fmt.Errorf("say which column to fill in, with --column and one of:%s", &list)
}

// looksLikeGrade knows Moodle's Grade by what follows it: one maximum for everyone, and then a word.
func (s *sheet) looksLikeGrade(column int) bool {
	return !slices.ContainsFunc(s.students, func(r row) bool {
		isNumber := func(i int) bool { return pointNumber.MatchString(r.text(i)) || commaNumber.MatchString(r.text(i)) }
		return participant.MatchString(r.text(s.id)) && (r.text(column) != "" && !isNumber(column) ||
			!isNumber(column+1) || r.text(column+1) != s.students[0].text(column+1) || isNumber(column+2))
	})
}

// maximum returns the cell that says what a column is out of, or "".
func (s *sheet) maximum(column int) (string, error) {
	at := s.header.find("maximum grade")
	switch {
	case s.product == canvas:
		return s.points.text(column), nil
	case at >= 0:
	case s.header.find("scale") >= 0:
		return "", errors.New("this assignment is graded on a scale: set its grade type to Point, and download the worksheet again")
	case s.header.find("grade") >= 0:
		return "", nil
	default:
		at = column + 1
	}
	var maximum string
	for _, r := range s.students {
		if text := r.text(at); text != "" && participant.MatchString(r.text(s.id)) {
			if maximum = cmp.Or(maximum, text); key(text) != key(maximum) {
				return "", fmt.Errorf("line %d gives the maximum as %q, and the lines above it as %q", r.line, text, maximum)
			}
		}
	}
	return maximum, nil
}

var wholeNumber = regexp.MustCompile(`^'?0*(\d+)(?:[.,]0{1,2})?$`)

// key undoes what a spreadsheet may do to an id.
func key(id string) string { return wholeNumber.ReplaceAllString(fold(id), "$1") }

func (s *sheet) key(r row, column int) string {
	if s.product == moodle && column == s.id {
		return key(participant.ReplaceAllString(r.text(column), "$1"))
	}
	return key(r.text(column))
}

// matchColumn returns the column that names the most of the students. One column
// serves for all, so that one student's id is never taken for another's login.
func (s *sheet) matchColumn(known map[string][]int, marks int) (best, matched int) {
	best = s.id
	for i, c := range s.header.cells {
		if i != s.id && (s.product == canvas && !slices.Contains(canvasIdentities, fold(c.text)) || s.product == moodle && i >= marks) {
			continue
		}
		seen := map[string]bool{}
		for _, r := range s.students {
			if k := s.key(r, i); k != "" && known[k] != nil {
				seen[k] = true
			}
		}
		if len(seen) > matched || len(seen) == matched && i == s.id {
			best, matched = i, len(seen)
		}
	}
	return best, matched
}
