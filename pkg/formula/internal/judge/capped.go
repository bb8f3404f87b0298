package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
)

// capping lists the ways to say, in mathematics or in prose, that NAME counts only up to 1.
// A ~ stands for brackets, spaces and a logarithm.
var capping = strings.Join([]string{
	`min(imum of)?~([01]~(and)?~)?NAME`,
	`(wedge|land|∧)~NAME`,
	`NAME.{0,16}(wedge|land|∧)`,
	`\b[uU]~(<|≤|\\leq?|\\lt)~NAME`,
	`NAME.{0,16}(>|≥|\\geq?|\\gt|exceeds|(greater|more|larger|bigger) than|above)~(1|one|[uU])\b`,
	`\b(cap|capp\w+|truncat\w+|clip\w*)\b`,
}, "|")

// capReach is how many bytes from a ratio its cap may stand.
const capReach = 600

// cappedElsewhere reports whether a claim gives a probability's name to a ratio that
// the writer caps at 1 nearby, and is true once the ratio is capped.
func (c *chain) cappedElsewhere(t *trial, rec record) bool {
	name, limit := t.left, 1.0
	if t.l.Op == expr.Func && len(name) > 1 && (name[0].Text == "log" || name[0].Text == "ln") {
		name, limit = name[1:], 0
	}
	if t.sign != "=" || !c.first() || limit == 1 && t.l.Root() == nil {
		return false
	}
	spelt, _, _ := strings.Cut(strings.TrimPrefix(c.source(name[:1]), `\`), "_")
	pattern := strings.NewReplacer("~", `(\W|left|[bB]igg?l?|log|ln)*`,
		"NAME", "("+regexp.QuoteMeta(spelt)+"|"+regexp.QuoteMeta(name[0].Text)+")").Replace(capping)
	text, block := c.page.Text, c.st.block
	// A name that is not UTF-8 makes no pattern, and is capped nowhere.
	if said, _ := regexp.MatchString(pattern, text[max(0, block.Start-capReach):min(len(text), block.End+capReach)]); !said {
		return false
	}
	return slices.ContainsFunc(rec.trials, func(tried *trial) bool {
		return tried.status == differs && tried.agreesWith(tried.l, expr.Named(expr.Func, "min", expr.Number(limit), tried.r))
	})
}
