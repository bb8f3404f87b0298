package gradebook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

const format1 = "../../cli/testdata/released/format-1/marks"

func copyOfFormat1(t testing.TB) string {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(format1)))
	return dir
}

func text(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func TestFormat1OpensWhole(t *testing.T) {
	dir, c := copyOfFormat1(t), must(course.Load(os.DirFS("../../..")))
	opened := must(gradebook.Open(dir, c))
	must(opened.Publish())
	for _, name := range []string{gradebook.TableFile, "gradebook.json"} {
		if got := text(dir, name); got != text(format1, name) {
			t.Errorf("%s became\n%s", name, got)
		}
	}
	if b := must(gradebook.Create(dir, c)); b.Seed != opened.Seed || !strings.Contains(text(dir, "gradebook.json"), `"format": 2`) {
		t.Errorf("for new entries, the index is %s", text(dir, "gradebook.json"))
	}
}

func TestFlagsOfFormat1HaveKinds(t *testing.T) {
	for _, c := range []struct {
		wording string
		kind    gradebook.FlagKind
		doubts  bool
	}{
		{"q, r: no answer cell was found", gradebook.Elsewhere, true},
		{"notebook: an answer is blank, and the writing in cell 3 is under no question", gradebook.Elsewhere, true},
		{"notebook: cells too long to read: 2", gradebook.Elsewhere, true},
		{"notebook: replaces under no question: a.ipynb", gradebook.Replaced, false},
		{"r: timed out", gradebook.Noted, false},
	} {
		var f gradebook.Flag
		must(0, json.Unmarshal(must(json.Marshal(c.wording)), &f))
		if f.Kind != c.kind || f.Doubts("q") != c.doubts || f.String() != c.wording {
			t.Errorf("%s: got %+v", c.wording, f)
		}
	}
}

func TestAnotherReleaseRewritesNothing(t *testing.T) {
	dir, c := copyOfFormat1(t), must(course.Load(os.DirFS("../../..")))
	other := &course.Course{Chapters: slices.DeleteFunc(slices.Clone(c.Chapters), func(ch *course.Chapter) bool { return ch.Name == chapter })}
	_, opening := gradebook.Open(dir, other)
	_, creating := gradebook.Create(dir, other)
	_, publishing := (&gradebook.Book{Dir: dir, Syllabus: gradebook.Syllabus{Course: other}}).Publish()
	for _, err := range []error{opening, creating, publishing} {
		if err == nil || !strings.Contains(err.Error(), chapter) {
			t.Errorf("without the chapter: %v", err)
		}
	}
	if text(dir, "gradebook.json") != text(format1, "gradebook.json") {
		t.Error("the index was changed")
	}

	b := must(gradebook.Open(dir, c))
	must(0, os.WriteFile(filepath.Join(dir, "gradebook.json"), []byte(`{"format": 99}`), 0o600))
	if _, err := b.Publish(); err == nil || !strings.Contains(err.Error(), "update crib") {
		t.Errorf("after a later release took the folder: %v", err)
	}
	if text(dir, gradebook.TableFile) != text(format1, gradebook.TableFile) {
		t.Error("the table was changed")
	}
}

// FuzzFolder holds that whatever the files hold, the folder is refused or gives marks within their maxima, and its marks stay.
func FuzzFolder(f *testing.F) {
	c := must(course.Load(os.DirFS("../../..")))
	const name = "1001+" + chapter + ".json"
	index := text(format1, "gradebook.json")
	f.Add(index, text(format1, "checked", name), text(format1, "marked", name))
	const key = `{"student":"1001","chapter":"` + chapter + `",`
	const code = `"code":[{"id":"01-dev","criteria":[{"marks":10,"passed":true}]}],`
	f.Add(index, key+code+`"flags":[{"kind":"late","text":"x"},"a: b"],"unchecked":["01-dev"]}`, `{"01-dev":{"points":99},"01-q1b":{"points":1,"ticks":[true],"scheme":[{"marks":1}]}}`)
	f.Add(index, key+`"code":[{"id":"01-dev","criteria":[{"marks":-3,"passed":true}]}]}`, "null")
	f.Add(index, `{"student":"other","chapter":"`+chapter+`"}`, "{}")
	f.Add(`{"format":2}`, "null", "")
	f.Fuzz(func(t *testing.T, index, entry, marks string) {
		dir := t.TempDir()
		for path, data := range map[string]string{"gradebook.json": index, "checked/" + name: entry, "marked/" + name: marks} {
			must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
			must(0, os.WriteFile(filepath.Join(dir, path), []byte(data), 0o600))
		}
		b, err := gradebook.Open(dir, c)
		if err != nil {
			return
		}
		within := func(points, most *float64) bool { return points == nil || *points >= 0 && *points <= *most }
		for _, r := range must(b.Rows()) {
			if r.Student != "1001" || !within(r.Code, r.CodeMax) || !within(r.Written, r.WrittenMax) || (r.Total != nil) != (r.Status == gradebook.Marked) {
				t.Errorf("got %+v", r)
			}
		}
		_, _ = b.Publish() // it may refuse, but not panic
		if text(dir, "marked", name) != marks {
			t.Error("the marks were changed")
		}
	})
}
