package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/whole"
)

// DefaultDir returns the first of these: the workspace that the current folder is in, the
// folder that CRIB_WORKSPACE names, the workspace last opened, and crib-work in the home folder.
func DefaultDir() (string, error) {
	if dir, err := os.Getwd(); err == nil {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if IsAt(dir) {
				return dir, nil
			}
		}
	}
	if dir := os.Getenv("CRIB_WORKSPACE"); dir != "" {
		return filepath.Abs(dir)
	}
	if note, err := lastNote(); err == nil {
		text, _ := os.ReadFile(note) // none has been opened yet
		if dir := strings.TrimSuffix(string(text), "\n"); filepath.IsAbs(dir) && IsAt(dir) {
			return dir, nil
		}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set CRIB_WORKSPACE to a folder for your work", err)
	}
	return filepath.Join(home, "crib-work"), nil
}

// IsAt reports whether dir is the top of a workspace.
func IsAt(dir string) bool { return exists(filepath.Join(dir, recordFile)) }

// Find returns the workspace in [DefaultDir], which must exist.
func Find() (*Workspace, error) {
	dir, err := DefaultDir()
	if err != nil {
		return nil, err
	}
	if !IsAt(dir) {
		return nil, fmt.Errorf("there is no workspace here or in %s: go to your workspace's folder, or make one with \"crib init\"", dir)
	}
	return At(dir)
}

// Remember makes this the workspace last opened.
func (w *Workspace) Remember() error {
	note, err := lastNote()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(note), 0o777); err != nil {
		return err
	}
	return whole.WriteFile(note, []byte(w.Dir+"\n"), 0o666)
}

// lastNote returns the path of the file that names the workspace last opened.
func lastNote() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "crib", "workspace"), err
}
