package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cribbook/crib/internal/class/review"
)

func reviewCommand(files fs.FS) *cobra.Command {
	var (
		ip, courseDir string
		port          int
		noBrowser     bool
	)
	cmd := &cobra.Command{
		Use:   "review DIR",
		Short: "Mark the written answers in your browser",
		Long: "Review serves a page for marking one question at a time across the class, in the folder that \"crib mark\" wrote.\n" +
			"Each change is saved at once, and marks.csv and the feedback follow. Ctrl-C stops it.",
		Example:           "  crib review demo/marks",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one marking folder, as in \"%s marks\"", cmd.CommandPath())
			}
			if ip != "127.0.0.1" && ip != "0.0.0.0" {
				return fmt.Errorf("--ip takes 127.0.0.1, or 0.0.0.0 in a container, not %q: the page answers only at a loopback address", ip)
			}
			book, err := openBookOf(files, args[0], courseDir)
			if err != nil {
				return err
			}
			server, err := review.Listen(book, ip, port, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Mark at %s\nPress Ctrl-C to stop.\n", server.URL())
			if !noBrowser && term.IsTerminal(int(os.Stdout.Fd())) {
				go browse(book.Dir, server.URL())
			}
			if err := server.Serve(cmd.Context()); err != nil {
				return err
			}
			return writeReport(cmd.OutOrStdout(), book)
		},
	}
	cmd.Flags().IntVar(&port, "port", 0, "the port to listen on (default: the same as last time, or any that is free)")
	cmd.Flags().StringVar(&ip, "ip", "127.0.0.1", "the address to listen on; a container needs 0.0.0.0")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "print the address, and do not open it")
	movedCourseFlag(cmd, &courseDir)
	return cmd
}

// browse opens the address if it can. It goes through a private file, since
// other users of the computer could read the token in a command's arguments.
func browse(dir, address string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	path, err := filepath.Abs(filepath.Join(dir, "review.html"))
	page := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0; url=%s">`, address)
	if err == nil && os.WriteFile(path, page, 0o600) == nil {
		_ = exec.Command(opener, path).Run() // the address has been printed
	}
}
