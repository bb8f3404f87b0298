package show

import (
	"regexp"

	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// Notation displays the last of the let blocks in lets, as a table.
func Notation(lets string) {
	report := formula.Scope{}.Check(lets)
	for _, m := range report.Mistakes {
		require(false, "Notation: %s", m.Message)
	}
	require(len(report.Lets) > 0, "Notation: the text has no let block")
	if table := ticks.Table(report.Lets[len(report.Lets)-1]); table != "" {
		displayMarkdown(closeUp(table), table)
	}
}

var qualifiedName = regexp.MustCompile(`(\\mathtt\{[\w.]+)\.(\w+\})`)

// closeUp removes the space that TeX puts after the dot in a name from Go.
func closeUp(tex string) string { return qualifiedName.ReplaceAllString(tex, "$1{.}$2") }
