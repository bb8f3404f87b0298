package env

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/cribbook/crib/internal/whole"
)

// Serve runs a server from [Env.Jupyter], and finishes the set-up while it is open. Until then
// its kernels hold each cell back, and show it the progress. If the set-up fails, the server stays
// for reading and saving, and each cell gives the reason. The set-up never outlives the server.
//
// The kernels' side is relay/waiting.go. They read a file of progress, which is removed on success.
func (e *Env) Serve(ctx context.Context, server *exec.Cmd, terminal io.Writer) error {
	path := filepath.Join(e.home, fmt.Sprint("setting-up-", os.Getpid()))
	progress, err := os.Create(path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	defer os.Remove(path + failedSuffix)
	defer progress.Close()
	server.Env = append(server.Env, "CRIB_SETUP="+path, fmt.Sprint("CRIB_SETUP_PID=", os.Getpid()))
	if err := server.Start(); err != nil { // first, or it would inherit the set-up's locks
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() {
		ended <- server.Wait()
		cancel()
	}()
	slow := time.AfterFunc(15*time.Second, func() {
		fmt.Fprintln(terminal, "\nCrib is still setting up the Go kernel. Read on: a cell that you run now will wait for it.")
	})
	err = e.Finish(ctx, progress)
	said := !slow.Stop()
	if err == nil {
		err = os.Remove(path)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		why := fmt.Sprintf("No cell can run, because the set-up failed: %v\n"+
			"Your notebooks are safe. Save them, press Ctrl-C in the terminal, and run \"crib lab\" again: it goes on from here.", err)
		fmt.Fprintf(terminal, "\n%s\n\n", why)
		if err := whole.WriteFile(path+failedSuffix, []byte(why), 0o666); err != nil {
			return errors.Join(err, server.Cancel(), <-ended) // or cells would wait for ever
		}
	case said:
		fmt.Fprintln(terminal, "\nThe Go kernel is ready.")
	}
	return <-ended
}

// failedSuffix, after the name of the file of progress, names the file that says why the set-up failed.
const failedSuffix = ".failed"
