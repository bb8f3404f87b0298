package declare

import (
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// validate tests that a criterion says how to make every input, and declares the sizes that it only mentions.
func (s *Spec) validate(c *Criterion) error {
	for _, name := range slices.Sorted(maps.Keys(c.kinds)) {
		k := c.kinds[name]
		for _, size := range k.mentions(k.sizes...) {
			if c.kinds[size] == nil && !c.defines(size) {
				c.kinds[size], _ = readKind(k.with("size")) // it is a kind
			}
		}
	}
	for _, p := range s.params {
		if c.kinds[p.name] == nil && !c.defines(p.name) {
			advice := "a kind, as in \"- " + p.name + ": " + []string{"real", "vector N", "matrix N x M"}[min(2, first(p.shape()))] + "\""
			if p.made() {
				advice = "a definition: \"- " + p.name + " = `GO`\""
			}
			return c.errorf("for this criterion, the parameter %s needs %s", p.name, advice)
		}
	}
	used := map[string]bool{}
	for _, step := range c.steps {
		for _, name := range identifiers(step.Text) {
			used[name] = true
		}
		if p, ok := s.param(step.name); ok && p.made() {
			for _, name := range identifiers(step.Text) {
				if _, isParam := s.param(name); !isParam && c.kinds[name] == nil && c.defines(name) || name == s.name {
					return step.errorf("%s is made beside the student's answer, so it can use only parameters and names that have a kind, and not %s", p.name, name)
				}
			}
		}
	}
	for _, k := range c.kinds {
		for _, name := range k.needs() {
			used[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.kinds)) {
		k := c.kinds[name]
		if err := c.drawable(name, nil); err != nil {
			return err
		}
		if p, ok := s.param(name); ok {
			if err := k.fits(p); err != nil {
				return err
			}
		} else if !used[name] && s.shared.kinds[name] != k || !used[name] && !s.mentions(name) {
			return k.errorf("%s has no parameter %s, and no other item uses it", s.name, name)
		}
	}
	for _, compare := range c.compare {
		for _, name := range compare.in {
			if c.kinds[name] == nil || slices.ContainsFunc(slices.Collect(maps.Values(c.kinds)), func(k *kind) bool { return slices.Contains(k.needs(), name) }) {
				return compare.errorf("to vary alone, %s needs a kind, and no other kind may depend on it", name)
			}
		}
		if !slices.Equal(compare.in, c.varied()) && compare.in != nil {
			return compare.errorf("the comparisons of one criterion vary the same inputs")
		}
	}
	return nil
}

func first[A, B any](a A, _ B) A { return a }

func (s setting) defines(name string) bool {
	return slices.ContainsFunc(s.steps, func(step step) bool { return step.name == name })
}

// varied returns the inputs in which the two cases of a pair differ, if the cases come in pairs.
func (s setting) varied() []string {
	for _, c := range s.compare {
		if c.in != nil {
			return c.in
		}
	}
	return nil
}

// mentions reports whether the block has the name more than once.
func (s *Spec) mentions(name string) bool {
	words := strings.FieldsFunc(s.Block.Text, func(r rune) bool { return !token.IsIdentifier("a" + string(r)) })
	return slices.Contains(words[slices.Index(words, name)+1:], name)
}

// drawable tests that the sizes and bounds of a variable are numbers that can be drawn before it.
func (s setting) drawable(name string, waiting []string) error {
	k := s.kinds[name]
	for _, other := range k.needs() {
		switch {
		case s.kinds[other] == nil || s.kinds[other].depth() > 0 || s.defines(other):
			return k.errorf("a size or bound can use only numbers that have a kind and no definition, and %s is not one", other)
		case other == name || slices.Contains(waiting, other):
			return k.errorf("the kind of %s depends on itself", other)
		}
		if err := s.drawable(other, append(waiting, name)); err != nil {
			return err
		}
	}
	return nil
}

// identifiers lists the names in some Go, but for those that follow a dot.
func identifiers(code string) (found []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for last := token.ILLEGAL; last != token.EOF; {
		_, next, text := s.Scan()
		if next == token.IDENT && last != token.PERIOD && !slices.Contains(found, text) {
			found = append(found, text)
		}
		last = next
	}
	return found
}
