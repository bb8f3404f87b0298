package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/gradescope"
)

// autograderFlags say what an autograder marks.
type autograderFlags struct {
	course, assignment string
	unconfined         bool
}

func (f *autograderFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.course, "course", "", "the folder of your own course")
	cmd.Flags().StringVar(&f.assignment, "assignment", "", "the assignment's id, if it is not obvious, or none for whole chapters")
	cmd.Flags().BoolVar(&f.unconfined, "unconfined", false, "mark even where answers could read your course's private files")
}

// autograder marks one chapter, or with none, all of an assignment.
func (f *autograderFlags) autograder(files fs.FS, chapter string) (a gradescope.Autograder, err error) {
	c, err := markingCourse(files, f.course)
	if err != nil {
		return a, err
	}
	if a.Syllabus, a.Only, err = givenSyllabus(c, f.assignment, chapter); err != nil {
		return a, err
	}
	switch a.Unconfined = f.unconfined; {
	case len(a.Marked()) == 0:
		err = errors.New("that has no code exercise for an autograder to mark")
	case len(a.Marked()) > 1 && a.Assignment == nil:
		err = errors.New(`name one chapter, as in "crib gradescope 1"`)
	}
	return a, err
}

func gradescopeCommand(files fs.FS) *cobra.Command {
	var (
		out, program string
		flags        autograderFlags
	)
	cmd := &cobra.Command{
		Use:               "gradescope [CHAPTER]",
		Short:             "Write a Gradescope autograder for the code of a chapter or an assignment",
		Example:           "  crib gradescope 1\n  crib gradescope --course . --assignment ps1",
		ValidArgsFunction: completeChapter(files),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return oneChapter(cmd, args)
			}
			a, err := flags.autograder(files, strings.Join(args, ""))
			if err != nil {
				return err
			}
			if a.Seed = rand.Uint64(); a.Private() {
				// Checks that are stale would fail on Gradescope, and only after the upload.
				if _, err := courseGrader(cmd.Context(), a.Course, answer.Options{}); err != nil {
					return err
				}
			}
			if program == "" {
				if program, err = os.Executable(); err != nil {
					return err
				}
			}
			binary, err := os.ReadFile(program)
			if err != nil {
				return err
			}
			archive, err := a.Zip(binary)
			if err != nil {
				return err
			}
			name := a.Marked()[0].Name
			if a.Assignment != nil && a.Only == nil {
				name = a.Assignment.ID
			}
			out = cmp.Or(out, name+"-autograder.zip")
			if err := writeNew(out, archive); err != nil {
				return err
			}
			printSyllabus(cmd.OutOrStdout(), a.Syllabus)
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Upload it to a programming assignment with %s autograder points.\n", out, gradebook.Number(new(a.Points())))
			if a.Private() {
				fmt.Fprintln(cmd.OutOrStdout(), "It holds your worked answers, so keep it from students.")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the zip to write (default: NAME-autograder.zip)")
	flags.add(cmd)
	cmd.Flags().StringVar(&program, "program", "", "a crib built for Linux on x86-64, if this one is not")
	return cmd
}

// gradescopeRunCommand is what the autograder's two scripts call.
func gradescopeRunCommand(files fs.FS) *cobra.Command {
	var (
		seed  uint64
		flags autograderFlags
	)
	cmd := &cobra.Command{
		Use:    "gradescope-run CHAPTER [SUBMISSION RESULTS]",
		Short:  "Mark one submission for Gradescope, or with none, try the worked answers",
		Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 3 {
				return errors.New("usage: " + cmd.UseLine())
			}
			if args[0] == gradescope.AllChapters {
				args[0] = ""
			}
			flags.assignment = cmp.Or(flags.assignment, noAssignment) // the choice was made with the zip
			a, err := flags.autograder(files, args[0])
			if err != nil {
				return err
			}
			a.Seed = seed
			// Gradescope gives each submission a container of its own, so there is no one else's work to guard.
			unconfined := sandbox.Available()
			if unconfined != nil && a.Private() && !a.Unconfined {
				return fmt.Errorf("students' code cannot be contained here, and could read your worked answers: %w\n"+
					"Download the submissions for crib mark, or accept that and make the autograder with --unconfined", unconfined)
			} else if unconfined != nil {
				fmt.Fprintln(cmd.OutOrStdout(), "Only the container confines the answers:", unconfined)
			}
			g, err := newGraders(cmd.Context(), a.Course, a.Marked(), answer.Options{Confine: unconfined == nil})
			if err != nil {
				return err
			}
			for _, one := range g {
				if err := one.Warm(cmd.Context()); err != nil {
					return err
				}
			}
			if len(args) == 1 {
				return a.Rehearse(cmd.Context(), g)
			}
			results, err := a.Mark(cmd.Context(), g, args[1])
			if err != nil {
				return err
			}
			data, err := json.MarshalIndent(results, "", " ")
			if err != nil {
				return err
			}
			return os.WriteFile(args[2], data, 0o666)
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", 0, "the seed of the checks' inputs")
	flags.add(cmd)
	return cmd
}
