package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/internal/verify"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

func checkCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "check [NOTEBOOK | CHAPTER | ASSIGNMENT | COURSE]...",
		Short: "Check the code answers in saved notebooks, or show your progress",
		Long: "Check runs the course's checks on the code answers in each saved notebook. A chapter's number stands for\n" +
			"its exercises in your workspace. With no argument, it shows your progress through the courses that you\n" +
			"have added, or else through the built-in one. Where an assignment sets part of a chapter, only that part counts.\n\n" +
			"It also checks the mathematics in the written answers, as crib verify does. That is feedback, and never a mark:\n" +
			"the exit status is 0 only if every code answer that counts passes.",
		Example: "  crib check\n  crib check 1\n  crib check exercises/01-monte-carlo-weights.ipynb\n  crib check stats101/1\n  crib check ps1",
		RunE: func(cmd *cobra.Command, args []string) error {
			courses, err := openLibrary(files, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			k := checker{courses: courses, out: cmd.OutOrStdout(), graders: map[string]*answer.Grader{}, reports: map[string]*answer.Report{}}
			defer noticeIfSlow(cmd.ErrOrStderr()).Stop()
			if len(args) == 0 {
				err = k.overview(cmd.Context())
			}
			for i := 0; i < len(args) && err == nil; i++ {
				if i > 0 {
					fmt.Fprintln(k.out)
				}
				err = k.argument(cmd.Context(), args[i])
			}
			if err == nil && k.unfinished {
				return exitStatus(1)
			}
			return err
		},
	}
}

// noticeIfSlow explains a long silence, unless it is stopped first.
func noticeIfSlow(w io.Writer) *time.Timer {
	return time.AfterFunc(10*time.Second, func() {
		fmt.Fprintln(w, "(Still working. The first check compiles the course, which can take a minute.)")
	})
}

// A checker is one run of crib check.
type checker struct {
	courses    library
	graders    map[string]*answer.Grader // by the id of a course
	reports    map[string]*answer.Report // on the workspace's exercises, by the key of a chapter
	out        io.Writer
	unfinished bool // something that counts has not passed
}

// argument reports on what a name stands for. A notebook of that name comes first.
func (k *checker) argument(ctx context.Context, name string) error {
	if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.Contains(name, ".") {
		return k.notebook(ctx, name, nil)
	}
	if c, err := k.courses.course(strings.TrimSuffix(strings.ToLower(name), "/")); err == nil {
		return k.progress(ctx, c)
	}
	a, err := k.courses.assignment(name)
	if a != nil {
		return k.assignment(ctx, a)
	}
	var ch *course.Chapter
	if err == nil {
		ch, err = k.courses.chapter(name)
	}
	if err == nil && !ch.Has(course.Sheet) {
		err = errors.New("this is a lesson with no exercises")
	}
	if err == nil {
		name, err = k.sheetOf(ch)
	}
	if err != nil {
		k.complain(name, err)
		return nil
	}
	return k.notebook(ctx, name, nil)
}

// sheetOf returns the path of a chapter's exercises in the workspace.
func (k *checker) sheetOf(ch *course.Chapter) (string, error) {
	w, err := workspace.Find()
	if err != nil {
		return ch.Key(), err
	}
	return w.Notebook(course.Sheet, ch), nil
}

func (k *checker) complain(name string, err error) {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	k.unfinished = true
	fmt.Fprintln(k.out, terminal.Line(fmt.Sprintf("%s: %v", name, err)))
}

func readAnswers(path string) (*notebook.Notebook, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return notebook.ReadAnswers(f)
}

func (k *checker) check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook) (*answer.Report, error) {
	c, err := k.courses.course(ch.CourseID())
	if err == nil && k.graders[c.ID] == nil {
		k.graders[c.ID], err = courseGrader(ctx, c, answer.Options{Practice: true})
	}
	if err != nil {
		return nil, err
	}
	return k.graders[c.ID].Check(ctx, ch, nb, check.PracticeSeed)
}

