package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/nbgrader"
	"github.com/cribbook/crib/internal/course"
)

func nbgraderCommand(files fs.FS) *cobra.Command {
	var (
		chapter string
		kernel  bool
	)
	cmd := &cobra.Command{
		Use:   "nbgrader DIR",
		Short: "Put the masters and a config in an nbgrader course folder",
		Long: "Nbgrader writes nbgrader_config.py, and each chapter's master as source/CHAPTER/CHAPTER.ipynb.\n" +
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
			c, err := course.Load(files)
			if err != nil {
				return err
			}
			chapters := c.Chapters
			if chapter != "" {
				ch, err := c.Find(chapter)
				if err != nil {
					return err
				}
				chapters = []*course.Chapter{ch}
			}
			return nbgrader.Write(args[0], c, chapters, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&chapter, "chapter", "", "write this chapter alone")
	cmd.Flags().BoolVar(&kernel, "kernel", false, "prepare the kernel and print its folder for JUPYTER_PATH; the config does this")
	return cmd
}
