package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/export"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/whole"
)

func exportCommand(files fs.FS) *cobra.Command {
	var (
		o                               export.Options
		chapter, out, groups, courseDir string
		zeroMissing                     bool
		give                            []string
	)
	cmd := &cobra.Command{
		Use:   "export DIR FILE",
		Short: "Fill in a Canvas gradebook or a Moodle grading worksheet",
		Long: "Export copies FILE, which you downloaded from Canvas or Moodle, with the marks from the marking folder DIR in one\n" +
			"column, scaled to that column's maximum. It changes no other cell, and lists every student that it leaves out.",
		Example: "  crib export demo/marks demo/gradebook.csv\n  crib export marks grades.csv --chapter 2 --column 'Problem set 2'",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 2:
				return errors.New(`name the marking folder and the downloaded file, as in "crib export marks gradebook.csv"`)
			case !slices.Contains([]export.Part{export.Total, export.Code, export.Written}, o.Part):
				return errors.New("--part is total, code or written")
			case cmd.Flags().Changed("out-of") && (!(o.OutOf > 0) || math.IsInf(o.OutOf, 0)):
				return errors.New("--out-of is a number above 0")
			}
			book, err := openBookOf(files, args[0], courseDir)
			if err != nil {
				return err
			}
			rows, err := book.Rows()
			if err != nil {
				return err
			}
			if rows, err = chooseMarks(&o, book, rows, chapter, zeroMissing); err != nil {
				return err
			}
			if err := readRecipients(&o, groups, give); err != nil {
				return err
			}
			data, err := readTable(args[1])
			if err != nil {
				return err
			}
			filled, report, err := export.Fill(data, rows, o)
			if err != nil {
				return fmt.Errorf("%s: %w", args[1], err)
			}
			out = cmp.Or(out, strings.TrimSuffix(args[1], filepath.Ext(args[1]))+"-marked.csv")
			if report.Filled > 0 {
				if err := writeNew(out, filled); err != nil {
					return err
				}
			}
			printExport(cmd.OutOrStdout(), report, o.Name())
			switch {
			case report.Filled > 0:
				printUpload(cmd.OutOrStdout(), report, out)
			case report.Same > 0:
				fmt.Fprintln(cmd.OutOrStdout(), "\nNo cell changed, so no file was written.")
			default:
				return errors.New("no mark could be filled in, so no file was written")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the file to write (default: FILE's name, with -marked)")
	cmd.Flags().StringVar(&chapter, "chapter", "", "export this chapter alone; needed if DIR holds several and no assignment")
	cmd.Flags().BoolVar(&zeroMissing, "zero-missing", false, "give 0 for a chapter of the assignment that a student did not hand in")
	movedCourseFlag(cmd, &courseDir)
	cmd.Flags().StringVar(&o.Column, "column", "", "the header of the column to fill in, or a part of it")
	cmd.Flags().StringVar((*string)(&o.Part), "part", string(export.Total), "which marks: total, code or written")
	cmd.Flags().Float64Var(&o.OutOf, "out-of", 0, "scale to this maximum instead of the file's")
	cmd.Flags().BoolVar(&o.Overwrite, "overwrite", false, "replace different marks that FILE already holds, and list them")
	cmd.Flags().StringVar(&groups, "groups", "", "the roster of a Canvas group set, to give each group's mark to its members")
	cmd.Flags().StringArrayVar(&give, "give", nil, "STUDENT=ID[,ID...] gives the mark of a student in DIR to these rows of FILE")
	cmd.Flags().StringVar(&o.By, "by", "", "the header of the column that the students' files or folders are named for")
	return cmd
}

// chooseMarks sets the options that say what is exported, and returns its rows: the folder's assignment, or else one chapter.
func chooseMarks(o *export.Options, book *gradebook.Book, rows []gradebook.Row, chapter string, zeroMissing bool) (_ []gradebook.Row, err error) {
	o.Course, o.Assignments = book.Course.All(), book.Course.Assignments
	if book.Assignment != nil && chapter == "" {
		o.Assignment = book.Assignment
		return book.Totals(rows, zeroMissing), nil
	}
	if zeroMissing {
		return nil, errors.New("--zero-missing is for the total of an assignment, and these are the marks of one chapter")
	}
	if o.Chapter, err = markedChapter(book, rows, chapter); err != nil {
		return nil, err
	}
	o.Label = book.Label(o.Chapter)
	o.SeveralMarked = slices.ContainsFunc(rows, func(r gradebook.Row) bool { return r.Status != gradebook.Unreadable && r.Chapter != o.Label })
	return slices.DeleteFunc(rows, func(r gradebook.Row) bool { return r.Missing }), nil
}

// readRecipients sets the options that say who gets a mark.
func readRecipients(o *export.Options, roster string, give []string) error {
	o.Give = map[string][]string{}
	for _, g := range give {
		at := strings.LastIndex(g, "=")
		if at < 1 || at == len(g)-1 {
			return errors.New("--give takes STUDENT=ID, or STUDENT=ID,ID for a group")
		}
		o.Give[g[:at]] = append(o.Give[g[:at]], strings.Split(g[at+1:], ",")...)
	}
	if roster == "" {
		return nil
	}
	data, err := readTable(roster)
	if err != nil {
		return err
	}
	if o.Groups, err = export.ReadGroups(data); err != nil {
		return fmt.Errorf("%s: %w", roster, err)
	}
	return nil
}

// readTable reads no more of a file than shows it to be too large.
func readTable(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, export.MaxBytes+1))
}

// markedChapter returns the chapter that is named, or else the only one with any work.
func markedChapter(book *gradebook.Book, rows []gradebook.Row, name string) (*course.Chapter, error) {
	var names []string
	for _, r := range rows {
		if r.Status != gradebook.Unreadable && !slices.Contains(names, r.Chapter) {
			names = append(names, r.Chapter)
		}
	}
	slices.Sort(names)
	switch {
	case len(names) == 0:
		return nil, fmt.Errorf("%s holds no readable work yet", book.Dir)
	case name == "" && len(names) > 1:
		return nil, fmt.Errorf("say which chapter, with --chapter and one of %s", strings.Join(names, ", "))
	case name == "":
		return book.Chapter(names[0]), nil
	}
	ch, err := findCounted(book.Syllabus, name)
	if err == nil && !slices.Contains(names, book.Label(ch)) {
		err = fmt.Errorf("%s holds no work on %s, only on %s", book.Dir, ch.Name, strings.Join(names, ", "))
	}
	return ch, err
}

// writeNew writes a whole file, unless that would replace a different one.
func writeNew(path string, data []byte) error {
	switch old, err := os.ReadFile(path); {
	case err == nil && !bytes.Equal(old, data):
		return fmt.Errorf("%s is there already: delete it, or name another file with --out", path)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return whole.WriteFile(path, data, 0o666)
}
