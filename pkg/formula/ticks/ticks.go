// Package ticks puts the checker's verdicts on the page. It writes Markdown, so
// that Jupyter, the marker's page and crib verify all show the same.
//
// What it returns quotes the writer, and is as safe to display as their own text.
package ticks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula"
)

// The colours of a tick, a cross and a doubt. They are legible on a light page and on a dark one.
const (
	Good    = "#009e73"
	Bad     = "#d55e00"
	Neutral = "#888888"
)

// Sign returns ✓, ✗, ? or, for a definition, ≔.
func Sign(v formula.Verdict) string {
	switch v {
	case formula.Holds:
		return "✓"
	case formula.Fails:
		return "✗"
	case formula.Defines:
		return "≔"
	case formula.Unchecked:
	}
	return "?"
}

// Mark returns a piece of the text that r reports on, with a verdict over each
// sign and each let block as a table. The piece starts offset bytes into that
// text. A verdict that has a note carries its number in [Notes].
func Mark(piece string, offset int, r *formula.Report) string {
	type edit struct {
		formula.Span
		write func(old string) string
	}
	var edits []edit
	for _, let := range r.Lets {
		edits = append(edits, edit{let.At, func(string) string { return "\n" + Table(let) + "\n" }})
	}
	notes := numbers(r)
	for i, rel := range r.Relations {
		edits = append(edits, edit{rel.At, func(sign string) string {
			return `\mathrel{\overset{` + badge(rel.Verdict, notes[i]) + `}{` + sign + `}}`
		}})
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		start, end := e.Start-offset, e.End-offset
		if start < done || end <= start || end > len(piece) || strings.Contains(piece[start:end], "$$") && !isLet(piece[start:end]) {
			continue
		}
		out.WriteString(piece[done:start] + e.write(piece[start:end]))
		done = end
	}
	return out.String() + piece[done:]
}

func isLet(text string) bool { return strings.Contains(text, ":::") }

// badge returns the LaTeX that stands over a sign.
func badge(v formula.Verdict, note int) string {
	colour, tex := Neutral, `\text{?}`
	switch v {
	case formula.Holds:
		colour, tex = Good, `\large\checkmark`
	case formula.Fails:
		colour, tex = Bad, `\large\text{✗}`
	case formula.Defines:
		tex = `\text{def}`
	case formula.Unchecked:
	}
	if note > 0 {
		tex = fmt.Sprintf(`{%s}\,%d`, tex, note)
	}
	return `{\color{` + colour + `}{` + tex + `}}`
}

// numbers gives each relation the number of its note, or 0. Relations with the same to say share one.
func numbers(r *formula.Report) []int {
	notes, byWords := make([]int, len(r.Relations)), map[string]int{}
	for i, rel := range r.Relations {
		words := rel.Why
		switch {
		case rel.Verdict == formula.Fails:
			words = fmt.Sprint(i)
		case rel.Verdict != formula.Unchecked && rel.Case == "" && rel.Reading == "":
			continue
		}
		if byWords[words] == 0 {
			byWords[words] = len(byWords) + 1
		}
		notes[i] = byWords[words]
	}
	return notes
}

// Table returns a let block as a table of notation, or "" if it hides all its items.
func Table(let formula.Let) string {
	var rows strings.Builder
	columns := 2
	if slices.ContainsFunc(let.Items, func(i formula.Item) bool { return !i.Hidden && i.Words != "" }) {
		columns = 3
	}
	row := func(cells ...string) { rows.WriteString("| " + strings.Join(cells[:columns], " | ") + " |\n") }
	row("Symbol", "What it is", "Meaning")
	row("--:", ":--", ":--")
	header := rows.Len()
	for _, item := range let.Items {
		if !item.Hidden {
			row(TableCell(item.Symbols), TableCell(item.Kind), TableCell(item.Words))
		}
	}
	if rows.Len() == header {
		return ""
	}
	return rows.String()
}

// TableCell fits Markdown in a table. It keeps text on one line, and a bar in its words from ending the cell.
func TableCell(text string) string {
	pieces := strings.Split(strings.Join(strings.Fields(text), " "), "$")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.ReplaceAll(pieces[i], "|", `\|`)
	}
	return strings.Join(pieces, "$")
}
