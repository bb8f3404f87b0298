// Package nbgrader lays the course out for an instructor who uses nbgrader.
package nbgrader

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/whole"
)

//go:embed nbgrader_config.py
var config []byte

const (
	configFile = "nbgrader_config.py"
	spareFile  = "crib_config.py" // the settings, where the instructor has a config already
)

// Write puts the settings and the chapters' masters in an nbgrader course
// folder, and says on out what it did. It replaces no file.
func Write(dir string, c *course.Course, chapters []*course.Chapter, out io.Writer) error {
	add := func(name string, data []byte) error {
		path := filepath.Join(dir, name)
		switch old, err := os.ReadFile(path); {
		case err == nil && !bytes.Equal(old, data):
			fmt.Fprintf(out, "Kept %s, which differs from this release's. Delete it to get that one.\n", path)
			return nil
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := whole.WriteFile(path, data, 0o666); err != nil {
			return err
		}
		fmt.Fprintln(out, "Wrote", path)
		return nil
	}

	for _, ch := range chapters {
		master, err := fs.ReadFile(c.Files, course.Solution.Path(ch.Name))
		if err != nil {
			return err
		}
		// Students' copies inherit the stamp, and crib mark flags a notebook stamped as the solutions.
		master = bytes.Replace(master, stamp(course.Solution), stamp(course.Sheet), 1)
		master = bytes.Replace(master, []byte(course.SolutionHeading), []byte(course.SheetHeading), 1) // and the heading
		if err := add(filepath.Join("source", ch.Name, ch.Name+".ipynb"), master); err != nil {
			return err
		}
	}

	own, err := os.ReadFile(filepath.Join(dir, configFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return add(configFile, config)
	case err != nil || bytes.Contains(own, config):
		return err
	}
	if err := add(spareFile, config); err != nil {
		return err
	}
	fmt.Fprintf(out, "You have an %s already: add the lines of %s to its end.\n", configFile, spareFile)
	return nil
}

func stamp(kind course.Kind) []byte { return fmt.Appendf(nil, `"kind": %q`, kind) }
