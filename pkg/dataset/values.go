package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Numbers returns a column of finite numbers. They may have a decimal point or a
// decimal comma, and their thousands may be grouped. A missing or bad cell is
// an error that names its row and column, and so is a column such as 1,000 and
// 2,500, which could be read in two ways.
func (t *Table) Numbers(name string) ([]float64, error) {
	const remedy = "set the table's Decimal to '.' or ','"
	cells, _ := t.column(name) // oneWay reports the error
	hasComma := slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, ",") })
	switch {
	case t.Decimal == '.', t.Decimal == 0 && t.pointLikely && !hasComma:
		return oneWay(t, name, remedy, withPoint)
	case t.Decimal == ',':
		return oneWay(t, name, remedy, withComma)
	case t.Decimal == 0:
		x, err := oneWay(t, name, remedy, withPoint, withComma)
		if err == nil {
			return x, nil
		}
		// Another column may settle it.
		if point, comma := t.needs(withPoint, withComma), t.needs(withComma, withPoint); point && !comma {
			return oneWay(t, name, remedy, withPoint)
		} else if comma && !point {
			return oneWay(t, name, remedy, withComma)
		}
		return nil, err
	}
	return nil, fmt.Errorf("%q is not a decimal mark: %s", t.Decimal, remedy)
}

// needs reports whether any cell is a number when read this way, and not when read the other.
func (t *Table) needs(this, other func(string) (float64, error)) bool {
	return slices.ContainsFunc(slices.Concat(t.cells...), func(cell string) bool {
		_, err := this(cell)
		_, otherErr := other(cell)
		return err == nil && otherErr != nil
	})
}

var withPoint, withComma = numberReader(".", ","), numberReader(",", ".")

var (
	errNumber = errors.New("is not a number")
	errDate   = errors.New("is not a date, written as the others are; 2024-12-31 is the safest form")
)

func numberReader(decimal, thousands string) func(string) (float64, error) {
	plain := strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ", thousands, " ", decimal, ".")
	return func(cell string) (float64, error) {
		cell = plain.Replace(cell)
		x, err := strconv.ParseFloat(strings.ReplaceAll(cell, " ", ""), 64)
		if err != nil || !numeral.MatchString(cell) {
			return 0, errNumber
		}
		return x, nil
	}
}

var numeral = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}( \d{3})+)(\.\d*)?([eE][+-]?\d+)?$`)

// Dates returns a column of dates, or of dates with times, in UTC. It knows
// 2024-12-31, 31/12/2024, 12/31/2024, 31.12.2024, 31 Dec 2024, December 31, 2024
// and their like. A column in which day and month could change places is an error.
func (t *Table) Dates(name string) ([]time.Time, error) {
	const remedy = `set the table's DateLayout, to "2/1/2006" for the day first or "1/2/2006" for the month`
	if t.DateLayout != "" {
		return oneWay(t, name, remedy, func(cell string) (time.Time, error) { return date(cell, t.DateLayout) })
	}
	return oneWay(t, name, remedy, dateReader("2 1 2006"), dateReader("1 2 2006"))
}

// datePieces finds a date's three parts, and any time after them.
var datePieces = regexp.MustCompile(`^(\d+|\pL+)[ ./-]+(\d+|\pL+)[ ,./-]+(\d+)(?:[ T,]+(.+))?$`)

// dateReader reads the forms that are beyond doubt, and one order of day and month in figures.
func dateReader(figures string) func(string) (time.Time, error) {
	var layouts []string
	for _, day := range []string{"2006 1 2", figures, "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
		for _, clock := range []string{"", "15:04", "15:04:05", "15:04:05Z07:00", "3:04 PM", "3:04:05 PM"} {
			layouts = append(layouts, day+" "+clock)
		}
	}
	return func(cell string) (time.Time, error) {
		return date(strings.ToUpper(datePieces.ReplaceAllString(cell, "$1 $2 $3 $4")), layouts...)
	}
}

func date(cell string, layouts ...string) (time.Time, error) {
	for _, layout := range layouts {
		if when, err := time.Parse(layout, cell); err == nil {
			return when.UTC(), nil
		}
	}
	return time.Time{}, errDate
}
