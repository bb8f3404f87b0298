package release

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// telling is how many characters, apart from spaces, make a text too long to be alike by chance.
const telling = 40

// findAnswers fails if the lecturer has left a copy of a worked answer in something public, such as a check or the data.
func findAnswers(c *course.Course, files map[string][]byte) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := bare(readable(name, files[name]))
		find := func(at, answer string) {
			if answer = bare(answer); len(answer) >= telling && strings.Contains(text, answer) {
				problems = append(problems, fmt.Errorf("%s: students would find this worked answer in %s", at, name))
			}
		}
		for _, ch := range c.Chapters {
			for _, e := range ch.Exercises {
				find(e.At, e.Worked())
			}
			for _, q := range ch.Questions {
				find(q.At, q.Answer)
			}
		}
	}
	return errors.Join(problems...)
}

func bare(text string) string { return strings.Join(strings.Fields(text), "") }

// readable returns a file's text. Of a notebook, that is its cells and what they print.
func readable(name string, data []byte) string {
	if path.Ext(name) != ".ipynb" {
		return string(data)
	}
	nb, err := notebook.Read(bytes.NewReader(data))
	if err != nil {
		return string(data)
	}
	var text strings.Builder
	for _, c := range nb.Cells {
		text.WriteString(string(c.Source))
		for _, o := range c.Outputs {
			text.WriteString(string(o.Text) + o.As("text/plain") + o.As("text/markdown"))
		}
	}
	return text.String()
}
