package cli

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/report"
	"github.com/cribbook/crib/internal/whole"
)

func reportCommand(files fs.FS) *cobra.Command {
	return onMarkingFolder(files, writeReport, &cobra.Command{
		Use:   "report DIR",
		Short: "Make one page on how the class did",
		Long: "Report writes " + report.File + " in the marking folder DIR: each exercise's and question's marks, and the commonest mistakes.\n" +
			"\"crib mark\" writes it too, and so does \"crib review\" when you stop it.",
		Example: "  crib report demo/marks",
	})
}

func writeReport(w io.Writer, book *gradebook.Book) error {
	r, err := report.New(book)
	if err != nil {
		return err
	}
	path := filepath.Join(book.Dir, report.File)
	if err := whole.Write(path, 0o644, r.WritePage); err != nil {
		return err
	}
	fmt.Fprintf(w, "The report on the class is in %s.\n", path)
	return nil
}
