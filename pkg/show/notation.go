package show

import (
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
		displayMarkdown(table, table)
	}
}
