package gradebook

import (
	"slices"

	"github.com/cribbook/crib/internal/course"
)

// A Syllabus says what counts: an assignment, or else each of the course's chapters whole.
type Syllabus struct {
	Course     *course.Course
	Assignment *course.Assignment
	Whole      bool // the instructor asked for whole chapters, so no assignment is to be chosen for them
}

// Chapters returns those that count.
func (s Syllabus) Chapters() []*course.Chapter {
	if s.Assignment != nil {
		return s.Assignment.Chapters()
	}
	return s.Course.All()
}

// Label returns what the marking folder calls a chapter. That is its name,
// with "crib/" before it if it is a built-in one whose name the course uses too.
func (s Syllabus) Label(ch *course.Chapter) string {
	if ch.CourseID() != s.Course.ID && slices.ContainsFunc(s.Course.Chapters, func(own *course.Chapter) bool { return own != ch && own.Name == ch.Name }) {
		return ch.CourseID() + "/" + ch.Name
	}
	return ch.Name
}

// Chapter returns the chapter with exactly this label, whether it counts or not, or nil.
func (s Syllabus) Chapter(label string) *course.Chapter {
	for _, ch := range s.Course.All() {
		if s.Label(ch) == label {
			return ch
		}
	}
	return nil
}

// Weight returns what multiplies the marks of an exercise or question, which is 0 if it does not count.
func (s Syllabus) Weight(ch *course.Chapter, id string) float64 {
	if s.Assignment != nil {
		return s.Assignment.Weight(ch, id)
	}
	return 1
}

// Exercises returns those of the chapter's that count.
func (s Syllabus) Exercises(ch *course.Chapter) []*course.Exercise {
	return slices.DeleteFunc(slices.Clone(ch.Exercises), func(e *course.Exercise) bool { return s.Weight(ch, e.ID) == 0 })
}

// Questions returns those of the chapter's that count.
func (s Syllabus) Questions(ch *course.Chapter) []*course.Question {
	return slices.DeleteFunc(slices.Clone(ch.Questions), func(q *course.Question) bool { return s.Weight(ch, q.ID) == 0 })
}

// Worth returns the weighted marks of a perfect answer to what counts in the chapter.
func (s Syllabus) Worth(ch *course.Chapter) (code, written float64) {
	for _, e := range ch.Exercises {
		code += s.Weight(ch, e.ID) * float64(e.Marks())
	}
	for _, q := range ch.Questions {
		written += s.Weight(ch, q.ID) * float64(q.Marks())
	}
	return code, written
}

// Relevant returns the flags that concern the whole notebook or an answer that counts, with those answers alone.
func (s Syllabus) Relevant(ch *course.Chapter, flags []Flag) (kept []Flag) {
	for _, f := range flags {
		if len(f.Answers) > 0 {
			if f.Answers = slices.DeleteFunc(slices.Clone(f.Answers), func(id string) bool { return s.Weight(ch, id) == 0 }); len(f.Answers) == 0 {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}
