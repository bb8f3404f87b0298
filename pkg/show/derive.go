package show

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// A Supply gives a symbol of a derivation its meaning from Go.
type Supply func(formula.Scope) (formula.Scope, error)

// Tie makes name, which is LaTeX, stand for the Go function f, so that a line
// can test a formula against its implementation. See [formula.Scope.Supply].
func Tie(name string, f any, args ...string) Supply {
	return func(s formula.Scope) (formula.Scope, error) { return s.Supply(name, f, args...) }
}

// Derive checks a derivation as it is written, and displays its numbered lines
// with their verdicts. The symbols are those of the let blocks in lets. The
// derivation is one or more formulas between $$, whose rows may end with a
// reason, as in && \text{the chain rule}.
func Derive(lets, derivation string, ties ...Supply) {
	scope := formula.Scope{}.Check(lets).Scope
	for _, tie := range ties {
		scope = Must(tie(scope))
	}
	report := scope.Check(derivation)
	var rich, plain strings.Builder
	number := 0
	for _, r := range rowsOf(derivation) {
		var here []formula.Relation
		for _, rel := range report.Relations {
			if r.start <= rel.At.Start && rel.At.Start < r.end {
				here = append(here, rel)
			}
		}
		s := step{tex: r.tex, why: r.reason, indented: r.continues}
		if len(here) > 0 {
			number++
			s.number, s.verdict = number, worst(here)
		}
		rich.WriteString(s.html())
		plain.WriteString(s.text())
		for _, rel := range here {
			if rel.Verdict == formula.Fails || rel.Verdict == formula.Unchecked || rel.Case != "" {
				rich.WriteString(remark(rel))
				plain.WriteString("      " + ticks.Sentence(rel) + "\n")
			}
		}
	}
	class, colour, verdict := summarise(report)
	displayHTML(card("crib-derivation "+class, colour, rich.String()+footnote(verdict)), plain.String()+verdict)
}

// worst returns the verdict of a row that holds several relations.
func worst(relations []formula.Relation) formula.Verdict {
	for _, v := range []formula.Verdict{formula.Fails, formula.Unchecked, formula.Holds} {
		if slices.ContainsFunc(relations, func(r formula.Relation) bool { return r.Verdict == v }) {
			return v
		}
	}
	return formula.Defines
}

func summarise(r *formula.Report) (class, colour, verdict string) {
	instances := 0
	for _, rel := range r.Relations {
		if rel.Verdict == formula.Holds && (instances == 0 || rel.Instances < instances) {
			instances = rel.Instances
		}
	}
	verdict = "Checked as written: " + ticks.Tally(r.Relations) + "."
	switch {
	case r.Count(formula.Fails) > 0:
		return "crib-fails", bad, verdict
	case r.Count(formula.Unchecked) > 0 || instances == 0:
		return "crib-partly", neutral, verdict
	case instances == 1:
		return "crib-holds", good, "Every step held when checked as written."
	}
	return "crib-holds", good, fmt.Sprintf("Every step held when checked as written, on at least %d random instances.", instances)
}

// A step is one line of a derivation, as it is displayed.
type step struct {
	number   int             // 0 for a line that states no relation
	verdict  formula.Verdict // of a numbered line
	tex, why string
	indented bool // it goes on from the line above
}

var verdictColours = map[formula.Verdict]string{formula.Holds: good, formula.Fails: bad, formula.Defines: neutral, formula.Unchecked: neutral}

func (s step) html() string {
	number, sign, indent := "", "", 0
	if s.number > 0 {
		number, sign = fmt.Sprint(s.number), ticks.Sign(s.verdict)
	}
	if s.indented {
		indent = 18
	}
	// The reasons form a column, and one drops below its line if that leaves it no room.
	return fmt.Sprintf(`<div style="padding:5px 0;overflow-x:auto;overflow-y:hidden">`+
		`<span style="display:inline-block;white-space:nowrap;min-width:50%%;padding:2px 0">`+
		`<span style="display:inline-block;width:20px;%s">%s</span>`+
		`<span style="display:inline-block;width:%dpx;font-weight:bold;color:%s">%s</span>%s</span> `+
		`<span style="display:inline-block;margin-left:46px;%s">%s</span></div>`,
		quiet, number, 24+indent, verdictColours[s.verdict], sign, displayStyle(closeUp(s.tex)), quiet, html.EscapeString(s.why))
}

func (s step) text() string {
	line := "      " + s.tex
	if s.number > 0 {
		line = fmt.Sprintf("%2d %s  %s", s.number, ticks.Sign(s.verdict), s.tex)
	}
	if s.why != "" {
		line += "    [" + s.why + "]"
	}
	return line + "\n"
}

// remark returns HTML for what there is to say under a line.
func remark(rel formula.Relation) string {
	style := quiet
	if rel.Verdict == formula.Fails {
		style = "padding:6px 10px;background-color:rgba(213,94,0,0.1)"
	}
	return fmt.Sprintf(`<div style="margin:0 0 6px 62px;overflow-wrap:anywhere;%s">%s</div>`, style, html.EscapeString(ticks.Sentence(rel)))
}

func footnote(text string) string {
	return `<div style="padding-top:6px;` + quiet + `">` + text + `</div>`
}
