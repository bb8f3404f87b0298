package course

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
)

// handedOut returns the fingerprints of a sheet's cells, less those of its written answers.
func handedOut(nb *notebook.Notebook) (prints []string) {
	for _, c := range nb.Cells {
		if role := c.Metadata.NBGrader; role == nil || !role.Solution || c.Type == notebook.Code {
			prints = append(prints, notebook.Fingerprint(c.Source))
		}
	}
	return prints
}

// MendedSince lists the exercises whose words or starter have changed since a notebook of a lecturer's course was handed out.
func (c *Chapter) MendedSince(nb *notebook.Notebook) (ids []string) {
	stamp := nb.Metadata.Crib
	if stamp == nil || len(stamp.Cells) == 0 || stamp.Kind != string(Sheet) {
		return nil
	}
	sheet, origins := c.layOut(Sheet)
	changed := false
	for i, b := range origins {
		cell := sheet.Cells[i]
		if b.kind == prose && strings.HasPrefix(b.text, "#") {
			changed = false
		}
		if b.kind == prose || b.kind == answer && !IsCheck(cell) {
			changed = changed || !slices.Contains(stamp.Cells, notebook.Fingerprint(cell.Source))
		}
		if changed && b.kind == answer && !IsCheck(cell) {
			ids = append(ids, b.id)
		}
	}
	return ids
}

// WithTodaysGivens returns a copy of a notebook of a lecturer's course, in which each given
// cell is as the sheet now has it. It returns nil if they all are already.
func (c *Chapter) WithTodaysGivens(nb *notebook.Notebook) *notebook.Notebook {
	if c.CourseID() == BuiltInID {
		return nil
	}
	mended, differs := *nb, false
	mended.Cells = slices.Clone(nb.Cells)
	for _, b := range c.sheet {
		for i, cell := range mended.Cells {
			if b.kind == given && cell.Role() == b.id && cell.Type == notebook.Code && notebook.Squeeze(cell.Source) != notebook.Squeeze(b.text) {
				mended.Cells[i].Source, differs = notebook.Text(b.text), true
			}
		}
	}
	if !differs {
		return nil
	}
	return &mended
}
