package markup

import (
	"fmt"
	"html"
	"html/template"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/cribbook/crib/internal/notebook"
)

// MaxFormatted is the length past which a student's text is shown unformatted,
// since Markdown can take quadratic time. Pasted images do not count.
const MaxFormatted = 50_000

var (
	picture       = regexp.MustCompile(`^data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=\s]+$`)
	inlinePicture = regexp.MustCompile(`data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+`)
)

// Attachments are a cell's pasted files: name → MIME type → base64.
type Attachments = map[string]map[string]notebook.Text

// Student renders what a student wrote. HTML and links come out as text, and
// the only images are the pictures pasted into the cell.
func Student(text string, attachments Attachments) template.HTML {
	r := &inert{pictures: map[string]string{}, shown: map[string]bool{}}
	for name, forms := range attachments {
		r.pictures[name] = ""
		for _, mime := range slices.Sorted(maps.Keys(forms)) {
			if uri := "data:" + mime + ";base64," + string(forms[mime]); picture.MatchString(uri) {
				r.pictures[name] = uri
			}
		}
	}
	text = inlinePicture.ReplaceAllStringFunc(text, func(uri string) string {
		name := fmt.Sprintf("inline-%d", len(r.pictures))
		r.pictures[name] = uri
		return "attachment:" + name
	})

	var page string
	if len(text) > MaxFormatted {
		page = "<pre>" + html.EscapeString(text) + "</pre>"
	} else {
		page = string(Render(goldmark.New(
			goldmark.WithParser(parserWithoutHTML()),
			goldmark.WithExtensions(extension.Table, extension.Strikethrough),
			goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(r, 1))),
		), text))
	}
	// A picture that the text never shows, or shows through HTML, is still part of the answer.
	var rest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.pictures)) {
		if !r.shown[name] {
			rest.WriteString("<p>" + r.image("attachment:"+name) + "</p>")
		}
	}
	return template.HTML(page + rest.String())
}

func parserWithoutHTML() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
			return p.Value == parser.NewHTMLBlockParser()
		})...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
			return p.Value == parser.NewRawHTMLParser() || p.Value == parser.NewAutoLinkParser()
		})...),
	)
}

// inert renders the two kinds of node that could reach outside the page.
type inert struct {
	pictures map[string]string // attachment's name → data URI, or "" if it is no picture
	shown    map[string]bool
}

func (r *inert) RegisterFuncs(reg renderer.NodeRendererFuncRegisterer) {
	reg.Register(ast.KindLink, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			return ast.WalkContinue, w.WriteByte('[')
		}
		_, err := w.WriteString("](" + html.EscapeString(string(n.(*ast.Link).Destination)) + ")")
		return ast.WalkContinue, err
	})
	reg.Register(ast.KindImage, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		_, err := w.WriteString(r.image(string(n.(*ast.Image).Destination)))
		return ast.WalkSkipChildren, err
	})
}

func (r *inert) image(address string) string {
	name := strings.TrimPrefix(address, "attachment:")
	if decoded, err := url.PathUnescape(name); err == nil && r.pictures[name] == "" {
		name = decoded
	}
	again := r.shown[name]
	r.shown[name] = true
	switch {
	case r.pictures[name] == "":
		return "<em>[not a picture pasted into the notebook: " + html.EscapeString(name) + "]</em>"
	case again:
		return "<em>[the picture " + html.EscapeString(name) + " again]</em>"
	}
	return `<img alt="a picture pasted by the student" src="` + r.pictures[name] + `">`
}
