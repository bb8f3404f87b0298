package show

import (
	"regexp"
	"strings"
)

// A row is one row of a displayed formula.
type row struct {
	start, end  int // in the derivation
	tex, reason string
	continues   bool // it has nothing to the left of its first &
}

var (
	displayed  = regexp.MustCompile(`(?s)\$\$\s*(?:\\begin\{aligned\}(.*?)\\end\{aligned\}\s*|(.*?))\$\$`)
	rowToken   = regexp.MustCompile(`(?s)\\\\(?:\[\d[^]]*\])?|\\begin\b|\\end\b|\\.|%[^\n]*|[{}&]`)
	texComment = regexp.MustCompile(`(^|[^\\])%[^\n]*`)
	reasonText = regexp.MustCompile(`(?s)^\\text\{(.*)\}$`)
)

// rowsOf splits a derivation into rows, so that a page can wrap their reasons.
// The left side of a chain gets a row of its own.
func rowsOf(derivation string) []row {
	var rows []row
	for _, m := range displayed.FindAllStringSubmatchIndex(derivation, -1) {
		start, end := max(m[2], m[4]), max(m[3], m[5])
		table := columnsOf(derivation, start, end)
		text := func(from, to int) string {
			return strings.Join(strings.Fields(texComment.ReplaceAllString(derivation[from:to], "$1")), " ")
		}
		for i, edges := range table {
			var columns []string
			for j := 1; j < len(edges); j++ {
				columns = append(columns, text(edges[j-1]+1, edges[j]))
			}
			r := row{start: edges[0] + 1, end: edges[len(edges)-1], continues: len(columns) > 1 && columns[0] == ""}
			if m := reasonText.FindStringSubmatch(columns[len(columns)-1]); m != nil && len(columns) > 2 {
				r.reason, columns = m[1], columns[:len(columns)-1]
			}
			if chain := i+1 < len(table) && len(table[i+1]) > 2 && text(table[i+1][0]+1, table[i+1][1]) == ""; chain && len(columns) > 1 && !r.continues {
				rows = append(rows, row{start: r.start, end: edges[1], tex: columns[0]})
				r.start, r.continues, columns = edges[1], true, columns[1:]
			}
			if r.tex = strings.TrimSpace(strings.Join(columns, " ")); r.tex != "" {
				rows = append(rows, r)
			}
		}
	}
	return rows
}

// columnsOf finds the rows of text[start:end]. Each is a list of edges: the
// byte before the row, each of its own ampersands, and the byte after it.
func columnsOf(text string, start, end int) [][]int {
	var table [][]int
	edges, depth := []int{start - 1}, 0
	for _, m := range rowToken.FindAllStringIndex(text[start:end], -1) {
		switch token := text[start+m[0] : start+m[1]]; {
		case token == "{" || token == `\begin`:
			depth++
		case token == "}" || token == `\end`:
			depth--
		case depth == 0 && token == "&":
			edges = append(edges, start+m[0])
		case depth == 0 && strings.HasPrefix(token, `\\`):
			table, edges = append(table, append(edges, start+m[0])), []int{start + m[1] - 1}
		}
	}
	return append(table, append(edges, end))
}
