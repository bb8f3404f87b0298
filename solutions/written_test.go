package solutions_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/formula"
)

// A writtenAnswer is an answer to a written question, with its labels.
type writtenAnswer struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Kind     string `json:"kind"` // right, unread, slip or idle
	Text     string `json:"text"`
	SlipLine int    `json:"slip_line"`
	True     int    `json:"true_relations"`
	Earns    []int  `json:"scheme_met"` // items of the scheme, from 1
}

// answerHeading opens an answer in testdata/written, whose README gives the format.
var answerHeading = regexp.MustCompile(`^(\S+) (right|unread|slip|idle)(?:, earns((?: \d+)+))?$`)

const slipMark = " <!-- slip -->"

func readWrittenAnswers(t *testing.T, chapter *course.Chapter) (answers []writtenAnswer) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "written", chapter.Name[:2]+".md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split("\n"+string(data), "\n## ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		m := answerHeading.FindStringSubmatch(heading)
		before, after, marked := strings.Cut(strings.Trim(text, "\n"), slipMark)
		if m == nil || marked != (m[2] == "slip") {
			t.Fatalf("%q: want a heading such as \"01-q1b slip, earns 1 5\", and a marked line in slips alone", heading)
		}
		a := writtenAnswer{ID: m[1] + "-" + m[2], Question: m[1], Kind: m[2], Text: before + after}
		if marked {
			a.SlipLine = strings.Count(before, "\n") + 1
		}
		for field := range strings.FieldsSeq(m[3]) {
			item, _ := strconv.Atoi(field) // it is all digits
			a.Earns = append(a.Earns, item)
		}
		answers = append(answers, a)
	}
	return answers
}

// An outcome is what a student and a marker are told about an answer.
type outcome struct {
	writtenAnswer
	report     *formula.Report
	firstCross int
	suggested  []int
}

func judgeWritten(t *testing.T, c *course.Course, a writtenAnswer) outcome {
	t.Helper()
	var q *course.Question
	for _, chapter := range c.Chapters {
		if i := slices.IndexFunc(chapter.Questions, func(q *course.Question) bool { return q.ID == a.Question }); i >= 0 {
			q = chapter.Questions[i]
		}
	}
	if q == nil {
		t.Fatalf("there is no question %s", a.Question)
	}
	o := outcome{writtenAnswer: a, report: q.Check(a.Text, nil)}
	if i := slices.IndexFunc(o.report.Relations, func(r formula.Relation) bool { return r.Verdict == formula.Fails }); i >= 0 {
		o.firstCross = o.report.Relations[i].Line
	}
	for i := range q.Scheme {
		line, err := q.Earned(i, o.report)
		if err != nil {
			t.Errorf("item %d of %s: %v", i+1, q.ID, err)
		}
		if line > 0 {
			o.suggested = append(o.suggested, i+1)
		}
	}
	return o
}

func (o outcome) falseCross() bool {
	return o.firstCross > 0 && (o.SlipLine == 0 || o.firstCross < o.SlipLine)
}

func (o outcome) unearned() []int {
	return slices.DeleteFunc(slices.Clone(o.suggested), func(item int) bool { return slices.Contains(o.Earns, item) })
}

func (o outcome) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: slip on line %d, first cross on %d; earns %v, suggested %v", o.ID, o.SlipLine, o.firstCross, o.Earns, o.suggested)
	for _, r := range o.report.Relations {
		fmt.Fprintf(&b, "\n%d %s: %s", r.Line, r.Verdict, strings.Join(strings.Fields(r.Left+" "+r.Sign+" "+r.Right), " "))
		if r.Verdict != formula.Defines && (r.Verdict != formula.Holds || r.Case != "") {
			fmt.Fprintf(&b, "  [%s]", r.Why)
		}
	}
	return b.String()
}

// A score adds up outcomes.
type score struct {
	answers, falseCrosses, slips, found int
	ticked, tickable                    int
	earned, suggested, unearned         int
}

