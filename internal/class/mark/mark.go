// Package mark marks a class: it picks each student's notebooks, checks their
// code, finds their written answers, and stores it all in a gradebook.
package mark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A Checker checks a notebook's code, as [answer.Grader] does.
type Checker interface {
	Check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*answer.Report, error)
}

// A Marker marks submissions into one gradebook.
type Marker struct {
	Book    *gradebook.Book
	Grader  Checker
	Release string          // names the checks and the program; under another, everything is checked again
	Only    *course.Chapter // if set, other chapters are passed over
	Jobs    int             // students at once
	// Progress, if set, is told how many students are done. Calls do not overlap.
	Progress func(done int)
}

// An Outcome says what one run did.
type Outcome struct {
	Checked, Unchanged int // notebooks
	// Failures says who could not be marked through no fault of their own. Another run tries them again.
	Failures []error
	// Moved lists the files that an earlier run gave to someone else.
	Moved []Move
	// Rose and Fell list the students whose unchanged work has earned more, or less, than it did, since its checks have changed.
	Rose, Fell []string
	// Stale counts the notebooks that another build of Crib or of the course checked, and that were not in this run.
	Stale int
	// OtherCourses has the ids of the other courses whose notebooks were all that some student handed in.
	OtherCourses []string
	// EditedTable names the file to which marks.csv was moved, if someone had edited it.
	EditedTable string
}

// inMemory bounds the bytes of notebooks held at once. Reading costs a few times as much.
const inMemory = 48 << 20

// maxFailures stops a run on a machine that has broken, by a full disk say.
const maxFailures = 20

// A run is one call of Mark.
type run struct {
	*Marker
	memory *semaphore.Weighted
	sorter *sorter

	mu       sync.Mutex
	outcome  Outcome
	done     int
	unplaced map[*submission.Student]*attempt // unreadable, and of no known chapter
}

// Mark marks whatever is new in the class, and then writes marks.csv and the
// feedback. If ctx ends, the work that is finished is kept for the next run.
func (m *Marker) Mark(ctx context.Context, class *submission.Class) (*Outcome, error) {
	r := &run{Marker: m, memory: semaphore.NewWeighted(inMemory), unplaced: map[*submission.Student]*attempt{}}
	var err error
	if r.sorter, err = newSorter(m.Book.Syllabus); err != nil {
		return nil, err
	}
	if err := r.rehome(class); err != nil {
		return nil, err
	}
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(max(m.Jobs, 1))
	for _, s := range class.Students {
		group.Go(func() error { return r.finish(working, s, r.student(working, s)) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := r.place(); err != nil {
		return nil, err
	}
	rows, err := m.Book.Rows()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		r.outcome.Stale += truth(row.Status != gradebook.Unreadable && row.Marker != m.Release)
	}
	slices.Sort(r.outcome.Rose)
	slices.Sort(r.outcome.Fell)
	r.outcome.Rose, r.outcome.Fell = slices.Compact(r.outcome.Rose), slices.Compact(r.outcome.Fell)
	r.outcome.EditedTable, err = m.Book.Publish()
	return &r.outcome, err
}

// finish records that a student is done, and returns an error only if the run must stop.
func (r *run) finish(ctx context.Context, s *submission.Student, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		if r.outcome.Failures = append(r.outcome.Failures, fmt.Errorf("%s: %w", s.ID, err)); len(r.outcome.Failures) == maxFailures {
			return fmt.Errorf("marking stopped, because it failed for %d students: %w", maxFailures, err)
		}
	}
	if r.done++; r.Progress != nil {
		r.Progress(r.done)
	}
	return nil
}

func (r *run) student(ctx context.Context, s *submission.Student) error {
	var held int64
	for _, f := range s.Files {
		held = min(held+f.Size, inMemory)
	}
	if err := r.memory.Acquire(ctx, held); err != nil {
		return err
	}
	defer func() { r.memory.Release(held) }()
	attempts := r.sorter.choose(s)
	// Most of a large notebook is output, which is gone by now.
	var kept int64
	for _, a := range attempts {
		if a.notebook != nil {
			eachText(a.notebook, func(text string) { kept += int64(len(text)) })
		}
	}
	r.memory.Release(held - min(held, kept))
	held = min(held, kept)

	if r.Only != nil {
		attempts = slices.DeleteFunc(attempts, func(a *attempt) bool { return a.chapter != nil && a.chapter != r.Only })
		if len(attempts) == 0 {
			attempts = []*attempt{{cause: "only other chapters were handed in"}}
		}
	}
	var failures []error
	for _, a := range attempts {
		r.mu.Lock()
		if a.otherCourse != "" && !slices.Contains(r.outcome.OtherCourses, a.otherCourse) {
			r.outcome.OtherCourses = append(r.outcome.OtherCourses, a.otherCourse)
		}
		r.mu.Unlock()
		if a.chapter = cmp.Or(a.chapter, r.Only); a.chapter == nil {
			r.mu.Lock()
			r.unplaced[s] = a
			r.mu.Unlock()
		} else {
			failures = append(failures, r.store(ctx, s, a))
		}
	}
	return errors.Join(failures...)
}

// place stores the files of no known chapter. If the class did one chapter, it is that one.
func (r *run) place() error {
	if len(r.unplaced) == 0 {
		return nil
	}
	rows, err := r.Book.Rows()
	if err != nil {
		return err
	}
	chapters := map[string]bool{}
	for _, row := range rows {
		if row.Status != gradebook.Unreadable {
			chapters[row.Chapter] = true
		}
	}
	for s, a := range r.unplaced {
		if len(chapters) == 1 {
			a.chapter = r.Book.Chapter(slices.Collect(maps.Keys(chapters))[0])
		}
		if err := r.store(context.Background(), s, a); err != nil {
			return err
		}
	}
	return nil
}
