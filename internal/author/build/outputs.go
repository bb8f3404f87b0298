package build

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var (
	failure      = regexp.MustCompile(`crib-(fails|failed|blank)\b`)
	terminalCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	markup       = regexp.MustCompile(`(?s)<style.*?</style>|<[^>]*>`)
)

// Verify says what is wrong with the outputs of a lesson or solution: an error,
// a derivation or check that failed unasked, or one that was meant to fail and held.
func Verify(nb *notebook.Notebook) error {
	var problems []error
	for _, c := range nb.Cells {
		meant, failed := slices.Contains(c.Metadata.Tags, course.FailsTag), false
		complain := func(format string, args ...any) {
			problems = append(problems, fmt.Errorf("cell %s (%.70q…): %.1500s", c.ID, c.Source, fmt.Sprintf(format, args...)))
		}
		for _, o := range c.Outputs {
			switch html := o.As("text/html"); {
			case o.Type == "error":
				complain("%s", terminalCode.ReplaceAllString(o.ErrorText+"\n"+strings.Join(o.Traceback, "\n"), ""))
				return errors.Join(problems...) // later errors mostly follow from this one
			case o.Name == "stderr":
				complain("wrote to stderr: %s", o.Text)
			case strings.Contains(html, "crib-partly") && slices.Contains(c.Metadata.Tags, course.TiedTag):
				complain("ties a formula to Go, but not all of it could be checked: %s", o.As("text/plain"))
			case failure.MatchString(html):
				if failed = true; !meant {
					words := strings.Join(strings.Fields(markup.ReplaceAllString(html, " ")), " ")
					complain("failed: …%s", words[max(0, len(words)-1200):])
				}
			}
		}
		if meant && !failed {
			complain("is marked %q, but nothing in it failed", course.FailsTag)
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
