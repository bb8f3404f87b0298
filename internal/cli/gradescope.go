package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradescope"
)

func gradescopeCommand(files fs.FS) *cobra.Command {
	var out, program string
	cmd := &cobra.Command{
		Use:               "gradescope CHAPTER",
		Short:             "Write a Gradescope autograder for a chapter's code exercises",
		Example:           "  crib gradescope 1",
		Args:              oneChapter,
		ValidArgsFunction: completeChapter(files),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, ch, err := findChapter(files, args[0])
			if err != nil {
				return err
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
			archive, err := gradescope.Zip(ch, rand.Uint64(), binary)
			if err != nil {
				return err
			}
			if out == "" {
				out = ch.Name + "-autograder.zip"
			}
			if err := writeNew(out, archive); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Upload it to a programming assignment with %d autograder points.\n", out, ch.CodeMarks())
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the zip to write (default: CHAPTER-autograder.zip)")
	cmd.Flags().StringVar(&program, "program", "", "a crib built for Linux on x86-64, if this one is not")
	return cmd
}

// gradescopeRunCommand is what the autograder's two scripts call.
func gradescopeRunCommand(files fs.FS) *cobra.Command {
	var seed uint64
	cmd := &cobra.Command{
		Use:    "gradescope-run CHAPTER [SUBMISSION RESULTS]",
		Short:  "Mark one submission for Gradescope, or with none, try the worked answers",
		Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 3 {
				return errors.New("usage: " + cmd.UseLine())
			}
			c, ch, err := findChapter(files, args[0])
			if err != nil {
				return err
			}
			// Gradescope gives each submission a container of its own, so there is no one else's work to guard.
			unconfined := sandbox.Available()
			if unconfined != nil {
				fmt.Fprintln(cmd.OutOrStdout(), "Only the container confines the answers:", unconfined)
			}
			g, err := newGrader(cmd.Context(), files, answer.Options{Confine: unconfined == nil})
			if err != nil {
				return err
			}
			if err := g.Warm(cmd.Context()); err != nil {
				return err
			}
			if len(args) == 1 {
				return gradescope.Rehearse(cmd.Context(), g, ch, seed)
			}
			results, err := gradescope.Mark(cmd.Context(), g, c, ch, args[1], seed)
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
	return cmd
}
