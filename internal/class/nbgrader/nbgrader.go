// Package nbgrader lays the course out for an instructor who uses nbgrader.
package nbgrader

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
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
// folder, and says on out what it did. It replaces no file but its own records.
func Write(dir string, s gradebook.Syllabus, chapters []*course.Chapter, unconfined bool, out io.Writer) error {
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
		name := strings.ReplaceAll(s.Label(ch), "/", "-")
		assignment := name
		if s.Assignment != nil {
			assignment = s.Assignment.ID
		}
		var (
			master []byte
			err    error
		)
		if s.Course.ID == course.BuiltInID {
			master, err = builtMaster(s.Course, ch)
		} else if master, err = weightedMaster(s, ch); err == nil {
			err = record(filepath.Join(dir, recordsDir, assignment+".json"), s, name, ch, unconfined)
		}
		if err != nil {
			return err
		}
		if err := add(filepath.Join("source", assignment, name+".ipynb"), master); err != nil {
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

// record adds a notebook to the Record at path. The seed stays, so that grading again agrees.
func record(path string, s gradebook.Syllabus, name string, ch *course.Chapter, unconfined bool) error {
	r, err := ReadRecord(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.Seed = rand.Uint64()
	} else if err != nil {
		return err
	}
	if r.Notebooks == nil {
		r.Notebooks = map[string]string{}
	}
	r.Format, r.Course, r.Notebooks[name], r.Unconfined = recordFormat, s.Course.Dir, s.Label(ch), unconfined
	if s.Assignment != nil {
		r.Assignment = s.Assignment.ID
	}
	data, err := json.MarshalIndent(r, "", " ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	return whole.WriteFile(path, data, 0o660)
}
