package export

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// A Product is a service whose files can be filled in.
type Product string

// The products.
const (
	Canvas Product = "Canvas"
	Moodle Product = "Moodle"
)

// A sheet is a table that has been recognised as a gradebook or a worksheet.
type sheet struct {
	*table
	product  Product
	header   row
	students []row
	points   row // Canvas's Points Possible
	id, name int // columns
}

var participant = regexp.MustCompile(`^\D+?(\d+)$`) // "Participant 42", in any language

func recognise(data []byte) (*sheet, error) {
	tables, err := readings(data)
	if err != nil {
		return nil, err
	}
	var damage error
	for t := range tables {
		if s := findHeader(t); s != nil {
			return s, t.check(s.header, s.body())
		}
		if t.separator == ',' {
			damage = t.err
		}
	}
	return nil, errors.Join(errors.New("this is neither a Canvas gradebook (with columns Student and ID) nor a Moodle grading worksheet "+
		"(whose rows start like \"Participant 42\"), with its columns as they were downloaded"), damage)
}

func findHeader(t *table) *sheet {
	for i, header := range t.rows {
		s := &sheet{table: t, header: header, students: t.rows[i+1:]}
		if s.id, s.name = header.find("id"), header.find("student", "lastname"); s.id >= 0 && s.name >= 0 {
			s.product, s.students = Canvas, nil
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
			s.product = Moodle
			return s
		}
	}
	// Moodle translates its headers, but keeps their order.
	for i := 1; i < len(t.rows); i++ {
		header, first := t.rows[i-1], t.rows[i]
		id := slices.IndexFunc(first.cells, func(c cell) bool { return c.text != "" })
		if len(first.cells) >= id+5 && header.text(id+4) != "" && participant.MatchString(first.text(id)) {
			return &sheet{table: t, product: Moodle, header: header, students: t.rows[i:], id: id, name: id + 1}
		}
	}
	return nil
}

// maximum returns the cell that says what a column is out of, or "".
func (s *sheet) maximum(column int) (string, error) {
	at := s.header.find("maximum grade")
	switch {
	case s.product == Canvas:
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
