package course

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// What stands in for the answers in a student's notebook.
const (
	CodeStub    = "// YOUR CODE HERE\npanic(\"" + check.Stub + "\")"
	WrittenStub = "YOUR ANSWER HERE"
)

var (
	solutionRegion = regexp.MustCompile(`(?ms)^([ \t]*)// BEGIN SOLUTION$.*?// END SOLUTION$`)
	schemeItem     = regexp.MustCompile(`^- (\d+): (.+)$`)
	// reservedID matches the ids that the layout gives to other cells.
	reservedID = regexp.MustCompile(`^(origin|(prose|hint|cell)-\d+|.*-check)$`)
)

func loadChapter(files fs.FS, name string) (*Chapter, error) {
	number, _, _ := strings.Cut(name, "-")
	c := &Chapter{Name: name, Checks: "ch" + number}
	var err error
	if c.lesson, err = readBlocks(files, Lesson.Source(name)); err != nil {
		return nil, err
	}
	if len(c.lesson) > 0 {
		c.Title, _ = heading(c.lesson[0].text)
	}
	if c.Title == "" {
		return nil, fmt.Errorf("%s: a lesson starts with its heading", Lesson.Source(name))
	}
	for _, b := range c.lesson {
		if b.kind != prose && b.kind != cell && b.kind != hint {
			return nil, fmt.Errorf("%s: a lesson cannot hold a block of kind %q", b.at, b.kind)
		}
	}
	if c.sheet, err = readBlocks(files, Solution.Source(name)); err != nil {
		return nil, err
	}
	if err := c.readSheet(); err != nil {
		return nil, err
	}
	samples, err := readBlocks(files, "solutions/samples/"+name+".md")
	if err != nil {
		return nil, err
	}
	return c, c.readSamples(samples)
}

// readSheet collects the exercises and questions, and pairs each exercise with its check.
func (c *Chapter) readSheet() error {
	var title, prompt string
	seen := map[string]bool{}
	for i, b := range c.sheet {
		if b.kind == given || b.kind == answer || b.kind == written {
			if b.id == "" || seen[b.id] {
				return fmt.Errorf("%s: this block needs an id of its own", b.at)
			}
			if !notebook.ValidID(b.id+"-check") || reservedID.MatchString(b.id) {
				return fmt.Errorf("%s: %q cannot be an id: use up to 58 letters, digits and hyphens, as in 01-variance", b.at, b.id)
			}
			seen[b.id] = true
		}
		var err error
		switch b.kind {
		case prose:
			if t, rest := heading(b.text); t != "" {
				title, prompt = t, rest
			} else {
				prompt += "\n\n" + rest
			}
		case given:
			c.Given = append(c.Given, b.text)
		case answer:
			err = c.addExercise(b, title)
		case written:
			c.Questions = append(c.Questions, &Question{ID: b.id, Title: title, Prompt: prompt, Answer: b.text})
			if i+1 == len(c.sheet) || c.sheet[i+1].kind != scheme {
				err = fmt.Errorf("question %s has no scheme after it", b.id)
			}
		case scheme:
			if i == 0 || c.sheet[i-1].kind != written {
				err = fmt.Errorf("a scheme follows a written answer")
				break
			}
			c.Questions[len(c.Questions)-1].Scheme, err = readScheme(b.text)
		case right, wrong, zero:
			err = fmt.Errorf("sample answers belong in solutions/samples")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", b.at, err)
		}
	}
	return nil
}

func (c *Chapter) addExercise(b block, title string) error {
	i := slices.IndexFunc(checks[c.Checks], func(e check.Checker) bool { return e.Info().ID == b.id })
	if i < 0 {
		return fmt.Errorf("%s.Exercises has no exercise %s", c.Checks, b.id)
	}
	if !solutionRegion.MatchString(b.text) {
		return fmt.Errorf("answer %s has no // BEGIN SOLUTION … // END SOLUTION", b.id)
	}
	c.Exercises = append(c.Exercises, &Exercise{
		Info:     checks[c.Checks][i].Info(),
		Title:    title,
		Solution: b.text,
		Starter:  solutionRegion.ReplaceAllString(b.text, "${1}"+strings.ReplaceAll(CodeStub, "\n", "\n${1}")),
	})
	return nil
}

func readScheme(text string) ([]Item, error) {
	var items []Item
	for line := range strings.SplitSeq(text, "\n") {
		m := schemeItem.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("a line of a scheme reads \"- MARKS: what earns them\", not %q", line)
		}
		marks, err := strconv.Atoi(m[1])
		if err != nil {
			return nil, err
		}
		items = append(items, Item{marks, m[2]})
	}
	return items, nil
}

func (c *Chapter) readSamples(blocks []block) error {
	for _, b := range blocks {
		if b.kind == prose {
			continue
		}
		e := c.Exercise(b.id)
		switch {
		case e == nil:
			return fmt.Errorf("%s: the chapter has no exercise %q", b.at, b.id)
		case b.kind != right && b.rest == "":
			return fmt.Errorf("%s: a wrong answer needs the words of its diagnosis after its id", b.at)
		}
		e.Samples = append(e.Samples, Sample{Code: b.text, Right: b.kind == right, Diagnosis: b.rest, Worthless: b.kind == zero})
	}
	return nil
}
