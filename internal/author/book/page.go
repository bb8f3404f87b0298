package book

import (
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/notebook"
)

// A section is a heading and what follows it, up to the next.
type section struct {
	ID      string
	Level   string // the heading's tag
	Heading template.HTML

	entry entry
}

// fill gives the page the notebook's title, sections and body, and adds its figures to the site.
func (p *page) fill(notebookCells []notebook.Cell, site Site) error {
	var cells strings.Builder
	preamble := true
	for _, c := range notebookCells {
		preamble = preamble && !strings.HasPrefix(string(c.Source), "##")
		shown, err := cellHTML(c, preamble)
		if err != nil {
			return fmt.Errorf("cell %s: %w", c.ID, err)
		}
		if i := slices.IndexFunc(p.results, func(r course.Result) bool { return r.Cell == c.ID }); i >= 0 {
			shown = `<div class="result">` + string(markup.Render(markdown, p.results[i].Name)) + "</div>" + shown
		}
		if course.Mathematics(c) != "" { // the notation and the index of results link here
			shown = fmt.Sprintf(`<div id="%s">%s</div>`, anchor(c.ID), shown)
		}
		cells.WriteString(shown)
	}
	root, err := dom.Parse(cells.String())
	if err != nil {
		return err
	}
	title := root.FirstChild
	if title == nil || !dom.Is(title, "h1") {
		return errors.New("the notebook does not start with its heading")
	}
	p.Title, p.Subtitle, _ = strings.Cut(text(title), ": ")
	p.readSections(root)
	root.RemoveChild(title)

	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case dom.Is(n, "p") && p.Opening == "":
			p.Opening = quote(n)
		case dom.Is(n, "a"):
			err = p.relink(n)
		case dom.Is(n, "img") && !strings.HasPrefix(dom.Get(n, "src"), "data:"):
			err = p.copyPicture(n, site)
		case dom.Is(n, "img"):
			err = site.addFigure(n)
		case dom.Is(n, "table"):
			dom.Wrap(n, dom.Element("div", "class", "scroll"))
		case dom.Is(n, "th") && strings.TrimSpace(text(n)) == "":
			n.Data = "td" // a table's blank corner heads nothing
		case dom.HasClass(n, "math") && dom.Is(n.Parent, "th") && n.PrevSibling == nil && n.NextSibling == nil:
			dom.Set(n, "role", "math") // a column is announced by its heading's text, and MathML has none
			dom.Set(n, "aria-label", strings.Trim(text(n), formulaMark))
		case dom.Is(n, "td") && !strings.Contains(strings.TrimSpace(text(n)), " "):
			dom.Set(n, "class", "whole") // or "(a)(ii)" would take two lines
		case dom.Is(n, "code") && dom.HasClass(n, "language-go"):
			if !dom.HasClass(n.Parent.Parent, "cell") && !p.IsSheet {
				foldListing(n.Parent)
			}
			err = highlight(n)
		}
		if err != nil {
			return err
		}
	}
	p.Body = template.HTML(dom.Inner(root))
	return nil
}

var markedFormula = regexp.MustCompile(`(?s)` + formulaMark + `(.*?)` + formulaMark)

// quote returns n's words and formulas for another page, where its links would not hold.
func quote(n *html.Node) template.HTML {
	return template.HTML(markedFormula.ReplaceAllString(html.EscapeString(text(n)), `<span class="math">$1</span>`))
}

// foldListing lets Go that is shown in the prose, or as an output, fold as a cell does.
func foldListing(pre *html.Node) {
	label := dom.Element("summary")
	label.AppendChild(dom.Text("Listing"))
	dom.Wrap(pre, dom.Element("details", "class", "cell", "open", ""))
	pre.Parent.InsertBefore(label, pre)
}

// readSections gives each heading an id, and collects the text under it.
func (p *page) readSections(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if dom.Is(n, "h1", "h2", "h3") {
			id := anchor(text(n))
			for k := 2; slices.ContainsFunc(p.Sections, func(s *section) bool { return s.ID == id }); k++ {
				id = anchor(text(n)) + "-" + strconv.Itoa(k)
			}
			dom.Set(n, "id", id)
			if n.Data == "h3" && !p.divided { // no level may be skipped
				n.Data = "h2"
			} else if n.Data == "h2" {
				p.divided = true
			}
			p.Sections = append(p.Sections, &section{ID: id, Level: n.Data, Heading: quote(n), entry: entry{Heading: searchable(text(n))}})
		} else if !p.Sections[len(p.Sections)-1].entry.read(n) {
			p.readSections(n)
		}
	}
}
