package book

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/markup/dom"
)

// In the text for searching, formulaMark stands on each side of a formula, and wordsMark between its source and its words.
const (
	formulaMark = "\uE000"
	wordsMark   = "\uE001"
)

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
	case dom.HasClass(n, "math"):
		return formulaMark + out.String() + formulaMark
	case dom.Is(n, "td", "th", "div"):
		return out.String() + " "
	}
	return out.String()
}
