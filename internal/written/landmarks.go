package written

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A landmark is one of the course's own cells, by which a student's are placed.
type landmark struct {
	text     string
	question *course.Question // the question whose section it is in, if any
}

// A sheet is a chapter's exercises as they were handed out.
type sheet struct {
	landmarks map[string][]landmark // by first line; hints all start alike, and are not listed
	words     string                // all its text, squeezed
}

func newSheet(ch *course.Chapter) sheet {
	s := sheet{landmarks: map[string][]landmark{}}
	var (
		question *course.Question
		words    []string
	)
	for _, c := range slices.Backward(ch.Notebook(course.Sheet).Cells) {
		text := string(c.Source)
		words = append(words, notebook.Squeeze(text))
		switch {
		case ch.Question(c.ID) != nil:
			question = ch.Question(c.ID)
		case ch.Exercise(c.ID) != nil:
			question = nil
		case !isHint(text):
			s.landmarks[firstLine(text)] = slices.Insert(s.landmarks[firstLine(text)], 0, landmark{text, question})
			if strings.HasPrefix(text, "#") {
				question = nil
			}
		}
	}
	s.words = strings.Join(words, "\n")
	return s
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
		for _, cell := range c.Notebook(course.Sheet).Cells {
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
