package mark

import (
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
)

// surveyed bounds the students whose files are read to tell which assignment a class did.
const surveyed = 40

// Assignments returns those that the class may have done. They draw on the chapters that the class has answered,
// or on only if that is set. One whose chapters are just those is returned alone.
func Assignments(c *course.Course, class *submission.Class, only *course.Chapter) ([]*course.Assignment, error) {
	if len(c.Assignments) == 0 {
		return nil, nil
	}
	done := []*course.Chapter{only}
	if only == nil {
		var err error
		if done, err = chaptersDone(c, class); err != nil {
			return nil, err
		}
	}
	var possible, exact []*course.Assignment
	for _, a := range c.Assignments {
		chapters := a.Chapters()
		shared := slices.DeleteFunc(slices.Clone(chapters), func(ch *course.Chapter) bool { return !slices.Contains(done, ch) })
		if len(shared) > 0 || len(done) == 0 {
			possible = append(possible, a)
		}
		if len(shared) == len(chapters) && len(shared) == len(done) && only == nil {
			exact = append(exact, a)
		}
	}
	if len(exact) > 0 {
		return exact, nil
	}
	return possible, nil
}

// chaptersDone returns those that at least a third as many students have begun as have begun the commonest.
func chaptersDone(c *course.Course, class *submission.Class) ([]*course.Chapter, error) {
	t, err := newSorter(gradebook.Syllabus{Course: c})
	if err != nil {
		return nil, err
	}
	begun, handedIn := map[*course.Chapter]int{}, map[*course.Chapter]int{}
	for i := 0; i < len(class.Students); i += (len(class.Students) + surveyed - 1) / surveyed {
		for _, a := range t.choose(class.Students[i]) {
			if a.notebook != nil {
				handedIn[a.chapter]++
				begun[a.chapter] += truth(a.answers > 0)
			}
		}
	}
	for _, counts := range []map[*course.Chapter]int{begun, handedIn} {
		most := 0
		for _, n := range counts {
			most = max(most, n)
		}
		if most > 0 {
			return slices.DeleteFunc(c.All(), func(ch *course.Chapter) bool { return 3*counts[ch] < most }), nil
		}
	}
	return nil, nil
}
