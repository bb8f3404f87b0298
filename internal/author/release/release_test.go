package release_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/author/release"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/course/archive"
	"github.com/cribbook/crib/pkg/formula"
)

// Everything that must stay private holds the word SECRET, or the number 7321.
const sheet = `# Sheet

Use ~helper.Twice~. <!-- SECRET note -->

### A question

::: let
- $a$, $b$: real
- hidden $q = 7321 a$, the quantity to be found
- usually $r = 7321 b$
- asks $q = 7321 a$, the result
:::

::: Written 01-why
SECRET words
:::

:::scheme
- 3: SECRET scheme
  reaches $q = 7321 a$
:::

~~~go worked
// SECRET figure
~~~

### At the optimum

::: let
- $c$: real
- case at the optimum: $c = 7321$
:::

::: written 01-optimum
$c = 7321$
:::

::: scheme
- 1: SECRET
:::

~~~go answer 01-twice
func Twice(x float64) float64 {
	//BEGIN SOLUTION
	SECRET := reference.Twice(x) + 0*math.Sqrt(math.Abs(x))
	return SECRET
	// END SOLUTION  
}
~~~

::: check
- x: real
- 1 mark: any number
- 2 hidden marks: SECRET criterion
  - x: real from 7321 to 8000
- wrong ~7321 * x~: too large
- hidden wrong ~x~: SECRET message
:::

~~~go answer 01-draw
func Draw() float64 {
	// BEGIN SOLUTION
	return 7321
	// END SOLUTION
}
~~~
`