// notebook reports on the answers in a file: on all of them, or on those of one assignment.
func (k *checker) notebook(ctx context.Context, name string, only *course.Assignment) error {
	var (
		c  *course.Course
		ch *course.Chapter
	)
	nb, err := readAnswers(name)
	if err == nil {
		c, err = k.courses.recognise(nb)
	}
	if err == nil {
		ch, err = answer.Recognise(c, nb)
	}
	if err != nil {
		k.complain(name, err)
		return nil
	}
	report, err := k.check(ctx, ch, nb)
	if err != nil {
		return err
	}
	k.reports[ch.Key()] = report
	assignments := k.courses.setting(ch)
	if only != nil {
		assignments = []*course.Assignment{only}
	}
	set := func(id string) bool {
		return len(assignments) == 0 || slices.ContainsFunc(assignments, func(a *course.Assignment) bool { return a.Weight(ch, id) > 0 })
	}
	fmt.Fprintf(k.out, "%s\n\n", terminal.Line(fmt.Sprintf("%s (%s)", name, ch.Title)))
	for i, r := range report.Results {
		if title := terminal.Line(ch.Exercises[i].Title); set(r.ID) {
			printResult(k.out, title, r)
		} else if only == nil && r.Status != check.NotAttempted {
			printResult(k.out, title+"; not set, so it does not count", r)
		}
	}
	for _, note := range report.Notes {
		fmt.Fprintf(k.out, "\nNote: %s.", note)
	}
	if len(report.Notes) > 0 {
		fmt.Fprintln(k.out)
	}
	printWritten(k.out, name, slices.DeleteFunc(verify.Answers(ch, nb, c.Chapters...), func(s verify.Section) bool { return only != nil && !set(s.Question.ID) }))
	if len(assignments) == 0 {
		fmt.Fprintf(k.out, "\n%s.\n", k.tally(wholeChapter(ch)))
	}
	for _, a := range assignments {
		part := slices.DeleteFunc(slices.Clone(a.Items), func(t course.Task) bool { return t.Chapter.Key() != ch.Key() })
		if len(part) < len(a.Items) {
			fmt.Fprintf(k.out, "\nThis notebook's part of %s: %s.\n", a.ID, k.tally(part))
		} else {
			fmt.Fprintf(k.out, "\nAssignment %s: %s.\n", a.ID, k.tally(part))
		}
	}
	return nil
}

// assignment reports on each notebook that an assignment draws on.
func (k *checker) assignment(ctx context.Context, a *course.Assignment) error {
	for i, ch := range a.Chapters() {
		if i > 0 {
			fmt.Fprintln(k.out)
		}
		name, err := k.sheetOf(ch)
		if err == nil {
			err = k.notebook(ctx, name, a)
		}
		if err != nil {
			return err
		}
	}
	if len(a.Chapters()) > 1 {
		fmt.Fprintf(k.out, "\nAssignment %s: %s.\n", a.ID, k.tally(a.Items))
	}
	return nil
}

// printWritten reports on the written answers that have been begun.
func printWritten(out io.Writer, name string, answers []verify.Section) {
	for _, s := range answers {
		if s.Text != "" && !s.Question.Unchecked {
			fmt.Fprintf(out, "\nWritten %s: %s  [%s]\n", s.Question.ID, ticks.Tally(s.Report.Relations), terminal.Line(s.Question.Title))
		}
		if s.Text != "" {
			printVerdicts(out, name, s, false)
		}
	}
}

func printResult(out io.Writer, title string, r check.Result) {
	earned, available := r.Marks()
	verdict := fmt.Sprintf("%d/%d", earned, available)
	if r.Status == check.NotAttempted {
		verdict = r.Verdict()
	}
	fmt.Fprintf(out, "%s %s: %s  [%s]\n", r.Status.Sign(), r.Func, verdict, title)
	fmt.Fprint(out, terminal.Indented("    ", r.Message))
	for _, c := range r.Criteria {
		if c.Message != "" {
			fmt.Fprintf(out, "    %s %s\n%s", c.Sign(), c.Name, terminal.Indented("      ", c.Message))
		}
	}
}
