package verify

import (
	"fmt"
	"html"
	"html/template"
	"regexp"
	"strings"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// Opening is how every [Page] begins, which tells it from anyone else's file.
const Opening = "<!doctype html>\n<!-- Written by crib verify. -->\n"

const head = `<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src '%s'">
<title>%s</title>
<style>
  body { font: 17px/1.6 system-ui, sans-serif; color: #1c1c1c; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }
  aside { background: #f5f6f7; border-left: 4px solid #0072b2; padding: .1rem 1rem; font-size: 15px; }
  th, td { padding: .15rem .7rem; border-bottom: 1px solid #ddd; }
  table { border-collapse: collapse; }
  pre { overflow: auto; } img { max-width: 100%%; }
</style>
`

// Page returns a file's sections with their ticks, as one HTML file that needs no network.
func Page(title string, sections []Section) string {
	var (
		body  strings.Builder
		inert markup.Inert
	)
	for _, s := range sections {
		text, macros := ticks.Mark(s.Text, 0, s.Report), s.Macros
		if s.TeX {
			text, macros = texAsMarkdown(text)
		}
		if s.Question != nil {
			text = "## " + s.Question.Title + "\n\n" + text
		}
		var marked strings.Builder
		for _, piece := range pieces(bareBracket.ReplaceAllString(text, `$1\$2`)) {
			marked.WriteString(string(inert.Markdown(piece, s.Attachments)))
		}
		if r := s.Report; len(r.Relations)+len(r.Mistakes) > 0 {
			marked.WriteString("<aside>")
			for _, piece := range pieces(ticks.Summary(r)) {
				marked.WriteString(string(inert.Markdown(piece, nil)))
			}
			marked.WriteString("</aside>")
		}
		if s.Question != nil || s.TeX {
			body.WriteString(string(markup.Scope(macros, template.HTML(marked.String()))))
		} else { // a notebook's cells share their macros
			body.WriteString(marked.String())
		}
	}
	body.WriteString("<p><small>A tick means that the two sides agreed on some random instances. It is a check, and never a proof.</small></p>")
	return Opening + fmt.Sprintf(head, markup.ScriptSource(), html.EscapeString(title)) + body.String() + string(markup.Standalone(body.String()))
}

// bareBracket matches LaTeX's own delimiters, which Markdown wants with two backslashes.
var bareBracket = regexp.MustCompile(`(^|[^\\])(\\[()\[\]])`)

// pieces cuts a long text between paragraphs or items, into lengths that markup will format.
func pieces(text string) []string {
	var all []string
	for len(text) > markup.MaxFormatted {
		cut := strings.LastIndex(text[:markup.MaxFormatted], "\n\n")
		if cut <= 0 {
			cut = strings.LastIndex(text[:markup.MaxFormatted], "\n- ")
		}
		if cut <= 0 {
			break
		}
		all, text = append(all, text[:cut]), text[cut:]
	}
	return append(all, text)
}

var (
	texComment = regexp.MustCompile(`(?m)^[ \t]*%.*\n|([^\\\n])%.*`)
	texMacro   = regexp.MustCompile(`(?m)^[ \t]*\\((re)?newcommand|DeclareMathOperator|def)\b.*`)
	texHeading = regexp.MustCompile(`(?m)^\\(?:sub)*(?:section|paragraph|chapter|title)\*?\{(.*)\}`)
	texStyle   = regexp.MustCompile(`\\(?:emph|textit|textbf)\{([^{}$]*)\}`)
	texLayout  = regexp.MustCompile(`(?m)^[ \t]+|\\(maketitle|noindent|(begin|end)\{(itemize|enumerate|proof|theorem|lemma|center)\})`)
)

// texAsMarkdown keeps a document's formulas, macros, headings and words. It is no typesetter: other commands show as they are.
func texAsMarkdown(text string) (markdown string, macros []string) {
	text = texComment.ReplaceAllString(text, "$1")
	macros = texMacro.FindAllString(text, -1)
	if preamble, body, found := strings.Cut(text, `\begin{document}`); found {
		text, _, _ = strings.Cut(body, `\end{document}`)
		text = notationTable.FindString(preamble) + text
	}
	text = texLayout.ReplaceAllString(texMacro.ReplaceAllString(text, ""), "")
	text = texStyle.ReplaceAllString(texHeading.ReplaceAllString(text, "\n## $1\n"), "*$1*")
	return strings.NewReplacer(`\item `, "- ", "``", "“", "`", "‘").Replace(text), macros
}

var notationTable = regexp.MustCompile(`(?m)(^\|.*\n)+`)
