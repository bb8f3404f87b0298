package answer

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// The reasons that Recognise gives.
var (
	ErrLesson  = errors.New("this is a lesson, which holds no answers")
	ErrForeign = errors.New("this is not a notebook of this course: it has none of the exercises")
)

var function = regexp.MustCompile(`(?m)^\s*func\s+(\w+)`)

// Recognise returns the chapter whose exercises nb holds. It goes by the cells,
// so the file's name and metadata do not matter.
func Recognise(c *course.Course, nb *notebook.Notebook) (*course.Chapter, error) {
	roles, functions, texts := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, cell := range nb.Cells {
		roles[cell.Role()] = true
		if len(cell.Source) > MaxCellCode {
			continue
		}
		texts[notebook.Squeeze(cell.Source)] = true
		for _, m := range function.FindAllStringSubmatch(string(cell.Source), -1) {
			functions[m[1]] = true
		}
	}
	var (
		best     *course.Chapter
		bestKind course.Kind
		most     = 1 // one function's name could be chance
	)
	for _, ch := range c.Chapters {
		for _, kind := range []course.Kind{course.Sheet, course.Lesson} {
			evidence := 0
			add := func(found bool, weight int) {
				if found {
					evidence += weight
				}
			}
			stamp := nb.Metadata.Crib
			add(stamp != nil && stamp.Chapter == ch.Name && (stamp.Kind == string(course.Lesson)) == (kind == course.Lesson), 2)
			for text := range proseOf(ch, kind) {
				add(texts[text], 1)
			}
			if kind == course.Sheet {
				for _, e := range ch.Exercises {
					add(functions[e.Func], 1)
					add(roles[e.ID], 2)
				}
				for _, q := range ch.Questions {
					add(roles[q.ID], 2)
				}
			}
			if evidence > most {
				best, bestKind, most = ch, kind, evidence
			}
		}
	}
	switch {
	case best == nil:
		return nil, ErrForeign
	case bestKind == course.Lesson:
		return nil, fmt.Errorf("%w: the exercises are in %s", ErrLesson, course.Sheet.Path(best.Name))
	}
	return best, nil
}

// proseOf returns the course's own Markdown cells in one of a chapter's notebooks.
func proseOf(ch *course.Chapter, kind course.Kind) map[string]bool {
	texts := map[string]bool{}
	for _, c := range ch.Notebook(kind).Cells {
		if c.Type == notebook.Markdown && c.Metadata.NBGrader == nil {
			texts[notebook.Squeeze(c.Source)] = true
		}
	}
	return texts
}
