package course_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// FuzzSources requires that a chapter's sources give notebooks that Jupyter can open, or an error that names the file.
func FuzzSources(f *testing.F) {
	f.Add("# One\n\n~~~go cell fails\n%%\n~~~\n\n## Two\n", sheet, "~~~go wrong 01-epsilon words\nx\n~~~\n")
	f.Add("# One\r\n::: hint\r\n", "::: scheme\n- 99999999999999999999: x\n:::\n", "")
	f.Add("# One\n", "# Two\n~~~go given prose-1\n~~~\n", "")
	f.Add("# One\n", "::: written a/b\n:::\n::: scheme\n- 1: x\n:::\n", "")
	f.Fuzz(func(t *testing.T, lesson, sheet, samples string) {
		c, err := load(lesson, sheet, samples)
		if err != nil {
			if !strings.Contains(err.Error(), "01-one.md") {
				t.Fatalf("%q names no file", err)
			}
			return
		}
		for _, kind := range course.Kinds {
			data, err := c.Chapters[0].Notebook(kind).Bytes()
			if err != nil {
				t.Fatal(err)
			}
			nb, err := notebook.Read(bytes.NewReader(data))
			if err != nil {
				t.Fatal(err)
			}
			ids := map[string]bool{}
			for _, cell := range nb.Cells {
				if ids[cell.ID] || !notebook.ValidID(cell.ID) {
					t.Fatalf("Jupyter would refuse the id %q", cell.ID)
				}
				ids[cell.ID] = true
			}
		}
	})
}
