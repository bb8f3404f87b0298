package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/internal/verify"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

func checkCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "check [NOTEBOOK...]",
		Short: "Check the code answers in saved notebooks, or show your progress",
		Long: "Check runs the course's checks on the code answers in each saved notebook. A chapter's number stands for\n" +
			"its exercises in your workspace. With no argument, it shows your progress through every chapter.\n\n" +
			"It also checks the mathematics in the written answers, as crib verify does. That is feedback, and never a mark:\n" +
			"the exit status is 0 only if every code answer passes.",
		Example: "  crib check\n  crib check 1\n  crib check exercises/01-monte-carlo-weights.ipynb",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := course.Load(files)
			if err != nil {
				return err
			}
			k := checker{course: c, out: cmd.OutOrStdout(), grader: sync.OnceValues(func() (*answer.Grader, error) {
				return newGrader(cmd.Context(), files, answer.Options{})
			})}
			defer noticeIfSlow(cmd.ErrOrStderr()).Stop()
			if len(args) == 0 {
				err = k.progress(cmd.Context())
			} else {
				err = k.each(cmd.Context(), args)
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

func newGrader(ctx context.Context, files fs.FS, options answer.Options) (*answer.Grader, error) {
	moduleDir, err := env.Unpack(files)
	if err != nil {
		return nil, err
	}
	return answer.New(ctx, moduleDir, options)
}

// A checker is one run of crib check.
type checker struct {
	course     *course.Course
	grader     func() (*answer.Grader, error)
	out        io.Writer
	unfinished bool // something has not passed
}

// open reads the notebook at a path, or else the workspace's exercises for the chapter
// of that name. In that case it changes the name to their path.
func (k *checker) open(name *string) (*course.Chapter, *notebook.Notebook, error) {
	nb, err := readAnswers(*name)
	if ch, notChapter := k.course.Find(*name); errors.Is(err, fs.ErrNotExist) && notChapter == nil && !strings.ContainsAny(*name, "./") {
		var w *workspace.Workspace
		if w, err = workspace.Find(); err == nil {
			*name = w.Path(course.Sheet, ch.Name)
			nb, err = readAnswers(*name)
		}
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err // the caller names the file
	}
	if err != nil {
		return nil, nil, err
	}
	ch, err := answer.Recognise(k.course, nb)
	return ch, nb, err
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
	g, err := k.grader()
	if err != nil {
		return nil, err
	}
	return g.Check(ctx, ch, nb, check.PracticeSeed)
}

// each reports on every answer in the named notebooks.
func (k *checker) each(ctx context.Context, names []string) error {
	for i, name := range names {
		if i > 0 {
			fmt.Fprintln(k.out)
		}
		ch, nb, err := k.open(&name)
		if err != nil {
			k.unfinished = true
			fmt.Fprintf(k.out, "%s: %v\n", name, err)
			continue
		}
		report, err := k.check(ctx, ch, nb)
		if err != nil {
			return err
		}
		fmt.Fprintf(k.out, "%s (%s)\n\n", name, ch.Title)
		for i, r := range report.Results {
			printResult(k.out, ch.Exercises[i].Title, r)
		}
		for _, note := range report.Notes {
			fmt.Fprintf(k.out, "\nNote: %s.", note)
		}
		if len(report.Notes) > 0 {
			fmt.Fprintln(k.out)
		}
		printWritten(k.out, name, verify.Answers(ch, nb, k.course.Chapters...))
		fmt.Fprintf(k.out, "\n%s.\n", k.tally(report))
	}
	return nil
}

// progress prints a line for each chapter in the workspace.
func (k *checker) progress(ctx context.Context) error {
	w, err := workspace.Find()
	if err != nil {
		return err
	}
	fmt.Fprintf(k.out, "Progress in %s\n\n", w.Dir)
	width, next := 0, ""
	for _, ch := range k.course.Chapters {
		width = max(width, len(ch.Name))
	}
	for _, ch := range k.course.Chapters {
		nb, err := readAnswers(w.Path(course.Sheet, ch.Name))
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("its exercises are missing: crib init brings them back")
		}
		if err != nil {
			k.unfinished = true
			fmt.Fprintf(k.out, "%-*s  %v\n", width, ch.Name, err)
			continue
		}
		report, err := k.check(ctx, ch, nb)
		if err != nil {
			return err
		}
		var signs string
		for _, r := range report.Results {
			signs += r.Status.Sign()
			if r.Status != check.Passed && next == "" {
				next = fmt.Sprintf("Next is %s. For the details, run: crib check %s", r.Func, ch.Name)
			}
		}
		fmt.Fprintf(k.out, "%-*s  %-10s %s\n", width, ch.Name, signs, k.tally(report))
	}
	if next != "" {
		fmt.Fprintf(k.out, "\n%s\n", next)
	}
	return nil
}

func (k *checker) tally(report *answer.Report) string {
	var passed, earned, available int
	for _, r := range report.Results {
		e, a := r.Marks()
		earned, available = earned+e, available+a
		if r.Status == check.Passed {
			passed++
		} else {
			k.unfinished = true
		}
	}
	return fmt.Sprintf("%d of %d code answers pass, for %d of %d marks", passed, len(report.Results), earned, available)
}

// printWritten reports on the written answers that have been begun.
func printWritten(out io.Writer, name string, answers []verify.Section) {
	for _, s := range answers {
		if s.Text != "" {
			fmt.Fprintf(out, "\nWritten %s: %s  [%s]\n", s.Question.ID, ticks.Tally(s.Report.Relations), s.Question.Title)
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
