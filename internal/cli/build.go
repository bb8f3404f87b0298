package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

func buildCommand() *cobra.Command {
	var checkOnly, force, list bool
	cmd := &cobra.Command{
		Use:   "build [CHAPTER...]",
		Short: "Regenerate the notebooks from their sources (for authors)",
		Long: "Build makes the stale notebooks in notebooks/, exercises/ and solutions/ from their Markdown sources,\n" +
			"and runs the lessons and solutions in the kernel. Run it at the top of the repository.",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, chapters, err := workingChapters(args)
			if err != nil {
				return err
			}
			if err := checkMathematics(cmd, chapters, list); err != nil || list {
				return err
			}
			targets, err := build.Targets(c, chapters)
			if err != nil {
				return err
			}
			targets = slices.DeleteFunc(targets, func(t build.Target) bool { return !t.Stale && !force })
			switch {
			case len(targets) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), "The notebooks are up to date.")
				return nil
			case checkOnly:
				for _, t := range targets {
					fmt.Fprintln(cmd.OutOrStdout(), "stale:", t.Path)
				}
				return errors.New(`some notebooks do not match their sources: run "go run . build"`)
			}
			return buildAll(cmd, targets)
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "build nothing, and fail if a notebook is stale")
	cmd.Flags().BoolVar(&force, "force", false, "rebuild notebooks that are up to date too")
	cmd.Flags().BoolVar(&list, "formulas", false, "build nothing: check the mathematics, and list what is meant to go unchecked")
	cmd.MarkFlagsMutuallyExclusive("check", "force", "formulas")
	return cmd
}

// workingChapters reads the working tree, since the embedded course is what a build replaces.
func workingChapters(names []string) (*course.Course, []*course.Chapter, error) {
	c, err := course.Load(os.DirFS("."))
	if err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		return c, c.Chapters, nil
	}
	chapters := make([]*course.Chapter, len(names))
	for i, name := range names {
		if chapters[i], err = c.Find(name); err != nil {
			return nil, nil, err
		}
	}
	return c, chapters, nil
}

// checkMathematics reports on the chapters' formulas, and fails if any is not as its author meant.
func checkMathematics(cmd *cobra.Command, chapters []*course.Chapter, list bool) error {
	audit := build.AuditFormulas(chapters)
	if list {
		for _, f := range audit.Excused {
			fmt.Fprintln(cmd.OutOrStdout(), f)
		}
	}
	for _, f := range audit.Problems {
		fmt.Fprintln(cmd.ErrOrStderr(), f)
	}
	if len(audit.Problems) > 0 {
		return fmt.Errorf("the mathematics needs mending in %d places, so nothing was built", len(audit.Problems))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Relations in displays and schemes: %s. In running text: %s.\n", ticks.Tally(audit.Displayed), ticks.Tally(audit.Inline))
	return nil
}

func buildAll(cmd *cobra.Command, targets []build.Target) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	jupyter, err := env.Prepare(cmd.Context(), root, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	failed := 0
	for _, t := range targets {
		start := time.Now()
		err := t.Build(cmd.Context(), root, jupyter.Execute)
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case err != nil:
			failed++
			fmt.Fprintf(cmd.ErrOrStderr(), "%s was not saved:\n%v\n", t.Path, err)
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "built %s in %.0f s\n", t.Path, time.Since(start).Seconds())
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d notebooks could not be built", failed, len(targets))
	}
	return nil
}
