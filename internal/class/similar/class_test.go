package similar

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cribbook/crib/internal/class/sample"
	"github.com/cribbook/crib/internal/course"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	builtIn = sync.OnceValue(func() *course.Course { return must(course.Load(os.DirFS("../../.."))) })
	given   = sync.OnceValue(func() map[Kind]set { return Given(builtIn()) })
)

// A madeClass is students who each put together their own answers, from testdata and from whole answers that others may have too.
type madeClass struct {
	rng   *rand.Rand
	items []Item
	ids   []string
	forms map[string]string
	whole map[string][]string
	works []Work
}

func newClass(kind Kind, students int, seed uint64) *madeClass {
	c := &madeClass{rng: rand.New(rand.NewPCG(seed, 1)), forms: map[string]string{}, whole: map[string][]string{}}
	for _, section := range strings.Split(string(must(os.ReadFile("testdata/"+string(kind)+".txt"))), "\n== ")[1:] {
		name, form, _ := strings.Cut(section, "\n")
		c.forms[name] = form
	}
	if kind == Code {
		for _, e := range must(builtIn().Find("2")).Exercises {
			c.items, c.ids = append(c.items, Item{e.Title, Code, e.Solution}), append(c.ids, e.ID)
			c.whole[e.ID] = []string{e.Solution}
			for _, s := range e.Samples {
				c.whole[e.ID] = append(c.whole[e.ID], s.Code)
			}
		}
	} else {
		for _, q := range must(builtIn().Find("1")).Questions {
			c.items, c.ids = append(c.items, Item{q.Title, Writing, q.Answer}), append(c.ids, q.ID)
		}
	}
	for range students {
		c.add(c.independent())
	}
	return c
}

func (c *madeClass) add(answers []Answer) int {
	c.works = append(c.works, Work{Student: fmt.Sprint(len(c.works)), Answers: answers})
	return len(c.works) - 1
}

func (c *madeClass) independent() (answers []Answer) {
	for _, id := range c.ids {
		switch u, whole := c.rng.Float64(), c.whole[id]; {
		case u < 0.06:
			answers = append(answers, Answer{})
		case u < 0.3 && len(whole) > 0:
			answers = append(answers, Answer{Text: whole[c.rng.IntN(len(whole))]})
		default:
			answers = append(answers, Answer{Text: c.expand(c.forms[id])})
		}
	}
	return answers
}

var (
	innermost = regexp.MustCompile(`‹[^‹›]*›`)
	reference = regexp.MustCompile(`@[A-Z]+`)
)

// expand takes branch k of each choice with a chance in proportion to 1/k.
func (c *madeClass) expand(form string) string {
	for strings.ContainsAny(form, "‹@") {
		form = reference.ReplaceAllStringFunc(form, func(name string) string { return c.forms[name[1:]] })
		form = innermost.ReplaceAllStringFunc(form, func(choice string) string {
			branches := strings.Split(strings.Trim(choice, "‹›"), "¦")
			for {
				if k := c.rng.IntN(len(branches)); c.rng.IntN(k+1) == 0 {
					return branches[k]
				}
			}
		})
	}
	return form
}

// copyOf adds a student who takes the first few of another's answers, in some order, and disguises them.
func (c *madeClass) copyOf(author, taken int) int {
	answers := c.independent()
	for _, i := range c.rng.Perm(len(c.items))[:taken] {
		if answers[i] = c.works[author].Answers[i]; answers[i].Text == "" {
			continue
		} else if c.items[i].Kind == Code {
			answers[i].Text = sample.DisguiseCode(c.rng, answers[i].Text)
		} else {
			answers[i].Text = disguiseWriting(c.rng, answers[i].Text)
		}
	}
	return c.add(answers)
}

func (c *madeClass) find() *Finding { return Find(c.items, given(), c.works) }

// members returns each group's students.
func members(f *Finding) (groups []string) {
	for _, g := range f.Groups {
		var students []string
		for _, w := range g.Works {
			students = append(students, w.Student)
		}
		groups = append(groups, strings.Join(students, " "))
	}
	return groups
}

// together reports whether one group holds all the students.
func together(f *Finding, students ...int) bool {
	return slices.ContainsFunc(members(f), func(group string) bool {
		return !slices.ContainsFunc(students, func(s int) bool { return !slices.Contains(strings.Fields(group), fmt.Sprint(s)) })
	})
}

// addCases gives each answer in a file of cases to a student of its own.
func (c *madeClass) addCases(path string) {
	var cases []struct{ ID, Question, Source, Text string }
	must(0, json.Unmarshal(must(os.ReadFile(path)), &cases))
	for n, a := range cases {
		if i := max(slices.Index(c.ids, a.ID), slices.Index(c.ids, a.Question)); i >= 0 {
			c.works[len(c.works)-1-n].Answers[i].Text = a.Source + a.Text
		}
	}
}

var synonyms = strings.NewReplacer(" so ", " hence ", "So ", "Thus ", " since ", " because ", "Since ", "As ", " gives ", " yields ", " we get ", " one finds ", `\epsilon`, `\varepsilon`)

// disguiseWriting returns a copy of a written answer with some words changed, two paragraphs swapped and a remark added.
func disguiseWriting(rng *rand.Rand, text string) string {
	paragraphs := strings.Split(synonyms.Replace(text), "\n\n")
	i, j := rng.IntN(len(paragraphs)), rng.IntN(len(paragraphs))
	paragraphs[i], paragraphs[j] = paragraphs[j], paragraphs[i]
	return strings.Join(paragraphs, "\n\n") + "\n\n" + []string{"(see my notes)", "That is the main step.", "I checked this by hand.", "As in the lecture."}[rng.IntN(4)]
}
