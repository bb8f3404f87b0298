// Package dom has the few operations on trees of HTML that rendering needs.
package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Parse returns an element that holds the given HTML. It fails if that is nested too deeply.
func Parse(text string) (*html.Node, error) {
	root := Element("div")
	nodes, err := html.ParseFragment(strings.NewReader(text), root)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, err
}

// Inner returns the HTML inside n.
func Inner(n *html.Node) string {
	var out strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&out, child) // a Builder cannot fail
	}
	return out.String()
}

// Element makes an element from its tag and its attributes' names and values.
func Element(tag string, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		Set(n, pair[0], pair[1])
	}
	return n
}

// Text makes a node of text.
func Text(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// Wrap puts wrapper in n's place, with n inside it.
func Wrap(n, wrapper *html.Node) {
	n.Parent.InsertBefore(wrapper, n)
	n.Parent.RemoveChild(n)
	wrapper.AppendChild(n)
}

// Is reports whether n is an element with one of the tags.
func Is(n *html.Node, tags ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

// HasClass reports whether n is of the class.
func HasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(Get(n, "class")), class)
}

// Get returns the value of an attribute, or "".
func Get(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Set gives an attribute a value.
func Set(n *html.Node, name, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}
