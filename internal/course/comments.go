package course

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cribbook/crib/internal/markup"
)

// withoutComments empties each <!-- … --> outside code. No reader sees one, so an author may
// take it for private. Every line keeps its number, and a comment may hold whole blocks.
func withoutComments(name, source string) (string, error) {
	var (
		out           strings.Builder
		fenced        bool
		number, begun int // begun is the line of the comment that is open, or 0
	)
	for line := range strings.Lines(source) {
		number++
		if bare := strings.TrimSpace(line); begun == 0 && isFence(bare) {
			fenced = !fenced
		}
		for !fenced {
			if begun > 0 {
				_, after, closed := strings.Cut(line, "-->")
				if !closed {
					line = "\n"
					break
				}
				line, begun = after, 0
			}
			at := commentStart(line)
			if at < 0 {
				break
			}
			out.WriteString(line[:at])
			line, begun = line[at+len("<!--"):], number
		}
		out.WriteString(line)
	}
	if begun > 0 {
		return "", fmt.Errorf("%s:%d: this comment is never closed: end it with -->", name, begun)
	}
	return out.String(), nil
}

func isFence(bare string) bool {
	return strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`")
}

var codeOrComment = regexp.MustCompile("``.*?``|`[^`]*`|<!--")

// commentStart returns where a comment opens in a line, or -1.
func commentStart(line string) int {
	for _, at := range codeOrComment.FindAllStringIndex(line, -1) {
		if line[at[0]] == '<' {
			return at[0]
		}
	}
	return -1
}

// texComment matches a comment to the end of its line, after whatever shows that its % is not escaped.
var texComment = regexp.MustCompile(`((?:^|[^\\])(?:\\\\)*)%[^\n]*`)

// withoutTeXComments drops the comments from the formulas of some Markdown. A line that held
// only a comment keeps its %, since an empty line would end the formula.
func withoutTeXComments(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var out strings.Builder
	at := 0
	for _, f := range markup.Formulas(text) {
		if start := strings.Index(text[f.Start:f.End], f.TeX); start >= 0 && f.Display {
			out.WriteString(text[at:f.Start+start] + texComment.ReplaceAllString(f.TeX, "$1%"))
			at = f.Start + start + len(f.TeX)
		}
	}
	return out.String() + text[at:]
}
