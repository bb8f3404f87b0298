package mark

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// ChooseOne returns the notebook that counts for a chapter when all the files are
// one student's, with its name and flags. Otherwise the error says what is wrong with them.
func ChooseOne(syllabus gradebook.Syllabus, ch *course.Chapter, files *submission.Class) (nb *notebook.Notebook, file string, flags []gradebook.Flag, err error) {
	sorter, err := newSorter(syllabus)
	if err != nil {
		return nil, "", nil, err
	}
	one := &submission.Student{}
	for _, name := range files.Ignored {
		one.Others = append(one.Others, &submission.File{Name: name})
	}
	for _, s := range files.Students {
		one.Files, one.Others = append(one.Files, s.Files...), append(one.Others, s.Others...)
	}
	attempts := sorter.choose(one)
	a := attempts[max(0, slices.IndexFunc(attempts, func(a *attempt) bool { return a.chapter == ch }))]
	switch {
	case a.notebook == nil:
		return nil, "", nil, errors.New(a.cause)
	case a.chapter != ch:
		return nil, "", nil, fmt.Errorf("%s is for chapter %s", a.file, syllabus.Label(a.chapter))
	}
	return a.notebook, a.file, syllabus.Relevant(ch, a.flags), nil
}
