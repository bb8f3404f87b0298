package dataset

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// A file may have MaxBytes, and its header must be among its first MaxHeaderRow rows.
const (
	MaxBytes     = 100 << 20
	MaxHeaderRow = 100
)

// ReadCSV reads the named columns of a CSV file. In a notebook, a path starts
// from the notebook's own folder.
//
// The header is the first row that holds all the names, in any letter case and
// spacing, and whatever stands above it is passed over. So are empty rows.
// Cells are separated by commas, semicolons, tabs, bars or spaces.
func ReadCSV(path string, columns ...string) (*Table, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		here, _ := os.Getwd() // only for the message
		return nil, fmt.Errorf("%w (a path starts from %s)", err, here)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	t, err := ParseCSV(file, columns...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

var errTooLarge = fmt.Errorf("the file is larger than %d MB", MaxBytes>>20)

// ParseCSV is [ReadCSV] for any reader.
func ParseCSV(r io.Reader, columns ...string) (*Table, error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, utf.BOMOverride(utf.UTF8.NewDecoder())))
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return nil, errTooLarge
	case slices.Contains(data, 0):
		return nil, fmt.Errorf("this is a workbook, or some other file that is not plain text: %s", resave)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	h := findHeader(text, columns)
	if h.names == nil {
		return nil, errors.New("the file is empty")
	}
	return h.table(columns)
}

const resave = `save it as "CSV UTF-8"`

// A header is a row that may name the columns.
type header struct {
	names []string
	row   int
	body  *csv.Reader // stands at the row after it
}

// findHeader tries each of the first rows with each separator.
func findHeader(text string, columns []string) (best header) {
	var bestScore []int
	for row := 1; row <= MaxHeaderRow && text != ""; row++ {
		line, rest, _ := strings.Cut(text, "\n")
		for _, separator := range ";,\t| " { // in a file of one column, a comma is a decimal mark
			// Each row has a reader of its own, so that a stray quote in a title harms nothing.
			h := header{row: row, body: csv.NewReader(strings.NewReader(text))}
			h.body.Comma, h.body.FieldsPerRecord, h.body.TrimLeadingSpace = separator, -1, separator != '\t'
			if cells, err := h.body.Read(); err == nil && line != "" {
				h.names = trim(cells)
			}
			if score := h.score(columns); len(h.names) > 0 && slices.Compare(score, bestScore) > 0 {
				best, bestScore = h, score
			}
		}
		text = rest
	}
	return best
}

// score ranks a row by how many of the wanted names it has, and then by its width.
// Spaces come last as separators, since they also split a title or "body mass".
func (h header) score(columns []string) []int {
	found, width, spaced := 0, len(h.names), 0
	for _, name := range columns {
		if len(matches(h.names, name)) > 0 {
			found++
		}
	}
	if found == 0 { // it serves only for a message, which should quote words and not numbers
		width = len(slices.DeleteFunc(slices.Clone(h.names), func(s string) bool { return !strings.ContainsFunc(s, unicode.IsLetter) }))
	}
	if h.body.Comma == ' ' {
		spaced = -1
	}
	return []int{found, spaced, width}
}

// table reads the wanted columns from the rows under the header.
func (h header) table(columns []string) (*Table, error) {
	if len(columns) == 0 {
		return nil, fmt.Errorf("name the columns to read; %s", h)
	}
	t, places := &Table{names: slices.Clone(columns), cells: make([][]string, len(columns))}, make([]int, len(columns))
	t.pointLikely = h.body.Comma == ',' || h.body.Comma == ' ' || len(h.names) == 1
	for c, name := range columns {
		switch found := matches(h.names, name); len(found) {
		case 0:
			return nil, fmt.Errorf("there is no column %q; %s", name, h)
		case 1:
			places[c] = found[0]
		default:
			return nil, fmt.Errorf("columns %d and %d are both called %q: rename one", found[0]+1, found[1]+1, name)
		}
	}
	var lastLabel string
	for {
		cells, err := h.body.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("row %d has a stray or unclosed quote: %s", h.row-1+bad.StartLine, resave)
		} else if err != nil {
			break // a string can only end
		}
		line, _ := h.body.FieldPos(0)
		row := h.row - 1 + line
		if cells = trim(cells); len(cells) == 0 {
			continue
		}
		if len(cells) > len(h.names) {
			return nil, fmt.Errorf("row %d has %d cells, but the header has %d: name every column, and put quotes round any cell that holds %q",
				row, len(cells), len(h.names), h.body.Comma)
		}
		t.rows, lastLabel = append(t.rows, row), cmp.Or(cells...)
		for c, place := range places {
			cell := ""
			if place < len(cells) { // a spreadsheet may drop a row's last empty cells
				cell = cells[place]
			}
			t.cells[c] = append(t.cells[c], cell)
		}
	}
	switch {
	case t.Len() == 0:
		return nil, fmt.Errorf("there is nothing under the header in row %d", h.row)
	case summary.MatchString(lastLabel):
		return nil, fmt.Errorf("row %d, %q, seems to sum up the others: delete it, or move it up if it is data", t.rows[t.Len()-1], lastLabel)
	}
	return t, nil
}

var summary = regexp.MustCompile(`(?i)^((grand )?totals?|sum|mean|average):?$`)

func (h header) String() string {
	return fmt.Sprintf("the header seems to be row %d, with %.40q", h.row, h.names[:min(len(h.names), 30)])
}

// trim drops the space round each cell, and the empty cells at the row's end.
func trim(cells []string) []string {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// matches returns where a name stands: exactly if it does, and otherwise in any letter case and spacing.
func matches(names []string, name string) []int {
	var exact, loose []int
	want := fold(name)
	for i, other := range names {
		if other == name {
			exact = append(exact, i)
		} else if fold(other) == want {
			loose = append(loose, i)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}