func folder(changes map[string]string) map[string][]byte {
	texts := map[string]string{
		"course.json": `{"format": 1, "id": "stats", "title": "Statistics", "assignments": [
			{"id": "ps1", "items": ["01-one"]}, {"id": "ps2", "items": ["02-two"]}]}`,
		"solutions/src/01-one.md":         sheet,
		"solutions/src/02-two.md":         "# NEXTWEEK\n\nRead exam.csv.\n\n::: written 02-why\nSECRET\n:::\n\n::: scheme\n- 1: SECRET\n:::\n",
		"solutions/samples/01-one.md":     "~~~go wrong 01-draw SECRET\nSECRET\n~~~\n",
		"solutions/01-one.ipynb":          "SECRET",
		"marks/gradebook.json":            "SECRET seed",
		"sheet.tex":                       "SECRET",
		"data/rain.csv":                   "mm\n1\n",
		"data/exam.csv":                   "NEXTWEEK",
		"data/.rain.csv.swp":              "SECRET",
		"pkg/helper/helper.go":            "package helper\n\nimport _ \"course/stats/pkg/inner\"\n\n//go:embed table.txt\nvar table string\n",
		"pkg/helper/table.txt":            "public",
		"pkg/helper/notes.txt":            "SECRET",
		"pkg/helper/helper.go.bak":        "SECRET",
		"pkg/helper/helper_test.go":       "package helper // SECRET",
		"pkg/helper/testdata/a.go":        "package a // SECRET",
		"pkg/inner/inner.go":              "package inner",
		"pkg/reference/reference.go":      "package reference // SECRET",
		"pkg/check/ch01/draw.go":          "package ch01",
		"pkg/check/ch01/hidden/hidden.go": "package hidden // SECRET",
		"pkg/check/ch02/two.go":           "package ch02 // NEXTWEEK",
		"pkg/check/ch01/checks.json":      `[{"ID": "01-draw", "Func": "Draw", "Criteria": [{"name": "mean", "marks": 1}, {"name": "SECRET", "marks": 4, "hidden": true}]}]`,
	}
	maps.Copy(texts, changes)
	files := map[string][]byte{}
	for name, text := range texts {
		files[name] = []byte(strings.ReplaceAll(text, "~", "`"))
	}
	return files
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(changes map[string]string, chapters, assignments []string) (*release.Release, error) {
	c := must(course.Load(course.InMemory(folder(changes))))
	r := must(release.Choose(c, chapters, assignments))
	return r, r.Make(c, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
}

func added(r *release.Release) *course.Course {
	return must(archive.Course(must(archive.Read(r.Zip)), nil))
}

// spellings returns a word as it is, in hexadecimal, and in base 64 at each of its three alignments.
func spellings(word string) []string {
	all := []string{word, hex.EncodeToString([]byte(word))}
	for shift := range 3 {
		text := base64.RawStdEncoding.EncodeToString([]byte("xx"[:shift] + word))
		all = append(all, text[shift*3/2+shift%2:len(text)-1])
	}
	return all
}

func TestAReleaseHoldsNoSecret(t *testing.T) {
	r := must(build(nil, nil, []string{"PS1"}))
	var names []string
	for _, f := range must(zip.NewReader(bytes.NewReader(r.Zip), int64(len(r.Zip)))).File {
		names = append(names, f.Name)
		text := string(must(io.ReadAll(must(f.Open()))))
		for _, secret := range slices.Concat(spellings("SECRET"), spellings("NEXTWEEK"), []string{"7321", "reaches", "ps2"}) {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds %q:\n%s", f.Name, secret, text)
			}
		}
	}
	want := []string{
		"course.json", "data/rain.csv", "exercises/01-one.ipynb", "pkg/check/ch01/checks.json", "pkg/check/ch01/draw.go",
		"pkg/helper/helper.go", "pkg/helper/table.txt", "pkg/inner/inner.go", "solutions/src/01-one.md",
	}
	if !slices.Equal(names, want) || !slices.Equal(r.LeftOut, []string{"pkg/reference", "data/exam.csv"}) {
		t.Errorf("it holds %q, and leaves out %q", names, r.LeftOut)
	}
	c := added(r)
	if ch := c.Chapters[0]; c.Assignments[0].Total() != 12 || ch.Exercise("01-twice").HiddenMarks != 2 || ch.Exercise("01-draw").HiddenMarks != 4 {
		t.Errorf("the marks have changed: %v in all, with %+v", c.Assignments[0].Total(), ch.Exercises[0].Info)
	}
	if got := must(release.Private(must(course.Load(course.InMemory(folder(nil)))))); !slices.Equal(got, []string{"course/stats/pkg/reference"}) {
		t.Errorf("the private packages are %q", got)
	}
}

func TestWhatWouldLeakIsRefused(t *testing.T) {
	const copied = "SECRET := reference.Twice(x) +\n0*math.Sqrt(math.Abs(x))\n\treturn SECRET"
	for want, changes := range map[string]map[string]string{
		"01-one.md:42: students would find this worked answer in pkg/check/ch01/draw.go": {"pkg/check/ch01/draw.go": "package ch01\nfunc f() {" + copied + "}"},
		"worked answer in data/notes.txt":                                                {"data/notes.txt": copied},
		"pkg/check/ch01/hidden/hidden.go is private":                                     {"pkg/check/ch01/draw.go": "package ch01\nimport _ \"course/stats/pkg/check/ch01/hidden\""},
		"pkg/check/ch01/checks.json is private":                                          {"pkg/check/ch01/draw.go": "package ch01\n//go:embed *.json\nvar s string"},
		"pkg/check/ch02/two.go is private":                                               {"pkg/check/ch01/draw.go": "package ch01\nimport _ \"course/stats/pkg/check/ch02\""},
	} {
		if _, err := build(changes, []string{"1"}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWrittenAnswersInARelease(t *testing.T) {
	verdicts := func(c *course.Course, id, answer string) (all []formula.Verdict) {
		for _, r := range c.Chapters[0].Question(id).Check(answer, nil).Relations {
			all = append(all, r.Verdict)
		}
		return all
	}
	c := added(must(build(nil, nil, nil)))
	if got := verdicts(c, "01-why", "$(a+b)^2 = a^2 + 2ab + b^2$\n\n$(a-b)^2 = a^2 - b^2$"); !slices.Equal(got, []formula.Verdict{formula.Holds, formula.Fails}) {
		t.Errorf("a true line and a false one got %v", got)
	}
	if got := verdicts(c, "01-optimum", "$2c - 14642 = c - 7321$"); !slices.Equal(got, []formula.Verdict{formula.Unchecked}) {
		t.Errorf("a line that holds in a case which was left out got %v", got)
	}
	off := must(build(map[string]string{"course.json": `{"format": 1, "id": "stats", "title": "S", "check_written_answers": false}`}, nil, nil))
	if got := verdicts(added(off), "01-why", "$1 + 1 = 3$"); got != nil {
		t.Errorf("with checking turned off, a line got %v", got)
	}
}

func TestChoose(t *testing.T) {
	c := must(course.Load(course.InMemory(folder(nil))))
	r := must(release.Choose(c, []string{"two"}, nil))
	if len(r.Chapters) != 1 || r.Chapters[0].Name != "02-two" || len(r.Assignments) != 1 || r.Assignments[0].ID != "ps2" {
		t.Errorf("a chapter brought %+v", r)
	}
	if _, err := release.Choose(c, nil, []string{"ps3"}); err == nil || !strings.Contains(err.Error(), "ps1, ps2") {
		t.Errorf("an unknown assignment gave %v", err)
	}
}
