package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/handback"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/internal/whole"
)

type returnFlags struct {
	handback.Options
	out   string
	maxMB float64
}

func returnCommand(files fs.FS) *cobra.Command {
	var flags returnFlags
	cmd := onMarkingFolder(files, func(w io.Writer, book *gradebook.Book) error { return returnFeedback(w, book, flags) }, &cobra.Command{
		Use:   "return DIR",
		Short: "Pack the feedback in a zip that Canvas or Moodle takes back",
		Long: "Return writes each student's feedback from the marking folder DIR into one zip, named as the service that the work\n" +
			"came from expects. It lists every student that it leaves out, and sends nothing itself.",
		Example: "  crib return demo/marks\n  crib return marks --max-mb 50",
	})
	cmd.Flags().StringVar(&flags.out, "out", "", "the zip to write (default: feedback.zip in DIR)")
	cmd.Flags().StringVar(&flags.Chapter, "chapter", "", "return the feedback on this chapter alone")
	cmd.Flags().BoolVar(&flags.Unfinished, "unfinished", false, "also return work that is unreadable or not all marked")
	cmd.Flags().BoolVar(&flags.Notebooks, "notebooks", false, "give Moodle notebooks, which are far smaller than pages")
	cmd.Flags().Float64Var(&flags.maxMB, "max-mb", 0, "write several zips if need be, each of at most this many MB")
	return cmd
}

func returnFeedback(w io.Writer, book *gradebook.Book, flags returnFlags) error {
	if flags.MaxBytes = int64(flags.maxMB * 1e6); flags.maxMB != 0 && !(flags.maxMB >= 0.001 && flags.maxMB <= 1e6) {
		return errors.New("--max-mb is a number from 0.001 to 1000000")
	}
	if flags.Chapter != "" {
		ch, err := findCounted(book.Syllabus, flags.Chapter)
		if err != nil {
			return err
		}
		flags.Chapter = book.Label(ch)
	}
	plan, err := handback.NewPlan(book, flags.Options)
	if errors.Is(err, handback.ErrNoService) {
		return fmt.Errorf("%w: each student's page is in %s", err, filepath.Join(book.Dir, gradebook.FeedbackDir))
	} else if err != nil {
		return err
	}
	// Crib's own file in the marking folder is made anew. A file that the instructor names is never replaced.
	name, write := filepath.Join(book.Dir, "feedback.zip"), func(path string, data []byte) error { return whole.WriteFile(path, data, 0o644) }
	if flags.out != "" {
		name, write = flags.out, writeNew
	} else if err := removeZips(book.Dir); err != nil {
		return err
	}
	var wrote []string
	err = plan.Pack(func(data []byte, last bool) error {
		path := name
		if !last || len(wrote) > 0 {
			path = fmt.Sprintf("%s-%d.zip", strings.TrimSuffix(name, ".zip"), len(wrote)+1)
		}
		wrote = append(wrote, fmt.Sprintf("%s (%.2f MB)", path, float64(len(data))/1e6))
		return write(path, data)
	})
	if err != nil {
		return err
	}
	printLeftOut(w, book, plan.LeftOut)
	if len(wrote) == 0 {
		return errors.New("there is no feedback to return, so no zip was written")
	}
	fmt.Fprintf(w, "Wrote the feedback for %s to %s.\n%s\n", counted(len(plan.Files), "student"), strings.Join(wrote, ", "), uploadAdvice[plan.Service])
	return nil
}

var uploadAdvice = map[handback.Service]string{
	handback.Canvas: `In Canvas, open the assignment and choose "Re-Upload Submissions". Each upload adds a new comment, so do it once.`,
	handback.Moodle: `In Moodle, upload the marks first. Then choose "Upload multiple feedback files in a zip", and read the names that it lists before you confirm.` + "\n" +
		"If that is over your site's limit, use --notebooks or --max-mb.",
}

var ownZip = regexp.MustCompile(`^feedback(-\d+)?\.zip$`)

// removeZips removes what an earlier run wrote, so that no part of it is uploaded by mistake.
func removeZips(dir string) error {
	files, err := os.ReadDir(dir)
	for _, f := range files {
		if ownZip.MatchString(f.Name()) {
			err = cmp.Or(err, os.Remove(filepath.Join(dir, f.Name())))
		}
	}
	return err
}

func printLeftOut(w io.Writer, book *gradebook.Book, all []handback.LeftOut) {
	if len(all) == 0 {
		return
	}
	fmt.Fprintf(w, "Left out (%d):\n", len(all))
	for _, l := range all {
		line := person(l.Student, l.Name) + ": " + l.Why
		if !l.Unfinished {
			line += "; send " + filepath.Join(book.Dir, gradebook.FeedbackPath(l.Student)) + " yourself"
		}
		fmt.Fprintln(w, " ", terminal.Line(line))
	}
	if slices.ContainsFunc(all, func(l handback.LeftOut) bool { return l.Unfinished }) {
		fmt.Fprintln(w, "Finish the marking, or pass --unfinished to return the feedback as it stands.")
	}
	fmt.Fprintln(w)
}
