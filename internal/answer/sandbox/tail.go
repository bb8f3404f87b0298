package sandbox

import (
	"io"
	"sync/atomic"
)

// kept is enough of a stream to hold the trace of a crash.
const kept = 256 << 10

// A tail keeps the end of what is written to it, and calls full once that passes limit.
type tail struct {
	limit, written int64
	keep           int // if that is more than kept
	full           func()
	data           []byte
	writes         atomic.Int64
}

func (t *tail) Write(p []byte) (int, error) {
	if t.written += int64(len(p)); t.written > t.limit {
		t.full()
	}
	t.writes.Add(1)
	keep := max(kept, t.keep)
	if t.data = append(t.data, p...); len(t.data) > 2*keep {
		t.data = append(t.data[:0], t.data[len(t.data)-keep:]...)
	}
	return len(p), nil
}

func (t *tail) drain(r io.Reader) {
	_, _ = io.Copy(t, r) // whatever arrived before an error is all that there is
}

func (t *tail) String() string { return string(t.data) }
