package course_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/course"
)

const sheet = `# Exercises

### Say why

Why?

::: hint
Think.
:::

::: hint
~~~go
x := 1
~~~
:::

::: written 01-why
Because.
:::

::: scheme
- 3: a reason
- 4: another
:::

### Write it

~~~go answer 01-epsilon
func Epsilon(values, probs []float64) float64 {
	// BEGIN SOLUTION
	return secret
	// END SOLUTION
}
~~~

~~~go worked
drawIt()
~~~
`

const manifest = `[{"ID": "01-epsilon", "Func": "Epsilon", "Criteria": [{"name": "all", "marks": 5}]}]`

func load(lesson, sheet, samples string) (*course.Course, error) {
	file := func(text string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "~~~", "```"))}
	}
	return course.Load(fstest.MapFS{
		"notebooks/src/01-one.md":     file(lesson),
		"solutions/src/01-one.md":     file(sheet),
		"solutions/samples/01-one.md": file(samples),
		"pkg/check/ch01/checks.json":  file(manifest),
	})
}

func TestLayout(t *testing.T) {
	c, err := load("# One\n\n~~~go\n## not a heading\n~~~\n\n## Two\n\n~~~go cell\n%%\n~~~\n", sheet, "")
	if err != nil {
		t.Fatal(err)
	}
	chapter := c.Chapters[0]
	var types []string
	for _, cell := range chapter.Notebook(course.Lesson).Cells {
		types = append(types, cell.Type)
	}
	if got := strings.Join(types, " "); got != "markdown markdown code" {
		t.Errorf("the lesson's cells are %s", got)
	}
	if q := chapter.Question("01-why"); q.Title != "Say why" || q.Prompt != "Why?" || q.Marks() != 7 {
		t.Errorf("question: %+v", q)
	}
	student, _ := chapter.Notebook(course.Sheet).Bytes()
	master, _ := chapter.Notebook(course.Solution).Bytes()
	for _, answer := range []string{"secret", "Because", "a reason", "drawIt"} {
		if strings.Contains(string(student), answer) || !strings.Contains(string(master), answer) {
			t.Errorf("%q belongs in the solution alone", answer)
		}
	}
	for _, want := range []string{"Hint 2", "show.Check(ch01.Epsilon, Epsilon)", course.WrittenStub, "not attempted yet"} {
		if !strings.Contains(string(student), want) {
			t.Errorf("the student's notebook lacks %q", want)
		}
	}
	for _, name := range []string{"1", "01", "01-One", "one", "exercises/01-one.ipynb"} {
		if found, _ := c.Find(name); found != chapter {
			t.Errorf("%q was not found", name)
		}
	}
	if _, err := c.Find("9"); err == nil || !strings.Contains(err.Error(), "01-one") {
		t.Errorf("an unknown chapter gave %v", err)
	}
}

func TestFaultsInASourceAreLocated(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"::: scheme", "::: schema", `01-one.md:21: "schema" is not one of`},
		{"- 4: another", "four marks", "md:23: a line of a scheme reads"},
		{"01-epsilon", "01-nothing", "01-one.md:28: 01-nothing has no check"},
		{"01-epsilon", "01-why", "an id of its own"},
		{"// BEGIN SOLUTION", "", "has no // BEGIN SOLUTION"},
		{"}\n~~~\n", "}\n", "md:28: this block is never closed"},
		{"Think.\n:::", "Think.", "md:7: this block is never closed before the one on line 10"},
		{"::: written 01-why", "written 01-why", "md:19: this closes no block"},
		{"go answer 01-epsilon", "go", "md:30: students would see this solution"},
		{"// END SOLUTION", "// END", "md:30: this has no // END SOLUTION"},
		{"Why?", "Why\xe9", "md:5: this line is not in UTF-8"},
	} {
		_, err := load("# One", strings.Replace(sheet, c.old, c.new, 1), "")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}
