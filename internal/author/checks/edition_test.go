package checks_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var mendedSheet = "\n```go given kernel\nfunc Kern(x float64) float64 { return math.Exp(-x * x / 2) }\n```\n" +
	exercise("01-scaled", "Scaled(a, x float64) float64", "return a * Kern(x)", "- a, x: real\n- 4 marks: any") +
	exercise("01-ratio", "Ratio(top, bottom float64) float64", "return top / bottom", "- top, bottom: positive\n- 2 marks: any") +
	exercise("01-half", "Half(x float64) float64", "return x / 2", "- x: real\n- 1 mark: any") +
	exercise("01-quarter", "Quarter(x float64) float64", "return Half(Half(x))", "- x: real\n- 3 marks: any")

func loaded(t *testing.T, files map[string][]byte) *course.Course {
	c, err := course.Load(course.InMemory(files))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestANotebookOfAnEarlierRelease(t *testing.T) {
	t.Parallel()
	dir, chapter, err := made(t, mendedSheet, nil)
	if err != nil {
		t.Fatal(err)
	}
	withSheet := func(sheet string) *course.Course {
		return loaded(t, map[string][]byte{
			"course.json": []byte(`{"format": 1, "id": "trial", "title": "A trial"}`), sheetFile: []byte("# Exercises 01: a trial\n" + sheet)})
	}
	earlier := strings.NewReplacer("x * x / 2", "x * x", "Ratio(top, bottom", "Ratio(bottom, top").Replace(mendedSheet)
	nb := withSheet(earlier).Chapters[0].Notebook(course.Sheet)
	for i, c := range nb.Cells {
		body := map[string]string{"01-scaled": "Kern(x) * a", "01-ratio": "top / bottom", "01-half": "x / 3", "01-quarter": "Half(Half(x))"}[c.ID]
		if signature, _, _ := strings.Cut(string(c.Source), "\n"); body != "" {
			nb.Cells[i].Source = notebook.Text(signature + " return " + body + " }")
		}
	}
	today := withSheet(mendedSheet)
	public, err := today.Public(today.Chapters, nil, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		chapter *course.Chapter
		options answer.Options
		marks   []int
		quarter string
	}{
		{chapter, answer.Options{}, []int{4, 0, 0, 3}, "with the worked Half in place of yours"},
		{loaded(t, public).Chapters[0], answer.Options{Practice: true}, []int{4, 0, 0, 0}, "It calls your Half, which does not pass yet"},
	} {
		grader, err := answer.New(t.Context(), dir, c.options)
		if err != nil {
			t.Fatal(err)
		}
		report, err := grader.Check(t.Context(), c.chapter, nb, 5)
		if err != nil {
			t.Fatal(err)
		}
		var marks []int
		for _, r := range report.Results {
			earned, _ := r.Marks()
			marks = append(marks, earned)
		}
		want := answer.Flags{{Kind: answer.OtherGiven, Exercise: "01-scaled"}, {Kind: answer.EarlierRelease, Exercise: "01-ratio"}}
		if !slices.Equal(marks, c.marks) || !slices.Equal(report.Flags, want) || !strings.Contains(report.Results[3].Message, c.quarter) {
			t.Errorf("with %+v: got the marks %v, the flags %q and the message %q", c.options, marks, report.Flags.Strings(), report.Results[3].Message)
		}
	}
}
