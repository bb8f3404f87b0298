package judge

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/page"
)

// carryOn gives a statement that starts with a sign the end of the chain before it.
// Formulas on lines of their own are rows of one chain, and a reason may stand between two rows.
func (j *judge) carryOn(st *statement) {
	passed := false // over a relation that is no reason
	for i := len(j.statements) - 1; i >= max(0, len(j.statements)-6); i-- {
		earlier := j.statements[i]
		if len(earlier.Members) == 0 {
			return
		}
		if j.opensLine(st.block) && j.isReason(i) {
			continue
		}
		between := j.page.Text[min(earlier.block.End, st.block.Start):st.block.Start]
		_, below, broken := strings.Cut(between, "\n")
		adjacent := len(between) < 80 && strings.Trim(between, " \t\r\n\\") == ""
		displayed := st.block.Display && earlier.block.Display
		row := broken && !earlier.Aside && j.opensLine(st.block) &&
			(j.opensLine(earlier.block) || !passed && len(earlier.Signs) > 0 && strings.TrimSpace(below) == "")
		if !adjacent && !displayed && !row || earlier.Aside && st.block.Display {
			passed = passed || len(earlier.Signs) > 0
			continue
		}
		st.Members = slices.Clone(st.Members)
		st.Members[0], st.head, st.earlier = earlier.Members[len(earlier.Members)-1], earlier.head, earlier
		// In "the second term = …" the words are the left side.
		words := wordsOf(below)
		named := !strings.HasSuffix(strings.TrimSpace(below), ":") && (anyListed("integral sum is equals", lastOf(words, 1)) ||
			anyListed("term part piece side first second latter former total numerator denominator lhs rhs", words))
		st.Unsure = st.Unsure || len(between) > 200 || named || passed && !displayed
		return
	}
}

// opensLine reports whether a formula is displayed, or is the first thing on its line.
func (j *judge) opensLine(b *page.Block) bool {
	before := strings.TrimRight(j.page.Text[:b.Start], " \t")
	return b.Display || before == "" || strings.HasSuffix(before, "\n")
}

// isReason reports whether the ith statement is in a remark on the one before it, as in "(by the definition of $r$)".
func (j *judge) isReason(i int) bool {
	for first := max(0, i-4); i > first && !j.opensLine(j.statements[i].block); i-- {
		b := j.statements[i].block
		lead := strings.TrimSpace(b.Before)
		if j.statements[i-1].block == b || lead == "and" {
			continue
		}
		words := lastOf(wordsOf(lead), 5)
		return strings.LastIndex(lead, "(") > strings.LastIndex(lead, ")") ||
			!strings.HasSuffix(lead, ",") && anyListed("by using since because from", words) && !anyListed("we get gives have obtain then "+concludingWords, words) &&
				(len(j.statements[i].Signs) > 0 || anyListed("of", lastOf(words, 1)))
	}
	return false
}
