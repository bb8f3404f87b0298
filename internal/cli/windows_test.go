package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnWindowsACommandWorksOrPointsElsewhere(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "CRIB_CACHE", "CRIB_WORKSPACE"} {
		t.Setenv(variable, dir)
	}
	files := os.DirFS("../..")
	run := func(args ...string) error {
		root := forSystem("windows", rootCommand(files))
		root.SetArgs(args)
		root.SetOut(io.Discard)
		return root.ExecuteContext(t.Context())
	}
	for _, cmd := range rootCommand(files).Commands() {
		if slices.Contains(onWindows, cmd.Name()) {
			continue
		}
		for _, args := range [][]string{{cmd.Name()}, {cmd.Name(), dir, "--unheard-of"}} {
			if err := run(args...); err == nil || !strings.Contains(err.Error(), "WSL") || !strings.Contains(err.Error(), "Docker") {
				t.Errorf("%v: %v", args, err)
			}
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a command wrote %v before it refused", left)
	}
	notes := filepath.Join(dir, "notes.md")
	if err := os.WriteFile(notes, []byte("$1 + 1 = 2$\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := run("verify", notes); err != nil {
		t.Error(err)
	}
}
