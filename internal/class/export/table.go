package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A table is a CSV file that knows where each cell's bytes are, so that one
// cell can be replaced and every other byte kept, whatever the encoding.
type table struct {
	data      []byte
	separator byte
	rows      []row // without the empty ones
	err       error // why the rows stop short of the end
}

type row struct {
	line  int
	cells []cell
}

type cell struct {
	text       string // without quotes or surrounding space
	start, end int
}

func (r row) text(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column].text
}

// find returns the first column that holds one of the names, or -1.
func (r row) find(names ...string) int {
	return slices.IndexFunc(r.cells, func(c cell) bool { return slices.Contains(names, fold(c.text)) })
}

// fold drops differences of case and spacing.
func fold(s string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(s, "_", " "))), " ")
}

// MaxBytes is the size of the largest file to read.
const MaxBytes = 50 << 20

const byteOrderMark = "\uFEFF"

// readings returns the table that each separator would make of a file.
func readings(data []byte) (iter.Seq[*table], error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than %d MB", MaxBytes>>20)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New(`this is a workbook or UTF-16 text: save it as "CSV UTF-8"`)
	}
	return func(yield func(*table) bool) {
		for _, separator := range []byte(",;\t|") {
			if !yield(split(data, separator)) {
				return
			}
		}
	}, nil
}

// check says why the rows cannot be trusted to stand under the header.
func (t *table) check(header row, rows []row) error {
	if t.err != nil {
		return t.err
	}
	for _, r := range rows {
		if extra := r.cells[min(len(r.cells), len(header.cells)):]; slices.ContainsFunc(extra, func(c cell) bool { return c.text != "" }) {
			return fmt.Errorf("line %d has more cells than the header: put quotes round any cell that holds %q", r.line, t.separator)
		}
	}
	return nil
}

func split(data []byte, separator byte) *table {
	t := &table{data: data, separator: separator}
	text := slices.Clone(data)
	lineStarts := []int{len(data) - len(bytes.TrimPrefix(data, []byte(byteOrderMark)))}
	for i, b := range text {
		if b == '\n' || b == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			text[i], lineStarts = '\n', append(lineStarts, i+1)
		}
	}
	r := csv.NewReader(bytes.NewReader(text[lineStarts[0]:]))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = rune(separator), -1, separator != '\t'
	for {
		fields, err := r.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				t.err = err
			}
			return t
		}
		if strings.TrimSpace(strings.Join(fields, "")) == "" {
			continue
		}
		next := row{cells: make([]cell, len(fields))}
		end := len(bytes.TrimRight(text[:lineStarts[0]+int(r.InputOffset())], "\r\n"))
		for i := len(fields) - 1; i >= 0; i-- {
			line, column := r.FieldPos(i)
			start := min(lineStarts[line-1]+column-1, end)
			next.line, next.cells[i] = line, cell{strings.TrimSpace(fields[i]), start, end}
			if i > 0 {
				end = bytes.LastIndexByte(text[:start], separator)
			}
		}
		t.rows = append(t.rows, next)
	}
}

// with returns the file with new text in one column of the rows that start on the given lines.
func (t *table) with(column int, byLine map[int]string) []byte {
	var out []byte
	done := 0
	for _, r := range t.rows {
		text, ok := byLine[r.line]
		if !ok {
			continue
		}
		last := len(r.cells) - 1
		c := r.cells[min(column, last)]
		if column > last { // a spreadsheet may drop a row's last empty cells
			c.start = c.end
		}
		if strings.IndexByte(text, t.separator) >= 0 || bytes.HasPrefix(t.data[c.start:c.end], []byte(`"`)) {
			text = `"` + text + `"`
		}
		out = append(out, t.data[done:c.start]...)
		out = append(out, bytes.Repeat([]byte{t.separator}, max(0, column-last))...)
		out, done = append(out, text...), c.end
	}
	return append(out, t.data[done:]...)
}

var (
	pointNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`)
	commaNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$`)
)

// number reads a number with a decimal point or a decimal comma. It refuses
// one that could be read both ways, such as 1,000.
func number(s string) (x float64, decimalComma, ok bool) {
	s = strings.Join(strings.Fields(strings.ReplaceAll(s, "'", "")), "")
	switch point, comma := pointNumber.MatchString(s), commaNumber.MatchString(s); {
	case point && comma && strings.ContainsAny(s, ".,"), !point && !comma:
		return 0, false, false
	case point:
		s = strings.ReplaceAll(s, ",", "")
	default:
		s, decimalComma = strings.NewReplacer(".", "", ",", ".").Replace(s), true
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, decimalComma, err == nil
}
