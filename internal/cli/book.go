package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/book"
	"github.com/cribbook/crib/internal/course"
)

func bookCommand(files fs.FS) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "book --out DIR",
		Short: "Write the lessons and exercises as a static site",
		Long: "Book writes the lessons and the exercises' questions as web pages, with no solutions. They work offline\n" +
			"from a file, or on any web server. DIR must be new, empty or an earlier book.",
		Example: "  crib book --out site",
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" || len(args) > 0 {
				return errors.New(`name one folder with --out, as in "crib book --out site"`)
			}
			c, err := course.Load(files)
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
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote the book. Open %s in a browser.\n", filepath.Join(out, "index.html"))
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder to write")
	_ = cmd.MarkFlagDirname("out") // the flag exists
	return cmd
}
