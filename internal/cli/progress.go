package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/pkg/check"
)

// overview shows progress through the course whose folder we are in, or through those that were added, or through the built-in one.
func (k *checker) overview(ctx context.Context) error {
	if c := k.courses.here(); c != nil {
		return k.progress(ctx, c)
	}
	if len(k.courses) == 1 {
		return k.progress(ctx, k.courses[0])
	}
	for _, c := range k.courses[1:] {
		if err := k.progress(ctx, c); err != nil {
			return err
		}
		fmt.Fprintln(k.out)
	}
	fmt.Fprintf(k.out, "For the built-in course, run: crib check %s\n", course.BuiltInID)
	return nil
}

// A line of progress is an assignment, or a chapter that none draws on.
type progressLine struct {
	label, argument string // the second is what crib check takes for it
	tasks           []course.Task
	optional        bool // the course has assignments, and this is in none
}

func (k *checker) progressLines(c *course.Course) (lines []progressLine) {
	for _, a := range c.Assignments {
		lines = append(lines, progressLine{label: a.ID, argument: c.ID + "/" + a.ID, tasks: a.Items})
	}
	for _, ch := range c.Chapters {
		if ch.Has(course.Sheet) && (library{c}).setting(ch) == nil {
			line := progressLine{label: ch.Name, argument: ch.Name, tasks: wholeChapter(ch), optional: len(c.Assignments) > 0}
			if len(k.courses) > 1 {
				line.argument = c.ID + "/" + ch.Name
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// progress prints a line for each of a course's assignments and other chapters.
func (k *checker) progress(ctx context.Context, c *course.Course) error {
	w, err := workspace.Find()
	if err != nil {
		return err
	}
	if c.ID == course.BuiltInID {
		fmt.Fprintf(k.out, "Progress in %s\n\n", w.Dir)
	} else {
		fmt.Fprintf(k.out, "Progress in %s (%s), in %s\n\n", c.ID, terminal.Line(c.Title), w.Dir)
	}
	lines, width, next := k.progressLines(c), 0, ""
	for _, line := range lines {
		width = max(width, len(line.label))
	}
	for _, line := range lines {
		unfinished, signs, remark := k.unfinished, "", ""
		var unread error
		for _, t := range line.tasks {
			if k.reports[t.Chapter.Key()] == nil {
				nb, err := readAnswers(w.Notebook(course.Sheet, t.Chapter))
				if errors.Is(err, fs.ErrNotExist) {
					err = errors.New("its exercises are missing: crib init brings them back")
				}
				if unread = err; unread != nil {
					break
				}
				if k.reports[t.Chapter.Key()], err = k.check(ctx, t.Chapter, nb); err != nil {
					return err
				}
			}
			if r, ok := k.result(t); ok {
				signs += r.Status.Sign()
				if r.Status != check.Passed && next == "" && !line.optional {
					next = fmt.Sprintf("Next is %s. For the details, run: crib check %s", r.Func, line.argument)
				}
			}
		}
		if unread != nil {
			k.unfinished, remark = true, unread.Error()
		} else {
			remark = fmt.Sprintf("%-10s %s", signs, k.tally(line.tasks))
		}
		if line.optional {
			k.unfinished, remark = unfinished, remark+" (not set)"
		}
		fmt.Fprintf(k.out, "%-*s  %s\n", width, line.label, remark)
	}
	if next != "" {
		fmt.Fprintf(k.out, "\n%s\n", terminal.Line(next))
	}
	return nil
}

// wholeChapter returns the tasks of a chapter that is in no assignment: its code exercises, unweighted.
func wholeChapter(ch *course.Chapter) (tasks []course.Task) {
	for _, e := range ch.Exercises {
		tasks = append(tasks, course.Task{Chapter: ch, ID: e.ID, Weight: 1})
	}
	return tasks
}

// result returns the verdict on a code exercise, if its chapter has been checked.
func (k *checker) result(t course.Task) (check.Result, bool) {
	if report := k.reports[t.Chapter.Key()]; report != nil {
		if i := slices.IndexFunc(report.Results, func(r check.Result) bool { return r.ID == t.ID }); i >= 0 {
			return report.Results[i], true
		}
	}
	return check.Result{}, false
}

// tally sums up some tasks, with their weights.
func (k *checker) tally(tasks []course.Task) string {
	var (
		passed, exercises                  int
		earned, available, hidden, written float64
	)
	for _, t := range tasks {
		e := t.Chapter.Exercise(t.ID)
		if e == nil {
			written += t.Weight * float64(t.Marks())
			continue
		}
		r, checked := k.result(t)
		got, of := r.Marks()
		if !checked {
			of = e.Marks()
		}
		exercises, earned, available = exercises+1, earned+t.Weight*float64(got), available+t.Weight*float64(of)
		hidden += t.Weight * float64(e.Marks()-of)
		if r.Status == check.Passed {
			passed++
		} else {
			k.unfinished = true
		}
	}
	text := fmt.Sprintf("%d of %d code answers pass, for %.8g of %.8g marks", passed, exercises, earned, available)
	if hidden > 0 {
		text += fmt.Sprintf("; %.8g more hidden until marking", hidden)
	}
	if written > 0 {
		text += fmt.Sprintf("; %.8g more for writing, which a person marks", written)
	}
	return text
}
