// Package terminal makes a stranger's text safe to print: it cannot move the
// cursor, change the colours or reverse the direction of what follows.
package terminal

import (
	"strings"
	"unicode"
)

// Text returns text with a space for each character that would command a terminal. Lines and tabs stay.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// Line is [Text] on one line.
func Line(text string) string { return strings.NewReplacer("\n", " ", "\t", " ").Replace(Text(text)) }

// Short is [Line] cut to at most width characters.
func Short(text string, width int) string {
	runes := []rune(Line(text))
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

// Indented is [Text] with indent before each line, and a newline after the last.
func Indented(indent, text string) string {
	var out strings.Builder
	for line := range strings.Lines(Text(text)) {
		out.WriteString(indent + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
