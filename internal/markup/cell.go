package markup

import (
	"fmt"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/notebook"
)

// maxPrinted is how much of a code cell, or of one output's text, is shown.
const maxPrinted = 100_000

// Cell renders any cell, with its outputs.
func (in *Inert) Cell(c notebook.Cell) template.HTML {
	if c.Type == notebook.Markdown {
		return in.Markdown(string(c.Source), c.Attachments)
	}
	var out strings.Builder
	out.WriteString(string(printed(string(c.Source)) + in.Markdown("", c.Attachments)))
	for _, o := range c.Outputs {
		out.WriteString(`<div class="output">` + string(in.output(o)) + "</div>")
	}
	return template.HTML(out.String())
}

func (in *Inert) output(o notebook.Output) template.HTML {
	switch o.Type {
	case "stream":
		return printed(string(o.Text))
	case "error":
		return printed(strings.Join(append([]string{o.ErrorName + ": " + o.ErrorText}, o.Traceback...), "\n"))
	}
	holder, forms := dom.Element("div"), slices.Sorted(maps.Keys(o.Data))
	for _, mime := range forms {
		if !pictureType.MatchString(mime) {
			continue
		}
		if uri := DataURI(Decode(o.As(mime))); uri != "" {
			holder.AppendChild(in.image(uri))
			return contents(holder)
		}
	}
	if source := o.As("text/html"); source != "" {
		if page, err := in.cleaner().clean(source); err == nil {
			return page
		}
	}
	if text := o.As("text/markdown") + o.As("text/latex"); text != "" {
		return in.Markdown(text, nil)
	}
	if text := o.As("text/plain"); text != "" || len(forms) == 0 {
		return printed(text)
	}
	holder.AppendChild(note("an output that cannot be shown: %.200s", strings.Join(forms, ", ")))
	return contents(holder)
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func printed(text string) template.HTML {
	if over := len(text) - maxPrinted; over > 0 {
		text = strings.ToValidUTF8(text[:maxPrinted], "") + fmt.Sprintf("\n[and %d more bytes]", over)
	}
	return verbatim(colourCode.ReplaceAllString(text, ""))
}
