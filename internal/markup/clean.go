package markup

import (
	"html/template"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cribbook/crib/internal/markup/dom"
)

var (
	// formatting lists the tags that are kept.
	formatting = strings.Fields(`b big blockquote br caption center code dd del details div dl dt em figcaption figure font
		h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre s small span strike strong sub summary sup
		table tbody td tfoot th thead tr tt u ul`)
	// usual lists the attributes that show a tag to be meant as one, unlike the "<b and c>" of "a<b and c>d".
	usual = strings.Fields(`align alt border cellpadding cellspacing class color colspan face height href id name open
		rel rowspan size src start style target title type valign width`)
	// keptAttribute matches the only attributes that reach the page.
	keptAttribute = regexp.MustCompile(`^(?:(?:colspan|rowspan|start)=\d{1,3}|align=(?:left|center|right))$`)
)

// escapeOddTags turns into text every tag that a cleaner would drop, and every
// comment, so that none of what a student typed is hidden.
func escapeOddTags(fragment string) string {
	var out strings.Builder
	for z := html.NewTokenizer(strings.NewReader(fragment)); ; z.NextIsNotRawText() {
		kind, raw := z.Next(), string(z.Raw())
		t := z.Token()
		known := t.Data == "a" || t.Data == "img" || slices.Contains(formatting, t.Data)
		odd := slices.ContainsFunc(t.Attr, func(a html.Attribute) bool { return !slices.Contains(usual, a.Key) })
		switch {
		case kind == html.ErrorToken:
			return out.String() + asText.Replace(raw)
		case kind == html.TextToken, kind != html.CommentToken && kind != html.DoctypeToken && known && !odd, t.Data == "img" && kind != html.CommentToken:
			out.WriteString(raw)
		default:
			out.WriteString(asText.Replace(raw))
		}
	}
}

// asText leaves character references alone, since Markdown has written some.
var asText = strings.NewReplacer("<", "&lt;", ">", "&gt;")

// A cleaner copies what is harmless of one cell's HTML into a new tree.
type cleaner struct {
	*Inert
	pasted map[string]string // attachment's name → data URI, or "" if it is no picture
	shown  map[string]bool   // by address
}

func (in *Inert) cleaner() *cleaner { return &cleaner{in, map[string]string{}, map[string]bool{}} }

func (c *cleaner) clean(fragment string) (template.HTML, error) {
	from, err := dom.Parse(fragment)
	if err != nil {
		return "", err
	}
	to := dom.Element("div")
	c.copyChildren(to, from)
	MarkFormulas(to)
	return contents(to), nil
}

func (c *cleaner) copyChildren(to, from *html.Node) {
	for n := range from.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			to.AppendChild(dom.Text(n.Data))
		case n.Type != html.ElementNode, n.DataAtom == atom.Script, n.DataAtom == atom.Style:
		case n.DataAtom == atom.Img:
			to.AppendChild(c.picture(dom.Get(n, "src")))
		case n.DataAtom == atom.Svg:
			to.AppendChild(c.image(drawing(n)))
		case n.DataAtom == atom.A && dom.Get(n, "href") != "":
			label, address := dom.Element("span"), dom.Element("span", "class", ignoreClass)
			label.AppendChild(dom.Text("["))
			c.copyChildren(label, n)
			address.AppendChild(dom.Text("](" + dom.Get(n, "href") + ")"))
			to.AppendChild(label)
			to.AppendChild(address)
		case slices.Contains(formatting, n.Data) && n.Namespace == "":
			kept := bare(n)
			c.copyChildren(kept, n)
			to.AppendChild(kept)
		default:
			c.copyChildren(to, n)
		}
	}
}

// bare returns an empty element like n, with only the attributes that are kept.
func bare(n *html.Node) *html.Node {
	e := dom.Element(n.Data)
	for _, a := range n.Attr {
		if keptAttribute.MatchString(a.Key + "=" + a.Val) {
			dom.Set(e, a.Key, a.Val)
		}
	}
	if dom.HasClass(n, ignoreClass) {
		dom.Set(e, "class", ignoreClass)
	}
	if n.DataAtom == atom.Details {
		dom.Set(e, "open", "")
	}
	return e
}

// drawing returns an <svg> element as a picture of its own.
func drawing(svg *html.Node) string {
	svg.Attr = append(slices.DeleteFunc(svg.Attr, func(a html.Attribute) bool { return a.Key == "xmlns" || a.Key == "xlink" || a.Key == "xmlns:xlink" }),
		html.Attribute{Key: "xmlns", Val: "http://www.w3.org/2000/svg"}, html.Attribute{Key: "xmlns:xlink", Val: "http://www.w3.org/1999/xlink"})
	var out strings.Builder
	_ = html.Render(&out, svg) // at worst the picture is cut short
	return dataURI(svgType, []byte(out.String()))
}
