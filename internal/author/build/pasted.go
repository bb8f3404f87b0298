package build

import (
	"regexp"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
)

var (
	markdownCode = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
	// textEnvironment opens a part of a LaTeX document that is not mathematics.
	textEnvironment = regexp.MustCompile(`^\\begin\{(enumerate|itemize|description|tabular|table|figure|center|quote|verbatim|questions|parts|proof|theorem|document)\*?\}`)
	textCommand     = regexp.MustCompile(`\\[\[(]|\\[a-zA-Z]{2,}`)
)

// inMarkdown says how Markdown writes what LaTeX's text mode does.
var inMarkdown = map[string]string{
	`\[`: "$$…$$", `\(`: "$…$", `\emph`: "*…*", `\textit`: "*…*", `\textbf`: "**…**", `\texttt`: "`…`", `\item`: `"1." or "-"`,
	`\section`: `"##"`, `\subsection`: `"###"`, `\includegraphics`: "![what it shows](../data/FILE)",
}

// pasted finds LaTeX that was left outside the formulas, which a reader would see raw or not at all.
func pasted(p course.Passage) (found []Finding) {
	text := []byte(p.Text)
	line := func(at int) int { return strings.Count(p.Text[:at], "\n") + 1 }
	blank := func(start, end int) { copy(text[start:end], strings.Repeat(" ", end-start)) }
	for _, code := range markdownCode.FindAllIndex(text, -1) {
		blank(code[0], code[1])
	}
	for _, f := range markup.Formulas(p.Text) {
		if open := textEnvironment.Find(text[f.Start:f.End]); open != nil {
			found = append(found, finding(p, line(f.Start), "Jupyter cannot show %s: write it in Markdown", open))
		}
		blank(f.Start, f.End)
	}
	for _, at := range textCommand.FindAllIndex(text, -1) {
		command := string(text[at[0]:at[1]])
		remedy := "put it between dollar signs, or write it in Markdown"
		if instead, ok := inMarkdown[command]; ok {
			remedy = "write " + instead
		}
		found = append(found, finding(p, line(at[0]), "Jupyter does not read %s outside a formula: %s", command, remedy))
	}
	return found
}
