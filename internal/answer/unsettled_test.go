package answer_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

// An answer that is not confined can do to itself what the system does when it is short of memory.
func TestAnAnswerThatTheMachineStopsIsTriedAgain(t *testing.T) {
	need.Time(t)
	free, err := answer.New(t.Context(), "../..", answer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const (
		killed  = "self, _ := os.FindProcess(os.Getpid()); self.Kill(); time.Sleep(time.Hour)"
		refused = `println("runtime: out of memory: cannot allocate 4194304-byte block (3833856 in use)\nfatal error: out of memory"); os.Exit(2)`
	)
	for _, end := range []string{killed, refused} {
		p := newPaper(t)
		p.begin(epsilon, fmt.Sprintf("if os.Mkdir(%q, 0o777) == nil { %s }", filepath.Join(t.TempDir(), "once"), end))
		report, err := free.Check(t.Context(), p.chapter, p.Notebook, 1)
		if err != nil || report.Results[0].Status != check.Passed || len(report.Flags) > 0 {
			t.Errorf("stopped once: got %+v, %v", report, err)
		}
	}

	p := newPaper(t)
	p.begin(epsilon, killed)
	report, err := free.Check(t.Context(), p.chapter, p.Notebook, 1)
	u, ok := errors.AsType[*answer.Unsettled](err)
	if report != nil || !ok || !slices.Equal(u.Exercises, ids(epsilon)) {
		t.Fatalf("stopped every time: got %+v, %v", report, err)
	}
	if !slices.Equal(u.Report.Flags, answer.Flags{{Kind: answer.Interrupted, Exercise: epsilon}}) || u.Report.Results[1].Status != check.Passed {
		t.Errorf("got %+v", u.Report)
	}
}
