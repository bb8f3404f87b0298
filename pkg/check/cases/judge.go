package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check"
)

// Judge compares an answer's outputs with the cases of a criterion. The outputs need not be trusted.
func (r Record) Judge(criterion int, outputs []Output) Finding {
	c := r.Criteria[criterion]
	if len(outputs) != len(c.Cases) {
		return Finding{Evidence: "it did not give a result for every input"}
	}
	var gauges []gauge
	for _, compare := range c.Compare {
		gauges = append(gauges, c.gauge(compare))
	}
	got := func(i int) []Value { return outputs[i].Results }
	found, first := Finding{Right: true}, len(outputs)
	broken := false
	for _, g := range gauges {
		for _, group := range g.groups(len(outputs)) {
			gave := g.words(got, group)
			place := g.differ(gave, g.words(c.want, group))
			if place < 0 {
				continue
			}
			panicked := slices.IndexFunc(outputs[group.from:group.to], func(o Output) bool { return o.Panic != "" })
			broken = broken || slices.ContainsFunc(gave, func(word string) bool { return word == "NaN" || strings.HasSuffix(word, "Inf") })
			if group.from >= first {
				continue
			}
			if first = group.from; panicked >= 0 {
				why, where, _ := strings.Cut(fmt.Sprintf("%.700s", outputs[first+panicked].Panic), "\n")
				in := c.Cases[first+panicked].In
				found = Finding{Symptom: why, Evidence: strings.TrimSpace(where + "\nThe call was " + r.Call(in) + r.where(in))}
			} else {
				found = r.wrong(c, g, group, got, place)
			}
		}
	}
	changed := slices.IndexFunc(outputs, func(o Output) bool { return c.Forbidden(o) != "" })
	if changed >= 0 {
		return Finding{Symptom: "your function changed one of its arguments", Evidence: fmt.Sprintf(
			"It changed %.40s. A slice or matrix is shared with the caller. Work on a copy: slices.Clone or mat.DenseCopyOf.", c.Forbidden(outputs[changed]))}
	}
	for m, why := range r.Mistakes {
		if !slices.Contains(c.Ignores, m) {
			found.Mistakes = append(found.Mistakes, check.If(c.matches(gauges, got, m) && r.telling(m), why))
		}
	}
	for i, other := range r.Criteria {
		if other.Alone != "" {
			found.Mistakes = append(found.Mistakes, check.If(found.Right || i == criterion && (broken || !c.Broken), other.Alone))
		}
	}
	return found
}

// telling reports whether a mistake ever gives numbers. Many mistakes break down alike, so that alone names none.
func (r Record) telling(mistake int) bool {
	return slices.ContainsFunc(r.Criteria, func(c Criterion) bool {
		return slices.ContainsFunc(c.Cases, func(one Case) bool {
			results := one.Mistaken(mistake)
			return len(results) > 0 && !slices.ContainsFunc(results, func(v Value) bool { return strings.Contains(string(v), "NaN") })
		})
	})
}

// matches reports whether the answer gave what a mistake gives, on every case.
func (c Criterion) matches(gauges []gauge, got func(int) []Value, mistake int) bool {
	wrong := func(i int) []Value { return c.Cases[i].Mistaken(mistake) }
	for _, g := range gauges {
		for _, group := range g.groups(len(c.Cases)) {
			if g.differ(g.words(got, group), g.words(wrong, group)) >= 0 {
				return false
			}
		}
	}
	return true
}

// wrong describes a result that is wrong at the given place.
func (r Record) wrong(c Criterion, g gauge, group group, got func(int) []Value, place int) (found Finding) {
	words := g.words(got, group)
	if slices.Contains(words, "NaN") {
		found.Symptom = "the result holds NaN: look for 0/0, ∞ − ∞, or the log or root of a negative number"
	}
	_, gave := split(words)
	_, right := split(g.words(c.want, group))
	digits := 6
	for place < min(len(gave), len(right)) && digits < 17 && fmt.Sprintf("%.*g", digits, gave[place]) == fmt.Sprintf("%.*g", digits, right[place]) && g.UpTo == "" {
		digits++
	}
	var calls, gives, wants []string
	for i := group.from; i < group.to; i++ {
		result := Value("nothing")
		if g.Result < len(got(i)) {
			result = got(i)[g.Result]
		}
		give, want := describe(result, c.want(i)[g.Result], digits)
		calls, gives, wants = append(calls, r.Call(c.Cases[i].In)), append(gives, give), append(wants, want)
	}
	which := ""
	if len(r.Results) > 1 {
		which = " for " + cmp.Or(r.Results[g.Result], fmt.Sprint("result ", g.Result+1))
	}
	found.Evidence = fmt.Sprintf("%s gave %s%s, and should give %s", strings.Join(calls, " and "), strings.Join(gives, " and "), which, strings.Join(wants, " and "))
	if g.UpTo != "" {
		found.Evidence += ", up to one " + g.UpTo
	} else if place < min(len(gave), len(right)) && strings.HasSuffix(wants[0], "…") {
		found.Evidence += fmt.Sprintf("\nCounting from 0, number %d is %.*g, and should be %.*g", place, digits, gave[place], digits, right[place])
	}
	found.Evidence += r.where(c.Cases[group.from].In)
	return found
}

// describe words two values: by their sizes, if those differ.
func describe(got, want Value, digits int) (gave, right string) {
	size := func(v Value) string {
		words := v.words()
		rows, entries := 0, 0
		for _, word := range words {
			if word == "[" {
				rows++
			} else if word != "]" {
				entries++
			}
		}
		switch {
		case rows == 1 && entries == 1:
			return "1 number"
		case rows == 1:
			return fmt.Sprintf("%d numbers", entries)
		case rows > 1 && strings.HasPrefix(string(v), "[[") && !strings.HasPrefix(string(v), "[[[") && entries == (rows-1)*(slices.Index(words, "]")-2):
			return fmt.Sprintf("a matrix of size %d×%d", rows-1, entries/(rows-1))
		}
		return ""
	}
	if gave, right = size(got), size(want); gave != right && right != "" {
		if strings.HasPrefix(right, "a matrix") && (got == "nil" || got == "[]") {
			gave = "no matrix"
		}
		return cmp.Or(gave, got.show(digits)), right
	}
	return got.show(digits), want.show(digits)
}

// Call returns the text of a call, in which an argument that is not recorded has its name.
func (r Record) Call(in Inputs) string {
	var args []string
	for _, name := range r.Params {
		args = append(args, cmp.Or(in[name].show(6), name))
	}
	return r.Func + "(" + strings.Join(args, ", ") + ")"
}

// where says what the arguments that are not recorded were.
func (r Record) where(in Inputs) string {
	if r.Made == nil {
		return ""
	}
	all := slices.Clone(r.Made)
	for _, name := range slices.Sorted(maps.Keys(in)) {
		if !slices.Contains(r.Params, name) {
			all = append(all, name+" = "+in[name].show(6))
		}
	}
	return "\nHere " + strings.Join(all, ", ")
}
