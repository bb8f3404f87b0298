package cli

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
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
		if courses, err := openLibrary(files, io.Discard); err == nil && len(args) == 0 {
			for _, c := range courses {
				for _, chapter := range c.Chapters {
					names = append(names, cobra.CompletionWithDesc(chapter.Key(), terminal.Line(chapter.Title)))
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// workspaceChapter returns the student's workspace, and the chapter that they mean, of any course in it.
func workspaceChapter(cmd *cobra.Command, files fs.FS, name string) (*workspace.Workspace, *course.Chapter, error) {
	courses, err := openLibrary(files, cmd.ErrOrStderr())
	if err != nil {
		return nil, nil, err
	}
	ch, err := courses.chapter(name)
	if err != nil {
		return nil, nil, err
	}
	if !ch.Has(course.Sheet) {
		return nil, nil, fmt.Errorf("%s is a lesson with no exercises", ch.Key())
	}
	w, err := workspace.Find()
	return w, ch, err
}
