package solutions_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/internal/verify"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

func TestTheMathematicsIsAsItsAuthorsMeant(t *testing.T) {
	need.Time(t)
	c, _ := load(t)
	for _, problem := range build.AuditFormulas(c.Chapters).Problems {
		t.Error(problem)
	}
}

// The build checks each passage alone. A reader's crib verify carries everything forward, and must find no more crosses.
func TestVerifyCrossesOnlyWhatALessonMeansToFail(t *testing.T) {
	need.Time(t)
	c, _ := load(t)
	for _, chapter := range c.Chapters {
		meant := map[string]bool{}
		for _, p := range chapter.Passages() {
			for _, rel := range p.Report.Relations {
				meant[ticks.TeX(rel)] = meant[ticks.TeX(rel)] || rel.Verdict == formula.Fails
			}
		}
		for _, s := range verify.Notebook(c, chapter.Notebook(course.Lesson)) {
			for _, rel := range s.Report.Relations {
				if rel.Verdict == formula.Fails && !meant[ticks.TeX(rel)] {
					t.Errorf("%s: %s: %s", chapter.Name, ticks.TeX(rel), rel.Why)
				}
			}
		}
	}
}

var (
	// notAFormula matches what a slip in the mathematics cannot be in: words, and the limits of a sum.
	notAFormula = regexp.MustCompile(`\\(text|mathtt|tag)\{[^}]*\}|\\(sum|prod|int)_(\{[^}]*\}|\\?\w+)`)
	aSign       = regexp.MustCompile(`[+-]`)
	anExponent  = regexp.MustCompile(`\^\{?-?([12])`)
	anIndex     = regexp.MustCompile(`_\{?([ijmnk12])`)
	otherOne    = map[string]string{"+": "-", "-": "+", "1": "2", "2": "1", "i": "j", "j": "i", "m": "n", "n": "m", "k": "1"}
)

// slips returns tex with its first sign changed, with its first exponent changed, and with its first index changed.
func slips(tex string) []string {
	open := notAFormula.ReplaceAllStringFunc(tex, func(s string) string { return strings.Repeat(" ", len(s)) })
	var all []string
	for _, pattern := range []*regexp.Regexp{aSign, anExponent, anIndex} {
		if m := pattern.FindStringIndex(open); m != nil {
			all = append(all, tex[:m[1]-1]+otherOne[tex[m[1]-1:m[1]]]+tex[m[1]:])
		} else if pattern == aSign && strings.TrimSpace(tex) != "0" {
			all = append(all, " - "+tex)
		}
	}
	return all
}

// TestASlipInALessonStopsTheBuild alters the right side of each displayed relation that holds.
// Those that still hold are listed, with the reason, in testdata/true-slips.txt.
func TestASlipInALessonStopsTheBuild(t *testing.T) {
	need.Time(t)
	c, _ := load(t)
	listed, err := os.ReadFile("testdata/true-slips.txt")
	if err != nil {
		t.Fatal(err)
	}
	var (
		mu       sync.Mutex
		wg       sync.WaitGroup
		verdicts = map[formula.Verdict]int{}
	)
	for _, chapter := range c.Chapters {
		wg.Go(func() {
			for _, p := range chapter.Passages() {
				for _, rel := range p.Report.Relations {
					if p.File != course.Lesson.Source(chapter.Name) || !rel.Display || rel.Verdict != formula.Holds {
						continue
					}
					for _, slip := range slips(p.Text[rel.RightAt.Start:rel.RightAt.End]) {
						verdict := worstNewVerdict(p, p.Text[:rel.RightAt.Start]+slip+p.Text[rel.RightAt.End:])
						mu.Lock()
						verdicts[verdict]++
						mu.Unlock()
						name := fmt.Sprintf("%.2s %s", chapter.Name, ticks.TeX(formula.Relation{Sign: rel.Sign, Right: slip}))
						if verdict == formula.Holds && !strings.Contains(string(listed), name+"\n") {
							t.Errorf("line %d still holds, and is not listed:\n%s\n\twas %s", p.Line+rel.Line-1, name, ticks.TeX(rel))
						}
					}
				}
			}
		})
	}
	wg.Wait()
	t.Logf("%d slips get a cross, %d stop the build as unchecked, and %d still hold", verdicts[formula.Fails], verdicts[formula.Unchecked], verdicts[formula.Holds])
	if verdicts[formula.Fails] == 0 {
		t.Error("no slip was caught")
	}
}

// worstNewVerdict says whether an altered passage has more crosses than before, or else more displayed relations unchecked.
func worstNewVerdict(p course.Passage, altered string) formula.Verdict {
	count := func(r *formula.Report, v formula.Verdict) (n int) {
		for _, rel := range r.Relations {
			if rel.Verdict == v && (rel.Display || v == formula.Fails) {
				n++
			}
		}
		return n
	}
	report := p.Scope.Check(altered)
	for _, v := range []formula.Verdict{formula.Fails, formula.Unchecked} {
		if count(report, v) > count(p.Report, v) {
			return v
		}
	}
	return formula.Holds
}
