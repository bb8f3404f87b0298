package course

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// A lesson's let blocks and derivations become folded code cells, so that a
// reader can change a line and run it. These tags mark them.
const (
	NotationTag   = "notation"
	DerivationTag = "derivation"
	TiedTag       = "tied" // a derivation that tests a formula against pkg
)

// Their first lines, which are all that Jupyter shows of them.
const (
	notationLabel   = "// The notation, as the checker reads it.\n"
	derivationLabel = "// The LaTeX of this derivation. Click to change a line, and run it.\n"
)

var (
	tiesFence    = regexp.MustCompile("(?s)\n*```go\n(.*?)\n```\\s*$")
	onlyFormulas = regexp.MustCompile(`(?s)^\s*(\$\$.+?\$\$\s*)+$`)
	command      = regexp.MustCompile("(?m)^[%!]|`")
	meantToFail  = regexp.MustCompile(`% fails\b`)
)

// prepare checks a lesson's let block or derivation, and parts a derivation from its ties.
func (b *block) prepare() error {
	if m := tiesFence.FindStringSubmatch(b.text); m != nil && b.kind == derivation {
		b.text, b.ties = strings.TrimSuffix(b.text, m[0]), m[1]
	}
	switch {
	case command.MatchString(b.text):
		return fmt.Errorf("%s: this block goes into a Go string, so no line may start with %% or !, or hold a backtick", b.at)
	case b.kind == derivation && !onlyFormulas.MatchString(b.text):
		return fmt.Errorf("%s: a derivation holds formulas between $$, and perhaps a go fence of ties after them", b.at)
	}
	return nil
}

func notationName(number int) string {
	if number == 0 {
		return `""`
	}
	return fmt.Sprintf("notation%d", number)
}

// notationCell declares a lesson's let block of the given number, with those before it, and shows its table.
func notationCell(id string, b block, number int) notebook.Cell {
	earlier := ""
	if number > 1 {
		earlier = notationName(number-1) + " + "
	}
	return foldedCell(id, notationLabel+fmt.Sprintf("const %s = %s`\n%s\n`\n\n%%%%\nshow.Notation(%[1]s)",
		notationName(number), earlier, b.text), NotationTag)
}

// derivationCell checks a derivation against the lesson's first lets let blocks.
func derivationCell(id string, b block, lets int) notebook.Cell {
	tags, ties := []string{DerivationTag}, ""
	if meantToFail.MatchString(b.text) {
		tags = append(tags, FailsTag)
	}
	if b.ties != "" {
		tags, ties = append(tags, TiedTag), ",\n\t"+strings.ReplaceAll(b.ties, "\n", "\n\t")+"\n"
	}
	return foldedCell(id, derivationLabel+fmt.Sprintf("%%%%\nshow.Derive(%s, `\n%s\n`%s)",
		notationName(lets), forReaders(b.text), ties), tags...)
}

func foldedCell(id, source string, tags ...string) notebook.Cell {
	c := newCell(notebook.Code, id, source)
	c.Metadata.Tags, c.Metadata.Jupyter.Folded = tags, true
	return c
}

// Mathematics returns the Markdown inside a lesson's cell of notation or
// derivation, on the lines that it has there. For any other cell it returns "".
func Mathematics(c notebook.Cell) string {
	if !strings.HasPrefix(string(c.Source), notationLabel) && !strings.HasPrefix(string(c.Source), derivationLabel) {
		return ""
	}
	before, rest, _ := strings.Cut(string(c.Source), "`")
	text, _, _ := strings.Cut(rest, "`")
	return strings.Repeat("\n", strings.Count(before, "\n")) + text
}

// notationTable returns what a student sees of some let blocks.
func notationTable(lets string) string {
	var all formula.Let
	for _, let := range formula.Lets(lets) {
		all.Items = append(all.Items, let.Items...)
	}
	return strings.TrimSpace(ticks.Table(all))
}
