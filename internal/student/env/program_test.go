package env

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyCopiesLongUnusedAreDropped(t *testing.T) {
	programs := t.TempDir()
	for name, days := range map[string]int{"recent": 29, "old": 31} {
		dir, used := filepath.Join(programs, name), time.Now().AddDate(0, 0, -days)
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(dir, used, used); err != nil {
			t.Fatal(err)
		}
	}
	if dropUnused(programs); !holds(programs, "recent") || holds(programs, "old") {
		t.Errorf("kept the recent copy: %v; kept the old one: %v", holds(programs, "recent"), holds(programs, "old"))
	}
}
