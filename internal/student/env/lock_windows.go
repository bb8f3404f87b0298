package env

import (
	"context"
	"errors"
	"io"
)

// lock is never reached: the commands that set up a kernel do not start on Windows.
func lock(context.Context, string, io.Writer) (unlock func(), err error) {
	return nil, errors.ErrUnsupported
}
