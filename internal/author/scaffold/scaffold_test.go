package scaffold_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/author/scaffold"
	"github.com/cribbook/crib/internal/course"
)

func TestNew(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "4M24 Stats, 2026")
	if id, err := scaffold.New(dir, ""); err != nil || id != "4m24-stats-2026" {
		t.Fatalf("got %q and %v", id, err)
	}
	c, err := course.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	if problems := build.AuditFormulas(c.Chapters).Problems; problems != nil || build.StatedMarks(c.Chapters) != nil || c.Assignments[0].Total() != 20 {
		t.Errorf("the example is worth %v, and has the problems %v", c.Assignments[0].Total(), problems)
	}
	for name, want := range map[string]string{filepath.Base(dir): "has files in it", "Crib": "built-in", "統計": "--id", "internal": "--id"} {
		if _, err := scaffold.New(filepath.Join(top, name), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
