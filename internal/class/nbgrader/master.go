package nbgrader

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// builtMaster returns the built-in course's notebook of solutions, with its outputs.
func builtMaster(c *course.Course, ch *course.Chapter) ([]byte, error) {
	master, err := fs.ReadFile(c.Files, course.Solution.Path(ch.Name))
	// Students' copies inherit the stamp, and crib mark flags a notebook stamped as the solutions.
	master = bytes.Replace(master, stamp(course.Solution), stamp(course.Sheet), 1)
	return bytes.Replace(master, []byte(course.SolutionHeading), []byte(course.SheetHeading), 1), err // and the heading
}

func stamp(kind course.Kind) []byte { return fmt.Appendf(nil, `"kind": %q`, kind) }

// weightedMaster returns the sheet with the worked answers in its answer cells, and the points of the syllabus.
func weightedMaster(s gradebook.Syllabus, ch *course.Chapter) ([]byte, error) {
	nb := ch.Notebook(course.Sheet)
	worked := map[string]notebook.Text{}
	for _, c := range ch.Notebook(course.Solution).Cells {
		worked[c.Role()] = c.Source
	}
	for i, c := range nb.Cells {
		role := c.Metadata.NBGrader
		if role == nil {
			continue
		}
		if role.Grade {
			role.Points *= s.Weight(ch, strings.TrimSuffix(role.GradeID, "-check"))
			// nbgrader allows no written answer that is not graded, so one that is not set is an ordinary cell.
			role.Grade, role.Solution = role.Points > 0, role.Solution && role.Points > 0
		}
		if role.Solution {
			nb.Cells[i].Source = worked[role.GradeID]
		}
	}
	return nb.Bytes()
}
