package course_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/course"
)

func TestAnAuthorsCommentsStayPrivate(t *testing.T) {
	const text = "<!-- PRIVATE -->\n# One\n\nBefore <!-- PRIVATE --> and <!-- PRIVATE\nPRIVATE --> after, `<!-- code -->` and 5% more.\n\n" +
		"<!--\n~~~go answer PRIVATE\n~~~\n-->\n~~~go cell\n// <!-- Go -->\n~~~\n"
	const formula = "\n$$a = 5\\% b \\\\% PRIVATE\n% PRIVATE\n+ c % PRIVATE$$\n"
	c, err := load(text, text+formula, "")
	if err != nil {
		t.Fatal(err)
	}
	files, err := c.Public(c.Chapters, nil, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	delete(files, course.DescriptionFile)
	for _, kind := range course.Kinds {
		files[kind.Path("01-one")], _ = c.Chapters[0].Notebook(kind).Bytes()
	}
	for name, data := range files {
		for words, want := range map[string]bool{"PRIVATE": false, "Before  and": true, " after, ": true, "-- code --": true, "-- Go --": true, "5% more": true} {
			if strings.Contains(string(data), words) != want {
				t.Errorf("that %s holds %q should be %v", name, words, want)
			}
		}
	}
	if got := string(files[course.Sheet.Source("01-one")]); !strings.Contains(got, "$$a = 5\\% b \\\\%\n%\n+ c %$$") {
		t.Errorf("the formula is spoilt in\n%s", got)
	}
	for source, want := range map[string]string{
		"# One\n\n<!-- a\nb":            "md:3: this comment is never closed",
		"# One\n<!-- a\nb -->\n::: odd": `md:4: "odd" is not one of`,
	} {
		if _, err := load(source, "", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAQuestionCarriesTheSheetsMacros(t *testing.T) {
	c, err := load("", "# One\n\n$$\\newcommand{\\half}{\\tfrac12} % a half\n$$\n\n### Q\n\nFind $\\half x$ or $$y$$\n\n::: written 01-q\nIt.\n:::\n\n::: scheme\n- 1: it\n:::\n", "")
	if err != nil {
		t.Fatal(err)
	}
	q := c.Chapters[0].Questions[0]
	for text, want := range map[string]string{q.Prompt: `Find $\newcommand{\half}{\tfrac12} \half x$ or $$y$$`, q.Answer: "It."} {
		if got := q.WithMacros(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
