package mark

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A written answer is Markdown with its pasted images.
type written struct {
	text        string
	attachments map[string]map[string]notebook.Text
}

// A landmark is one of the course's own cells, by which a student's are placed.
type landmark struct {
	text     string
	question *course.Question // the question whose section it is in, if any
}

// landmarks indexes the chapter's prose by its first line. Hints all start
// alike, and are not listed.
func landmarks(ch *course.Chapter) map[string][]landmark {
	index := map[string][]landmark{}
	var question *course.Question
	for _, c := range slices.Backward(ch.Notebook(course.Sheet).Cells) {
		text := string(c.Source)
		switch {
		case ch.Question(c.ID) != nil:
			question = ch.Question(c.ID)
		case ch.Exercise(c.ID) != nil:
			question = nil
		case !isHint(text):
			index[firstLine(text)] = slices.Insert(index[firstLine(text)], 0, landmark{text, question})
			if strings.HasPrefix(text, "#") {
				question = nil
			}
		}
	}
	return index
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func isHint(text string) bool { return strings.HasPrefix(text, "<details><summary>Hint") }

// goCode matches a cell that is a program, and not writing typed into a code cell.
var goCode = regexp.MustCompile(`(?m)^\s*([%!]|(func|type|var|const|import|package)\s+[\w("]|//)`)

// A piece is a cell, or the part of one, that a student wrote.
type piece struct {
	notebook.Cell
	number int
	text   string
}

// pieces holds what was found for one question.
type pieces struct {
	own     []piece // the answer cell and its copies
	nearby  []piece // other text in the question's section
	doubted []piece // code cells that hold no Go, and the question's own cell if it was changed
	seen    bool    // its answer cell is there, if only as the stub
}

// sortCells gives each piece of a student's writing to a question: by its cell's
// id, or else by the last of the course's cells above it.
func sortCells(ch *course.Chapter, nb *notebook.Notebook) (found map[*course.Question]*pieces, strays []int) {
	found = map[*course.Question]*pieces{}
	for _, q := range ch.Questions {
		found[q] = new(pieces)
	}
	index := landmarks(ch)
	var current *course.Question
	for i, c := range nb.Cells {
		text := strings.TrimSpace(strings.ReplaceAll(string(c.Source), "\r\n", "\n"))
		role, changed := c.Role(), false
		if ch.Exercise(role) != nil {
			current = nil
			continue
		}
		if candidates := index[firstLine(text)]; len(candidates) > 0 && ch.Question(role) == nil {
			// Whatever follows the course's own words is the student's.
			k := slices.IndexFunc(candidates, func(l landmark) bool { return strings.HasPrefix(notebook.Squeeze(text), notebook.Squeeze(l.text)) })
			switch {
			case k >= 0:
				current, text = candidates[k].question, afterWords(text, candidates[k].text)
			case strings.HasPrefix(text, "#"):
				current, changed = candidates[0].question, true
			}
		} else if isHint(text) {
			text = text[strings.LastIndex(text, "</details>")+1:]
			_, text, _ = strings.Cut(text, "/details>")
		}
		p := piece{c, i + 1, strings.TrimSpace(strings.ReplaceAll(text, course.WrittenStub, ""))}
		if q := ch.Question(role); q != nil {
			current = q
		}
		if current != nil && (ch.Question(role) != nil || strings.Contains(text, course.WrittenStub)) {
			found[current].seen = true
		}
		switch {
		case p.text == "":
		case ch.Question(role) != nil:
			found[current].own = append(found[current].own, p)
		case c.Type == notebook.Code && goCode.MatchString(text):
		case current == nil:
			if !changed && c.Type != notebook.Code {
				strays = append(strays, p.number)
			}
		case changed || c.Type == notebook.Code:
			found[current].doubted = append(found[current].doubted, p)
		default:
			found[current].nearby = append(found[current].nearby, p)
		}
	}
	return found, strays
}

// afterWords returns what follows prefix in text, where the two may be spaced differently.
func afterWords(text, prefix string) string {
	for word := range strings.FieldsSeq(prefix) {
		text = strings.TrimPrefix(strings.TrimSpace(text), word)
	}
	return text
}

// findWritten returns the answer to each of the chapter's questions, in order.
func findWritten(ch *course.Chapter, nb *notebook.Notebook) (answers []written, flags []gradebook.Flag) {
	found, strays := sortCells(ch, nb)
	hasRoles := ch.KeepsIDs(nb)
	var lost, copied []string
	blank := false
	for _, q := range ch.Questions {
		f := found[q]
		if len(f.own) > 1 {
			f.own = f.own[len(f.own)-1:]
			flags = append(flags, gradebook.Flag{Kind: gradebook.Placed, Answers: []string{q.ID}, Text: fmt.Sprintf("repeated, and the last attempt (cell %d) counts", f.own[0].number)})
		}
		parts := slices.Concat(f.own, f.nearby)
		if len(parts) == 0 {
			parts = f.doubted
		}
		slices.SortFunc(parts, func(a, b piece) int { return a.number - b.number })
		if len(parts) > 0 && len(f.own) == 0 && (hasRoles || f.seen) {
			flags = append(flags, gradebook.Flag{Kind: gradebook.Placed, Answers: []string{q.ID}, Text: fmt.Sprintf("found by its place, in cell %d", parts[0].number)})
		}
		answer := join(parts)
		if answer.text == "" {
			blank = true
			if !f.seen {
				lost = append(lost, q.ID)
			}
		}
		if worked := notebook.Squeeze(q.Answer); strings.Contains(notebook.Squeeze(answer.text), worked) {
			copied = append(copied, q.ID)
		}
		answers = append(answers, answer)
	}
	if len(lost) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Elsewhere, Answers: lost, Text: "no answer cell was found"})
	}
	if blank && len(strays) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Elsewhere, Text: fmt.Sprintf("an answer is blank, and the writing in cell %d is under no question", strays[0])})
	}
	return answers, append(flags, copyFlag(copied)...)
}

// join makes one answer of several cells. Jupyter calls every pasted image
// image.png, so a name that is taken gains its cell's place in the answer.
func join(parts []piece) written {
	var (
		answer written
		texts  []string
	)
	for k, p := range parts {
		if len(p.Attachments) == 0 && slices.Contains(texts, p.text) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(p.Attachments)) {
			unique := name
			if _, taken := answer.attachments[name]; taken {
				unique = fmt.Sprintf("%d-%s", k+1, name)
				p.text = strings.NewReplacer("attachment:"+name, "attachment:"+unique,
					"attachment:"+escapeSpaces(name), "attachment:"+escapeSpaces(unique)).Replace(p.text)
			}
			if answer.attachments == nil {
				answer.attachments = map[string]map[string]notebook.Text{}
			}
			answer.attachments[unique] = p.Attachments[name]
		}
		texts = append(texts, p.text)
	}
	answer.text = strings.Join(texts, "\n\n")
	return answer
}

func escapeSpaces(name string) string { return strings.ReplaceAll(name, " ", "%20") }
