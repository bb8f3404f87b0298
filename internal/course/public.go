package course

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/formula"
)

// Public returns the sources of a release, by their paths: the description, and for each of the given
// chapters its lesson, its manifest and a sheet that is written anew from what students see.
func (c *Course) Public(chapters []*Chapter, assignments []*Assignment, now time.Time) (map[string][]byte, error) {
	d := description{
		Format: Format, ID: c.ID, Title: c.Title, CheckWritten: c.description.CheckWritten,
		Released: &released{At: now.UTC(), Partial: len(assignments) < len(c.Assignments)},
	}
	for _, a := range assignments {
		described := describedAssignment{ID: a.ID, Title: a.Title}
		for _, t := range a.Items {
			described.Items = append(described.Items, describedItem{t.Chapter.CourseID() + "/" + t.ID, &t.Weight})
		}
		d.Assignments = append(d.Assignments, described)
	}
	files := map[string][]byte{DescriptionFile: d.bytes()}
	for _, ch := range chapters {
		if ch.Has(Lesson) {
			lesson, err := readSource(c.Files, Lesson.Source(ch.Name))
			if err != nil {
				return nil, err
			}
			files[Lesson.Source(ch.Name)] = []byte(lesson)
		}
		if ch.Has(Sheet) {
			files[Sheet.Source(ch.Name)] = []byte(ch.publicSheet(c.CheckWritten))
		}
		var manifest []check.Info
		for _, e := range ch.Exercises {
			if e.Declared == nil {
				manifest = append(manifest, e.Public())
			}
		}
		if manifest != nil {
			files[ch.ManifestPath()] = Manifest(manifest)
		}
	}
	return files, nil
}

func (d description) bytes() []byte {
	data, _ := json.MarshalIndent(d, "", "  ") // it was read from JSON
	return append(data, '\n')
}

// publicSheet writes only the kinds of block that it names, so a new kind stays private until it is added here.
func (c *Chapter) publicSheet(checkWritten bool) string {
	var (
		sheet  strings.Builder
		shared formula.Scope
	)
	fence := func(opening, text string) { fmt.Fprintf(&sheet, "%s\n%s\n%s\n\n", opening, text, opening[:3]) }
	for _, b := range c.sheet {
		switch b.kind {
		case prose:
			sheet.WriteString(forReaders(b.text) + "\n\n")
		case hint:
			fence("::: hint", forReaders(b.text))
		case worked: // empty, but it parts the cells round it as they are in the notebook
			fence("```go worked", "")
		case cell, given:
			fence("```go "+b.kind+" "+b.id, b.text)
		case answer:
			e := c.Exercise(b.id)
			if fence("```go answer "+b.id, e.Starter); e.Declared != nil {
				fence("::: check", e.Declared.Public())
			}
		case written:
			fence(fmt.Sprintf("::: written %s %d", b.id, b.question.Marks()), "")
		case let:
			if table := notationTable(b.text); table != "" {
				fence("::: notation", table)
			}
			items, note := "", ""
			if checkWritten {
				items, note = publicItems(b.text, shared)
			}
			fence("::: let "+note, items)
			shared = shared.Check("::: let\n" + items + "\n:::").Scope
		}
	}
	return sheet.String()
}

// withheldWord follows "::: let" in a release, if a line might be true by an item that was left out.
const withheldWord = "withheld"

// unseen matches the words that start an item whose formulas a reader does not see.
var unseen = regexp.MustCompile(`(?i)^(?:(?:hidden|usually)[ :]*)*(variables?|asks|case|given)?`)

// publicItems returns the items of a let block that give nothing away, and perhaps [withheldWord].
func publicItems(block string, above formula.Scope) (items, note string) {
	var kept []string
	for _, let := range formula.Lets(block) {
		for _, item := range let.Items {
			text := block[item.At.Start:item.At.End]
			m := unseen.FindStringSubmatch(text)
			switch form := strings.ToLower(m[1]); {
			case form == "asks":
			case form != "case" && m[0] == m[1], strings.HasPrefix(form, "variable"):
				kept = append(kept, "- "+text)
			case form != "" || redefines(text[len(m[0]):], above.Check("::: let\n"+strings.Join(kept, "\n")+"\n:::").Scope):
				note = withheldWord
			}
		}
	}
	return strings.Join(kept, "\n"), note
}

// redefines reports whether an item gives a new meaning to something that has one in the scope.
func redefines(item string, scope formula.Scope) bool {
	for _, let := range formula.Lets("::: let\n- " + strings.ReplaceAll(item, "$ and $", "$\n- $") + "\n:::") {
		for _, item := range let.Items {
			for i, symbol := range strings.Split(item.Symbols, "$") {
				if i%2 == 1 && scope.Check(fmt.Sprintf("$2 (%s) = 3 (%[1]s) - (%[1]s)$", symbol)).Count(formula.Holds) > 0 {
					return true
				}
			}
		}
	}
	return false
}
