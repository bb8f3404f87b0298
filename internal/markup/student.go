package markup

import (
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/notebook"
)

// MaxFormatted is the length past which a student's text is shown unformatted,
// since Markdown can take quadratic time. Pasted images do not count.
const MaxFormatted = 50_000

// Attachments are a cell's pasted files: name → MIME type → base64.
type Attachments = map[string]map[string]notebook.Text

// Student renders a text that stands alone, as [Inert.Markdown] does, in a [Scope] of its own.
func Student(text string, attachments Attachments) template.HTML {
	return Scope(nil, new(Inert).Markdown(text, attachments))
}

// Scope wraps one student's work. Its formulas know the given macros and each
// other's, and nothing that they define gets out.
func Scope(macros []string, work template.HTML) template.HTML {
	var out strings.Builder
	for _, tex := range macros {
		out.WriteString(`<span class="macro" hidden>` + html.EscapeString(tex) + "</span>")
	}
	return `<div class="student">` + template.HTML(out.String()) + work + "</div>"
}

// Inert renders a student's work as HTML that runs nothing and fetches nothing.
type Inert struct {
	// Linked, if set, returns as a data URI the picture at an address in a cell, or "" if there is none.
	Linked func(address string) string
	// MaxPictures, if set, bounds the bytes of all the pictures rendered. A note stands for each of the rest.
	MaxPictures int
	// Missing gathers the addresses of pictures that could not be shown.
	Missing []string

	pictureBytes int
}

// The HTML that this passes on is made inert afterwards.
var withHTML = goldmark.New(
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

var inlinePicture = regexp.MustCompile(`data:` + pictureTypes + `;base64,[A-Za-z0-9+/=]+`)

// Markdown renders a text cell. Tags that only format text take effect. Other
// tags, and links, come out as text.
func (in *Inert) Markdown(text string, attachments Attachments) template.HTML {
	c := in.cleaner()
	for name, forms := range attachments {
		c.pasted[name] = Pasted(forms)
	}
	text = inlinePicture.ReplaceAllStringFunc(text, func(uri string) string {
		name := fmt.Sprintf("inline-%d", len(c.pasted))
		c.pasted[name] = uri
		return "attachment:" + name
	})
	page := verbatim(text)
	if len(text) <= MaxFormatted {
		if clean, err := c.clean(escapeOddTags(convert(withHTML, text))); err == nil {
			page = clean
		}
	}
	// A picture that the text never shows is still part of the answer.
	rest := dom.Element("div")
	for _, name := range slices.Sorted(maps.Keys(c.pasted)) {
		if address := "attachment:" + name; !c.shown[address] {
			p := dom.Element("p")
			p.AppendChild(c.picture(address))
			rest.AppendChild(p)
		}
	}
	return page + contents(rest)
}

// picture returns the picture at an address, or a note that says why not.
func (c *cleaner) picture(address string) *html.Node {
	name, pasted := strings.CutPrefix(address, "attachment:")
	if decoded, err := url.PathUnescape(name); err == nil && c.pasted[name] == "" {
		name = decoded
	}
	if pasted {
		address = "attachment:" + name
	}
	if c.shown[address] {
		return note("the picture %.200s again", name)
	}
	c.shown[address] = true
	var uri string
	switch {
	case pasted:
		uri = c.pasted[name]
	case pictureURI.MatchString(address):
		uri = address
	case c.Linked != nil:
		uri = c.Linked(address)
	}
	if uri == "" {
		c.Missing = append(c.Missing, fmt.Sprintf("%.200s", name))
		return note("a picture that cannot be shown: %.200s", name)
	}
	return c.image(uri)
}

func (in *Inert) image(uri string) *html.Node {
	if in.MaxPictures > 0 && in.pictureBytes+len(uri) > in.MaxPictures {
		return note("a picture, left out to keep this page small")
	}
	in.pictureBytes += len(uri)
	return dom.Element("img", "alt", "the student's picture", "src", uri)
}

func note(format string, args ...any) *html.Node {
	n := dom.Element("em", "class", "absent "+ignoreClass)
	n.AppendChild(dom.Text("[" + fmt.Sprintf(format, args...) + "]"))
	return n
}
