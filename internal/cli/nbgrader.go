package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/nbgrader"
	"github.com/cribbook/crib/internal/course"
)

func nbgraderCommand(files fs.FS) *cobra.Command {
	var (
		chapter, record string
		kernel          bool
		flags           autograderFlags
	)
	cmd := &cobra.Command{
		Use:   "nbgrader DIR",
		Short: "Put the masters and a config in an nbgrader course folder",
		Long: "Nbgrader writes nbgrader_config.py, and each chapter's master as source/CHAPTER/CHAPTER.ipynb, or under its assignment's id.\n" +
			"It replaces no file. Then run nbgrader in DIR as usual, with crib on the PATH.",
		Example: "  crib nbgrader course --chapter 1\n  cd course && nbgrader generate_assignment 01-monte-carlo-weights",
		RunE: func(cmd *cobra.Command, args []string) error {
			if kernel {
				e, err := prepare(cmd, files)
				if err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), e.KernelPath())
				}
				return err
			}
			if len(args) != 1 {
				return errors.New(`name one folder, as in "crib nbgrader course"`)
			}
			if record != "" {
				return markForNBGrader(cmd, files, record, args[0])
			}
			c, err := markingCourse(files, flags.course)
			if err != nil {
				return err
			}
			syllabus, only, err := givenSyllabus(c, flags.assignment, chapter)
			if err != nil {
				return err
			}
			chapters := slices.DeleteFunc(syllabus.Chapters(), func(ch *course.Chapter) bool { return only != nil && ch != only || !ch.Has(course.Sheet) })
			printSyllabus(cmd.OutOrStdout(), syllabus)
			return nbgrader.Write(args[0], syllabus, chapters, flags.unconfined, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&chapter, "chapter", "", "write this chapter alone")
	cmd.Flags().BoolVar(&kernel, "kernel", false, "prepare the kernel and print its folder for JUPYTER_PATH; the config does this")
	cmd.Flags().StringVar(&record, "verdicts", "", "mark the notebook given for DIR by this record; the config does this")
	flags.add(cmd)
	return cmd
}

// markForNBGrader marks a notebook of a lecturer's course for the config.
func markForNBGrader(cmd *cobra.Command, files fs.FS, recordFile, file string) error {
	record, err := nbgrader.ReadRecord(recordFile)
	if err != nil {
		return err
	}
	c, err := markingCourse(files, record.Course)
	if err != nil {
		return fmt.Errorf("%w\nIf the course has moved, run crib nbgrader again with --course", err)
	}
	syllabus, err := namedSyllabus(c, cmp.Or(record.Assignment, noAssignment))
	if err != nil {
		return err
	}
	label := record.Notebooks[strings.TrimSuffix(filepath.Base(file), ".ipynb")]
	ch := syllabus.Chapter(label)
	if ch == nil {
		return fmt.Errorf("the course in %s no longer has the chapter %q", c.Dir, label)
	}
	if err := sandbox.Available(); err != nil && !record.Unconfined {
		return fmt.Errorf("students' code cannot be contained here: %w\nGrade on a recent Linux, or run crib nbgrader again with --unconfined", err)
	}
	g, err := newGraders(cmd.Context(), c, []*course.Chapter{ch}, answer.Options{Confine: sandbox.Available() == nil})
	if err != nil {
		return err
	}
	verdicts, err := nbgrader.Verdicts(cmd.Context(), g, syllabus, ch, file, record.Seed)
	if err != nil {
		return err
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(verdicts)
}
