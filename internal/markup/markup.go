// Package markup turns a notebook's Markdown, with its mathematics, into HTML
// that needs no network.
package markup

import (
	"embed"
	"html"
	"html/template"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

//go:embed assets
var assets embed.FS

// Assets holds what a page needs to typeset formulas: katex/katex.min.js and
// katex/katex.min.css (KaTeX 0.19.1), and math.js, which defines typeset(root).
var Assets, _ = fs.Sub(assets, "assets") // the name is valid

// Formulas are lifted out before Markdown sees them, as Jupyter does, so that
// their underscores, bars and line breaks survive. A numbered token between two
// private-use characters holds each one's place.
const tokenStart, tokenEnd = "\uE000", "\uE001"

var (
	token  = regexp.MustCompile(tokenStart + `(\d+)` + tokenEnd)
	pieces = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`|" + `\\\$` + // code and escaped dollars stay
		`|\$\$(.+?)\$\$` +
		`|(\\begin\{(?:align|equation|gather)\*?\}.*?\\end\{(?:align|equation|gather)\*?\})` +
		`|\$((?:[^$\\\n]|\\.|\n[^$\n])+)\$`)
)

// Render converts Markdown with md. Each formula becomes a span of class
// "math" that holds its source, for typeset to find.
func Render(md goldmark.Markdown, text string) template.HTML {
	var formulas []string
	text = strings.NewReplacer(tokenStart, "\uFFFD", tokenEnd, "\uFFFD").Replace(text)
	text = pieces.ReplaceAllStringFunc(text, func(piece string) string {
		m := pieces.FindStringSubmatch(piece)
		// The tags hold no quotes, so they are harmless inside an attribute too.
		switch display := m[1] + m[2]; {
		case display != "":
			formulas = append(formulas, "<span class=math data-display>"+html.EscapeString(display)+"</span>")
		case m[3] != "":
			formulas = append(formulas, "<span class=math>"+html.EscapeString(m[3])+"</span>")
		default:
			return piece
		}
		return tokenStart + strconv.Itoa(len(formulas)-1) + tokenEnd
	})
	var out strings.Builder
	_ = md.Convert([]byte(text), &out) // only the writer can fail, and this one cannot
	return template.HTML(token.ReplaceAllStringFunc(out.String(), func(t string) string {
		if i, err := strconv.Atoi(strings.Trim(t, tokenStart+tokenEnd)); err == nil && i < len(formulas) {
			return formulas[i]
		}
		return "" // a token that the text spelt with character references
	}))
}

var plain = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))

// Course renders a question, a worked answer or a line of a mark scheme.
func Course(text string) template.HTML { return Render(plain, text) }
