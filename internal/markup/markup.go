// Package markup turns a notebook's Markdown, with its mathematics, into HTML
// that needs no network. The mathematics is what JupyterLab would show.
package markup

import (
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cribbook/crib/internal/markup/dom"
)

// Render converts trusted Markdown with md. Each formula becomes a span of
// class "math" that holds its source, for typeset to find.
func Render(md goldmark.Markdown, text string) template.HTML {
	root, err := dom.Parse(convert(md, text))
	if err != nil {
		return verbatim(text)
	}
	MarkFormulas(root)
	return contents(root)
}

var plain = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))

// Course renders a question, a worked answer or a line of a mark scheme.
func Course(text string) template.HTML { return Render(plain, text) }

var (
	placeholder = regexp.MustCompile(`@@(\d+)@@`)
	newlines    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// convert returns Markdown as HTML in which the formulas stand as they were typed.
func convert(md goldmark.Markdown, text string) string {
	var lifted []string
	hold := func(piece string) string {
		lifted = append(lifted, piece)
		return "@@" + strconv.Itoa(len(lifted)-1) + "@@"
	}
	var source, out strings.Builder
	text, at := newlines.Replace(text), 0
	for _, s := range lift(text) {
		piece := text[s.start:s.end]
		if bracketed(piece) {
			piece = piece[1:len(piece)-2] + piece[len(piece)-1:]
		}
		source.WriteString(placeholder.ReplaceAllStringFunc(text[at:s.start], hold) + hold(piece))
		at = s.end
	}
	source.WriteString(placeholder.ReplaceAllStringFunc(text[at:], hold))
	_ = md.Convert([]byte(source.String()), &out) // only the writer can fail, and this one cannot
	return placeholder.ReplaceAllStringFunc(out.String(), func(p string) string {
		// Character references can spell a placeholder, so each piece goes back only once.
		if i, err := strconv.Atoi(strings.Trim(p, "@")); err == nil && i < len(lifted) && lifted[i] != "" {
			p, lifted[i] = html.EscapeString(lifted[i]), ""
		}
		return p
	})
}

// ignoreClass keeps MathJax out of an element.
const ignoreClass = "mathjax_ignore"

var passedOver = []atom.Atom{atom.Script, atom.Noscript, atom.Style, atom.Textarea, atom.Pre, atom.Code, atom.Annotation, atom.AnnotationXml}

// MarkFormulas puts each formula under parent into a span of class "math".
func MarkFormulas(parent *html.Node) {
	if slices.Contains(passedOver, parent.DataAtom) || dom.HasClass(parent, ignoreClass) {
		return
	}
	var run strings.Builder // neighbouring text, with a carriage return for each <br>
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type == html.TextNode:
			run.WriteString(newlines.Replace(n.Data))
			parent.RemoveChild(n)
		case n.DataAtom == atom.Br:
			run.WriteByte('\r')
			parent.RemoveChild(n)
		default:
			insertRun(parent, n, run.String())
			run.Reset()
			MarkFormulas(n)
		}
	}
	insertRun(parent, nil, run.String())
}

// insertRun puts a run of text back before next, with its formulas marked.
func insertRun(parent, next *html.Node, run string) {
	formulas, escapes := scan(run)
	prose := func(from, to int) {
		var text strings.Builder
		for ; len(escapes) > 0 && escapes[0] < to; escapes = escapes[1:] {
			text.WriteString(run[from:escapes[0]])
			from = escapes[0] + 1
		}
		for i, line := range strings.Split(text.String()+run[from:to], "\r") {
			if i > 0 {
				parent.InsertBefore(dom.Element("br"), next)
			}
			if line != "" {
				parent.InsertBefore(dom.Text(line), next)
			}
		}
	}
	at := 0
	for _, f := range formulas {
		prose(at, f.Start)
		math := dom.Element("span", "class", "math")
		if f.Display {
			dom.Set(math, "data-display", "")
		}
		math.AppendChild(dom.Text(newlines.Replace(f.TeX)))
		parent.InsertBefore(math, next)
		at = f.End
	}
	prose(at, len(run))
}

func contents(root *html.Node) template.HTML { return template.HTML(dom.Inner(root)) }

func verbatim(text string) template.HTML {
	return template.HTML("<pre>" + html.EscapeString(text) + "</pre>")
}
