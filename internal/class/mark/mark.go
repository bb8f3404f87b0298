// Package mark marks a class: it picks each student's notebooks, checks their
// code, finds their written answers, and stores it all in a gradebook.
package mark

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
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

// A Marker marks submissions into one gradebook.
type Marker struct {
	Book    *gradebook.Book
	Grader  *answer.Grader
	Release string          // names the checks; under another release, everything is checked again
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

	mu       sync.Mutex
	outcome  Outcome
	done     int
	unplaced map[*submission.Student]*attempt // unreadable, and of no known chapter
}

// Mark marks whatever is new in the class, and then writes marks.csv and the
// feedback. If ctx ends, the work that is finished is kept for the next run.
func (m *Marker) Mark(ctx context.Context, class *submission.Class) (*Outcome, error) {
	r := &run{Marker: m, memory: semaphore.NewWeighted(inMemory), unplaced: map[*submission.Student]*attempt{}}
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
	var err error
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
	attempts := choose(r.Book.Course, s)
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
	for _, a := range attempts {
		if a.chapter = cmp.Or(a.chapter, r.Only); a.chapter == nil {
			r.mu.Lock()
			r.unplaced[s] = a
			r.mu.Unlock()
		} else if err := r.store(ctx, s, a); err != nil {
			return err
		}
	}
	return nil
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

// store brings the gradebook's entry for an attempt up to date.
func (r *run) store(ctx context.Context, s *submission.Student, a *attempt) error {
	e := &gradebook.Entry{Key: gradebook.Key{Student: s.ID}, Name: s.Name, File: a.file, Unreadable: a.cause, Flags: a.flags}
	if a.chapter != nil {
		e.Chapter = a.chapter.Name
		// An earlier run may not have been able to tell the chapter.
		if err := r.Book.Remove(gradebook.Key{Student: s.ID}); err != nil {
			return err
		}
	}
	old, err := r.Book.Entry(e.Key)
	if err != nil {
		return err
	}
	marked := old != nil && old.Unreadable == ""
	if a.notebook == nil {
		if marked {
			flag := "notebook: another submission is unreadable: " + a.cause
			e, old.Flags = old, append(slices.DeleteFunc(old.Flags, func(f string) bool { return f == flag }), flag)
		}
		return r.Book.Put(e)
	}

	if e.Digest = r.digest(a); marked && old.Digest == e.Digest {
		r.count(&r.outcome.Unchanged)
		return nil
	}
	if err := r.assess(ctx, a, e); err != nil {
		return err
	}
	// Nothing says which of two downloads is the newer, so the instructor is told of any change.
	if marked && !maps.EqualFunc(old.Answers, e.Answers, func(a, b gradebook.Answer) bool { return a.Digest() == b.Digest() }) {
		e.Flags = append(e.Flags, "notebook: replaces "+old.File)
	}
	r.count(&r.outcome.Checked)
	return r.Book.Put(e)
}

func (r *run) count(n *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*n++
}

// assess fills in the entry's results and answers.
func (r *run) assess(ctx context.Context, a *attempt, e *gradebook.Entry) error {
	report, err := r.Grader.Check(ctx, a.chapter, a.notebook, r.Book.Seed)
	if err != nil {
		return err
	}
	answers, flags := findWritten(a.chapter, a.notebook)
	e.Code, e.Flags = report.Results, slices.Concat(e.Flags, report.Flags, copyFlag(report.Copied), flags)
	e.Answers = map[string]gradebook.Answer{}
	for id, code := range report.Code {
		e.Answers[id] = gradebook.Answer{Text: code}
	}
	for i, w := range answers {
		if w.text != "" {
			e.Answers[a.chapter.Questions[i].ID] = gradebook.Answer{Text: w.text, Attachments: w.attachments}
		}
	}
	return nil
}

// digest identifies all that an entry depends on. Outputs are no part of that.
func (r *run) digest(a *attempt) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q", r.Release, path.Base(a.file), a.flags)
	eachText(a.notebook, func(text string) { fmt.Fprintf(h, "%d:%x", len(text), sha256.Sum256([]byte(text))) })
	return fmt.Sprintf("%x", h.Sum(nil))
}

// eachText calls f with each string in the notebook's cells, in a fixed order.
func eachText(nb *notebook.Notebook, f func(string)) {
	for _, c := range nb.Cells {
		f(c.Type)
		f(c.Role())
		f(string(c.Source))
		for _, name := range slices.Sorted(maps.Keys(c.Attachments)) {
			for _, mime := range slices.Sorted(maps.Keys(c.Attachments[name])) {
				f(name + " " + mime)
				f(string(c.Attachments[name][mime]))
			}
		}
	}
}
