package show

import (
	"fmt"
	"html"
	"strings"

	"github.com/cribbook/crib/pkg/derive"
)

var relations = map[derive.Relation]struct{ tex, plain string }{
	derive.Start:        {"", " "},
	derive.Equal:        {"=", "="},
	derive.AtMost:       {`\le`, "≤"},
	derive.AtLeast:      {`\ge`, "≥"},
	derive.UpToConstant: {`\overset{c}{=}`, "≐"},
}

// Derivation displays a checked derivation: its lines, the reason for each, and
// a tick for each step that held. The first step that failed has its counterexample.
func Derivation(report derive.Report) {
	var rich, plain strings.Builder
	failure, constant := report.Failure, ""
	for k, step := range report.Steps {
		mark, colour, style := "✓", good, ""
		switch {
		case k == 0:
			mark = ""
		case failure != nil && k == failure.Step:
			mark, colour = "✗", bad
		case failure != nil && k > failure.Step:
			mark, colour, style = "?", neutral, ";opacity:0.6"
		}
		relation, sign := relations[step.Relation], ""
		if relation.tex != "" {
			sign = "$" + relation.tex + "$"
		}
		if step.Relation == derive.UpToConstant {
			constant = " The sign " + sign + " means equal up to an added constant."
		}
		// The reasons form a column, and one drops below its line if that leaves it no room.
		fmt.Fprintf(&rich, `<div style="padding:5px 0;overflow-x:auto;overflow-y:hidden%s">`+
			`<span style="display:inline-block;white-space:nowrap;min-width:50%%;padding:2px 0">`+
			`<span style="display:inline-block;width:22px;font-weight:bold;color:%s">%s</span>`+
			`<span style="display:inline-block;width:24px">%s</span>%s</span> `+
			`<span style="display:inline-block;margin-left:46px;%s">%s</span></div>`,
			style, colour, mark, sign, displayStyle(step.TeX), quiet, html.EscapeString(step.Why))
		fmt.Fprintf(&plain, "%1s %s %s", mark, relation.plain, step.TeX)
		if step.Why != "" {
			fmt.Fprintf(&plain, "    [%s]", step.Why)
		}
		plain.WriteString("\n")
		if failure != nil && k == failure.Step {
			rich.WriteString(counterexample(failure))
		}
	}
	class, colour := "crib-holds", good
	verdict := fmt.Sprintf("Every step held when checked on %d random instances.", report.Instances)
	summary := verdict
	if failure != nil {
		class, colour = "crib-fails", bad
		verdict, summary = fmt.Sprintf("Line %d does not follow from the line above.", failure.Step+1), report.Err().Error()
		if failure.Step > 1 {
			verdict += fmt.Sprintf(" The steps before it held when checked on %d random instances.", report.Instances)
		}
		if failure.Step < len(report.Steps)-1 {
			verdict += " Those after it were not tried."
		}
	}
	if len(report.GoOnly) > 0 {
		lines := Map(report.GoOnly, func(k int) string { return fmt.Sprint(k + 1) })
		doubt := " Only the Go was checked, and not the LaTeX, on line " + strings.Join(lines, " and line ") + ": the derivation's Notation should declare the symbols."
		verdict, summary = verdict+doubt, summary+doubt
	}
	displayHTML(card("crib-derivation "+class, colour, rich.String()+footnote(verdict+constant)), plain.String()+summary)
}

func counterexample(f *derive.Counterexample) string {
	lines := []string{"for             " + f.Instance, "the line above  " + f.Above, "this line       " + f.Here}
	if f.Note != "" {
		lines = append(lines, "where           "+f.Note)
	}
	text := ""
	for _, line := range lines {
		text += `<div style="padding-left:16ch;text-indent:-16ch">` + html.EscapeString(line) + `</div>`
	}
	return fmt.Sprintf(`<div class="%s" style="margin:2px 0 6px 46px;padding:6px 10px;background-color:rgba(213,94,0,0.1)">`+
		`<b>Counterexample</b><div style="%s">%s</div></div>`, noMath, verbatim, text)
}

// card returns HTML in a box with a coloured edge.
func card(class, colour, body string) string {
	return fmt.Sprintf(`<div class="%s" style="border-left:4px solid %s;background-color:rgba(128,128,128,0.06);`+
		`padding:8px 14px;margin:4px 0;max-width:860px;line-height:1.45">%s</div>`, class, colour, body)
}
