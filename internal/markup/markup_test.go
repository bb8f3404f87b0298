package markup_test

import (
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/markup"
)

func TestStudent(t *testing.T) {
	pasted := markup.Attachments{"my work.png": {"image/png": "AAAA"}, "x.svg": {"image/svg+xml": "AAAA"}, "y": {"image/png": `" onload="x`}}
	for _, c := range []struct{ text, want string }{
		{"$a_1 * b_1 * c<d$", "<span class=math>a_1 * b_1 * c&lt;d</span>"},
		{"$$\na\n- b\n=\n$$", "<span class=math data-display>\na\n- b\n=\n</span>"},
		{"\\begin{align}a&=b\\\\c\\end{align}", "data-display>\\begin{align}a&amp;=b\\\\c"},
		{"| a |\n|---|\n| $|x|$ |", "<td><span class=math>|x|</span></td>"},
		{"`$a$` costs \\$5 or \\$6", "<code>$a$</code> costs $5 or $6"},
		{"one $ here\n\nand one $ there", "one $ here"},
		{"<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"},
		{"a <b onclick=x>b</b> <http://example.invalid>", "&lt;b onclick=x&gt;"},
		{"[x](javascript:alert(1))", "[x](javascript:alert(1))"},
		{"![x](http://example.invalid/a.png)", "not a picture pasted"},
		{"see ![x](attachment:my%20work.png)", `see <img alt="a picture pasted by the student" src="data:image/png;base64,AAAA">`},
		{"![x](data:image/png;base64,BBBB)", `src="data:image/png;base64,BBBB"`},
		{"&#xE000;7&#xE001;", "<p></p>"},
		{strings.Repeat("[", markup.MaxFormatted) + "<i>", "[&lt;i&gt;</pre>"},
	} {
		got := string(markup.Student(c.text, pasted))
		if !strings.Contains(got, c.want) || strings.Count(got, "base64,AAAA") != 1 {
			t.Errorf("%.60q gave %.400s", c.text, got)
		}
		for _, live := range []string{"<script", "<a ", "<b ", "onload", "svg+xml", `src="http`} {
			if strings.Contains(got, live) {
				t.Errorf("%.60q gave %q", c.text, live)
			}
		}
	}
}
