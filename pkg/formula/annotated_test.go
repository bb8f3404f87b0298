package formula_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

// TestAnnotatedPages checks each page in testdata. A line that has relations
// ends with ## and their verdicts, in order. "follows" is an unchecked line that
// carries on a slip, and "mistake" a line of a let block that cannot be used.
// Words in quotes after those must be in one of the line's messages. A line of
// ==== starts a new text.
func TestAnnotatedPages(t *testing.T) {
	files, err := filepath.Glob("testdata/*.*")
	if err != nil || len(files) == 0 {
		t.Fatal("no pages", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			offset := 0
			for text := range strings.SplitSeq(string(data), "====\n") {
				checkAnnotated(t, file, text, offset)
				offset += strings.Count(text, "\n") + 1
			}
		})
	}
}

func checkAnnotated(t *testing.T, file, text string, offset int) {
	lines := strings.Split(text, "\n")
	notes := make([]string, len(lines))
	for i := range lines {
		lines[i], notes[i], _ = strings.Cut(lines[i], " ## ")
	}
	check := formula.Scope{}.Check
	if filepath.Ext(file) == ".tex" {
		check = formula.Scope{}.CheckTeX
	}
	r := check(strings.Join(lines, "\n"))
	got, messages := make([][]string, len(lines)), make([]string, len(lines))
	for _, rel := range r.Relations {
		verdict := string(rel.Verdict)
		if rel.Follows > 0 {
			verdict = "follows"
		}
		got[rel.Line-1] = append(got[rel.Line-1], verdict)
		messages[rel.Line-1] += "\n\t" + rel.Why
	}
	for _, m := range r.Mistakes {
		got[m.Line-1] = append(got[m.Line-1], "mistake")
		messages[m.Line-1] += "\n\t" + m.Message
	}
	for i, note := range notes {
		verdicts, words, _ := strings.Cut(note, `"`)
		if !slices.Equal(got[i], strings.Fields(verdicts)) || !strings.Contains(messages[i], strings.TrimSuffix(words, `"`)) {
			t.Errorf("%s:%d: %s\n\tgot %v, want %s%s", file, offset+i+1, lines[i], got[i], note, messages[i])
		}
	}
}
