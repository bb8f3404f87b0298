package similar

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

var (
	classes   = flag.Int("classes", 1, "how many classes of 300 to measure")
	firstSeed = flag.Uint64("seed", 0, "the first class's seed")
	cases     = flag.String("cases", "", "a folder with more independent answers, in code-answers.json and written-answers.json")
)

// TestAClassOf300 plants 10 whole copies, 10 of half the answers, 5 of one answer and a ring of 5 among 270 who worked apart.
func TestAClassOf300(t *testing.T) {
	for kind, file := range map[Kind]string{Code: "code-answers.json", Writing: "written-answers.json"} {
		var whole, half, single, rings, alarms int
		for seed := range uint64(*classes) {
			c := newClass(kind, 270, *firstSeed+seed)
			if _, err := os.Stat(*cases); err == nil {
				c.addCases(filepath.Join(*cases, file))
			}
			source := map[int]int{}
			for author := range 30 {
				taken := []int{len(c.items), (len(c.items) + 1) / 2, 1}[author/10]
				if author >= 25 {
					author, taken = 25, len(c.items)
				}
				source[c.copyOf(author, taken)] = author
			}
			f := c.find()
			count := func(n *int, students ...int) {
				if together(f, students...) {
					*n++
				}
			}
			for author := range 25 {
				count([]*int{&whole, &half, &single}[author/10], author, 270+author)
			}
			count(&rings, 25, 295, 296, 297, 298, 299)
			origin := func(w *Work) int {
				s := must(strconv.Atoi(w.Student))
				if author, ok := source[s]; ok {
					return author
				}
				return s
			}
			for _, g := range f.Groups {
				for _, p := range g.Pairs {
					if origin(p.A) != origin(p.B) {
						alarms++
					}
				}
			}
		}
		n := *classes
		t.Logf("%s: %d of %d whole copies, %d of %d half copies, %d of %d single answers, %d of %d rings; %d false alarms in %d classes",
			kind, whole, 10*n, half, 10*n, single, 5*n, rings, n, alarms, n)
		if whole < 8*n || rings < n || alarms > 5*n {
			t.Errorf("%s: too few copies found, or too many false alarms", kind)
		}
	}
}
