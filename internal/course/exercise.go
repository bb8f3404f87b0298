package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/pkg/check"
)

// ManifestPath returns the file in which crib build describes the chapter's checks in Go,
// as a list of [check.Info]. So a course can be read without compiling it.
func (c *Chapter) ManifestPath() string { return c.ChecksDir() + "/checks.json" }

// HiddenPackage is the folder, inside that of a chapter's checks, of the criteria in Go that a release leaves out.
const HiddenPackage = "hidden"

// Manifest returns the text of a manifest, or nil for one that would be empty.
func Manifest(infos []check.Info) []byte {
	if len(infos) == 0 {
		return nil
	}
	var lines []string
	for _, info := range infos {
		line, _ := json.Marshal(info) // it holds only text and numbers
		lines = append(lines, string(line))
	}
	return []byte("[\n" + strings.Join(lines, ",\n") + "\n]\n")
}

func (c *Chapter) readManifest() (manifest []check.Info, err error) {
	data, err := fs.ReadFile(c.Files, c.ManifestPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): \"crib build\" writes it again", c.ManifestPath(), err)
	}
	return manifest, nil
}

// addExercise reads the answer block at a position in the sheet, and pairs it with its check.
func (c *Chapter) addExercise(course *Course, position int, title string, manifest []check.Info) (err error) {
	b := c.sheet[position]
	e := &Exercise{Info: check.Info{ID: b.id}, At: b.at, Title: title, Starter: b.text}
	if !course.Released {
		e.Solution = b.text
		if e.Starter, e.worked, err = split(b); err != nil {
			return err
		}
	}
	switch i := slices.IndexFunc(manifest, func(info check.Info) bool { return info.ID == b.id }); {
	case position+1 < len(c.sheet) && c.sheet[position+1].kind == declared:
		if e.Declared, err = declare.Parse(b.id, b.source(), c.sheet[position+1].source()); err != nil {
			return err
		}
		e.Info = e.Declared.Info()
	case i >= 0:
		e.Info = manifest[i]
	}
	if slices.ContainsFunc(c.Exercises, func(other *Exercise) bool { return e.Func != "" && other.Func == e.Func }) {
		return fmt.Errorf("%s: an exercise above asks for a function called %s too", b.at, e.Func)
	}
	c.Exercises = append(c.Exercises, e)
	return nil
}

func (b block) source() declare.Source {
	return declare.Source{Text: b.text, File: b.file, Line: b.line}
}

// Complete requires that each exercise has a check. Only the chapter of a draft can fail it.
func (c *Chapter) Complete() error {
	for _, e := range c.Exercises {
		if e.Func == "" {
			return fmt.Errorf("%s: %s has no check: follow its answer with a ::: check block, or list it in the Exercises of %s and run \"crib build\"", e.At, e.ID, c.ChecksDir())
		}
	}
	return nil
}

// Worked returns the longest part of the worked answer that students are to write.
func (e *Exercise) Worked() string { return e.worked }

// split returns an answer with a stub in place of each part that the student writes, and the longest of those parts.
func split(b block) (starter, longest string, err error) {
	var kept []string
	lines := strings.Split(b.text, "\n")
	begun, found := -1, false
	for n, line := range lines {
		m := marker.FindStringSubmatch(line)
		switch {
		case m == nil && begun < 0:
			kept = append(kept, line)
		case m == nil:
		case strings.EqualFold(m[1], "END") && begun < 0:
			return "", "", b.mistake(n, "this has no // BEGIN SOLUTION before it")
		case strings.EqualFold(m[1], "END"):
			if part := strings.Join(lines[begun+1:n], "\n"); len(part) > len(longest) {
				longest = part
			}
			begun = -1
		case begun >= 0:
			return "", "", b.mistake(begun, "this has no // END SOLUTION before the next begins")
		case !strings.HasPrefix(strings.TrimSpace(line), m[0]):
			return "", "", b.mistake(n, "put // BEGIN SOLUTION on a line of its own")
		default:
			indent, _, _ := strings.Cut(line, m[0])
			kept, begun, found = append(kept, indent+strings.ReplaceAll(CodeStub, "\n", "\n"+indent)), n, true
		}
	}
	switch {
	case begun >= 0:
		return "", "", b.mistake(begun, "this has no // END SOLUTION after it")
	case !found:
		return "", "", fmt.Errorf("%s: answer %s has no // BEGIN SOLUTION … // END SOLUTION", b.at, b.id)
	}
	return strings.Join(kept, "\n"), longest, nil
}
