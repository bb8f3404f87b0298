package env

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// Module returns a folder in which the go command, offline and with no Go workspace,
// finds the packages of a course and those of the built-in course.
//
// The folder is in the cache, is named for its contents, and holds the course's pkg
// without its tests. Files in more are added to it, by their paths from its top.
func Module(c *course.Course, more map[string][]byte) (string, error) {
	if c.ID == course.BuiltInID && len(more) == 0 {
		return Unpack(c.Files)
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	if c.BuiltIn == nil {
		return "", fmt.Errorf("the course %s was read without the built-in one", c.ID)
	}
	builtIn, err := Unpack(c.BuiltIn)
	if err != nil {
		return "", err
	}
	contents, err := course.Packages(c.Files)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if contents[name], err = fs.ReadFile(os.DirFS(builtIn), name); err != nil {
			return "", err
		}
	}
	if c.ID != course.BuiltInID {
		// Requiring all that the built-in course does leaves Go nothing to look up.
		goMod := strings.Replace(string(contents["go.mod"]), "module "+course.Module, "module "+course.ModuleOf(c.ID), 1)
		contents["go.mod"] = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", goMod, course.Module, builtIn)
	}
	for name, data := range more {
		contents[name] = data
	}
	return store(filepath.Join(cache, "modules"), contents)
}
