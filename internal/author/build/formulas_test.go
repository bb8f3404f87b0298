package build_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
)

const twoNumbers = "# One\n\n::: let\n- $a$, $b$: real\n:::\n\n" // what follows starts on line 7

func question(let, answer, scheme string) string {
	return twoNumbers + "### Expand\n::: let\n" + let + "\n:::\nExpand $(a+b)^2$.\n::: written 01-q\n" + answer + "\n:::\n::: scheme\n" + scheme + "\n:::\n"
}

func TestTheBuildStopsWhereTheAuthorDidNotMeanIt(t *testing.T) {
	const asks, worked = "- asks $(a+b)^2 = a^2 + 2ab + b^2$, the sum", "$(a+b)^2 = a^2 + 2ab + b^2$"
	for _, c := range []struct{ lesson, sheet, want string }{
		{lesson: "$$a + b = b + a$$ and $c = d + e f$"},
		{lesson: "\n## Two\n\nSo\n$$a + b = b - a$$", want: "notebooks/src/01-one.md:11: fails"},
		{lesson: "::: hint\n\nSee that $(a+b)^2 = a^2 + b^2$.\n:::", want: "md:9: fails"},
		{lesson: "::: derivation\n$$\\begin{aligned}\n2a &= a + a \\\\\n&= 3a\n\\end{aligned}$$\n:::", want: "md:10: fails"},
		{lesson: "::: derivation\n$$\\begin{aligned}\n2a &= 3a \\\\ % fails: as printed\n&= a + 2a\n\\end{aligned}$$\n:::"},
		{lesson: "$$a + b = b + a % fails: as printed$$", want: `md:7: this row is marked "fails"`},
		{lesson: "$$a c = b d$$", want: "md:7: unchecked"},
		{lesson: "$$a c = b d % unchecked: an example$$"},
		{lesson: "$$a c = b d = b e % unchecked: an example$$", want: "md:7: unchecked"},
		{lesson: "$$a c = b d = b e % unchecked 2: an example$$"},
		{lesson: "::: let\n- $x$: real\n- $y$: unreal\n:::", want: "md:9: "},
		{sheet: "$$a c = b d$$"},
		{sheet: "$$\\newcommand{\\two}{2}$$\n\n" + question("", "$$a + a = \\two a$$", "- 1: it")},
		{lesson: "$\\newcommand{\\two}{2}$\n\n## Next\n\n$$a = \\two a$$", want: "md:11: fails"},
		{sheet: "$$1 + 1 = 3$$", want: "md:1: fails"},
		{sheet: question(asks, worked, "- 1: $ab = ba$\n  reaches "+worked)},
		{sheet: question(asks, "$(a+b)^2 = a^2 + b^2$", "- 1: it"), want: "solutions/src/01-one.md:13: fails"},
		{sheet: question(asks, "$ab = ba$", "- 1: it"), want: "does not reach the sum"},
		{sheet: question(asks, worked, "- 1: it\n  reaches $(a-b)^2 = a^2 - 2ab + b^2$"), want: "does not reach item 1"},
		{sheet: question(asks, worked, "- 1: it\n  reaches "+worked+"\n- 2: $a c = b d$"), want: "md:18: unchecked"},
	} {
		loaded, err := course.Load(fstest.MapFS{
			"notebooks/src/01-one.md":     {Data: []byte(twoNumbers + c.lesson)},
			"solutions/src/01-one.md":     {Data: []byte(c.sheet)},
			"solutions/samples/01-one.md": {},
		})
		if err != nil {
			t.Fatal(err)
		}
		problems := build.AuditFormulas(loaded.Chapters).Problems
		if (len(problems) == 0) != (c.want == "") || !strings.Contains(fmt.Sprint(problems), c.want) {
			t.Errorf("%s%s\ngave %v, want %q", c.lesson, c.sheet, problems, c.want)
		}
		for _, kind := range course.Kinds {
			if data, _ := loaded.Chapters[0].Notebook(kind).Bytes(); strings.Contains(string(data), "% unchecked") || strings.Contains(string(data), "reaches") {
				t.Errorf("a reader would see the author's notes in %s", data)
			}
		}
	}
}
