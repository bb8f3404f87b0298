package build

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var (
	failure      = regexp.MustCompile(`crib-(fails|failed|blank)\b`)
	terminalCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	lineInCell   = regexp.MustCompile(`Cell ?\[(\d+)\]:? Line (\d{1,6})`)
	// kernelsPlace matches how the compiler names the program that the kernel makes of a cell.
	kernelsPlace = regexp.MustCompile(`(?m)^# gonb_\w+\n|^(\./)?main\.go:\d+:\d+: `)
	htmlTag      = regexp.MustCompile(`(?s)<style.*?</style>|<[^>]*>`)
)

// Verify says what is wrong with the outputs of a lesson or solution: an error,
// a derivation or check that failed unasked, or one that was meant to fail and held.
func Verify(nb *notebook.Notebook) error {
	return verify(nb, func(cell int) (string, int) { return nb.Cells[cell].ID, 1 })
}

// verify is Verify, given the file and the line from which each cell starts.
func verify(nb *notebook.Notebook, origin func(cell int) (string, int)) error {
	var problems []error
	for i, c := range nb.Cells {
		meant, failed := slices.Contains(c.Metadata.Tags, course.FailsTag), false
		complain := func(format string, args ...any) {
			file, line := origin(i)
			message := fmt.Sprintf(format, args...)
			if m := lineInCell.FindStringSubmatch(message); m != nil && m[1] == fmt.Sprint(*cmp.Or(c.Count, new(0))) && !course.IsCheck(c) && course.Mathematics(c) == "" {
				within, _ := strconv.Atoi(m[2]) // it is a few digits
				line += within - 1
			}
			problems = append(problems, fmt.Errorf("%s:%d: %.1500s", file, line, kernelsPlace.ReplaceAllString(message, "")))
		}
		for _, o := range c.Outputs {
			switch html := o.As("text/html"); {
			case o.Type == "error":
				complain("%s", terminalCode.ReplaceAllString(o.ErrorText+"\n"+strings.Join(o.Traceback, "\n"), ""))
				return errors.Join(problems...) // later errors mostly follow from this one
			case o.Name == "stderr":
				complain("this cell wrote to stderr: %s", o.Text)
			case strings.Contains(html, "crib-partly") && slices.Contains(c.Metadata.Tags, course.TiedTag):
				complain("this ties a formula to Go, but not all of it could be checked: %s", o.As("text/plain"))
			case failure.MatchString(html):
				if failed = true; !meant {
					words := strings.Join(strings.Fields(htmlTag.ReplaceAllString(html, " ")), " ")
					complain("failed: …%s", words[max(0, len(words)-1200):])
				}
			}
		}
		if meant && !failed {
			complain("this cell is marked %q, but nothing in it failed", course.FailsTag)
		}
	}
	return errors.Join(problems...)
}

// joinStreams merges neighbouring pieces of printed text, which the kernel cuts by timing.
func joinStreams(outputs []notebook.Output) []notebook.Output {
	var joined []notebook.Output
	for _, o := range outputs {
		if last := len(joined) - 1; o.Type == "stream" && last >= 0 && joined[last].Name == o.Name {
			joined[last].Text += o.Text
		} else {
			joined = append(joined, o)
		}
	}
	return joined
}
