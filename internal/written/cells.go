package written

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A section holds what was found under one question.
type section struct {
	own      []Part // the answer cell, and its copies or halves
	nearby   []Part // other writing
	code     []Part
	changed  []Part // the course's own cells, whole, where they are not as it has them
	reworded []Part // the new lines of those, and of the hints
	seen     bool   // its answer cell is there, if only as the stub
}

// A sorter gives each piece of a student's work to a question: by its cell's
// id, or else by the last of the course's cells above it.
type sorter struct {
	sheet
	chapter       *course.Chapter
	found         map[*course.Question]*section
	strays, front []Part

	current *course.Question
	begun   bool // a question or exercise has been passed
}

func sortCells(ch *course.Chapter, nb *notebook.Notebook, foreign []bool) *sorter {
	s := &sorter{sheet: newSheet(ch, nb), chapter: ch, found: map[*course.Question]*section{}}
	for _, q := range ch.Questions {
		s.found[q] = new(section)
	}
	for i, c := range nb.Cells {
		if foreign[i] || ch.Exercise(c.Role()) != nil || s.withdrawn(c) {
			s.current, s.begun = nil, true
			continue
		}
		s.take(c, Part{Cell: i + 1, Attachments: c.Attachments, Text: strings.TrimSpace(strings.ReplaceAll(string(c.Source), "\r\n", "\n"))})
		s.begun = s.begun || s.current != nil
	}
	return s
}

// withdrawn reports whether a cell answers something that a lecturer has since taken off the sheet.
// Under a question that still lacks its answer, it is that answer with an earlier id.
func (s *sorter) withdrawn(c notebook.Cell) bool {
	return s.chapter.CourseID() != course.BuiltInID && isAnswer(c) && s.chapter.Question(c.Role()) == nil &&
		(s.current == nil || s.found[s.current].seen)
}

var (
	// goCode matches a cell that is a program, and not writing typed into a code cell.
	goCode = regexp.MustCompile(`(?m)^\s*([%!]|(func|type|var|const|import|package)\s+[\w("]|//|/\*)`)
	// remarks matches a program that is all comments.
	remarks = regexp.MustCompile(`^(\s*//.*|\s*/\*(?s:[^*]|\*+[^*/])*\*+/)+$`)
	// coursesID matches the ids that the course gives its text cells. Jupyter's are random.
	coursesID = regexp.MustCompile(`^((prose|hint)-\d+|origin)$`)
)

func (s *sorter) take(c notebook.Cell, p Part) {
	if q := s.chapter.Question(c.Role()); q != nil {
		s.current, s.found[q].seen = q, true
		if p.Text = withoutStub(p.Text); p.holdsAnything() {
			s.found[q].own = append(s.found[q].own, p)
		}
		if shown := slices.DeleteFunc(slices.Clone(c.Outputs), func(o notebook.Output) bool { return len(o.Data) == 0 }); len(shown) > 0 {
			s.found[q].code = append(s.found[q].code, Part{Cell: p.Cell, Code: true, Outputs: shown})
		}
		return
	}
	if q := checked(s.chapter, c.Role()); q != nil && c.Type == notebook.Code {
		s.current = q
		return
	}
	whole := p.Text
	var changed bool
	p.Text, changed = s.students(c, p)
	f := s.found[s.current] // nil under no question
	if f != nil && strings.Contains(p.Text, course.WrittenStub) {
		f.seen = true
	}
	if p.Text = withoutStub(p.Text); !p.holdsAnything() {
		return
	}
	if c.Type == notebook.Code && (goCode.MatchString(whole) || plots(c)) {
		p.Text, p.Code, p.Outputs = whole, true, c.Outputs
	}
	switch {
	case f == nil && (changed || p.Code && !plots(c) && !remarks.MatchString(whole)):
	case f == nil && s.begun:
		s.strays = append(s.strays, p)
	case f == nil:
		s.front = append(s.front, p)
	case p.Code:
		f.code = append(f.code, p)
	case changed:
		if f.reword(s.newLines(p.Text), p) {
			f.changed = append(f.changed, p)
		}
	default:
		f.nearby = append(f.nearby, p)
	}
}

// students returns what follows the course's own words in a cell, and moves to
// the cell's section if it is a landmark. If it is one of the course's cells
// but its words have changed, it returns them all.
func (s *sorter) students(c notebook.Cell, p Part) (text string, changed bool) {
	if end := strings.LastIndex(p.Text, "</details>"); isHint(p.Text) && end >= 0 {
		if f := s.found[s.current]; f != nil {
			f.reword(s.newLines(p.Text[:end]), Part{Cell: p.Cell})
		}
		return p.Text[end+len("</details>"):], false
	}
	if l, ok := s.longestPrefix(p.Text, s.current); ok {
		s.current = l.question
		return afterWords(p.Text, l.text), false
	}
	if candidates := s.landmarks[firstLine(p.Text)]; len(candidates) > 0 && strings.HasPrefix(p.Text, "#") {
		s.current = candidates[0].question
		return p.Text, true
	}
	return p.Text, coursesID.MatchString(c.ID) || isHint(p.Text)
}

// reword records the new lines of one of the course's cells, and reports whether there was anything.
func (f *section) reword(lines string, p Part) bool {
	if p.Text = lines; p.holdsAnything() {
		f.reworded = append(f.reworded, p)
	}
	return p.holdsAnything()
}

func (p Part) holdsAnything() bool { return p.Text != "" || len(p.Attachments) > 0 }

func withoutStub(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, course.WrittenStub, ""))
}

// plots reports whether a cell's outputs hold a picture.
func plots(c notebook.Cell) bool {
	for _, o := range c.Outputs {
		for mime := range o.Data {
			if strings.HasPrefix(mime, "image/") {
				return true
			}
		}
		if html := o.As("text/html"); strings.Contains(html, "<img") || strings.Contains(html, "<svg") {
			return true
		}
	}
	return false
}
