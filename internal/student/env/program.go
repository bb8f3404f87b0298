package env

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/whole"
)

// keepProgram returns a folder that holds a copy of the running crib, for terminals and
// check cells to run. The original may have another name, and "go run" deletes it.
// A test or a benchmark is not crib, and gets "".
func keepProgram(cache string) (string, error) {
	if build, ok := debug.ReadBuildInfo(); !ok || build.Path != course.Module {
		return "", nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "programs", fmt.Sprintf("%.6x", sha256.Sum256(program)))
	if holds(dir, "crib") {
		_ = os.Chtimes(dir, time.Now(), time.Now()) // in a shared cache it may be another's
		return dir, nil
	}
	dropUnused(filepath.Dir(dir))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	return dir, whole.WriteFile(filepath.Join(dir, "crib"), program, 0o777)
}

// dropUnused removes the copies that have not been started for a month, since each is large.
func dropUnused(programs string) {
	entries, _ := os.ReadDir(programs) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(programs, entry.Name())) // what is left only takes room
		}
	}
}

// programVariables tell a check cell where crib is, and in a working tree, where the questions are.
func programVariables(bin, moduleDir string) []string {
	program, sources := "", ""
	if bin != "" {
		program = filepath.Join(bin, "crib")
	}
	if holds(moduleDir, "solutions") {
		sources = moduleDir
	}
	return []string{"CRIB_PROGRAM=" + program, "CRIB_SOURCES=" + sources}
}
