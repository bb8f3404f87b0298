package show

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"strings"

	"github.com/cribbook/crib/pkg/check"
)

// exit is a variable so that tests can see it called.
var exit = os.Exit

// Check tests an answer to an exercise, and displays the marks that it earns
// and what is wrong with it. It gives no verdict unless it knows that the latest
// version of the answer was run, and compiled. Under nbgrader, which scores a cell by whether
// it ends in an error, anything but a pass also ends the cell with one.
func Check(exercise check.Checker, answer any) {
	if !displayVerdict(exercise, answer) && os.Getenv("NBGRADER_EXECUTION") != "" {
		exit(1)
	}
}

func displayVerdict(exercise check.Checker, answer any) (passed bool) {
	info, live := exercise.Info(), program()
	cells, doubt := history()
	sent := currentRequest()
	text := sent.screen()
	unseen := text == nil && sent.Metadata.CellID != ""
	if text == nil {
		text = sent.namedFile()
	}
	if why := cmp.Or(doubt, uncompiled(info.Func, live, cells), unrun(info, live, cells, text)); why != "" {
		displayDoubt("crib-check crib-blank", info.Func+": not checked", why)
		return false
	}
	var result check.Result
	if refusal := refuse(info, live); refusal != "" {
		result = info.Unchecked(check.Failed, refusal)
	} else {
		result = exercise.Check(answer, check.PracticeSeed)
	}
	if len(cells) > 1 && cells[len(cells)-2].fate == dropped {
		result.Message = strings.TrimSpace(result.Message + "\nThe last cell that you ran did not compile. Nothing in it has been checked.")
	}
	if unseen {
		result.Message = strings.TrimSpace(result.Message + "\nThis is the code that you last ran: in this editor, the check cannot see what you have typed since.")
	}
	displayResult(result)
	return result.Status == check.Passed
}

// displayDoubt displays the reason that there is no verdict.
func displayDoubt(class, heading, why string) {
	displayHTML(card(class+" crib-stale "+noMath, caution, "<b>"+html.EscapeString(heading)+"</b>"+diagnosis(why)), heading+"\n"+why)
}

func displayResult(r check.Result) {
	class, colour := "crib-failed", bad
	switch r.Status {
	case check.Passed:
		class, colour = "crib-passed", good
	case check.NotAttempted:
		class, colour = "crib-blank", neutral
	case check.Failed:
	}
	verdict := r.Func + ": " + r.Verdict()
	rich := "<div><b>" + html.EscapeString(verdict) + "</b></div>" + diagnosis(r.Message)
	for _, c := range r.Criteria {
		signColour := bad
		switch {
		case c.Passed:
			signColour = good
		case !c.Tried():
			signColour = neutral
		}
		rich += fmt.Sprintf(`<div style="padding-top:3px"><span style="display:inline-block;width:22px;font-weight:bold;color:%s">%s</span>`+
			`%s <span style="%s">(%s)</span><div style="margin-left:22px">%s</div></div>`,
			signColour, c.Sign(), html.EscapeString(c.Name), quiet, c.Score(), diagnosis(c.Message))
	}
	displayHTML(card("crib-check "+class+" "+noMath, colour, rich), strings.TrimSpace(verdict+"\n"+r.Details()))
}

// diagnosis returns HTML for a message whose first line names a mistake, and whose others give the evidence.
func diagnosis(message string) string {
	if message == "" {
		return ""
	}
	why, evidence, _ := strings.Cut(message, "\n")
	return fmt.Sprintf(`<div style="padding-top:2px">%s</div><div style="opacity:0.8;%s">%s</div>`,
		html.EscapeString(why), verbatim, html.EscapeString(evidence))
}
