package build

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/cribbook/crib/internal/course"
)

var statedMarks = regexp.MustCompile(`[(\[](\d+) marks?[)\]]`)

// StatedMarks requires that a heading which states its marks is right about the exercises and questions under it.
func StatedMarks(chapters []*course.Chapter) error {
	var problems []error
	for _, ch := range chapters {
		var title, at string
		total := 0
		end := func() {
			if m := statedMarks.FindStringSubmatch(title); m != nil && m[1] != fmt.Sprint(total) {
				problems = append(problems, fmt.Errorf("%s: this is worth %d marks, under the heading %q", at, total, title))
			}
		}
		add := func(heading, place string, marks int) {
			if heading != title {
				end()
				title, at, total = heading, place, 0
			}
			total += marks
		}
		for _, id := range ch.IDs() {
			if e := ch.Exercise(id); e != nil {
				add(e.Title, e.At, e.Marks())
			} else {
				q := ch.Question(id)
				add(q.Title, q.At, q.Marks())
			}
		}
		end()
	}
	return errors.Join(problems...)
}
