package written

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A landmark is one of the course's own cells, by which a student's are placed.
type landmark struct {
	text     string
	question *course.Question // the question whose section it is in, if any
}

// earlierSheets holds the cells of the sheets that earlier releases handed out,
// so that their words are not taken for a student's: chapter → sheets → cells.
// A release that rewords a sheet adds the one before it, with its answer cells empty.
//
//go:embed earlier.json
var earlierSheets []byte

var earlier = sync.OnceValue(func() (sheets map[string][][]notebook.Cell) {
	_ = json.Unmarshal(earlierSheets, &sheets) // a test reads it
	return sheets
})

// editions returns the chapter's sheets, today's first.
func editions(ch *course.Chapter) [][]notebook.Cell {
	return append([][]notebook.Cell{ch.Notebook(course.Sheet).Cells}, earlier()[ch.Key()]...)
}

// handedOut returns the sheet that a notebook of a lecturer's course was made from, which may be
// an earlier release's: the cells that its stamp vouches for, and its answer cells, empty.
func handedOut(nb *notebook.Notebook) (cells []notebook.Cell) {
	if nb.Metadata.Crib == nil || len(nb.Metadata.Crib.Cells) == 0 {
		return nil
	}
	vouched := map[string]bool{}
	for _, print := range nb.Metadata.Crib.Cells {
		vouched[print] = true
	}
	for _, c := range nb.Cells {
		if print := notebook.Fingerprint(c.Source); isAnswer(c) {
			cells = append(cells, notebook.Cell{ID: c.Role(), Metadata: c.Metadata})
		} else if vouched[print] {
			cells, vouched[print] = append(cells, notebook.Cell{ID: c.Role(), Source: c.Source}), false
		}
	}
	return cells
}

func isAnswer(c notebook.Cell) bool {
	return c.Metadata.NBGrader != nil && c.Metadata.NBGrader.Solution
}

// checked returns the question whose check has this id, or nil.
func checked(ch *course.Chapter, id string) *course.Question {
	if question, ok := strings.CutSuffix(id, "-check"); ok {
		return ch.Question(question)
	}
	return nil
}

// A sheet is a chapter's exercises as they were handed out, in any edition.
type sheet struct {
	landmarks map[string][]landmark // by first line; hints all start alike, and are not listed
	words     string                // all its text, squeezed
}

func newSheet(ch *course.Chapter, nb *notebook.Notebook) sheet {
	s := sheet{landmarks: map[string][]landmark{}}
	var words []string
	for _, cells := range slices.Backward(append(editions(ch), handedOut(nb))) {
		var question *course.Question
		for _, c := range slices.Backward(cells) {
			text := string(c.Source)
			words = append(words, notebook.Squeeze(text))
			switch {
			case ch.Question(c.ID) != nil:
				question = ch.Question(c.ID)
			case ch.Exercise(c.ID) != nil || isAnswer(c):
				question = nil
			case text != "" && !isHint(text):
				l := landmark{text, cmp.Or(checked(ch, c.ID), question)}
				s.landmarks[firstLine(text)] = slices.Insert(s.landmarks[firstLine(text)], 0, l)
				if strings.HasPrefix(text, "#") {
					question = nil
				}
			}
		}
	}
	s.words = strings.Join(words, "\n")
	return s
}

// longestPrefix returns the longest of the course's cells that text starts with.
// One that stands under several questions, as a table of notation may, is taken for the current one's.
func (s sheet) longestPrefix(text string, current *course.Question) (best landmark, ok bool) {
	squeezed := notebook.Squeeze(text)
	for _, l := range s.landmarks[firstLine(text)] {
		switch {
		case !strings.HasPrefix(squeezed, notebook.Squeeze(l.text)):
		case len(l.text) > len(best.text):
			best, ok = l, true
		case l.text == best.text && l.question != best.question && !strings.HasPrefix(l.text, "#"):
			best.question = current
		}
	}
	return best, ok
}

// newLines returns the lines of text that the sheet does not have.
func (s sheet) newLines(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if !strings.Contains(s.words, notebook.Squeeze(line)) {
			lines.WriteString(line)
		}
	}
	return strings.TrimSpace(lines.String())
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func isHint(text string) bool { return strings.HasPrefix(text, "<details><summary>Hint") }

// afterWords returns what follows prefix in text, where the two may be spaced differently.
func afterWords(text, prefix string) string {
	for word := range strings.FieldsSeq(prefix) {
		text = strings.TrimPrefix(strings.TrimSpace(text), word)
	}
	return text
}

// fewestPasted is how many of a chapter's headings and answer cells show that it
// was pasted in, and that the student did not just borrow a cell.
const fewestPasted = 3

// pastedIn says which of the notebook's cells lie within another chapter.
func pastedIn(ch *course.Chapter, nb *notebook.Notebook, others []*course.Chapter) []bool {
	owners := map[string]*course.Chapter{} // by heading or answer's id; nil if chapters share it
	for _, c := range append([]*course.Chapter{ch}, others...) {
		for _, cell := range slices.Concat(editions(c)...) {
			key := firstLine(string(cell.Source))
			if c.Question(cell.ID) != nil || c.Exercise(cell.ID) != nil {
				key = cell.ID
			} else if !strings.HasPrefix(key, "#") {
				continue
			}
			if owner, taken := owners[key]; taken && owner != c {
				owners[key] = nil
			} else {
				owners[key] = c
			}
		}
	}
	of, count := make([]*course.Chapter, len(nb.Cells)), map[*course.Chapter]int{}
	for i, c := range nb.Cells {
		if of[i] = owners[c.Role()]; of[i] == nil {
			of[i] = owners[firstLine(string(c.Source))]
		}
		count[of[i]]++
	}
	foreign, within := make([]bool, len(nb.Cells)), false
	for i, owner := range of {
		if owner == ch || owner != nil && count[owner] >= fewestPasted {
			within = owner != ch
		}
		foreign[i] = within
	}
	return foreign
}
