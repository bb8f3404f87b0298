package build

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// An Audit is what the checker made of some chapters' sources.
type Audit struct {
	Displayed, Inline []formula.Relation // a scheme's relations count as displayed
	Problems          []Finding          // each stops the build
	Warnings          []Finding          // LaTeX outside the formulas, and displays that no let block declares
	Excused           []Finding          // relations that are meant to fail, or to go unchecked
}

// A Finding is a remark on one line of a source.
type Finding struct {
	File    string
	Line    int
	Message string
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// AuditFormulas checks the chapters' mathematics. No relation may fail, and no
// displayed one below a let block may go unchecked, unless a comment on its row says that this is
// meant, and why. Then it must do as the comment says.
func AuditFormulas(chapters []*course.Chapter) *Audit {
	a := new(Audit)
	for _, chapter := range chapters {
		for _, p := range chapter.Passages() {
			for _, m := range p.Report.Mistakes {
				a.Problems = append(a.Problems, finding(p, m.Line, "%s", m.Message))
			}
			a.Warnings = append(a.Warnings, pasted(p)...)
			relations := p.Report.Relations
			for len(relations) > 0 {
				n := 1
				for n < len(relations) && relations[n].RowEnd == relations[0].RowEnd {
					n++
				}
				a.row(p, relations[:n])
				relations = relations[n:]
			}
			if p.Question != nil {
				a.workedAnswer(p)
			}
		}
	}
	return a
}

func finding(p course.Passage, line int, format string, args ...any) Finding {
	return Finding{p.File, p.Line + max(line, 1) - 1, fmt.Sprintf(format, args...)}
}

// intention reads "fails: as the source prints it", or "unchecked 2: two limits".
var intention = regexp.MustCompile(`^\s*(fails|unchecked)(?: (\d))?: *(\S.*)`)

// row judges the relations of one row against its comment.
func (a *Audit) row(p course.Passage, row []formula.Relation) {
	var (
		meant formula.Verdict
		count int
		why   string
	)
	if m := intention.FindStringSubmatch(row[0].Comment); m != nil {
		count, _ = strconv.Atoi(cmp.Or(m[2], "1")) // it is one digit
		meant, why = formula.Verdict(m[1]), m[3]
	}
	for _, rel := range row {
		displayed := rel.Display || p.Scheme
		if p.Tied && rel.Verdict == formula.Unchecked {
			continue // the kernel judges it
		}
		if displayed {
			a.Displayed = append(a.Displayed, rel)
		} else {
			a.Inline = append(a.Inline, rel)
		}
		text := ticks.TeX(rel)
		switch {
		case rel.Verdict == meant && count > 0:
			count--
			a.Excused = append(a.Excused, finding(p, rel.Line, "%s, as meant (%s): %s", meant, why, text))
		case rel.Verdict == formula.Fails:
			a.Problems = append(a.Problems, finding(p, rel.Line, "fails: %s\n\t%s", text, rel.Why))
		case rel.Verdict == formula.Unchecked && displayed && !p.Declared:
			a.Warnings = append(a.Warnings, finding(p, rel.Line, "unchecked, with no let block above it: %s", text))
		case rel.Verdict == formula.Unchecked && displayed && rel.Follows == 0:
			a.Problems = append(a.Problems, finding(p, rel.Line, "unchecked: %s\n\t%s\n\tIf that is meant, end the row with \"%% unchecked: why\".", text, rel.Why))
		}
	}
	if count > 0 {
		a.Problems = append(a.Problems, finding(p, row[0].Line, "this row is marked %q, but its verdicts are: %s", meant, ticks.Tally(row)))
	}
}

// workedAnswer requires that it reaches all that the question and its scheme name.
func (a *Audit) workedAnswer(p course.Passage) {
	for _, goal := range p.Report.Goals() {
		if !goal.Reached {
			a.Problems = append(a.Problems, finding(p, 1, "the worked answer does not reach %s", goal.Words))
		}
	}
	for i := range p.Question.Scheme {
		switch line, err := p.Question.Earned(i, p.Report); {
		case err != nil:
			a.Problems = append(a.Problems, finding(p, 1, "item %d of the scheme: %v", i+1, err))
		case line == 0 && p.Question.NamesResult(i):
			a.Problems = append(a.Problems, finding(p, 1, "the worked answer does not reach item %d of its scheme", i+1))
		}
	}
}
