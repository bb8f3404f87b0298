package book

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
)

// The notebooks are the course's own, so their HTML is trusted: hints are made of it.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Typographer),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

var (
	onlyImports = regexp.MustCompile(`^import \([^)]*\)\s*$`)
	formula     = regexp.MustCompile(`(?s)\$\$(.+?)\$\$|\$((?:[^$\\]|\\.)+)\$`)
)

// cellHTML returns a cell and its outputs. It leaves out what only serves for
// marking: the place for a written answer, and the call of a check. Imports
// are folded in the preamble, where the prose does not discuss them.
func cellHTML(c notebook.Cell, preamble bool) (string, error) {
	role, source := c.Metadata.NBGrader, string(c.Source)
	label, open := "Go", " open"
	switch {
	case role != nil && role.Grade:
		return "", nil
	case c.Type != notebook.Code:
		return string(markup.Render(markdown, source)), nil
	case preamble && strings.HasPrefix(source, "import ("):
		label, open = "Imports", ""
		if !onlyImports.MatchString(source) {
			label = "Imports and helpers"
		}
	case c.Metadata.Jupyter.Folded: // its first line is the label that Jupyter shows
		label, open = "The Go that checks this derivation", ""
		_, source, _ = strings.Cut(source, "\n")
	case role != nil && role.Solution:
		label = "To complete"
	case role != nil:
		label = "Given"
	}
	class := "cell"
	if role == nil && open != "" {
		class += " optional" // "Hide code" folds it
	}
	out := fmt.Sprintf(`<details class="%s"%s><summary>%s</summary><pre><code class="language-go">%s</code></pre></details>`,
		class, open, label, html.EscapeString(source))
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
		root, err := parse(o.As("text/html"))
		if err != nil {
			return "", err
		}
		markFormulas(root)
		return inner(root), nil
	case o.As("text/markdown") != "":
		return string(markup.Render(markdown, o.As("text/markdown"))), nil
	}
	return "", fmt.Errorf("the book shows printed text, HTML and Markdown, and this %s output is none of them", o.Type)
}

// markFormulas puts what lies between dollar signs into the spans that
// markup.Render would make. It passes over what Jupyter's MathJax passes over.
func markFormulas(parent *html.Node) {
	if is(parent, "pre", "code", "script", "style") || hasClass(parent, "mathjax_ignore") {
		return
	}
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.TextNode {
			markFormulas(n)
			continue
		}
		for m := formula.FindStringSubmatch(n.Data); m != nil; m = formula.FindStringSubmatch(n.Data) {
			before, after, _ := strings.Cut(n.Data, m[0])
			span := element("span", "class", "math")
			if m[1] != "" {
				set(span, "data-display", "")
			}
			span.AppendChild(textNode(m[1] + m[2]))
			parent.InsertBefore(textNode(before), n)
			parent.InsertBefore(span, n)
			n.Data = after
		}
	}
}
