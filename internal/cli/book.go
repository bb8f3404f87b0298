package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/book"
	"github.com/cribbook/crib/internal/course"
)

func bookCommand(files fs.FS) *cobra.Command {
	var out, dir string
	cmd := &cobra.Command{
		Use:   "book --out DIR",
		Short: "Write the lessons and exercises as a static site",
		Long: "Book writes the lessons and the exercises' questions as web pages, with no solutions. They work offline\n" +
			"from a file, or on any web server. DIR must be new, empty or an earlier book. In a course's folder,\n" +
			"or with --course, it is the book of that course.",
		Example: "  crib book --out site",
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" || len(args) > 0 {
				return errors.New(`name one folder with --out, as in "crib book --out site"`)
			}
			c, err := openCourse(files, cmp.Or(dir, courseAround()))
			if err != nil {
				return err
			}
			site, err := book.Build(c)
			if err != nil {
				return err
			}
			if err := site.Write(out); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote the book of the course %s. Open %s in a browser.\n", c.ID, filepath.Join(out, "index.html"))
			if c.ID != course.BuiltInID {
				fmt.Fprintln(cmd.OutOrStdout(), "It has the questions of every sheet in the folder, whether or not you have released them.")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder to write")
	cmd.Flags().StringVar(&dir, "course", "", "the folder of your own course")
	_ = cmd.MarkFlagDirname("course") // the flag exists
	_ = cmd.MarkFlagDirname("out")    // the flag exists
	return cmd
}
