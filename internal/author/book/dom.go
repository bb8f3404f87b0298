package book

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parse returns an element that holds the given HTML.
func parse(text string) (*html.Node, error) {
	root := element("div")
	nodes, err := html.ParseFragment(strings.NewReader(text), root)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, err
}

// inner returns the HTML inside n.
func inner(n *html.Node) string {
	var out strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&out, child) // a Builder cannot fail
	}
	return out.String()
}

// element makes an element from its tag and its attributes' names and values.
func element(tag string, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		set(n, pair[0], pair[1])
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// wrap puts wrapper in n's place, with n inside it.
func wrap(n, wrapper *html.Node) {
	n.Parent.InsertBefore(wrapper, n)
	n.Parent.RemoveChild(n)
	wrapper.AppendChild(n)
}

func is(n *html.Node, tags ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(get(n, "class")), class)
}

func get(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func set(n *html.Node, name, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

// formulaMark stands on each side of a formula in the text for searching.
const formulaMark = "\uE000"

// text returns the words inside n, with each formula's source between two marks.
func text(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var out strings.Builder
	for child := range n.ChildNodes() {
		out.WriteString(text(child))
	}
	switch {
	case hasClass(n, "math"):
		return formulaMark + out.String() + formulaMark
	case is(n, "td", "th", "div"):
		return out.String() + " "
	}
	return out.String()
}
