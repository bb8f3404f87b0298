package mark

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/written"
)

// collect adds to the entry all that the attempt holds besides code answers.
// If the attempt has no notebook, e may be an earlier entry that is being kept.
func (r *run) collect(a *attempt, e *gradebook.Entry) error {
	e.Flags = slices.DeleteFunc(e.Flags, func(f gradebook.Flag) bool { return f.Kind == gradebook.OtherFiles || f.Kind == gradebook.Unshown })
	if err := r.keepFiles(a, e); err != nil {
		return err
	}
	var (
		work *written.Work
		err  error
	)
	switch {
	case a.notebook != nil:
		work, err = r.keepNotebook(a, e)
	case e.Unreadable == "":
		work, err = r.Book.Work(e)
	}
	if err != nil {
		return err
	}
	if work != nil {
		if a.notebook != nil || e.Readings == nil {
			r.Book.Read(e, work)
		}
		if err := r.show(work, e); err != nil {
			return err
		}
	}
	e.Flags = append(e.Flags, fileFlags(e.Files)...)
	return nil
}

// keepNotebook stores the notebook, and finds its written answers.
func (r *run) keepNotebook(a *attempt, e *gradebook.Entry) (*written.Work, error) {
	nb, err := withOutputs(a.source)
	if err != nil {
		return nil, err
	}
	if e.Notebook, err = r.Book.Keep(a.source.Path, a.source.Open); err != nil {
		return nil, err
	}
	work := written.Find(a.chapter, nb, r.sorter.eligible(nb)...)
	for _, w := range work.Answers {
		e.Answers[w.ID] = gradebook.Answer{Text: w.Text, Attachments: w.Attachments}
	}
	e.Flags = append(e.Flags, r.writtenFlags(a.chapter, work)...)
	return work, r.Book.KeepWork(e, work)
}

// Large notebooks are read with their outputs one at a time.
const largeNotebook = 8 << 20

var readingLarge sync.Mutex

func withOutputs(f *submission.File) (*notebook.Notebook, error) {
	if f.Size > largeNotebook {
		readingLarge.Lock()
		defer readingLarge.Unlock()
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return notebook.ReadWork(r)
}

// show links the cells to their pictures, and records in each answer what else there is to see of it.
func (r *run) show(work *written.Work, e *gradebook.Entry) error {
	e.Links = map[string]string{}
	pictures := map[string][]string{} // the IDs of those that each answer links to
	for _, w := range work.Answers {
		var err error
		if pictures[w.ID], err = r.link(e, []string{w.ID}, slices.Concat(w.Parts, w.Reworded, w.Beside)); err != nil {
			return err
		}
	}
	strayPictures, err := r.link(e, nil, slices.Concat(work.Front, work.Strays))
	if err != nil {
		return err
	}
	var loose []string
	for _, f := range e.Loose() {
		loose = append(loose, f.ID)
	}
	slices.Sort(loose)
	// Plots under no question change whenever the notebook is run, and so do not make every answer a new one.
	strayText := slices.DeleteFunc(slices.Clone(work.Strays), func(p written.Part) bool { return len(p.Outputs) > 0 })
	if e.Answers == nil {
		e.Answers = map[string]gradebook.Answer{}
	}
	for _, w := range work.Answers {
		parts := slices.Concat(w.Beside, strayText)
		if len(w.Parts) == 0 {
			parts = slices.Concat(w.Beside, w.Reworded, work.Front, work.Strays)
		}
		given := e.Answers[w.ID]
		given.More = identity(parts, slices.Concat(w.Macros, pictures[w.ID], strayPictures, loose))
		if e.Answers[w.ID] = given; given.Blank() {
			delete(e.Answers, w.ID)
		}
	}
	return nil
}

// identity is a digest of the parts, wherever they stand, and of the texts. It is empty if there are none.
func identity(parts []written.Part, texts []string) string {
	if len(parts)+len(texts) == 0 {
		return ""
	}
	sum := sha256.New()
	out := json.NewEncoder(sum)
	_ = out.Encode(texts) // it was all read from JSON
	for _, p := range parts {
		_ = out.Encode([]any{p.Text, p.Attachments})
		for _, o := range p.Outputs {
			_ = out.Encode([]any{o.Data, o.Text})
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

func (r *run) writtenFlags(ch *course.Chapter, work *written.Work) []gradebook.Flag {
	var (
		flags        []gradebook.Flag
		lost, copied []string
		blank        bool
	)
	for _, w := range work.Answers {
		switch ids := []string{w.ID}; w.Found {
		case written.InCopies:
			flags = append(flags, gradebook.Flag{Kind: gradebook.Placed, Answers: ids, Text: "split or repeated, and all is shown (" + cellsOf(w.Parts) + ")"})
		case written.ByPlace:
			flags = append(flags, gradebook.Flag{Kind: gradebook.Placed, Answers: ids, Text: "found by its place, in " + cellsOf(w.Parts)})
		case written.NoCell:
			lost = append(lost, w.ID)
		case written.InItsCell:
		}
		if w.Verbatim {
			copied = append(copied, w.ID)
		}
		blank = blank || len(w.Parts) == 0 && r.Book.Weight(ch, w.ID) > 0
	}
	if len(lost) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Elsewhere, Answers: lost, Text: "no answer cell was found"})
	}
	if strays := slices.Concat(work.Front, work.Strays); blank && len(strays) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Elsewhere, Text: "an answer is blank, and the work in " + cellsOf(strays) + " is under no question"})
	}
	return append(flags, copyFlag(ch, copied)...)
}

func cellsOf(parts []written.Part) string {
	var numbers []string
	for _, p := range parts {
		numbers = append(numbers, strconv.Itoa(p.Cell))
	}
	if len(numbers) == 1 {
		return "cell " + numbers[0]
	}
	return "cells " + firstFew(numbers)
}

func firstFew(items []string) string {
	const shown = 4
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
