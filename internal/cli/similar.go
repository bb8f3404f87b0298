package cli

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/similar"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/internal/whole"
)

// groupsShown is how many groups of similar work the terminal lists for each sheet.
const groupsShown = 10

func similarCommand(files fs.FS) *cobra.Command {
	return onMarkingFolder(files, writeSimilar, &cobra.Command{
		Use:   "similar DIR",
		Short: "Set similar answers side by side, for you to judge",
		Long: "Similar compares the code and the writing in the marking folder DIR, and writes " + similar.File + " there, as \"crib mark\" does.\n" +
			"It changes no mark, and students' feedback says nothing of it.",
		Example: "  crib similar demo/marks",
	})
}

// onMarkingFolder makes cmd take one marking folder, and run on it.
func onMarkingFolder(files fs.FS, run func(io.Writer, *gradebook.Book) error, cmd *cobra.Command) *cobra.Command {
	var courseDir string
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one marking folder, as in \"%s marks\"", cmd.CommandPath())
		}
		book, err := openBookOf(files, args[0], courseDir)
		if err != nil {
			return err
		}
		return run(cmd.OutOrStdout(), book)
	}
	movedCourseFlag(cmd, &courseDir)
	return cmd
}

func writeSimilar(w io.Writer, book *gradebook.Book) error {
	findings, err := similar.InBook(book)
	if err != nil {
		return err
	}
	path := filepath.Join(book.Dir, similar.File)
	if err := whole.Write(path, 0o644, func(w io.Writer) error { return similar.WritePage(w, findings) }); err != nil {
		return err
	}
	found := false
	for _, f := range findings {
		if len(f.Groups) > 0 {
			found = true
			fmt.Fprintln(w, terminal.Line(fmt.Sprintf("Similar work in %s: %s", f.Title, counted(len(f.Groups), "group"))))
		}
		for _, g := range f.Groups[:min(len(f.Groups), groupsShown)] {
			var names []string
			for _, work := range g.Works {
				names = append(names, work.Who())
			}
			how := "alike"
			if g.Identical {
				how = "identical"
			}
			fmt.Fprintf(w, "  %4d %-9s  %s\n", len(names), how, terminal.Short(strings.Join(names, ", "), 140))
		}
		if len(f.Groups) > groupsShown {
			fmt.Fprintf(w, "  and %d more\n", len(f.Groups)-groupsShown)
		}
	}
	if found {
		fmt.Fprintf(w, "Judge them side by side in %s. No mark was changed.\n", path)
	} else {
		fmt.Fprintln(w, "No similar work was found.")
	}
	return nil
}
