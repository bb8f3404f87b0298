package answer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
)

// Unsettled is the error for answers that the machine stopped each time they
// were tried, as it does when short of memory. Their marks are not known.
type Unsettled struct {
	Exercises []string // their ids
	// Report holds the other answers' results. Those of Exercises are not to be kept.
	Report *Report
}

func (u *Unsettled) Error() string {
	return fmt.Sprintf("%s could not be checked, because this machine is short of memory or too busy: try again",
		strings.Join(u.Exercises, ", "))
}

var errInterrupted = errors.New("the machine stopped it")

// pauses are the waits before each try, which give other programs time to end.
var pauses = []time.Duration{0, 500 * time.Millisecond, 2 * time.Second}

// persist runs a command until it ends in a way of its own making, or else returns errInterrupted.
// The function late says whether it ran out of time, which is not its fault if it was starved.
func persist(ctx context.Context, c sandbox.Command, late func(*sandbox.Result) bool) (*sandbox.Result, error) {
	for _, pause := range pauses {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		r, err := sandbox.Run(ctx, c)
		if errors.Is(err, syscall.ENOMEM) || errors.Is(err, syscall.EAGAIN) {
			continue
		}
		if err != nil || !r.Killed && !refusedMemory(r, c.Limits) && (!r.Starved || !late(r)) {
			return r, err
		}
	}
	return nil, errInterrupted
}

func exceededTime(r *sandbox.Result) bool { return r.Exceeded == sandbox.Time }

var (
	// shortage matches what Go's runtime and tools say when the system refuses them memory or a thread.
	shortage = regexp.MustCompile(`(?m)^fatal error: (runtime: )?(out of memory|cannot allocate memory|failed to reserve|newosproc)|cannot allocate memory$`)
	// asked finds the size that was refused.
	asked = regexp.MustCompile(`cannot allocate (\d+)-byte block|runtime\.sysMap\w*\(0x[0-9a-f]+\??, (0x[0-9a-f]+)`)
)

// greedy reports whether a program died of asking for more than its limit at once.
func greedy(r *sandbox.Result, limits sandbox.Limits) bool {
	m := asked.FindStringSubmatch(r.Output)
	if m == nil {
		return false
	}
	size, _ := strconv.ParseInt(m[1]+m[2], 0, 64) // too many digits give the largest
	return size > limits.Memory
}

// refusedMemory reports whether a program died for want of memory that it had a right to.
func refusedMemory(r *sandbox.Result, limits sandbox.Limits) bool {
	return !r.State.Success() && r.Exceeded == "" && shortage.MatchString(r.Output) && !greedy(r, limits)
}
