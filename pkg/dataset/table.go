package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table is some columns of a CSV file, from [ReadCSV].
type Table struct {
	// Decimal is '.' or ','. Set it if [Table.Numbers] says that it cannot tell.
	Decimal rune
	// DateLayout is a layout for time.Parse. Set it if [Table.Dates] says that it cannot tell.
	DateLayout string

	names       []string
	cells       [][]string // by column
	rows        []int      // each row's line in the file
	pointLikely bool       // the separator says that 1.234 is not 1234
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// A CellError is a cell that is missing, or that does not hold what was asked for.
type CellError struct {
	Row     int // the line of the file, counted from 1
	Column  string
	Missing bool
	Problem string
}

func (e *CellError) Error() string {
	return fmt.Sprintf("row %d, column %q: %s", e.Row, e.Column, e.Problem)
}

// missing reports whether a cell is one of the usual ways to leave a value out.
func missing(cell string) bool {
	return slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "?", ".", "-", "–", "—"}, strings.ToLower(cell))
}

// Complete returns the table without the rows in which any of its columns is
// missing: empty, or one of NA, N/A, #N/A, NaN, NULL, a question mark, a full stop
// and a dash. Dropping rows biases an answer unless they are missing by chance.
func (t *Table) Complete() *Table {
	kept := *t
	kept.cells, kept.rows = make([][]string, len(t.cells)), nil
	for i, row := range t.rows {
		if slices.ContainsFunc(t.cells, func(column []string) bool { return missing(column[i]) }) {
			continue
		}
		kept.rows = append(kept.rows, row)
		for c := range t.cells {
			kept.cells[c] = append(kept.cells[c], t.cells[c][i])
		}
	}
	return &kept
}

// Text returns a column as it is written. Only an empty cell counts as missing, since NA may be Namibia.
func (t *Table) Text(name string) ([]string, error) {
	return convert(t, name, func(cell string) bool { return cell == "" }, func(cell string) (string, error) {
		if strings.ContainsRune(cell, utf8.RuneError) {
			return "", errors.New("is not UTF-8 text: " + resave)
		}
		return cell, nil
	})
}

func (t *Table) column(name string) ([]string, error) {
	found := matches(t.names, name)
	if found == nil {
		return nil, fmt.Errorf("the column %q was not read: add it to %q in the call of ReadCSV", name, t.names)
	}
	return t.cells[found[0]], nil
}

// convert reads each cell of a column. Its error joins a [CellError] for each of the first few that fail.
func convert[T any](t *Table, name string, absent func(string) bool, read func(string) (T, error)) ([]T, error) {
	const listed = 5
	cells, err := t.column(name)
	if err != nil {
		return nil, err
	}
	var (
		values    = make([]T, len(cells))
		errs      []error
		bad, gaps int
	)
	for i, cell := range cells {
		problem := CellError{Row: t.rows[i], Column: name, Missing: absent(cell), Problem: "the value is missing"}
		if problem.Missing {
			gaps++
		} else if values[i], err = read(cell); err != nil {
			problem.Problem = fmt.Sprintf("%.40q %v", cell, err)
		} else {
			continue
		}
		if bad++; bad <= listed {
			errs = append(errs, new(problem))
		}
	}
	if bad > listed {
		errs = append(errs, fmt.Errorf("and %d more", bad-listed))
	}
	if gaps > 0 {
		errs = append(errs, errors.New("to drop the rows with missing values, call the table's Complete first"))
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return values, nil
}

// oneWay reads a column in the way that fits the most cells. If another fits as many
// and gives another value, it refuses to guess, and ends its message with the remedy.
func oneWay[T comparable](t *Table, name, remedy string, ways ...func(string) (T, error)) ([]T, error) {
	cells, err := t.column(name)
	if err != nil {
		return nil, err
	}
	fits := make([]int, len(ways))
	for w, read := range ways {
		for _, cell := range cells {
			if _, err := read(cell); err == nil {
				fits[w]++
			}
		}
	}
	best := slices.Index(fits, slices.Max(fits))
	values, err := convert(t, name, missing, ways[best])
	for w, read := range ways {
		for i := 0; i < len(values) && w != best && fits[w] == fits[best]; i++ {
			if other, _ := read(cells[i]); other != values[i] {
				return nil, &CellError{Row: t.rows[i], Column: name, Problem: fmt.Sprintf("%q could be %v or %v: %s", cells[i], values[i], other, remedy)}
			}
		}
	}
	return values, err
}
