package book

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/notebook"
)

// The notebooks are the course's own, so their HTML is trusted: hints are made of it.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Typographer),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

var onlyImports = regexp.MustCompile(`^import \([^)]*\)\s*$`)

// cellHTML returns a cell and its outputs. It leaves out what only serves for
// marking: the place for a written answer, and the call of a check. Imports
// are folded in the preamble, where the prose does not discuss them.
func cellHTML(c notebook.Cell, preamble bool) (string, error) {
	role, source := c.Metadata.NBGrader, string(c.Source)
	label, open := "Go", " open"
	switch {
	case role != nil && role.Grade, course.IsCheck(c):
		return "", nil
	case c.Type != notebook.Code:
		return string(markup.Render(markdown, source)), nil
	case preamble && strings.HasPrefix(source, "import ("):
		label, open = "Imports", ""
		if !onlyImports.MatchString(source) {
			label = "Imports and helpers"
		}
	case c.Metadata.Jupyter.Folded: // its first line is the label that Jupyter shows
		label, open = "The Go behind this derivation", ""
		_, source, _ = strings.Cut(source, "\n")
	case role != nil && role.Solution:
		label = "To complete"
	case role != nil:
		label = "Given"
	}
	out := fmt.Sprintf(`<details class="cell"%s><summary>%s</summary><pre><code class="language-go">%s</code></pre></details>`,
		open, label, html.EscapeString(source))
	if course.Mathematics(c) != "" && !slices.Contains(c.Metadata.Tags, course.TiedTag) {
		out = "" // its output is its text, typeset
	}
	for _, o := range c.Outputs {
		shown, err := outputHTML(o)
		if err != nil {
			return "", err
		}
		out += "\n" + `<div class="output">` + shown + "</div>"
	}
	return out + "\n", nil
}

func outputHTML(o notebook.Output) (string, error) {
	switch {
	case o.Type == "stream":
		return `<pre class="printed">` + html.EscapeString(string(o.Text)) + "</pre>", nil
	case o.As("text/html") != "":
		root, err := dom.Parse(o.As("text/html"))
		if err != nil {
			return "", err
		}
		markup.MarkFormulas(root)
		return dom.Inner(root), nil
	case o.As("text/markdown") != "":
		return string(markup.Render(markdown, o.As("text/markdown"))), nil
	case o.As("image/png") != "":
		return fmt.Sprintf(`<img src="%s" alt="A figure">`, markup.DataURI(markup.Decode(o.As("image/png")))), nil
	}
	return "", fmt.Errorf("the book shows printed text, PNG, HTML and Markdown, and this %s output is none of them", o.Type)
}
