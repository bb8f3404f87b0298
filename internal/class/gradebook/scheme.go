package gradebook

import (
	"slices"

	"github.com/cribbook/crib/internal/course"
)

// scheme returns what each item of a question is worth, or what an exercise is worth in all.
func scheme(chapter *course.Chapter, id string) []int {
	if e := chapter.Exercise(id); e != nil {
		return []int{e.Marks()}
	}
	var worth []int
	if q := chapter.Question(id); q != nil {
		for _, item := range q.Scheme {
			worth = append(worth, item.Marks)
		}
	}
	return worth
}

// fits reports whether the mark means under this scheme what it meant when it was given.
// A mark of format 1 does not record its scheme, and is judged by its ticks and its size.
func (m Mark) fits(scheme []int) bool {
	if m.Points == nil {
		return true
	}
	most := total(scheme)
	if *m.Points < 0 || *m.Points > float64(most) || m.Scheme != nil && total(m.Scheme) != most {
		return false
	}
	if len(m.Ticks) == 0 {
		return true
	}
	if m.Scheme != nil {
		return slices.Equal(m.Scheme, scheme)
	}
	if len(m.Ticks) != len(scheme) {
		return false
	}
	ticked := 0
	for i, met := range m.Ticks {
		if met {
			ticked += scheme[i]
		}
	}
	return float64(ticked) == *m.Points
}

func total(scheme []int) (marks int) {
	for _, worth := range scheme {
		marks += worth
	}
	return marks
}
