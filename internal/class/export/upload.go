package export

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Fault is something in the file that the service would refuse or misread.
type Fault int

// The faults. Those up to Ragged are mended in the copy.
const (
	Separator Fault = iota
	Offset          // something stands above the header, or beside it
	Ragged          // rows are empty or of unequal length
	Encoding        // it is not UTF-8
	Headers         // a column that the service needs is missing, renamed or moved
)

// faults returns what stands between the file and the service.
func (s *sheet) faults() (mended, left []Fault) {
	if s.separator == '|' || s.separator == '\t' && s.product == Canvas {
		mended = append(mended, Separator)
	}
	if s.header.line > 1 || s.margin() > 0 {
		mended = append(mended, Offset)
	}
	// Moodle refuses rows of unequal length. Canvas sees semicolons only if the first three lines have equally many.
	for i, r := range s.body() {
		uneven := len(r.cells) != len(s.header.cells)
		if s.product == Moodle && uneven || s.product == Canvas && s.separator == ';' && i < 3 && (uneven || r.line != s.header.line+i) {
			mended = append(mended, Ragged)
			break
		}
	}
	if !utf8.Valid(s.data) {
		left = append(left, Encoding)
	}
	if !s.hasHeaders() {
		left = append(left, Headers)
	}
	return mended, left
}

// body returns the header and the rows below it.
func (s *sheet) body() []row {
	return s.rows[slices.IndexFunc(s.rows, func(r row) bool { return r.line == s.header.line }):]
}

// margin counts the empty columns on the left.
func (s *sheet) margin() int {
	margin := len(s.header.cells)
	for _, r := range s.body() {
		margin = min(margin, slices.IndexFunc(r.cells, func(c cell) bool { return c.text != "" }))
	}
	return max(margin, 0)
}

func (s *sheet) hasHeaders() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(s.header.cells, func(c cell) bool { return c.text == name })
	}
	if s.product == Moodle {
		return s.header.find("identifier") < 0 || has("Identifier") && has("Grade") && has("Last modified (grade)") // unless it is translated
	}
	at := func(i int) string { return s.header.text(s.margin() + i) }
	return has("Section") && (strings.Contains(at(0), "Student") && at(1) == "ID" || at(0) == "LastName" && at(1) == "FirstName" && at(2) == "ID")
}

// rewritten is [table.with] as plain CSV with commas, from the header on.
func (s *sheet) rewritten(column int, byLine map[int]string) []byte {
	var out bytes.Buffer
	if bytes.HasPrefix(s.data, []byte(byteOrderMark)) {
		out.WriteString(byteOrderMark)
	}
	w, margin := csv.NewWriter(&out), s.margin()
	for _, r := range s.body() {
		record := make([]string, len(s.header.cells))
		for i := range record {
			record[i] = r.text(i)
		}
		if mark, ok := byLine[r.line]; ok {
			record[column] = mark
		}
		_ = w.Write(record[margin:]) // to memory
	}
	w.Flush()
	return out.Bytes()
}
