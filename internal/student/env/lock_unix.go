//go:build unix

package env

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"syscall"
	"time"
)

// lock takes a lock that child processes inherit, which a locking library would not allow.
// So if crib is killed, the next one waits for the installer that it left running.
func lock(ctx context.Context, path string, progress io.Writer) (unlock func(), err error) {
	fd, err := syscall.Open(path, syscall.O_CREAT|syscall.O_RDWR, 0o666)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	unlock = func() {
		_ = syscall.Flock(fd, syscall.LOCK_UN) // it may never have been taken
		_ = syscall.Close(fd)
	}
	err = step(progress, "Waiting for another crib to finish setting up", func() error {
		for ctx.Err() == nil {
			if err := syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
				return err
			}
			time.Sleep(100 * time.Millisecond)
		}
		return ctx.Err()
	})
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
