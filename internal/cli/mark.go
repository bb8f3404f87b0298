package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
)

// markerMemory is where the garbage collector starts to work harder.
const markerMemory = 300 << 20

type markFlags struct {
	out, chapter, course, assignment string
	students                         []string
	jobs                             int
	unconfined                       bool
}

func markCommand(files fs.FS) *cobra.Command {
	var flags markFlags
	cmd := &cobra.Command{
		Use:   "mark SUBMISSIONS --out DIR",
		Short: "Mark the code answers of a class",
		Long: "Mark reads a folder or zip of notebooks, as Canvas, Moodle or nbgrader lays it out, or with a folder or a\n" +
			"notebook for each student. It checks each code answer in confinement, and writes marks.csv and a feedback\n" +
			"page for each student. Run it again after an interruption or with late work: it marks only what is new.",
		Example: "  crib mark submissions.zip --out marks\n  crib mark submissions.zip --course . --out marks\n  crib mark emailed.ipynb --student 1007 --out marks",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || flags.out == "" {
				return errors.New(`name the submissions and a folder for the marks, as in "crib mark submissions.zip --out marks"`)
			}
			if flags.jobs < 1 {
				return errors.New("--jobs must be at least 1")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return markClass(cmd, files, args[0], flags) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "the folder for the marks")
	cmd.Flags().StringVar(&flags.course, "course", "", "the folder of your own course; DIR remembers it")
	cmd.Flags().StringVar(&flags.assignment, "assignment", "", "the assignment's id, if it is not obvious, or none for whole chapters; DIR remembers it")
	cmd.Flags().StringVar(&flags.chapter, "chapter", "", "mark this chapter alone")
	cmd.Flags().StringArrayVar(&flags.students, "student", nil, "whose work it is: ID for all of SUBMISSIONS, or FILE=ID for a file or folder in it")
	cmd.Flags().IntVar(&flags.jobs, "jobs", runtime.GOMAXPROCS(0), "how many notebooks to mark at once")
	cmd.Flags().BoolVar(&flags.unconfined, "unconfined", false, "let students' code do whatever you can: only for a class that you trust")
	return cmd
}

func markClass(cmd *cobra.Command, files fs.FS, submissions string, flags markFlags) error {
	ctx, out, began := cmd.Context(), cmd.OutOrStdout(), time.Now()
	debug.SetMemoryLimit(markerMemory)
	if a, err := os.Stat(submissions); err == nil {
		if b, err := os.Stat(flags.out); err == nil && os.SameFile(a, b) {
			return errors.New("the marks need a folder of their own: give --out another name")
		}
	}
	if err := sandbox.Available(); err != nil && !flags.unconfined {
		return fmt.Errorf("students' code cannot be contained here: %w\n"+
			"Mark on a recent Linux, or in Crib's Docker image. Or pass --unconfined, and let that code do whatever you can", err)
	}
	c, err := courseOfMarks(files, flags.out, flags.course)
	if err != nil {
		return err
	}
	marker := mark.Marker{Jobs: flags.jobs}
	if marker.Release, err = markerBuild(files, c); err != nil {
		return err
	}
	class, err := openClass(submissions, flags, c)
	if err != nil {
		return err
	}
	defer class.Close()
	if len(class.Students) == 0 {
		return unclaimedError(class.Unclaimed)
	}
	syllabus, err := chooseSyllabus(c, class, flags)
	if err != nil {
		return err
	}
	if flags.chapter != "" {
		if marker.Only, err = findCounted(syllabus, flags.chapter); err != nil {
			return err
		}
	}
	if marker.Book, err = syllabus.Create(flags.out); err != nil {
		return err
	}

	printSyllabus(out, syllabus)
	fmt.Fprintf(cmd.ErrOrStderr(), "Marking the work of %s.\n", counted(len(class.Students), "student"))
	notice := noticeIfSlow(cmd.ErrOrStderr())
	defer notice.Stop()
	if marker.Grader, err = newGraders(ctx, c, syllabus.Chapters(), answer.Options{Confine: !flags.unconfined}); err != nil {
		return err
	}
	progress := markProgress(cmd.ErrOrStderr(), len(class.Students))
	marker.Progress = func(done int) { notice.Stop(); progress(done) }
	outcome, err := marker.Mark(ctx, class)
	if ctx.Err() != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "\nThe finished marks are kept. Run the same command to go on.")
	}
	if err != nil {
		return err
	}

	printRun(out, class, outcome, time.Since(began))
	summary, err := mark.Summarise(marker.Book)
	if err != nil {
		return err
	}
	printSummary(out, summary, len(class.Ignored)+len(class.Unclaimed))
	fmt.Fprintln(out)
	pages := writeSimilar(out, marker.Book)
	fmt.Fprintf(out, "\nThe marks are in %s, and the feedback in %s.\n",
		filepath.Join(flags.out, gradebook.TableFile), filepath.Join(flags.out, gradebook.FeedbackDir))
	pages = errors.Join(pages, writeReport(out, marker.Book))
	if outcome.EditedTable != "" {
		fmt.Fprintf(out, "%s had been edited by hand. That version is kept as %s.\n", gradebook.TableFile, outcome.EditedTable)
	}
	if summary.Waiting > 0 {
		fmt.Fprintf(out, "Written answers wait in %s. Next: crib review %s\n", counted(summary.Waiting, "notebook"), shellWord(flags.out))
	}
	if len(outcome.Failures) > 0 {
		err = fmt.Errorf("these students were not marked in full, through a fault of this machine; mend it and run the command again:\n%w", errors.Join(outcome.Failures...))
	}
	return errors.Join(err, pages, unclaimedError(class.Unclaimed))
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// markerBuild names this program and its course, so that a change to either has every answer checked again.
func markerBuild(files fs.FS, c *course.Course) (string, error) {
	release, err := workspace.Release(files)
	if err != nil {
		return "", err
	}
	if c.ID != course.BuiltInID {
		own, err := courseDigest(c)
		if err != nil {
			return "", err
		}
		release += " " + own
	}
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer program.Close()
	h := sha256.New()
	_, err = io.Copy(h, program)
	return fmt.Sprintf("%s %.8x", release, h.Sum(nil)), err
}

