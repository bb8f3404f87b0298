package mark

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// store brings the gradebook's entry for an attempt up to date. If the
// machine fails, it stores what is known, with no mark for the rest.
func (r *run) store(ctx context.Context, s *submission.Student, a *attempt) error {
	key := gradebook.Key{Student: s.ID}
	if a.chapter != nil {
		key.Chapter = r.Book.Label(a.chapter)
	}
	old, err := r.Book.Entry(key)
	if err != nil {
		return err
	}
	if old != nil && old.Unreadable != "" {
		old = nil
	}
	e := &gradebook.Entry{
		Key: key, Name: s.Name, File: a.file, Origin: r.origin(a, old), Unreadable: a.cause,
		Flags: slices.Clone(a.flags), Answers: map[string]gradebook.Answer{},
	}
	var failure error
	switch {
	case old != nil && a.notebook == nil:
		return r.keep(old, a, gradebook.Damaged, "another submission is unreadable: "+a.cause)
	case old != nil && isEarlier(e, old):
		return r.keep(old, a, gradebook.PassedOver, a.file+" does not replace it, being the earlier")
	case a.notebook != nil:
		if failure = r.checkCode(ctx, a, e, old); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if err := r.collect(a, e); err != nil {
		return err
	}
	if old != nil {
		has, had := attempted(e), attempted(old)
		if a.chapter.KeepsIDs(a.notebook) {
			has = a.answers // another release's wording is no answer
		}
		if old.Digest != e.Digest && !e.Told && has < had && (has == 0 || a.secondary && old.File != e.File) {
			return r.keep(old, a, gradebook.PassedOver, fmt.Sprintf("%s does not replace it, having begun %d of the answers, against %d", a.file, has, had))
		}
		e.Flags = append(e.Flags, replacement(old, e)...)
	}
	e.Flags = distinct(e.Flags)
	if err := r.Book.Put(e); err != nil || key.Chapter == "" {
		return err
	}
	// An earlier run may not have been able to tell the chapter.
	return cmp.Or(failure, r.Book.Remove(gradebook.Key{Student: s.ID}))
}

// isEarlier reports whether e is known to have come before old, as when the first download is marked again after late work.
func isEarlier(e, old *gradebook.Entry) bool {
	if e.Told {
		return false
	}
	return slices.Contains(old.Displaced, e.Sum) || e.Upload > 0 && (e.Upload < old.Upload || slices.Contains(old.Displaced, e.File))
}

// keep lets an earlier entry stand, with a flag and any other files that came with the attempt.
func (r *run) keep(old *gradebook.Entry, a *attempt, kind gradebook.FlagKind, why string) error {
	old.Flags = append(old.Flags, gradebook.Flag{Kind: kind, Text: why})
	if err := r.collect(&attempt{chapter: a.chapter, others: a.others}, old); err != nil {
		return err
	}
	old.Flags = distinct(old.Flags)
	return r.Book.Put(old)
}

func (r *run) origin(a *attempt, old *gradebook.Entry) gradebook.Origin {
	if a.source == nil {
		return gradebook.Origin{}
	}
	o := gradebook.Origin{Sum: a.source.Sum(), Upload: a.source.Upload, Told: a.source.Told, Marker: r.Release}
	if old != nil && o.Told {
		o.Displaced = slices.DeleteFunc(append(slices.Clone(old.Displaced), cmp.Or(old.Sum, old.File)), func(sum string) bool { return sum == o.Sum })
	}
	return o
}

func attempted(e *gradebook.Entry) (answers int) {
	for _, a := range e.Answers {
		answers += truth(strings.TrimSpace(a.Text) != "")
	}
	return answers
}

// replacement tells the instructor of any change, since nothing says which of two downloads is the newer.
func replacement(old, e *gradebook.Entry) []gradebook.Flag {
	if old.Digest == e.Digest || maps.EqualFunc(old.Answers, e.Answers, func(a, b gradebook.Answer) bool { return a.Digest() == b.Digest() }) {
		return slices.DeleteFunc(slices.Clone(old.Flags), func(f gradebook.Flag) bool { return f.Kind != gradebook.Replaced })
	}
	return []gradebook.Flag{{Kind: gradebook.Replaced, Text: "replaces " + old.File}}
}

// checkCode fills in the entry's results and code answers. It takes those of old, if they still hold.
// With an error, the entry lists the exercises that were not checked.
func (r *run) checkCode(ctx context.Context, a *attempt, e, old *gradebook.Entry) error {
	if e.Digest = digest(a.notebook); old != nil && old.Digest == e.Digest && old.Marker == e.Marker && len(old.Unchecked) == 0 {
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
	if unsettled, ok := errors.AsType[*answer.Unsettled](err); ok {
		report, e.Unchecked = unsettled.Report, unsettled.Exercises
	} else if err != nil {
		report = new(answer.Report)
		for _, x := range a.chapter.Exercises {
			report.Results, e.Unchecked = append(report.Results, x.Unchecked(check.Failed, "")), append(e.Unchecked, x.ID)
		}
	}
	e.Code, e.CodeFlags = report.Results, codeFlags(a.chapter, report)
	for id, code := range report.Code {
		e.Answers[id] = gradebook.Answer{Text: code}
	}
	if err == nil {
		r.count(&r.outcome.Checked)
		if old != nil && old.Digest == e.Digest && len(old.Unchecked) == 0 {
			r.compare(e.Student, old.Code, e.Code)
		}
	}
	return err
}

// compare notes whether any of a student's answers has gained or lost marks.
func (r *run) compare(student string, before, now []check.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, result := range now {
		if i := slices.IndexFunc(before, func(old check.Result) bool { return old.ID == result.ID }); i >= 0 {
			had, _ := before[i].Marks()
			if has, _ := result.Marks(); has > had {
				r.outcome.Rose = append(r.outcome.Rose, student)
			} else if has < had {
				r.outcome.Fell = append(r.outcome.Fell, student)
			}
		}
	}
}

func (r *run) count(n *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*n++
}

// digest identifies what a student typed or pasted. Outputs are no part of that.
func digest(nb *notebook.Notebook) string {
	h := sha256.New()
	eachText(nb, func(text string) { fmt.Fprintf(h, "%d:%x", len(text), sha256.Sum256([]byte(text))) })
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
