package solutions_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// sectionCell matches a table cell such as "| 01, Five runs; The catch |".
var sectionCell = regexp.MustCompile(`\| (\d\d), ([^|]+) \|`)

func TestTheManualNamesRealSections(t *testing.T) {
	c, _ := load(t)
	for _, page := range []string{"docs/errata.md", "docs/sources.md"} {
		text, err := fs.ReadFile(c.Files, page)
		cells := sectionCell.FindAllStringSubmatch(string(text), -1)
		if len(cells) == 0 {
			t.Fatalf("%s names no sections: %v", page, err)
		}
		for _, m := range cells {
			chapter, err := c.Find(m[1])
			if err != nil {
				t.Fatal(err)
			}
			lesson, _ := fs.ReadFile(c.Files, "notebooks/src/"+chapter.Name+".md")
			for section := range strings.SplitSeq(m[2], "; ") {
				if !strings.Contains(strings.ReplaceAll(string(lesson), "$", ""), "# "+section+"\n") {
					t.Errorf("%s: lesson %s has no section %q", page, m[1], section)
				}
			}
		}
	}
}
