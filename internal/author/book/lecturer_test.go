package book

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

const (
	ownLesson = `# Queues

![A queue](queue.png) See [the answers](../solutions/01-queues.ipynb) and [the questions](../exercises/01-queues.ipynb).

::: let
- $a$: real, the rate of arrivals
:::

::: derivation Doubling: $a + a = 2a$
$$a + a = 2a$$
:::
`
	ownSheet = "# Exercises on waiting\n\n```go cell\n%%\nprint(1)\n```\n" + `
## Why wait?

::: let
- hidden $b = 271828$, the answer
:::

::: written ID
A SECRET answer.
:::

::: scheme
- 2: the SECRET point
:::
`
)

// ownCourse is a lecturer's. Its second chapter has no lesson, and its third no sheet.
func ownCourse() (fstest.MapFS, *course.Course) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1)))
	files := fstest.MapFS{
		course.DescriptionFile:       {Data: []byte(`{"format": 1, "id": "waiting", "title": "Waiting & <queues>"}`)},
		"notebooks/src/01-queues.md": {Data: []byte(ownLesson)},
		"notebooks/queue.png":        {Data: picture.Bytes()},
		"solutions/src/01-queues.md": {Data: []byte(strings.Replace(ownSheet, "ID", "01-why", 1))},
		"solutions/src/02-test.md":   {Data: []byte(strings.Replace(ownSheet, "ID", "02-why", 1))},
		"notebooks/src/03-more.md":   {Data: []byte("# More")},
	}
	c := must(course.LoadBeside(files, repository))
	for _, ch := range c.Chapters {
		files[course.Lesson.Path(ch.Name)] = file(ch.Notebook(course.Lesson).Cells...)
		solved := ch.Notebook(course.Solution).Cells
		for i := range solved {
			solved[i].Outputs = []notebook.Output{{Type: "stream", Text: "a SECRET output"}}
		}
		// The lecturer has tried the sheet, and saved it.
		files[course.Solution.Path(ch.Name)], files[course.Sheet.Path(ch.Name)] = file(solved...), file(solved...)
	}
	return files, c
}

func TestALecturersBookHasItsTitleAndNoSecrets(t *testing.T) {
	_, c := ownCourse()
	site := must(Build(c))
	for name, data := range site {
		if bytes.Contains(data, []byte("SECRET")) || bytes.Contains(data, []byte("271828")) || strings.HasPrefix(name, "solutions") {
			t.Errorf("%s holds a secret", name)
		}
	}
	for name, want := range map[string]string{
		"index.html":               "<h1>Waiting &amp; &lt;queues&gt;</h1>",
		"notebooks/01-queues.html": "<span>the answers</span>",
		"exercises/02-test.html":   "Why wait?",
		"notebooks/03-more.html":   "More · Waiting",
		"notebooks/notation.html":  "the rate of arrivals",
		"notebooks/results.html":   `<a href="01-queues.html#derivation-3">Doubling</a>`,
	} {
		if !strings.Contains(string(site[name]), want) {
			t.Errorf("%s lacks %s:\n%s", name, want, site[name])
		}
	}
	if bytes.Contains(site["index.html"], []byte("Cambridge")) {
		t.Error("the contents speak of Crib's own sources")
	}
	checkLinks(t, site)
}

func TestALecturersLessonMustBeBuilt(t *testing.T) {
	files, c := ownCourse()
	files["notebooks/03-more.ipynb"] = file(prose("# More"), prose("An answer that was tried here."))
	if _, err := Build(c); err == nil || !strings.Contains(err.Error(), "03-more.ipynb: it differs from its source") {
		t.Errorf("with a lesson that was typed in, got %v", err)
	}
	delete(files, "notebooks/03-more.ipynb")
	if _, err := Build(c); err == nil || !strings.Contains(err.Error(), `run "crib build"`) {
		t.Errorf("with no built lesson, got %v", err)
	}
}
