package sample

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// A script is one student's notebook.
type script struct {
	*notebook.Notebook
	chapter *course.Chapter
	rng     *rand.Rand

	file           string
	late, cutShort bool
}

func (s *script) index(id string) int {
	return slices.IndexFunc(s.Cells, func(c notebook.Cell) bool { return c.ID == id })
}

func (s *script) cell(id string) *notebook.Cell { return &s.Cells[s.index(id)] }

var solutionMarker = regexp.MustCompile(`(?m)^\s*// (BEGIN|END) SOLUTION\n`)

// answer fills in the notebook of student number i from the course's known answers.
func (s *script) answer(i int) {
	s.Notebook = s.chapter.Notebook(course.Sheet)
	skill := 0.45 + 0.55*s.rng.Float64()
	for _, e := range s.chapter.Exercises {
		right, wrong := []string{solutionMarker.ReplaceAllString(e.Solution, "")}, []string{e.Starter}
		for _, sample := range e.Samples {
			if sample.Right {
				right = append(right, sample.Code)
			} else {
				wrong = append(wrong, sample.Code)
			}
		}
		pool := wrong
		if s.rng.Float64() < skill {
			pool = right
		}
		if code := pool[s.rng.IntN(len(pool))]; code != e.Starter {
			s.cell(e.ID).Source = notebook.Text(code)
			s.begin(e, fmt.Sprintf("const student = %d // so that no two answers are the same", i+1))
		}
	}
	for _, q := range s.chapter.Questions {
		if s.rng.IntN(12) == 0 {
			continue
		}
		c := s.cell(q.ID)
		c.Source = notebook.Text(s.paraphrase(q.Answer, skill) + fmt.Sprintf("\n\n*(%s)*", name(i)))
		if s.rng.IntN(15) == 0 {
			c.Source += "\n\n![a sketch](attachment:image.png)"
			c.Attachments = map[string]map[string]notebook.Text{"image.png": {"image/png": s.sketch()}}
		}
	}
}

// disguise makes the author's notebook into the copier's.
func (s *script) disguise(author, copier string) {
	for _, e := range s.chapter.Exercises {
		if c := s.cell(e.ID); string(c.Source) != e.Starter {
			c.Source = notebook.Text(DisguiseCode(s.rng, string(c.Source)))
		}
	}
	for _, q := range s.chapter.Questions {
		c := s.cell(q.ID)
		c.Source = notebook.Text(strings.ReplaceAll(string(c.Source), author, copier))
	}
}

// begin puts a statement at the start of the answer to e.
func (s *script) begin(e *course.Exercise, statement string) {
	c := s.cell(e.ID)
	opening := regexp.MustCompile(`(?s)func ` + e.Func + `\(.*?\{\n`).FindStringIndex(string(c.Source))
	if opening != nil {
		c.Source = c.Source[:opening[1]] + notebook.Text("\t"+statement+"\n") + c.Source[opening[1]:]
	}
}

var sentenceEnd = regexp.MustCompile(`\. [A-Z]|\n\n`)

// paraphrase returns a worked answer that may stop early, and is not verbatim.
func (s *script) paraphrase(answer string, skill float64) string {
	if ends := sentenceEnd.FindAllStringIndex(answer, -1); len(ends) > 0 && s.rng.Float64() > skill {
		return strings.TrimSpace(answer[:ends[s.rng.IntN(len(ends))][0]+1]) + "\n\nI could not see how to go on."
	}
	// Only the last full stop changes.
	if i := strings.LastIndex(answer, "."); i >= 0 {
		return answer[:i] + answer[i+1:]
	}
	return answer
}

// sketch returns a small PNG, in base64, that stands for a photograph of written work.
func (s *script) sketch() notebook.Text {
	const width, height = 240, 100
	img := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.White, color.Black})
	centre := width * (0.3 + 0.4*s.rng.Float64())
	for x := 0.0; x < width; x += 0.25 {
		z := (x - centre) / 40
		img.SetColorIndex(int(x), height-5, 1)
		img.SetColorIndex(int(x), height-10-int(80*math.Exp(-z*z)), 1)
	}
	var b bytes.Buffer
	_ = png.Encode(&b, img) // writing to memory cannot fail
	return notebook.Text(base64.StdEncoding.EncodeToString(b.Bytes()))
}

func (s *script) addCode(src string) {
	s.Cells = append(s.Cells, notebook.Cell{Type: notebook.Code, ID: fmt.Sprint("new-", len(s.Cells)), Source: notebook.Text(src)})
}

// mishaps holds what happens to notebooks in a real class.
var mishaps = []func(s *script, e *course.Exercise){
	func(s *script, e *course.Exercise) { s.begin(e, "unused := 1") },
	func(s *script, _ *course.Exercise) { s.cutShort = true },
	func(s *script, e *course.Exercise) {
		copied := *s.cell(e.ID)
		copied.ID = "copy"
		s.Cells = slices.Insert(s.Cells, s.index(e.ID)+1, copied)
	},
	func(s *script, e *course.Exercise) { s.begin(e, "for {\n\t}") },
	func(s *script, _ *course.Exercise) {
		s.file, s.Metadata = "ps1 (1).ipynb", notebook.Metadata{}
		for i := range s.Cells {
			s.Cells[i].ID, s.Cells[i].Metadata = fmt.Sprint(i), notebook.CellMetadata{}
		}
	},
	func(s *script, e *course.Exercise) { s.cell(e.ID).Source = notebook.Text(e.Solution) },
	func(s *script, _ *course.Exercise) { s.late = true },
	func(s *script, e *course.Exercise) { s.cell(e.ID).Type = notebook.Markdown },
	func(s *script, e *course.Exercise) {
		s.addCode(string(s.cell(e.ID).Source))
		s.cell(e.ID).Source = notebook.Text(e.Starter)
	},
	func(s *script, _ *course.Exercise) { s.addCode("var scratch = make([]int, 0)[rand.IntN(2)]") },
	func(s *script, e *course.Exercise) { s.begin(e, "os.Exit(0)") },
	func(s *script, _ *course.Exercise) {
		s.Cells = slices.DeleteFunc(s.Cells, func(c notebook.Cell) bool { return c.Metadata.NBGrader != nil && c.Metadata.NBGrader.Locked })
	},
	func(s *script, _ *course.Exercise) { s.addCode("!ls") },
}
