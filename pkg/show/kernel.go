package show

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/cribbook/crib/pkg/check/decls"
)

// GoNB drops a cell that does not compile, and keeps the definitions that the
// cell would have replaced. A check could then pass code that is no longer on
// the screen. Only GoNB's log tells what happened, in these words.
const (
	logVariable = "CRIB_KERNEL_LOG"
	loggedCell  = `ExecuteCell: ["`
	loggedDrop  = "goexec.ExecuteCell() failed"
)

// A ranCell is a cell that the kernel was asked to run.
type ranCell struct {
	declarations string // its Go, without commands and without what follows %%
	dropped      bool
}

// history returns the cells run so far, ending with this one. It is empty in a
// kernel that the crib command did not start, and outside a notebook.
func history() []ranCell {
	log, _ := os.ReadFile(os.Getenv(logVariable)) // no log, no history
	var cells []ranCell
	for line := range strings.Lines(string(log)) {
		if !strings.Contains(line, " execcode.go:") {
			continue
		}
		if _, quoted, ok := strings.Cut(line, loggedCell); ok {
			cells = append(cells, ranCell{declarations: declarationsIn(`"` + quoted)})
		} else if strings.Contains(line, loggedDrop) && len(cells) > 0 {
			cells[len(cells)-1].dropped = true
		}
	}
	return cells
}

// declarationsIn reads a cell's lines, each in quotes as the log has them.
func declarationsIn(quoted string) string {
	var code strings.Builder
	for {
		first, err := strconv.QuotedPrefix(quoted)
		line, _ := strconv.Unquote(first)
		if err != nil || strings.HasPrefix(line, "%%") || strings.HasPrefix(line, "%main") {
			return code.String()
		}
		if !strings.HasPrefix(line, "%") && !strings.HasPrefix(line, "!") {
			code.WriteString(line + "\n")
		}
		quoted = strings.TrimPrefix(quoted[len(first):], " ")
	}
}

// program returns the source of the running cell, which holds every live declaration.
func program() decls.Source {
	folder := os.Getenv(protocol.GONB_TMP_DIR_ENV)
	if folder == "" {
		return decls.Source{}
	}
	text, _ := os.ReadFile(filepath.Join(folder, "main.go")) // a %test cell has none
	return decls.Split(string(text))
}

// stale returns the name of answer, or of something that it needs, whose latest
// cell was dropped. It returns "" if there is none.
func stale(answer string, live decls.Source, cells []ranCell) string {
	first := slices.IndexFunc(cells, func(c ranCell) bool { return c.dropped })
	if first < 0 {
		return ""
	}
	// This finds the answer even when its first line is mistyped, as "fnc Mean(" or "func mean(".
	heading := regexp.MustCompile(`(?im)^(\w+ +)?` + regexp.QuoteMeta(answer) + `\b`)
	dropped := map[string]bool{}
	for _, cell := range cells[first:] {
		for name := range decls.Split(cell.declarations).Scope() {
			dropped[name] = cell.dropped
		}
		if cell.dropped && heading.MatchString(cell.declarations) {
			dropped[answer] = true
		}
	}
	needed := []string{answer}
	for _, d := range live.Reach(answer) {
		needed = append(needed, d.Names...)
	}
	if i := slices.IndexFunc(needed, func(name string) bool { return dropped[name] }); i >= 0 {
		return needed[i]
	}
	return ""
}
