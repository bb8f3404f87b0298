package book

import (
	"go/token"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check/decls"
)

// borrowOutputs gives an exercise sheet what a student sees by running its
// ready-made cells, such as a faulty derivation, since a reader cannot run them.
// The outputs come from the solutions, so it stops at the first cell that
// mentions an answer: from there on, an output might give that answer away.
func borrowOutputs(files fs.FS, chapter string, sheet *notebook.Notebook) error {
	f, err := files.Open(course.Solution.Path(chapter))
	if err != nil {
		return err
	}
	defer f.Close()
	solutions, err := notebook.Read(f)
	if err != nil {
		return err
	}
	var answers []string
	for i, c := range sheet.Cells {
		role, source := c.Metadata.NBGrader, string(c.Source)
		switch {
		case c.Type != notebook.Code, role != nil && role.Grade, course.IsCheck(c):
		case role != nil && role.Solution:
			for name, d := range decls.Split(source).Scope() {
				if d.Kind == token.FUNC {
					answers = append(answers, name)
				}
			}
		case len(answers) > 0 && regexp.MustCompile(`\b(`+strings.Join(answers, "|")+`)\b`).MatchString(source):
			return nil
		default:
			if j := slices.IndexFunc(solutions.Cells, func(s notebook.Cell) bool { return s.Source == c.Source }); j >= 0 {
				sheet.Cells[i].Outputs = solutions.Cells[j].Outputs
			}
		}
	}
	return nil
}