func (s *score) add(o outcome) {
	s.answers++
	if o.falseCross() {
		s.falseCrosses++
	}
	if o.SlipLine > 0 {
		s.slips++
		if o.firstCross == o.SlipLine {
			s.found++
		}
	}
	s.ticked += min(o.report.Count(formula.Holds), o.True)
	s.tickable += o.True
	s.earned += len(o.Earns)
	s.suggested += len(o.suggested)
	s.unearned += len(o.unearned())
}

func (s *score) String() string {
	right := s.suggested - s.unearned
	return fmt.Sprintf("%d answers, %d with a false cross; %d of %d slips found; %d of %d suggestions right; %d of %d earned items suggested",
		s.answers, s.falseCrosses, s.found, s.slips, right, s.suggested, right, s.earned)
}

func TestWrittenAnswers(t *testing.T) {
	need.Time(t)
	c, _ := load(t)
	var total score
	for _, chapter := range c.Chapters {
		if len(chapter.Questions) == 0 {
			continue
		}
		t.Run(chapter.Name, func(t *testing.T) {
			answers := readWrittenAnswers(t, chapter)
			for _, q := range chapter.Questions {
				for _, kind := range []string{"right", "slip"} {
					if !slices.ContainsFunc(answers, func(a writtenAnswer) bool { return a.Question == q.ID && a.Kind == kind }) {
						t.Errorf("%s has no answer of the kind %q", q.ID, kind)
					}
				}
			}
			for _, a := range answers {
				t.Run(a.ID, func(t *testing.T) {
					o := judgeWritten(t, c, a)
					total.add(o)
					t.Log(o)
					if o.firstCross != a.SlipLine {
						t.Errorf("the first cross is on line %d, want %d", o.firstCross, a.SlipLine)
					}
					if items := o.unearned(); len(items) > 0 {
						t.Errorf("items %v are suggested, and not earned", items)
					}
					for _, goal := range o.report.Goals() {
						if a.Kind == "right" && !goal.Reached || a.Kind == "idle" && goal.Reached {
							t.Errorf("%s: reached is %v", goal.Words, goal.Reached)
						}
					}
				})
			}
		})
	}
	t.Log(&total)
}

// To copy out a question is not to answer it.
func TestWrittenQuestionsRestatedEarnNothing(t *testing.T) {
	c, _ := load(t)
	for _, chapter := range c.Chapters {
		for _, q := range chapter.Questions {
			o := judgeWritten(t, c, writtenAnswer{ID: q.ID, Question: q.ID, Text: q.Prompt})
			if o.falseCross() || len(o.suggested) > 0 || slices.ContainsFunc(o.report.Goals(), func(g formula.Goal) bool { return g.Reached }) {
				t.Errorf("%v\n%v", o, o.report.Goals())
			}
		}
	}
}

func TestWrittenCasesMeetTheAims(t *testing.T) {
	need.Time(t)
	c, root := load(t)
	data, err := os.ReadFile(filepath.Join(root, "..", "shared", "cases", "written-answers.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the shared cases are absent")
	}
	var answers []writtenAnswer
	if err := errors.Join(err, json.Unmarshal(data, &answers)); err != nil {
		t.Fatal(err)
	}
	var s score
	for _, a := range answers {
		o := judgeWritten(t, c, a)
		s.add(o)
		if o.firstCross != a.SlipLine || len(o.unearned()) > 0 || o.report.Count(formula.Holds) < a.True {
			t.Logf("%d true relations in %v", a.True, o)
		}
	}
	t.Logf("%v; %d of %d true relations ticked", &s, s.ticked, s.tickable)
	for _, aim := range []struct {
		what                 string
		count, of, inHundred int
	}{
		{"answers have no false cross", s.answers - s.falseCrosses, s.answers, 100},
		{"slips are found on their line", s.found, s.slips, 85},
		{"true relations are ticked", s.ticked, s.tickable, 85},
		{"suggestions are right", s.suggested - s.unearned, s.suggested, 95},
	} {
		if aim.of == 0 || 100*aim.count < aim.inHundred*aim.of {
			t.Errorf("%d of %d %s, and the aim is %d%%", aim.count, aim.of, aim.what, aim.inHundred)
		}
	}
}
