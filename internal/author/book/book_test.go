package book

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup/dom"
	"github.com/cribbook/crib/internal/notebook"
)

var (
	repository = os.DirFS("../../..")
	buildOnce  = sync.OnceValues(func() (Site, error) { return Build(must(course.Load(repository))) })
)

func realBook(t *testing.T) Site {
	t.Helper()
	site, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func realPages(t *testing.T) map[string]*html.Node {
	t.Helper()
	return parse(t, realBook(t))
}

func parse(t *testing.T, site Site) map[string]*html.Node {
	t.Helper()
	pages := map[string]*html.Node{}
	for name, data := range site {
		if strings.HasSuffix(name, ".html") {
			root, err := html.Parse(bytes.NewReader(data))
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = root
		}
	}
	return pages
}

func TestEveryLinkAndAnchorExists(t *testing.T) { checkLinks(t, realBook(t)) }

func checkLinks(t *testing.T, site Site) {
	t.Helper()
	pages := parse(t, site)
	anchors := map[string]bool{}
	for name, root := range pages {
		for n := range root.Descendants() {
			if id := dom.Get(n, "id"); id != "" {
				if anchors[name+"#"+id] {
					t.Errorf("%s has two elements called %s", name, id)
				}
				anchors[name+"#"+id] = true
			}
		}
	}
	const prefix = "/some/prefix/"
	for name, root := range pages {
		for n := range root.Descendants() {
			address := dom.Get(n, "href") + dom.Get(n, "src") + dom.Get(n, "action")
			u, err := (&url.URL{Path: prefix + name}).Parse(address)
			if err != nil {
				t.Fatal(err)
			}
			if u.Scheme == "data" || u.Scheme == "https" && dom.Is(n, "a") {
				continue
			}
			file, inside := strings.CutPrefix(u.Path, prefix)
			if !inside || u.Host != "" || site[file] == nil || u.Fragment != "" && !anchors[file+"#"+u.Fragment] {
				t.Errorf("%s links to %s, which is not in the book", name, address)
			}
		}
	}
}

func TestNextLeadsThroughEveryChapter(t *testing.T) {
	c, err := course.Load(repository)
	if err != nil {
		t.Fatal(err)
	}
	pages := realPages(t)
	order := []string{"index.html"}
	for _, chapter := range c.Chapters {
		order = append(order, "notebooks/"+chapter.Name+".html", "exercises/"+chapter.Name+".html")
	}
	order = append(order, "")
	for i := 1; i < len(order)-1; i++ {
		if pages[order[i]] == nil {
			t.Fatalf("there is no %s", order[i])
		}
		links := map[string]string{}
		for n := range pages[order[i]].Descendants() {
			links[dom.Get(n, "rel")] = strings.TrimPrefix(dom.Get(n, "href"), "../")
		}
		if links["prev"] != order[i-1] || links["next"] != order[i+1] {
			t.Errorf("%s lies between %q and %q", order[i], links["prev"], links["next"])
		}
	}
}

var ofJupyter = regexp.MustCompile(`(?i)\b(this|that|next|next two|answer|new|check) cells?\b|double-click|the check below|terminal|save the notebook`)

func TestQuestionsAreShownAndAnswersAreNot(t *testing.T) {
	c, err := course.Load(repository)
	if err != nil {
		t.Fatal(err)
	}
	pages := realPages(t)
	for _, chapter := range c.Chapters {
		sheet := pages["exercises/"+chapter.Name+".html"]
		if sheet == nil {
			t.Errorf("%s has no exercises in the book", chapter.Name)
			continue
		}
		words := text(sheet)
		for _, e := range chapter.Exercises {
			if !strings.Contains(words, e.Starter) {
				t.Errorf("the starter of %s is missing or changed", e.ID)
			}
		}
		for _, q := range chapter.Questions {
			answer, _ := dom.Parse(must(cellHTML(prose(q.Answer), false)))
			if strings.Contains(words, strings.TrimSpace(text(answer))) {
				t.Errorf("the answer to %s is shown", q.ID)
			}
		}
		for n := range sheet.Descendants() {
			if dom.Is(n, "p", "td", "li") && ofJupyter.MatchString(text(n)) {
				t.Errorf("%s speaks as if it were run: %s", chapter.Name, text(n))
			}
		}
		if strings.Contains(words, course.WrittenStub) || strings.Contains(words, "show.Written") {
			t.Errorf("%s has a place for an answer", chapter.Name)
		}
	}
	for name, data := range realBook(t) {
		if strings.HasPrefix(name, "solutions") || bytes.Contains(data, []byte("BEGIN SOLUTION")) {
			t.Errorf("%s holds a solution", name)
		}
	}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func prose(text string) notebook.Cell {
	return notebook.Cell{Type: notebook.Markdown, Source: notebook.Text(text)}
}

func shows(mime, data string) notebook.Cell {
	output := notebook.Output{Type: "display_data", Data: map[string]json.RawMessage{mime: must(json.Marshal(data))}}
	return notebook.Cell{Type: notebook.Code, ID: "c1", Source: "f(1 < 2)", Outputs: []notebook.Output{output}}
}

func file(cells ...notebook.Cell) *fstest.MapFile {
	return &fstest.MapFile{Data: must((&notebook.Notebook{Cells: cells}).Bytes())}
}

// smallCourse stands for the built-in course. It has one chapter, whose built lesson holds the cells.
func smallCourse(cells ...notebook.Cell) *course.Course {
	return must(course.Load(fstest.MapFS{
		"NOTICE":                {},
		course.DescriptionFile:  {Data: []byte(`{"format": 1, "id": "crib", "title": "Crib"}`)},
		"notebooks/src/01-a.md": {Data: []byte("# A")},
		"solutions/src/01-a.md": {Data: []byte("# Exercises")},
		"notebooks/01-a.ipynb":  file(cells...),
		"solutions/01-a.ipynb":  file(prose("# Solutions")),
	}))
}

func TestASheetShowsOnlyOutputsThatNeedNoAnswer(t *testing.T) {
	sheet, solutions := []notebook.Cell{prose("# Exercises")}, []notebook.Cell{}
	for _, c := range []struct {
		role           *notebook.NBGrader
		source, output string
	}{
		{&notebook.NBGrader{Solution: true}, "func Mean() {}", "secret"},
		{&notebook.NBGrader{Grade: true}, "show.Check(Mean)", "secret"},
		{nil, "FaultyMean()", "harmless"},
		{nil, "func twice() { Mean() }", "secret"},
		{nil, "twice()", "secret"},
	} {
		cell := notebook.Cell{Type: notebook.Code, Source: notebook.Text(c.source), Metadata: notebook.CellMetadata{NBGrader: c.role}}
		sheet = append(sheet, cell)
		cell.Outputs = []notebook.Output{{Type: "stream", Text: notebook.Text(c.output)}}
		solutions = append(solutions, cell)
	}
	nb := &notebook.Notebook{Cells: sheet}
	if err := borrowOutputs(fstest.MapFS{"solutions/01-a.ipynb": file(solutions...)}, "01-a", nb); err != nil {
		t.Fatal(err)
	}
	if page := string(must(nb.Bytes())); !strings.Contains(page, "harmless") || strings.Contains(page, "secret") {
		t.Errorf("the page is %s", page)
	}
}

func TestCells(t *testing.T) {
	printed := notebook.Cell{Type: notebook.Code, Outputs: []notebook.Output{{Type: "stream", Text: "<b> $1 $2"}}}
	folded := notebook.Cell{Type: notebook.Code, Source: "// Click.\nx", Metadata: notebook.CellMetadata{Jupyter: notebook.View{Folded: true}}}
	for _, c := range []struct {
		cell notebook.Cell
		want string
	}{
		{folded, `derivation</summary><pre><code class="language-go"><span class="line" style="--tabs:0"><span class="nx">x</span>`},
		{printed, `<pre class="printed">&lt;b&gt; $1 $2</pre>`},
		{shows("text/html", `<i>$a&lt;b$ or $$c$$</i>`), `<i><span class="math">a&lt;b</span> or <span class="math" data-display="">c</span></i>`},
		{shows("text/html", `<i class="x mathjax_ignore">$1 $2</i>`), `>$1 $2</i>`},
		{shows("text/html", `<i title="$a$">b</i>`), `<i title="$a$">b</i>`},
		{shows("text/markdown", "```go\nreturn \"$a$\"\n```"), `<span class="k">return</span>`},
		{shows("text/markdown", "$a_1 * b_1 * c$"), `<span class="math">a_1 * b_1 * c</span>`},
		{prose("[x](../exercises/01-a.ipynb#Part-B:-in-Go)"), `href="../exercises/01-a.html#part-b-in-go"`},
		{prose("[x](https://example.invalid/a.ipynb#B)"), `href="https://example.invalid/a.ipynb#B"`},
		{prose("[x](01-a.ipynb#cell-id=let-4)"), `href="01-a.html#let-4"`},
		{prose("### First\n### Second"), `<h2 id="second">`},
		{prose("## Part\n### First"), `<h3 id="first">`},
		{prose("| | A |\n|-|-|\n| 1 | 2 |"), "<td></td>\n<th>A</th>"},
		{prose("| $a$ |\n|-|\n| 1 |"), `role="math" aria-label="a"`},
		{prose("## Again\n## Again"), `<h2 id="again-2">`},
	} {
		site := must(Build(smallCourse(prose("# A"), c.cell)))
		if page := string(site["notebooks/01-a.html"]); !strings.Contains(page, c.want) {
			t.Errorf("no %s in\n%s", c.want, page[strings.Index(page, "<article>"):])
		}
	}
}

func TestSearchLeavesHintsOut(t *testing.T) {
	site := must(Build(smallCourse(prose("# A\n\nA question.\n\n<details><summary>Hint 1</summary>\n\nA secret.\n\n</details>"))))
	if index := string(site["assets/sections.js"]); !strings.Contains(index, "A question.") || strings.Contains(index, "secret") {
		t.Errorf("the index is %s", index)
	}
}

func TestWhatCannotBeShownIsAnError(t *testing.T) {
	for want, cells := range map[string][]notebook.Cell{
		"start with its heading": {prose("Words.")},
		"cell c1":                {prose("# A"), shows("application/pdf", "AAAA")},
		"not a picture in":       {prose("# A"), prose("![x](https://example.invalid/a.png)")},
	} {
		_, err := Build(smallCourse(cells...))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "01-a.ipynb") {
			t.Errorf("wanted %q and the notebook's name, got %v", want, err)
		}
	}
}