func openClass(submissions string, flags markFlags, c *course.Course) (*submission.Class, error) {
	options := submission.Options{Skip: flags.out, Told: map[string]string{}}
	for _, told := range flags.students {
		at := strings.LastIndex(told, "=")
		name, id := told[:max(at, 0)], strings.TrimSpace(told[at+1:])
		if inside, err := filepath.Rel(submissions, name); err == nil && name != "" && filepath.IsLocal(inside) {
			name = strings.TrimSuffix(inside, ".") // as the shell completes it
		}
		if other, twice := options.Told[name]; id == "" || twice && other != id {
			return nil, errors.New("--student takes one ID for all of SUBMISSIONS, or FILE=ID for each file or folder in it")
		}
		options.Told[name] = id
	}
	if err := mark.Describe(c, &options); err != nil {
		return nil, err
	}
	if book, err := gradebook.Open(flags.out, c); err == nil { // otherwise this is the first run, or Create will say why not
		rows, err := book.Rows()
		if err != nil {
			return nil, err
		}
		options.Known = mark.Known(rows)
	}
	return submission.Open(submissions, options)
}

// markProgress keeps one line up to date on a terminal, and elsewhere prints a line for each tenth.
func markProgress(w io.Writer, total int) func(done int) {
	f, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(f.Fd()))
	return func(done int) {
		switch {
		case terminal && done < total:
			fmt.Fprintf(w, "\r%d of %d", done, total)
		case terminal:
			fmt.Fprint(w, "\r\033[K")
		case 10*done/total > 10*(done-1)/total:
			fmt.Fprintf(w, "%d of %d\n", done, total)
		}
	}
}
