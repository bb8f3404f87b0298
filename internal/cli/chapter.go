package cli

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
)

// oneChapter accepts the arguments of a command that takes a chapter.
func oneChapter(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one chapter, as in \"%s 1\"", cmd.CommandPath())
	}
	return nil
}

// completeChapter offers the chapters' names to the shell.
func completeChapter(files fs.FS) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var names []cobra.Completion
		if c, err := course.Load(files); err == nil && len(args) == 0 {
			for _, chapter := range c.Chapters {
				names = append(names, cobra.CompletionWithDesc(chapter.Name, chapter.Title))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// findChapter loads the course, and finds the chapter that a person means.
func findChapter(files fs.FS, name string) (*course.Course, *course.Chapter, error) {
	c, err := course.Load(files)
	if err != nil {
		return nil, nil, err
	}
	ch, err := c.Find(name)
	return c, ch, err
}

// workspaceChapter returns the student's workspace, and the full name of the chapter that they mean.
func workspaceChapter(files fs.FS, name string) (*workspace.Workspace, string, error) {
	_, chapter, err := findChapter(files, name)
	if err != nil {
		return nil, "", err
	}
	w, err := workspace.Find()
	return w, chapter.Name, err
}
