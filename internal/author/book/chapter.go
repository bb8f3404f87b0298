package book

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// addChapter adds a chapter's lesson or sheet to the site, with its figures, and returns its page.
func (s Site) addChapter(c *course.Course, ch *course.Chapter, kind course.Kind) (*page, error) {
	file := kind.Path(ch.Name)
	p := &page{Course: c, Path: pageFor(file), Root: "../", Label: "Chapter " + ch.Name[:2], Notebook: path.Base(file), results: ch.Results()}
	read := builtLesson
	if kind == course.Sheet {
		p.Label, p.IsSheet, p.results, read = "Exercises "+ch.Name[:2], true, nil, blankSheet
	}
	nb, data, err := read(c, ch)
	if err == nil {
		err = p.fill(asPrinted(nb.Cells, ch, kind), s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// A browser shows a link to a local file and will not save it, but it does load a script.
	quoted, err := json.Marshal(string(data))
	s[file], s[file+".js"] = data, fmt.Appendf(nil, "saveNotebook(%s);\n", quoted)
	return p, err
}

// builtLesson reads a lesson with its outputs. A lecturer's must match its source, since it may have been typed in.
func builtLesson(c *course.Course, ch *course.Chapter) (*notebook.Notebook, []byte, error) {
	data, err := fs.ReadFile(c.Files, course.Lesson.Path(ch.Name))
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New(`it has not been built: run "crib build"`)
	}
	if err != nil {
		return nil, nil, err
	}
	nb, err := notebook.Read(bytes.NewReader(data))
	if err == nil && c.ID != course.BuiltInID && !slices.EqualFunc(nb.Cells, ch.Notebook(course.Lesson).Cells, sameSource) {
		err = errors.New(`it differs from its source: run "crib build --force"`)
	}
	return nb, data, err
}

func sameSource(a, b notebook.Cell) bool { return a.Source == b.Source }

// blankSheet lays a sheet out afresh, so that nothing typed into the built one is
// published. Only the built-in course, whose solutions are public, takes outputs from them.
func blankSheet(c *course.Course, ch *course.Chapter) (*notebook.Notebook, []byte, error) {
	nb := ch.Notebook(course.Sheet)
	data, err := nb.Bytes()
	if err == nil && c.ID == course.BuiltInID {
		err = borrowOutputs(c.Files, ch.Name, nb)
	}
	return nb, data, err
}

// asPrinted returns the cells without what is said for Jupyter alone.
func asPrinted(cells []notebook.Cell, ch *course.Chapter, kind course.Kind) []notebook.Cell {
	whole, printed := ch.Notebook(kind).Cells, ch.Printed(kind)
	for i, c := range cells {
		if i < len(whole) && sameSource(c, whole[i]) {
			cells[i].Source = printed[i].Source
		}
	}
	return slices.DeleteFunc(cells, func(c notebook.Cell) bool { return c.ID == "origin" })
}
