package mark

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/notebook"
)

// store brings the gradebook's entry for an attempt up to date.
func (r *run) store(ctx context.Context, s *submission.Student, a *attempt) error {
	e := &gradebook.Entry{
		Key: gradebook.Key{Student: s.ID}, Name: s.Name, File: a.file, Unreadable: a.cause, Answers: map[string]gradebook.Answer{},
	}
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
	if old != nil && old.Unreadable != "" {
		old = nil
	}
	switch {
	case a.notebook != nil:
		if err := r.checkCode(ctx, a, e, old); err != nil {
			return err
		}
		e.Flags = slices.Clone(a.flags)
	case old != nil:
		e = old
		e.Flags = append(e.Flags, gradebook.Flag{Kind: gradebook.Damaged, Text: "another submission is unreadable: " + a.cause})
	default:
		e.Flags = slices.Clone(a.flags)
	}
	if err := r.collect(a, e); err != nil {
		return err
	}
	if old != nil && old != e {
		e.Flags = append(e.Flags, replacement(old, e)...)
	}
	e.Flags = distinct(e.Flags)
	return r.Book.Put(e)
}

// replacement tells the instructor of any change, since nothing says which of two downloads is the newer.
func replacement(old, e *gradebook.Entry) []gradebook.Flag {
	if maps.EqualFunc(old.Answers, e.Answers, func(a, b gradebook.Answer) bool { return a.Digest() == b.Digest() }) {
		return slices.DeleteFunc(slices.Clone(old.Flags), func(f gradebook.Flag) bool { return f.Kind != gradebook.Replaced })
	}
	return []gradebook.Flag{{Kind: gradebook.Replaced, Text: "replaces " + old.File}}
}

// checkCode fills in the entry's results and code answers. It takes those of old, if they still hold.
func (r *run) checkCode(ctx context.Context, a *attempt, e, old *gradebook.Entry) error {
	if e.Digest = r.digest(a); old != nil && old.Digest == e.Digest && len(old.Unchecked) == 0 {
		e.Code, e.CodeFlags = old.Code, old.CodeFlags
		for _, result := range old.Code {
			if code, ok := old.Answers[result.ID]; ok {
				e.Answers[result.ID] = code
			}
		}
		r.count(&r.outcome.Unchanged)
		return nil
	}
	report, err := r.Grader.Check(ctx, a.chapter, a.notebook, r.Book.Seed)
	if err != nil {
		return err
	}
	e.Code, e.CodeFlags = report.Results, codeFlags(report)
	for id, code := range report.Code {
		e.Answers[id] = gradebook.Answer{Text: code}
	}
	r.count(&r.outcome.Checked)
	return nil
}

func (r *run) count(n *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*n++
}

// digest identifies all that the code's results depend on. Outputs are no part of that.
func (r *run) digest(a *attempt) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %d", r.Release, r.Book.Seed)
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
