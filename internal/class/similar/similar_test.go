package similar

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/sample"
)

func fingerprints(kind Kind, text string) []uint64 {
	x := &index{kind: kind, sheet: &sheet{items: []Item{{Kind: kind}}}}
	return x.profileOf(Work{Answers: []Answer{{Text: text}}}).prints[0]
}

func TestADisguiseLeavesTheFingerprints(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, ch := range builtIn().Chapters {
		for _, e := range ch.Exercises {
			disguised := sample.DisguiseCode(rng, e.Solution)
			if want := fingerprints(Code, e.Solution); len(want) == 0 || disguised == e.Solution || !slices.Equal(fingerprints(Code, disguised), want) {
				t.Errorf("%s is not the same as\n%s", e.ID, disguised)
			}
		}
	}
	for _, c := range []struct {
		kind Kind
		a, b string
		same bool
	}{
		{Code, "y := a*a + 2.0", "p:=q*q+2 // twice", true},
		{Code, "y := a*a + b", "y := a*b + a", false},
		{Code, "y := math.Exp(a)", "y := math.Log(a)", false},
		{Writing, "The chain never leaves zero. It is $\\left(\\varphi+1\\right)^2$ there.", "It is $(\\phi + 1)^{2}$ there.\r\n\r\nthe **chain** never\r\nleaves zero", true},
		{Writing, "The chain never leaves zero.", "The chain always leaves zero.", false},
	} {
		if a := fingerprints(c.kind, c.a); len(a) == 0 || slices.Equal(a, fingerprints(c.kind, c.b)) != c.same {
			t.Errorf("%q and %q: the same should be %v", c.a, c.b, c.same)
		}
	}
}

func TestIdenticalWorkIsAlwaysReported(t *testing.T) {
	for _, students := range []int{2, 3, 300} {
		for _, only := range []Answer{{Text: "return 0"}, {More: "a photograph"}} {
			c := newClass(Code, 0, 1)
			for range students {
				c.add(append([]Answer{only}, make([]Answer, len(c.items)-1)...))
			}
			f := c.find()
			if len(f.Groups) != 1 || !f.Groups[0].Identical || len(f.Groups[0].Works) != students || len(f.Groups[0].Pairs) != students-1 {
				t.Errorf("%d students with %+v: got %q", students, only, members(f))
			}
		}
	}
}

func TestWhatTheCourseGaveIsNoMatch(t *testing.T) {
	c := newClass(Code, 0, 1)
	c.add(make([]Answer, len(c.items)))
	c.add(make([]Answer, len(c.items)))
	lesson := string(must(os.ReadFile("../../../pkg/mcmc/mh.go")))
	lesson = lesson[strings.Index(lesson, "func (m MH[S]) stepFrom"):]
	lesson, _, _ = strings.Cut(lesson, "\n}\n")
	for student := range 2 {
		var answers []Answer
		for _, e := range must(builtIn().Find("2")).Exercises {
			answers = append(answers, Answer{Text: e.Starter + "\n" + lesson + "\n// " + fmt.Sprint(student)})
		}
		c.add(answers)
	}
	if f := c.find(); len(f.Groups) != 0 {
		t.Errorf("got %q", members(f))
	}
	if f := Find(c.items, nil, c.works); !slices.Equal(members(f), []string{"2 3"}) {
		t.Errorf("with nothing given, got %q", members(f))
	}
}

func TestSmallClassesAndRings(t *testing.T) {
	for _, kind := range []Kind{Code, Writing} {
		for _, size := range []struct{ apart, copies int }{{1, 1}, {2, 1}, {25, 4}, {10, 20}} {
			found, alarms := 0, 0
			const tries = 5
			for seed := range uint64(tries) {
				c, ring := newClass(kind, size.apart, seed), []int{0}
				alarms += len(c.find().Groups)
				for range size.copies {
					ring = append(ring, c.copyOf(0, len(c.items)))
				}
				if together(c.find(), ring...) {
					found++
				}
			}
			t.Logf("%s, %+v: found %d of %d, with %d false alarms", kind, size, found, tries, alarms)
			if found < tries-1 || alarms > tries {
				t.Fail()
			}
		}
	}
}

func TestOneLongPassageIsEnough(t *testing.T) {
	const passage = "Imagine throwing darts at a board while wearing slightly foggy spectacles, then trusting every throw a little less than it deserves. " +
		"My estimator behaves in exactly that cautious manner, pulling its guess inwards whenever the evidence looks thin. " +
		"Nobody could ever tune it without already holding the number they were hunting for in the first place."
	c := newClass(Writing, 60, 3)
	c.works[7].Answers[2].Text += "\n\n" + passage
	c.works[41].Answers[2].Text = passage + "\n\n" + c.works[41].Answers[2].Text
	if f := c.find(); !together(f, 7, 41) {
		t.Errorf("got %q", members(f))
	}
}

func TestWorkGrowsWithTheClass(t *testing.T) {
	for name, next := range map[string]func(c *madeClass){
		"apart":     func(c *madeClass) { c.add(c.independent()) },
		"identical": func(c *madeClass) { c.add(c.works[0].Answers) },
		"nearly the same": func(c *madeClass) {
			answers := slices.Clone(c.works[0].Answers)
			answers[1].Text += fmt.Sprintf("\nvar own = f(%d)", len(c.works))
			c.add(answers)
		},
		"five rings": func(c *madeClass) {
			answers := slices.Clone(c.works[len(c.works)%5].Answers)
			answers[1].Text += fmt.Sprintf("\nvar own = f(%d)", len(c.works))
			c.add(answers)
		},
	} {
		c := newClass(Code, 5, 1)
		c.items, c.ids = c.items[:2], c.ids[:2]
		var steps []int
		for _, students := range []int{300, 1200} {
			for len(c.works) < students {
				next(c)
			}
			steps = append(steps, c.find().Steps)
		}
		t.Log(name, steps)
		if steps[1] > 6*steps[0] { // the square would give 16
			t.Errorf("%s: four times the class took %d steps, against %d", name, steps[1], steps[0])
		}
	}
}

func TestAShortSheet(t *testing.T) {
	found, alarms := 0, 0
	const tries = 20
	for seed := range uint64(tries) {
		c := newClass(Code, 0, seed)
		c.items, c.ids = []Item{c.items[1], c.items[5]}, []string{c.ids[1], c.ids[5]}
		for range 30 {
			c.add(c.independent())
		}
		alarms += len(c.find().Groups)
		if copier := c.copyOf(0, 2); together(c.find(), 0, copier) {
			found++
		}
	}
	if t.Logf("found %d of %d, with %d false alarms", found, tries, alarms); found < tries/2 || alarms > tries/2 {
		t.Fail()
	}
}
