package show

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/mat"
)

// Styles are inline, since a notebook that is not trusted loses its style
// sheets. Their colours are legible on a light page and on a dark one.
const (
	quiet    = "opacity:0.8;font-size:92%"
	good     = "#009e73"
	bad      = "#d55e00"
	caution  = "#e69f00"
	neutral  = "#888888"
	verbatim = "font-family:monospace;font-size:92%;white-space:pre-wrap;overflow-wrap:anywhere"
	// noMath holds the classes that keep MathJax from reading a $ as mathematics.
	noMath = "tex2jax_ignore mathjax_ignore"
)

// Text displays Markdown, with mathematics between dollar signs. With args, it
// formats them as fmt.Sprintf does.
func Text(markdown string, args ...any) {
	if len(args) > 0 {
		markdown = fmt.Sprintf(markdown, Map(args, readable)...)
	}
	displayMarkdown(markdown, markdown)
}

// Table displays rows under a header. A float64 is shown to four figures, or as
// many more as tell it from the others. Text may hold mathematics between dollar signs, but no Markdown.
func Table(header []string, rows ...[]any) {
	cells := [][]string{header}
	numeric := make([]bool, len(header))
	write := numbers(floatsIn(rows)...)
	for i, row := range rows {
		require(len(row) == len(header), "Table: row %d has %d cells, but the header has %d", i, len(row), len(header))
		cells = append(cells, Map(row, func(value any) string { return cell(value, write) }))
		for j, text := range cells[i+1] {
			_, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
			numeric[j] = numeric[j] || err == nil
		}
	}
	var rich, plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	rich.WriteString(`<table class="crib-table" style="margin-left:0;font-size:100%;table-layout:auto"><thead>`)
	for i, row := range cells {
		tag := "td"
		if i == 0 {
			tag = "th"
		}
		rich.WriteString("<tr>")
		for j, text := range row {
			align := "left"
			if numeric[j] {
				align = "right"
			}
			fmt.Fprintf(&rich, `<%s style="text-align:%s;padding:4px 12px">%s</%[1]s>`, tag, align, html.EscapeString(text))
		}
		rich.WriteString("</tr>")
		if i == 0 {
			rich.WriteString("</thead><tbody>")
		}
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a Builder cannot fail
	}
	_ = columns.Flush()
	displayHTML(rich.String()+"</tbody></table>", strings.TrimSuffix(plain.String(), "\n"))
}

func floatsIn(rows [][]any) (values []float64) {
	for _, value := range slices.Concat(rows...) {
		switch v := value.(type) {
		case float64:
			values = append(values, v)
		case []float64:
			values = append(values, v...)
		}
	}
	return values
}

func cell(value any, write func(float64) string) string {
	switch v := value.(type) {
	case float64:
		return write(v)
	case []float64:
		return "[" + strings.Join(Map(v, write), ", ") + "]"
	}
	return fmt.Sprint(readable(value))
}

// readable stands a matrix's entries in for its internals, and leaves any other value as it is.
func readable(value any) any {
	switch m := value.(type) {
	case mat.Dense:
		return readable(&m)
	case mat.VecDense:
		return readable(&m)
	case mat.SymDense:
		return readable(&m)
	case mat.Matrix:
		return mat.Formatted(m, mat.FormatPython())
	}
	return value
}

// Matrix displays "tex = m", or m alone if tex is empty. Entries are shown as
// in a [Table]. Past twelve rows or columns, dots stand for the middle ones.
func Matrix(tex string, m mat.Matrix) {
	rows, cols := m.Dims()
	var shown []float64
	for _, i := range shownIndices(rows) {
		for _, j := range shownIndices(cols) {
			if i >= 0 && j >= 0 {
				shown = append(shown, m.At(i, j))
			}
		}
	}
	write := numbers(shown...)
	var rich, plain []string
	for _, i := range shownIndices(rows) {
		var entries, texts []string
		for _, j := range shownIndices(cols) {
			entry, text := `\cdots`, "…"
			if i < 0 {
				entry = `\vdots`
			} else if j >= 0 {
				text = write(m.At(i, j))
				entry = texNumber(text)
			}
			entries, texts = append(entries, entry), append(texts, text)
		}
		rich, plain = append(rich, strings.Join(entries, " & ")), append(plain, "["+strings.Join(texts, " ")+"]")
	}
	if tex != "" {
		tex += " = "
	}
	displayHTML(`<div class="crib-matrix" style="margin:6px 0">`+displayStyle(tex+`\begin{pmatrix}`+strings.Join(rich, ` \\ `)+`\end{pmatrix}`)+`</div>`,
		tex+"["+strings.Join(plain, " ")+"]")
}

// shownIndices returns 0, …, n−1, with −1 in place of the middle of a long run.
func shownIndices(n int) []int {
	if n > 12 {
		return []int{0, 1, 2, 3, 4, -1, n - 2, n - 1}
	}
	return []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}[:n]
}

func texNumber(text string) string {
	if mantissa, power, ok := strings.Cut(text, "e"); ok {
		return fmt.Sprintf(`%s\times10^{%d}`, mantissa, Must(strconv.Atoi(power)))
	}
	return strings.NewReplacer("+Inf", `\infty`, "Inf", `\infty`, "NaN", `\text{NaN}`).Replace(text)
}

// displayStyle returns HTML for an equation at full size that keeps its place in the line.
func displayStyle(tex string) string { return `$\displaystyle ` + html.EscapeString(tex) + ` $` }
