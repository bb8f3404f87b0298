package similar

import (
	"bytes"
	"io/fs"
	"regexp"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var fence = regexp.MustCompile("(?s)```[^\n]*\n(.*?)```|`([^`\n]+)`")

// Given returns the grams of what a course hands to everyone: its sheets and lessons, with the source that the lessons display.
func Given(c *course.Course) map[Kind]set {
	given := map[Kind]set{Code: {}, Writing: {}}
	prose := func(text string) {
		given[Writing].add(Writing, text)
		for _, m := range fence.FindAllStringSubmatch(text, -1) {
			given[Code].add(Code, m[1]+m[2])
		}
	}
	for _, ch := range c.All() {
		for _, kind := range []course.Kind{course.Lesson, course.Sheet} {
			if !ch.Has(kind) {
				continue
			}
			for _, cell := range ch.Notebook(kind).Cells {
				if mathematics := course.Mathematics(cell); mathematics != "" {
					prose(mathematics)
				} else if cell.Type == notebook.Code {
					given[Code].add(Code, string(cell.Source))
				} else {
					prose(string(cell.Source))
				}
			}
		}
		for _, text := range displayed(c, ch) {
			prose(text)
		}
	}
	return given
}

// displayed returns the Markdown that a lesson's cells put out. A lesson that has not been built has none.
func displayed(c *course.Course, ch *course.Chapter) (texts []string) {
	files := c.Files
	if ch.CourseID() != c.ID {
		files = c.BuiltIn
	}
	data, _ := fs.ReadFile(files, course.Lesson.Path(ch.Name))
	nb, err := notebook.Read(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	for _, cell := range nb.Cells {
		for _, out := range cell.Outputs {
			texts = append(texts, out.As("text/markdown"))
		}
	}
	return texts
}
