package answer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// The reasons that Chapters gives.
var (
	ErrLesson  = errors.New("this is a lesson, which holds no answers")
	ErrForeign = errors.New("this is not a notebook of this course: it has none of the exercises")
)

// Recognise returns the first of [Chapters].
func Recognise(c *course.Course, nb *notebook.Notebook) (*course.Chapter, error) {
	all, err := Chapters(c, nb)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Chapters returns every chapter whose exercises nb holds, the surest first. It
// goes by the cells, so the file's name and metadata do not matter. A few
// functions borrowed from another chapter do not make it that chapter's.
func Chapters(c *course.Course, nb *notebook.Notebook) ([]*course.Chapter, error) {
	all := likenesses(c, nb)
	slices.SortStableFunc(all, func(a, b likeness) int { return cmp.Compare(b.evidence, a.evidence) })
	if len(all) == 0 || all[0].evidence <= 1 { // one function's name could be chance
		return nil, ErrForeign
	}
	var found []*course.Chapter
	for i, l := range all {
		if l.kind == course.Sheet && (i == 0 || l.pasted()) {
			found = append(found, l.chapter)
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%w: the exercises are in %s", ErrLesson, course.Sheet.Path(all[0].chapter.Name))
	}
	return found, nil
}

// A likeness is what a notebook shares with one of the course's.
type likeness struct {
	chapter  *course.Chapter
	kind     course.Kind
	evidence int

	exercises, questions int // how many of them it holds
	prose                int // cells that none of the course's other notebooks has
}

// pasted reports whether the chapter is there in its own right, beside another.
func (l likeness) pasted() bool {
	return l.exercises > 1 && 2*l.exercises >= len(l.chapter.Exercises) ||
		l.questions > 1 || l.prose > 0 && l.exercises+l.questions > 0
}

func likenesses(c *course.Course, nb *notebook.Notebook) []likeness {
	roles, declared, texts := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, cell := range nb.Cells {
		roles[cell.Role()] = true
		if len(cell.Source) <= MaxCellCode {
			texts[notebook.Squeeze(cell.Source)] = true
		}
	}
	cells, _ := readCells(nb, func(notebook.Cell) bool { return false })
	for _, cell := range cells {
		for name := range cell.Scope() {
			declared[name] = true
		}
	}
	count := func(found bool) int {
		if found {
			return 1
		}
		return 0
	}
	var all []likeness
	holders := map[string][]int{} // of each text, by their places in all
	for _, ch := range c.All() {
		for _, kind := range []course.Kind{course.Sheet, course.Lesson} {
			l, stamp := likeness{chapter: ch, kind: kind}, nb.Metadata.Crib
			l.evidence = 2 * count(stamp != nil && stamp.CourseID() == ch.CourseID() && stamp.Chapter == ch.Name && (stamp.Kind == string(course.Lesson)) == (kind == course.Lesson))
			for text := range proseOf(ch, kind) {
				if texts[text] {
					l.evidence++
					holders[text] = append(holders[text], len(all))
				}
			}
			if kind == course.Sheet {
				for _, e := range ch.Exercises {
					l.evidence += count(declared[e.Func]) + 2*count(roles[e.ID])
					l.exercises += count(declared[e.Func] || roles[e.ID])
				}
				for _, q := range ch.Questions {
					l.evidence += 2 * count(roles[q.ID])
					l.questions += count(roles[q.ID])
				}
			}
			all = append(all, l)
		}
	}
	for _, places := range holders {
		all[places[0]].prose += count(len(places) == 1)
	}
	return all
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
