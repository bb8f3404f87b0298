package markup_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
)

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func assertInert(t *testing.T, from, page string) {
	t.Helper()
	for _, live := range []string{"<script", "<style", "<a ", "<b ", "<svg", "<iframe", "<!--", ` onload="`, ` style="`, `src="http`} {
		if strings.Contains(page, live) {
			t.Errorf("%.60q gave %q", from, live)
		}
	}
	if strings.Count(page, "<div") != strings.Count(page, "</div>") {
		t.Errorf("%.60q gave unbalanced %s", from, page)
	}
}

func TestStudent(t *testing.T) {
	pasted := markup.Attachments{"my work.png": {"image/png": pixel}, "x.svg": {"image/svg+xml": "AAAA"}, "y": {"image/png": `" onload="x`}}
	for _, c := range []struct{ text, want string }{
		{"$a_1 * b_1 * c<d$", `<span class="math">a_1 * b_1 * c&lt;d</span>`},
		{"$$\na\n- b\n=\n$$", "data-display=\"\">\na\n- b\n=\n</span>"},
		{"| a |\n|---|\n| $|x|$ |", `<td><span class="math">|x|</span></td>`},
		{"`$a$` costs \\\\$5 or \\\\$6", "<code>$a$</code> costs $5 or $6"},
		{"one $ here\n\nand one $ there", "one $ here"},
		{"<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"},
		{"a <b onclick=x>b</b> <http://example.invalid>", "&lt;b onclick=x&gt;"},
		{"if a<b and c>d", "if a&lt;b and c&gt;d"},
		{"<!-- unsure -->", "&lt;!-- unsure --&gt;"},
		{"<div>\nx <y", "x &lt;y"},
		{`x<sub style="position:fixed">1</sub><br>y`, "x<sub>1</sub><br/>y"},
		{`</div></div><span class="math macro">x</span>`, "<span>x</span>"},
		{"<details><summary>More</summary>shut</details>", `<details open="">`},
		{"[x](javascript:alert(1))", "](javascript:alert(1))"},
		{"![x](http://example.invalid/a.png)", "cannot be shown: http://example.invalid/a.png"},
		{"see ![x](attachment:my%20work.png)", "see <img"},
		{`see <img src="attachment:my work.png" width=9 onload="x">`, "see <img"},
		{"![x](data:image/png;base64,BBBB)", `src="data:image/png;base64,BBBB"`},
		{"$a$ @@0@@ &#64;@0@@", "a</span> @@0@@ @@0@@"},
		{strings.Repeat("<b>", 1000) + "deep", "deep"},
		{strings.Repeat("[", markup.MaxFormatted) + "<i>", "[&lt;i&gt;</pre>"},
	} {
		got := string(markup.Student(c.text, pasted))
		if !strings.Contains(got, c.want) || strings.Count(got, pixel) != 1 || strings.Count(got, "<img") != 1+strings.Count(c.text, "BBBB") {
			t.Errorf("%.60q gave %.400s", c.text, got)
		}
		assertInert(t, c.text, got)
	}
}

func TestOutputs(t *testing.T) {
	for output, want := range map[string]string{
		`{"output_type":"stream","text":["\u001b[31m<b> 1\n"]}`:                                      "<pre>&lt;b&gt; 1",
		`{"output_type":"error","ename":"panic","evalue":"<script>"}`:                                "panic: &lt;script&gt;",
		`{"data":{"image/png":"` + pixel + `\n","text/plain":"a plot"}}`:                             pixel,
		`{"data":{"image/svg+xml":["<svg xmlns='http://www.w3.org/2000/svg'/>"]}}`:                   "data:image/svg+xml;base64,",
		`{"data":{"text/html":"<svg onload='x'><script>x</script></svg>"}}`:                          "data:image/svg+xml;base64,",
		`{"data":{"text/html":"<style>*{}</style><img src='data:image/png;base64,` + pixel + `'>"}}`: pixel,
		`{"data":{"text/html":"<p onload=\"x\">$x$</p><script>x</script><iframe src=x>"}}`:           `<p><span class="math">x</span></p>`,
		`{"data":{"text/markdown":"**$x$**"}}`:                                                       `<strong><span class="math">`,
		`{"data":{"application/javascript":"x"}}`:                                                    "cannot be shown: application/javascript",
	} {
		nb, err := notebook.ReadWork(strings.NewReader(`{"cells":[{"cell_type":"code","source":"%%","outputs":[` + output + `]}]}`))
		if err != nil {
			t.Fatal(err)
		}
		got := string(new(markup.Inert).Cell(nb.Cells[0]))
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s", output, got)
		}
		assertInert(t, output, got)
	}
}

func TestPicturesAreBounded(t *testing.T) {
	const uri = "data:image/png;base64," + pixel
	in := markup.Inert{MaxPictures: 2 * len(uri), Linked: func(address string) string { return map[bool]string{true: uri}[address != "lost.png"] }}
	got := string(in.Markdown("![](a.png) ![](lost.png) ![](b.png) ![](c.png)", nil))
	if strings.Count(got, "<img") != 2 || !strings.Contains(got, "left out") || !slices.Equal(in.Missing, []string{"lost.png"}) {
		t.Errorf("got %s, and %q missing", got, in.Missing)
	}
}

func TestFormulasHaveTheirOffsets(t *testing.T) {
	const text = "é `$no$` $a$$b$\r\n\\\\[c\\\\] \\begin{align}d\\end{align} $ no"
	var got []string
	for _, f := range markup.Formulas(text) {
		got = append(got, text[f.Start:f.End], f.TeX)
	}
	if want := []string{"$a$", "a", "$b$", "b", `\\[c\\]`, "c", `\begin{align}d\end{align}`, `\begin{align}d\end{align}`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnAnswerGetsTheMacrosThatItUses(t *testing.T) {
	var m markup.Macros
	cells := []string{
		`$\newcommand{\bb}[1]{\mathbb{#1}}$ $\def\unused{1}$ and, in code, ` + "`$\\def\\R{no}$`",
		`$\DeclareMathOperator*{\Var}{Var} \newcommand\R{\bb R}$ $$x \tag{1} \label{eq:x}$$`,
		`$\R \eqref{eq:x} \late \def\own{1} \own$`,
		`$\def\late{2} \def\R{later}$`,
	}
	for i, text := range cells {
		m.Add(i, text)
	}
	want := []string{`\def\late{2} \def\R{later}`, `\newcommand{\bb}[1]{\mathbb{#1}}`, `\DeclareMathOperator*{\Var}{Var} \newcommand\R{\bb R}`, `x \tag{1} \label{eq:x}`}
	if got := m.For(2, cells[2]); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
