package course_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
)

const description = `{
  "format": 1,
  "id": "stats",
  "title": "Statistics",
  "assignments": [
    {"id": "ps1", "items": [
      "01-why",
      {"id": "01-epsilon", "weight": 0.5},
      "crib/01-epsilon"
    ]},
    {"id": "ps2", "items": ["01-one"]}
  ]
}`

// lecturers reads a course that has a sheet, and no lesson or samples.
func lecturers(description, sheet string) (*course.Course, error) {
	return course.LoadBeside(course.InMemory(map[string][]byte{
		"course.json":                []byte(description),
		"solutions/src/01-one.md":    []byte(strings.ReplaceAll(sheet, "~~~", "```")),
		"pkg/check/ch01/checks.json": []byte(manifest),
	}), os.DirFS("../.."))
}

func TestAssignments(t *testing.T) {
	c, err := lecturers(description, sheet)
	if err != nil {
		t.Fatal(err)
	}
	own, _ := c.Find("1")
	builtIn, _ := c.Find("crib/1")
	if own.Key() != "stats/01-one" || builtIn.Key() != "01-monte-carlo-weights" || own.Has(course.Lesson) {
		t.Fatalf("the chapters are %s and %s", own.Key(), builtIn.Key())
	}
	a := c.Assignments[0]
	if a.Weight(own, "01-epsilon") != 0.5 || a.Weight(builtIn, "01-epsilon") != 1 || a.Weight(builtIn, "01-dev") != 0 {
		t.Errorf("the weights are %+v", a.Items)
	}
	if want := 7 + 2.5 + float64(builtIn.Exercise("01-epsilon").Marks()); a.Total() != want || c.Assignments[1].Total() != 12 {
		t.Errorf("the totals are %v and %v, want %v and 12", a.Total(), c.Assignments[1].Total(), want)
	}
}

func TestFaultsInTheDescriptionAreLocated(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"stats",`, `"stats"`, ":4: this is not JSON"},
		{description, "", ":1: this is not JSON"},
		{description, "[]", ":1: this must be fields"},
		{`"format": 1`, `"format": 2`, "update crib"},
		{`"format": 1,`, ``, `:1: write "format": 1`},
		{`"stats"`, `"Stats 101"`, ":3: \"Stats 101\" cannot be"},
		{`"title"`, `"titel"`, `:4: "titel" is not a field here; the fields are assignments,`},
		{`"title"`, `"id"`, `:4: "id" is given twice`},
		{`"01-why"`, `"01-how"`, `:7: the course has no exercise, question or chapter "01-how"`},
		{`0.5`, `"2"`, ":8: this must be a number"},
		{`0.5`, `0`, ":8: a weight"},
		{`"weight"`, `"marks"`, `:8: "marks" is not a field`},
		{`"crib/01-epsilon"`, `"crib/01-none"`, ":9: the built-in course has no"},
		{`"crib/01-epsilon"`, `"01-one"`, ":9: 01-why is in assignment ps1 twice"},
		{`"ps2"`, `"PS1"`, ":11: another assignment"},
		{`["01-one"]`, `[]`, ":11: assignment ps2 needs"},
	} {
		_, err := lecturers(strings.Replace(description, c.old, c.new, 1), sheet)
		if err == nil || !strings.HasPrefix(err.Error(), "course.json") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestSourcesAsPeopleSaveThem(t *testing.T) {
	clean, err := lecturers(description, sheet)
	if err != nil {
		t.Fatal(err)
	}
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	loose := strings.NewReplacer("::: written", ":::Written ", "\n:::\n", "\n::::  \n", "~~~go answer", "~~~ go  answer", "SOLUTION", "solution ", "- 3:", "- 3 marks:")
	for _, text := range []string{windows(sheet), loose.Replace(sheet)} {
		c, err := lecturers(windows(description), text)
		if err != nil || !reflect.DeepEqual(c.Chapters[0].Notebook(course.Sheet), clean.Chapters[0].Notebook(course.Sheet)) {
			t.Errorf("%q gave another sheet, or %v", text, err)
		}
	}
}
