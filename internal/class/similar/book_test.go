package similar

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/sample"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/browser"
	"github.com/cribbook/crib/internal/testkit/need"
)

func put(b *gradebook.Book, student, chapter string, texts map[string]string) {
	e := &gradebook.Entry{Key: gradebook.Key{Student: student, Chapter: chapter}, Answers: map[string]gradebook.Answer{}}
	for id, text := range texts {
		e.Answers[id] = gradebook.Answer{Text: text}
	}
	must(0, b.Put(e))
}

// sampleBook holds the answers of crib sample-class, taken from their cells with nothing compiled.
func sampleBook(t *testing.T, ch *course.Chapter, students, copies int) *gradebook.Book {
	dir := t.TempDir()
	must(0, sample.WriteWithCopies(dir, ch, students, copies))
	z, b := must(zip.OpenReader(filepath.Join(dir, sample.ZipName))), must(gradebook.Create(t.TempDir(), builtIn()))
	defer z.Close()
	for _, f := range z.File {
		nb, err := notebook.ReadAnswers(must(f.Open()))
		if err != nil {
			continue // it was cut short
		}
		texts := map[string]string{}
		for _, c := range nb.Cells {
			if text := string(c.Source); slices.Contains(ch.IDs(), c.ID) && !strings.Contains(text, "YOUR ") {
				texts[c.ID] = text
			}
		}
		put(b, strings.Split(f.Name, "_")[0], ch.Name, texts)
	}
	return b
}

func TestTheSampleClassesCopiesAreFound(t *testing.T) {
	need.Time(t)
	const students, copies = 300, 10
	f := must(InBook(sampleBook(t, must(builtIn().Find("1")), students, copies)))[0]
	groups, pairs := members(f), 0
	for n := range copies {
		copier, author := sample.Original(students, n)
		if !slices.ContainsFunc(groups, func(g string) bool { return strings.Contains(g, copier) && strings.Contains(g, author) }) {
			t.Errorf("%s was not set beside %s", copier, author)
		}
	}
	for _, g := range f.Groups {
		pairs += len(g.Works) - 1
	}
	if t.Logf("%d false alarms", pairs-copies); pairs > 2*copies {
		t.Errorf("got %q", groups)
	}
}

func TestOnlyWhatIsSetIsCompared(t *testing.T) {
	one, two := must(builtIn().Find("1")), must(builtIn().Find("2"))
	b := must(gradebook.Create(t.TempDir(), builtIn()))
	for student, answers := range map[string][3]string{"ada": {"a", "b", "c"}, "bo": {"a", "b", "other"}, "cy": {"a", "other", "c"}} {
		put(b, student, one.Name, map[string]string{"01-dev": answers[0], "01-shrunk": answers[2]})
		put(b, student, two.Name, map[string]string{"02-matrix": answers[1]})
	}
	if all := must(InBook(b)); len(all) != 2 || !slices.Equal(members(all[0]), []string{"ada cy"}) || !slices.Equal(members(all[1]), []string{"ada bo"}) {
		t.Errorf("by chapter, got %+v", all)
	}
	b.Assignment = &course.Assignment{Title: "Sheet 1", Items: []course.Task{{Chapter: one, ID: "01-dev", Weight: 1}, {Chapter: two, ID: "02-matrix", Weight: 2}}}
	if all := must(InBook(b)); len(all) != 1 || !slices.Equal(members(all[0]), []string{"ada bo"}) {
		t.Errorf("for the assignment, got %+v", all)
	}
}

func TestThePageShowsWhatWasTyped(t *testing.T) {
	const typed = "</pre><img src=x> <script>document.title = 'ran'</script> naïve $x$ & \"so\" on"
	c := newClass(Code, 20, 5)
	c.copyOf(3, len(c.items))
	for _, name := range []string{"<b>Ada</b>", "Bo"} {
		c.works[c.add(append([]Answer{{Text: typed + strings.Repeat("x", 300)}}, make([]Answer, len(c.items)-1)...))].Name = name
	}
	f, path := c.find(), filepath.Join(t.TempDir(), File)
	f.Title = "Sheet"
	var page strings.Builder
	must(0, WritePage(&page, []*Finding{f}))
	must(0, os.WriteFile(path, []byte(page.String()), 0o600))

	p := browser.New(t)
	p.Do(chromedp.EmulateViewport(390, 800))
	p.Open("file://" + path)
	browser.Eval[bool](p, `document.querySelectorAll("details").forEach(d => d.open = true), true`)
	shown := browser.Eval[[]string](p, `[...document.querySelectorAll("pre")].map(e => e.textContent)`)
	if !strings.HasPrefix(shown[0], typed) || !slices.Contains(shown, c.works[3].Answers[1].Text) {
		t.Errorf("got %q", shown)
	}
	for _, claim := range []string{
		`document.title == "Similar work" && !document.querySelector("img, b")`,
		`document.querySelectorAll("section:last-of-type pre mark").length > 5`,
		`document.documentElement.scrollWidth <= 390`,
	} {
		if !browser.Eval[bool](p, claim) {
			t.Error("false:", claim)
		}
	}
	for _, fault := range p.Axe() {
		t.Error(fault)
	}
}
