package show

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// programVariable names the crib program, which holds the questions' symbols
// and knows which cells make an answer. So a check here agrees with "crib check".
const programVariable = "CRIB_PROGRAM"

// justSaved is how long a saved file is taken for what is on the screen.
const justSaved = 15 * time.Second

// Written checks the mathematics in the written answer to a question, and displays
// the writer's own lines with their ticks and crosses. It is feedback, and never a mark.
//
// In Crib's JupyterLab it judges the text on the screen. Elsewhere it has only
// the saved notebook, and gives no ticks unless that was saved a moment before.
func Written(question string) {
	text, doubt := currentRequest().answerPage(path.Base(question)) // in a lecturer's course it is COURSE/ID
	if doubt != "" {
		displayDoubt("crib-written", "Not checked", doubt)
		return
	}
	feedback, err := askCrib(question, text)
	if err != nil {
		displayDoubt("crib-written", "Not checked", `The check could not be run. Save the notebook, and run "crib check" on it.`+"\n"+err.Error())
		return
	}
	if text.file != "" {
		feedback.Summary = fmt.Sprintf("*This is the text of* %s *as saved at %s. What you have typed since is not checked.*\n\n%s",
			codeSpan(filepath.Base(text.file)), text.saved.Format(time.TimeOnly), feedback.Summary)
	}
	class, colour := "crib-partly", neutral
	switch {
	case feedback.Fails:
		class, colour = "crib-fails", bad
	case feedback.Complete:
		class, colour = "crib-holds", good
	}
	// Apart, so that a fence or a tag that the writer left open cannot swallow the summary.
	class = "crib-written " + class
	for _, markdown := range []string{feedback.Lines, feedback.Summary} {
		if markdown != "" {
			displayMarkdown(card(class, colour, "\n\n"+markdown+"\n\n"), markdown)
			class = "crib-notes"
		}
	}
}

// answerPage returns the notebook in which to find an answer, or the reason that there is none to trust.
func (r request) answerPage(question string) (p *page, doubt string) {
	if p := r.screen(); p != nil {
		return p, ""
	}
	const unseen = "Here the check cannot see your screen, only the saved notebook. "
	holds := func(p *page) bool {
		return p != nil && slices.ContainsFunc(p.Cells, func(c pageCell) bool { return c.role() == question })
	}
	fresh := func(p *page) bool {
		return p.saved.After(r.Received.Add(-justSaved)) && time.Until(p.saved) < justSaved
	}
	if r.Received.IsZero() {
		return nil, unseen + `Save it, and run "crib check" on it.`
	}
	if p := r.namedFile(); holds(p) {
		if fresh(p) {
			return p, ""
		}
		return nil, fmt.Sprintf("%s%s was last saved at %s, so it may not hold your latest text. Save it, and run this cell straight away.\n"+
			"If your notebook has another name now, shut down its kernel first.", unseen, filepath.Base(p.file), p.saved.Format("15:04:05 on 2 January"))
	}
	var found []*page
	names, _ := filepath.Glob("*.ipynb") // the pattern is well formed
	for _, name := range names {
		if p := readPage(name); holds(p) && fresh(p) {
			found = append(found, p)
		}
	}
	switch len(found) {
	case 0:
		return nil, unseen + "No notebook with this question has just been saved in the kernel's folder. " +
			`Save yours, and run this cell straight away, or run "crib check" on it.`
	case 1:
		return found[0], ""
	}
	return nil, unseen + "Several with this question have just been saved, and it cannot tell which is yours: " +
		strings.Join(Map(found, func(p *page) string { return p.file }), ", ") + `. Run "crib check" on it.`
}

// feedback is what "crib written" prints. Its texts are Markdown.
type feedback struct {
	Lines, Summary  string
	Fails, Complete bool
}

func askCrib(question string, p *page) (f feedback, err error) {
	program := os.Getenv(programVariable)
	if program == "" {
		return f, errors.New("the crib command did not set up this kernel")
	}
	cells, err := json.Marshal(p)
	if err != nil {
		return f, err
	}
	var complaint strings.Builder
	cmd := exec.Command(program, "written", "--", question)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(cells), &complaint
	out, err := cmd.Output()
	if err != nil {
		return f, fmt.Errorf("%.1000s(%w)", complaint.String(), err)
	}
	return f, json.Unmarshal(out, &f)
}

// codeSpan returns Markdown that shows text as it is.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + strings.Join(strings.Fields(text), " ") + " " + fence
}
