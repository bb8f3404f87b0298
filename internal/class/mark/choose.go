package mark

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// An attempt is the file that counts for one student and chapter.
type attempt struct {
	chapter     *course.Chapter // nil if the file is unreadable and gives no clue
	file        string
	notebook    *notebook.Notebook // nil if it is unreadable
	cause       string             // why it is unreadable
	otherCourse string             // the id of the course that it is of, if that is why
	flags       []gradebook.Flag
	source      *submission.File   // that the notebook was read from
	others      []*submission.File // the student's files that are neither readable exercises nor lessons

	own                  bool // it is neither the course's solutions nor a spare copy
	secondary            bool // it is a fresh copy, or pasted into another chapter's notebook
	solutions, untouched bool
	answers              int      // how many are begun
	fullest              *attempt // of the others, that with the most answers
	late                 bool
	handedIn             int // how many files were attempts at this chapter
}

func (a *attempt) flag(kind gradebook.FlagKind, format string, args ...any) {
	a.flags = append(a.flags, gradebook.Flag{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// choose reads a student's files, and returns the one that counts for each chapter.
func (t *sorter) choose(s *submission.Student) []*attempt {
	var (
		chosen, damaged []*attempt
		strangers       []string // files that are not exercises, each with the reason
		unset           []*unsetError
		others          = slices.Clone(s.Others)
	)
	find := func(ch *course.Chapter) int {
		return slices.IndexFunc(chosen, func(a *attempt) bool { return a.chapter == ch })
	}
	for _, f := range s.Files {
		found, err := t.read(f)
		switch aside, isUnset := errors.AsType[*unsetError](err); {
		case err == nil:
			for _, a := range found {
				if i := find(a.chapter); i < 0 {
					chosen = append(chosen, a)
				} else {
					chosen[i] = better(chosen[i], a)
				}
			}
		case isUnset:
			aside.file, unset = path.Base(f.Name), append(unset, aside)
		case f.Doubtful || errors.Is(err, answer.ErrLesson) || errors.Is(err, answer.ErrForeign):
			strangers = append(strangers, fmt.Sprintf("%s: %v", path.Base(f.Name), err))
			if !errors.Is(err, answer.ErrLesson) {
				others = append(others, f)
			}
		default:
			damaged = append(damaged, &attempt{chapter: guessChapter(t.Chapters(), f), file: f.Name, source: f, cause: err.Error(), late: f.Late})
			others = append(others, f)
		}
	}
	for _, a := range chosen {
		if a.handedIn > 1 {
			a.flag(gradebook.Attempts, "%d attempts, and %s counts", a.handedIn, a.file)
		}
		if other := a.fullest; other != nil && other.answers > a.answers {
			a.flag(gradebook.Attempts, "it has %d answers, but %s has %d", a.answers, other.file, other.answers)
		}
	}

	// A damaged file gets a row of its own unless there is a row that it may belong to.
	slices.Reverse(damaged)
	slices.SortStableFunc(damaged, func(a, b *attempt) int { return cmp.Compare(truth(a.chapter == nil), truth(b.chapter == nil)) })
	for _, d := range damaged {
		told := false
		for _, a := range chosen {
			if d.chapter == nil || d.chapter == a.chapter {
				a.flag(gradebook.Damaged, "another file, %s, is unreadable: %s", d.file, d.cause)
				told = true
			}
		}
		if !told {
			chosen = append(chosen, d)
		}
	}
	// Whole workspaces hold much that was not set, which matters only if it may stand in for what was.
	slices.SortStableFunc(unset, func(a, b *unsetError) int { return truth(b.begun) - truth(a.begun) })
	lacking := t.Assignment != nil && len(chosen) < len(t.Chapters())
	for _, u := range unset {
		for _, a := range chosen {
			if u.begun && (lacking || u.course != "") {
				a.flag(gradebook.NotSet, "%s was not marked: %v", u.file, u)
			}
		}
	}
	if len(chosen) == 0 {
		a := new(attempt)
		for _, u := range slices.Backward(unset) {
			strangers, a.otherCourse = slices.Insert(strangers, 0, fmt.Sprintf("%s: %v", u.file, u)), cmp.Or(u.course, a.otherCourse)
		}
		const shown = 3
		a.cause = "no exercise notebook was handed in"
		for _, f := range s.Others {
			strangers = append(strangers, path.Base(f.Name))
		}
		if len(strangers) > 0 {
			a.cause += ", only " + strings.Join(strangers[:min(len(strangers), shown)], ", ")
		}
		chosen = append(chosen, a)
	}
	for _, a := range chosen {
		a.others = slices.DeleteFunc(slices.Clone(others), func(f *submission.File) bool { return f == a.source })
		if a.late {
			a.flag(gradebook.Late, "late")
		}
		if s.Stray {
			a.flag(gradebook.Unowned, "it is not named as the others are: say whose it is with --student")
		}
	}
	return chosen
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// better returns the attempt that counts, and tells it of the other.
func better(earlier, later *attempt) *attempt {
	winner, loser := earlier, later
	if later.beats(earlier) {
		winner, loser = later, earlier
	}
	winner.handedIn += loser.handedIn
	for _, a := range []*attempt{loser, loser.fullest} {
		if a != nil && !a.solutions && (winner.fullest == nil || a.answers > winner.fullest.answers) {
			winner.fullest = &attempt{file: a.file, answers: a.answers}
		}
	}
	return winner
}

func readNotebook(f *submission.File) (*notebook.Notebook, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	nb, err := notebook.ReadAnswers(r)
	if err != nil {
		return nil, err
	}
	// A zip's checksum is tested only at the end of the file.
	_, err = io.Copy(io.Discard, r)
	return nb, err
}

// read returns an attempt for each chapter in a file that counts.
func (t *sorter) read(f *submission.File) ([]*attempt, error) {
	nb, err := readNotebook(f)
	if err != nil {
		return nil, err
	}
	chapters, err := t.chaptersOf(nb)
	if err != nil {
		return nil, err
	}
	var attempts []*attempt
	for i, ch := range chapters {
		a := &attempt{chapter: ch, file: f.Name, notebook: nb, source: f, late: f.Late, handedIn: 1}
		a.solutions = nb.Metadata.Crib != nil && nb.Metadata.Crib.Kind == string(course.Solution)
		a.own, a.secondary = !f.Spare && !a.solutions, f.Fresh || i > 0
		a.answers, a.untouched = answersIn(ch, nb), untouched(ch, nb)
		if a.solutions {
			a.flag(gradebook.Copied, "this is the course's own notebook of solutions")
		}
		if len(chapters) > 1 {
			a.flag(gradebook.Attempts, "it holds %d chapters, and each is marked", len(chapters))
		}
		a.flags = append(a.flags, releaseFlags(ch, nb)...)
		attempts = append(attempts, a)
	}
	return attempts, nil
}

// guessChapter returns the chapter that an unreadable file mentions most, or nil.
func guessChapter(chapters []*course.Chapter, f *submission.File) *course.Chapter {
	text := path.Base(f.Name)
	if r, err := f.Open(); err == nil {
		start, _ := io.ReadAll(io.LimitReader(r, 1<<20)) // whatever can be read is a clue
		r.Close()
		text += string(start)
	}
	var best *course.Chapter
	most := 0
	for _, ch := range chapters {
		mentions := strings.Count(text, ch.Name)
		for _, e := range ch.Exercises {
			mentions += strings.Count(text, `"`+e.ID+`"`)
		}
		for _, q := range ch.Questions {
			mentions += strings.Count(text, `"`+q.ID+`"`)
		}
		if mentions > most {
			best, most = ch, mentions
		}
	}
	return best
}
