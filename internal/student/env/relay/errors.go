package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/advice"
)

var (
	// opensMain matches a line that GoNB turns into the start of func main.
	opensMain = regexp.MustCompile(`^(//gonb:)?(%%([ \t]|$)|%main|%exec)`)
	// emptyCommand matches a command's sign with only spaces after it.
	emptyCommand = regexp.MustCompile(`^(//gonb:)?[%!][ \t]+$`)
)

// defuse indents each line that would crash GoNB, which makes it a syntax error
// like any other: the kernel says where it is, and the checks know that the cell was dropped.
func defuse(code string) string {
	lines := strings.Split(code, "\n")
	if strings.HasPrefix(code, "%%") && !opensMain.MatchString(lines[0]) {
		return code // such as %%writefile, whose lines are not Go
	}
	opened := false
	for i, line := range lines {
		opens := opensMain.MatchString(line)
		if opens && opened || emptyCommand.MatchString(line) {
			lines[i] = " " + strings.TrimPrefix(line, "//gonb:")
		}
		opened = opened || opens
	}
	return strings.Join(lines, "\n")
}

var (
	// blame matches an entry of GoNB's traceback: a place, some code, and last the message.
	blame    = regexp.MustCompile(`(?s)^Cell\[(\d+)\]: Line (\d+)\n.*\n(.*)$`)
	colour   = regexp.MustCompile("\x1b\\[[0-9;]*m")
	declares = regexp.MustCompile(`^(?:(?:func|var|const|type) +(\w+)|func\b|var\b|const\b|type\b|import\b)`)
	misfit   = regexp.MustCompile(`(?:arguments in call to|in argument to|variables? but) (\w+)( |$)`)
)

// Jupyter breaks a long line in the middle of a word.
var sentenceToALine = strings.NewReplacer(". ", ".\n")

// advise returns lines to add to the traceback of the cell with the given number.
func advise(traceback []string, cells map[int]string, running int) []string {
	const most = 3
	var said []string
	for _, entry := range traceback {
		m := blame.FindStringSubmatch(colour.ReplaceAllString(entry, ""))
		if m == nil {
			continue
		}
		cell, _ := strconv.Atoi(m[1]) // too many digits give a cell that does not exist
		line, _ := strconv.Atoi(m[2])
		lines := strings.Split(cells[cell], "\n")
		if line < 1 || line > len(lines) {
			continue
		}
		text := earlierCell(cell, lines[:line])
		if cell == running {
			text = thisCell(m[3], lines[:line], cells, running)
		}
		if bold := "\x1b[1m" + sentenceToALine.Replace(text) + "\x1b[0m"; text != "" && !slices.Contains(said, bold) && len(said) < most {
			said = append(said, bold)
		}
	}
	if said == nil {
		return nil
	}
	return append([]string{""}, said...)
}

// thisCell advises on a message about the last of lines, which are the running cell's.
func thisCell(message string, lines []string, cells map[int]string, running int) string {
	above, line := lines[:len(lines)-1], lines[len(lines)-1]
	where := fmt.Sprintf("Line %d: ", len(lines))
	if opensMain.MatchString(strings.TrimSpace(line)) && !opensMain.MatchString(line) {
		if slices.ContainsFunc(above, opensMain.MatchString) {
			return where + "A cell may have only one %% line. Delete this one, and keep declarations above the first and statements below it."
		}
		return where + "The %% must start its line, with no space before it."
	}
	if text := advice.Python(message, line); text != "" {
		return where + text
	}
	if m := misfit.FindStringSubmatch(message); m != nil && !strings.Contains(cells[running], "func "+m[1]+"(") {
		for _, code := range cells {
			if strings.Contains(code, "func "+m[1]+"(") {
				return fmt.Sprintf("%sThe kernel holds the last %s that compiled. If you have changed its arguments or results, run its cell first.", where, m[1])
			}
		}
	}
	return ""
}

// earlierCell advises on an error in the last of lines, which are those of a cell that once compiled.
func earlierCell(cell int, lines []string) string {
	culprit, shortCut := "code", ""
	for _, line := range slices.Backward(lines) {
		if m := declares.FindStringSubmatch(line); m != nil {
			if m[1] != "" {
				culprit, shortCut = m[1], fmt.Sprintf(` Or run a cell that holds only "%%rm %s", then this cell, and then the mended %[1]s.`, m[1])
			}
			break
		}
	}
	return fmt.Sprintf("The kernel still holds the %s of an earlier cell, [%d], which does not fit this cell. "+
		"Make the two cells agree, choose Kernel > Restart Kernel, and run the cells from the top.%s", culprit, cell, shortCut)
}
