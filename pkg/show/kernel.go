package show

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
	loggedStart = "Executing: " // and the path of the cell's program
)

// logEntry matches the first line of an entry, and finds its time, and its message after the kernel's id.
var logEntry = regexp.MustCompile(`^[IWE](\d{4} \d\d:\d\d:\d\d\.\d+) +\d+ \w+\.go:\d+\] \S*\[\w+\]\S* +(.*)`)

// A fate is what became of a cell.
type fate int

const (
	untold fate = iota // the log does not say
	dropped
	compiled
)

// A ranCell is a cell that the kernel was asked to run.
type ranCell struct {
	declarations string // its Go, without commands and without what follows %%
	fate         fate
	at           time.Time
}

// history returns the cells run so far, ending with this one, or else the
// reason that they are not known. Outside a notebook there are none.
func history() (cells []ranCell, doubt string) {
	folder, path := os.Getenv(protocol.GONB_TMP_DIR_ENV), os.Getenv(logVariable)
	if folder == "" {
		return nil, ""
	}
	const unknown = ", so the check cannot tell whether your latest code compiled. "
	if path == "" {
		return nil, "This kernel keeps no log" + unknown + `Choose the kernel "Go (Crib)", or save and run "crib check".`
	}
	const remedy = `Restart the kernel. If that does not help, run "crib doctor", and use "crib check" meanwhile.`
	log, err := os.ReadFile(path)
	if err != nil {
		return nil, "The kernel's log cannot be read" + unknown + remedy + "\n" + err.Error()
	}
	if cells = cellsIn(string(log), folder); len(cells) == 0 || cells[len(cells)-1].fate != compiled {
		return nil, "The kernel's log is not in the form that Crib knows" + unknown + remedy
	}
	return cells, ""
}

// cellsIn reads the log of a kernel that builds its programs in folder.
func cellsIn(log, folder string) (cells []ranCell) {
	for line := range strings.Lines(log) {
		entry := logEntry.FindStringSubmatch(line)
		switch {
		case entry == nil:
		case strings.HasPrefix(entry[2], loggedCell):
			cells = append(cells, ranCell{declarations: declarationsIn(entry[2][len(loggedCell)-1:]), at: loggedTime(entry[1])})
		case len(cells) == 0:
		case strings.HasPrefix(entry[2], loggedDrop):
			cells[len(cells)-1].fate = dropped
		case strings.HasPrefix(entry[2], loggedStart+folder):
			cells[len(cells)-1].fate = compiled
		}
	}
	return cells
}

// declarationsIn reads a cell's lines, each in quotes as the log has them.
func declarationsIn(quoted string) string {
	var lines []string
	for {
		first, err := strconv.QuotedPrefix(quoted)
		if err != nil {
			return decls.ReadCell(strings.Join(lines, "\n")).Declarations
		}
		line, _ := strconv.Unquote(first) // QuotedPrefix has vouched for it
		lines, quoted = append(lines, line), strings.TrimPrefix(quoted[len(first):], " ")
	}
}

// loggedTime reads a time that the log gives without its year.
func loggedTime(text string) time.Time {
	now := time.Now()
	t, _ := time.ParseInLocation("0102 15:04:05", text, time.Local) // the entry's pattern has vouched for it
	if t = t.AddDate(now.Year(), 0, 0); t.After(now.AddDate(0, 0, 1)) {
		return t.AddDate(-1, 0, 0)
	}
	return t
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

// needs returns answer, and the name of everything that it needs.
func needs(answer string, live decls.Source) []string {
	names := []string{answer}
	for _, d := range live.Reach(answer) {
		names = append(names, d.Names...)
	}
	return names
}

// uncompiled says so if the latest cell to define answer, or something that it
// needs, is not known to have compiled. Otherwise it returns "".
func uncompiled(answer string, live decls.Source, cells []ranCell) string {
	first := slices.IndexFunc(cells, func(c ranCell) bool { return c.fate != compiled })
	if first < 0 {
		return ""
	}
	// This finds the answer even when its first line is mistyped, as "fnc Mean(" or "func mean(".
	heading := regexp.MustCompile(`(?im)^(\w+ +)?` + regexp.QuoteMeta(answer) + `\b`)
	latest := map[string]fate{}
	for _, cell := range cells[first:] {
		for name := range decls.Split(cell.declarations).Scope() {
			latest[name] = cell.fate
		}
		if cell.fate != compiled && heading.MatchString(cell.declarations) {
			latest[answer] = cell.fate
		}
	}
	for _, name := range needs(answer, live) {
		switch fate, ok := latest[name]; {
		case fate == dropped:
			return "The cell that defines " + name + " did not compile, so the kernel still holds an older version. " +
				"Mend that cell, run it, and then run this check again."
		case ok && fate == untold:
			return "The kernel's log does not say whether the cell that defines " + name + " compiled. " +
				"Run that cell, and then run this check again."
		}
	}
	return ""
}
