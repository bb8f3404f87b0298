package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"

	"github.com/cribbook/crib/internal/course"
)

// The test runs itself again, in a process that is denied Landlock as an old container would deny it.
func TestMarkRefusesWithoutLandlock(t *testing.T) {
	const inner = "CRIB_TEST_WITHOUT_LANDLOCK"
	if os.Getenv(inner) == "" {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), inner+"=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
		return
	}
	if err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionAllow,
		Syscalls:      []seccomp.SyscallGroup{{Action: seccomp.ActionErrno, Names: []string{"landlock_create_ruleset"}}},
	}}); err != nil {
		t.Fatal(err)
	}
	notebook := saveFirstChapter(t, course.Solution, filepath.Join(t.TempDir(), "student-001.ipynb"))
	marks := filepath.Join(t.TempDir(), "marks")
	_, err := runOnSources(t, "mark", notebook, "--out", marks)
	if _, made := os.Stat(marks); err == nil || made == nil || !strings.Contains(err.Error(), "Landlock") || !strings.Contains(err.Error(), "--unconfined") {
		t.Errorf("got %v", err)
	}
	if out, err := runOnSources(t, "mark", notebook, "--out", marks, "--unconfined"); err != nil || !strings.Contains(out, "1 marked") {
		t.Errorf("got %v:\n%s", err, out)
	}
}
