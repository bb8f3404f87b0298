package course

import (
	"errors"
	"fmt"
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
	schemeItem = regexp.MustCompile(`^- (\d{1,6})(?: marks?)?: (.+)$`)
	// reachesLine follows an item of a scheme, and names the results that earn it.
	reachesLine = regexp.MustCompile(`(?m)^ +reaches \$(.+)\$ *$`)
	// reservedID matches the ids that the layout gives to other cells.
	reservedID = regexp.MustCompile(`^(origin|(prose|hint|cell)-\d+|.*-check)$`)
)

func (course *Course) loadChapter(name string) (*Chapter, error) {
	number, _, _ := strings.Cut(name, "-")
	c, files := &Chapter{Course: course.ID, Name: name, Checks: "ch" + number, Files: course.Files, released: course.Released}, course.Files
	var err error
	if c.lesson, err = readBlocks(files, Lesson.Source(name)); err != nil {
		return nil, err
	}
	if c.sheet, err = readBlocks(files, Solution.Source(name)); err != nil {
		return nil, err
	}
	first := slices.Concat(c.lesson, c.sheet, []block{{file: Lesson.Source(name), line: 1}})[0]
	if c.Title, _ = heading(first.text); c.Title == "" || first.kind != prose {
		return nil, fmt.Errorf("%s:%d: a chapter starts with its heading, as in \"# Importance sampling\"", first.file, first.line)
	}
	for i, b := range c.lesson {
		switch b.kind {
		case prose, cell, hint:
		case let, derivation:
			if err := c.lesson[i].prepare(); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("%s: a lesson cannot hold a block of kind %q", b.at, b.kind)
		}
	}
	if err := c.readSheet(course); err != nil {
		return nil, err
	}
	samples, err := readBlocks(files, "solutions/samples/"+name+".md")
	if err != nil {
		return nil, err
	}
	return c, c.readSamples(samples)
}

// readSheet collects the exercises and questions, and pairs each exercise with its check.
func (c *Chapter) readSheet(course *Course) error {
	manifest, err := c.readManifest()
	if err != nil && !course.draft {
		return err
	}
	var (
		title, prompt string
		section       int // the block that holds the last heading
	)
	seen := map[string]string{} // where each id is
	for i, b := range c.sheet {
		if b.kind == given || b.kind == answer || b.kind == written {
			if b.id == "" {
				return fmt.Errorf("%s: this block needs an id of its own, after the word %s", b.at, b.kind)
			}
			if first := seen[b.id]; first != "" {
				return fmt.Errorf("%s: this block needs an id of its own, and %s is that of %s", b.at, b.id, first)
			}
			if !notebook.ValidID(b.id+"-check") || reservedID.MatchString(b.id) {
				return fmt.Errorf("%s: %q cannot be an id: use up to 58 letters, digits and hyphens, as in 01-variance", b.at, b.id)
			}
			for _, other := range course.Chapters {
				if b.kind != given && slices.Contains(other.IDs(), b.id) {
					return fmt.Errorf("%s: chapter %s has the id %s too: start each id with its chapter's number", b.at, other.Name, b.id)
				}
			}
			seen[b.id] = b.at
		}
		var err error
		switch b.kind {
		case prose:
			if t, rest := heading(b.text); t != "" {
				title, prompt, section = t, rest, i
			} else {
				prompt += "\n\n" + rest
			}
		case given:
			c.Given = append(c.Given, b.text)
		case answer:
			if err := c.addExercise(course, i, title, manifest); err != nil {
				return err
			}
		case declared:
			if i == 0 || c.sheet[i-1].kind != answer {
				err = errors.New("a check block comes straight after its answer block")
			}
		case let:
			c.sheet[i].withheld = course.Released && b.id == withheldWord
		case notation:
			if !course.Released {
				err = errors.New("notation is declared in a block that opens with ::: let")
			}
		case written:
			c.addQuestion(&Question{ID: b.id, At: b.at, Unchecked: course.Released && !course.CheckWritten, Title: title, Prompt: forReaders(prompt), Answer: forReaders(b.text)}, section, i)
			section = i + 1
			if course.Released {
				c.Questions[len(c.Questions)-1].marks, err = strconv.Atoi(b.rest)
			} else if i+1 == len(c.sheet) || c.sheet[i+1].kind != scheme {
				err = fmt.Errorf("question %s has no scheme after it", b.id)
			}
		case scheme:
			if i == 0 || c.sheet[i-1].kind != written {
				err = fmt.Errorf("a scheme follows a written answer")
				break
			}
			q := c.Questions[len(c.Questions)-1]
			c.sheet[i].question, section = q, i+1
			if err := q.readScheme(b); err != nil {
				return err
			}
		case derivation:
			err = fmt.Errorf("a derivation block belongs in a lesson: here, write the formula alone")
		case right, wrong, zero:
			err = fmt.Errorf("sample answers belong in solutions/samples")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", b.at, err)
		}
	}
	return nil
}

// addQuestion gives a question the blocks from its heading to its answer. The let
// blocks among them are its own. It shares those that belong to no question.
func (c *Chapter) addQuestion(q *Question, heading, answer int) {
	var shared, own strings.Builder
	for i := range answer + 1 {
		b := &c.sheet[i]
		if i >= heading {
			b.question = q
		}
		defined := macros(*b)
		shared.WriteString(defined)
		q.macros += defined
		q.withheld = q.withheld || b.withheld && (b.question == nil || b.question == q)
		if b.kind == let && b.question == nil {
			shared.WriteString(b.text + "\n")
		} else if b.kind == let && b.question == q {
			own.WriteString(b.text + "\n")
		}
	}
	q.set(shared.String(), own.String())
	c.Questions = append(c.Questions, q)
}

func (q *Question) readScheme(b block) error {
	q.reaches = map[int][][]string{}
	for n, line := range strings.Split(forReaders(b.text), "\n") {
		if strings.TrimSpace(line) == "" && len(q.Scheme) > 0 {
			continue
		}
		if m, last := reachesLine.FindStringSubmatch(line), len(q.Scheme)-1; m != nil && last >= 0 {
			q.reaches[last] = append(q.reaches[last], strings.Split(m[1], "$ and $"))
			continue
		}
		m := schemeItem.FindStringSubmatch(line)
		if m == nil {
			return b.mistake(n, "a line of a scheme reads \"- MARKS: what earns them\", with a whole number of marks, not %q", line)
		}
		marks, _ := strconv.Atoi(m[1]) // it is a few digits
		q.Scheme = append(q.Scheme, Item{marks, m[2]})
	}
	return nil
}

func (c *Chapter) readSamples(blocks []block) error {
	for _, b := range blocks {
		if b.kind == prose {
			continue
		}
		e := c.Exercise(b.id)
		switch {
		case b.kind != right && b.kind != wrong && b.kind != zero:
			return fmt.Errorf("%s: a sample answer is right, wrong or zero, and not %q", b.at, b.kind)
		case e == nil:
			return fmt.Errorf("%s: the chapter has no exercise %q", b.at, b.id)
		case b.kind != right && b.rest == "":
			return fmt.Errorf("%s: a wrong answer needs the words of its diagnosis after its id", b.at)
		}
		e.Samples = append(e.Samples, Sample{At: b.at, Code: b.text, Right: b.kind == right, Diagnosis: b.rest, Worthless: b.kind == zero})
	}
	return nil
}
