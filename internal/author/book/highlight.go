package book

import (
	"fmt"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"golang.org/x/net/html"
)

var (
	goLexer   = chroma.Coalesce(lexers.Get("go"))
	formatter = chromahtml.New(chromahtml.WithClasses(true), chromahtml.PreventSurroundingPre(true))
)

// highlight gives the tokens of some Go the classes that book.css colours.
// Each line records its depth, so that it can wrap with a hanging indent.
func highlight(code *html.Node) error {
	tokens, err := chroma.Tokenise(goLexer, nil, text(code))
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, line := range chroma.SplitTokensIntoLines(tokens) {
		source := chroma.Stringify(line...)
		fmt.Fprintf(&out, `<span class="line" style="--tabs:%d">`, len(source)-len(strings.TrimLeft(source, "\t")))
		if err := formatter.Format(&out, styles.Fallback, chroma.Literator(line...)); err != nil {
			return err
		}
		out.WriteString("</span>")
	}
	for code.FirstChild != nil {
		code.RemoveChild(code.FirstChild)
	}
	code.AppendChild(&html.Node{Type: html.RawNode, Data: out.String()})
	return nil
}
