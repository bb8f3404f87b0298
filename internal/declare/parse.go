package declare

import (
	"cmp"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// The items of a block.
var (
	bullet         = regexp.MustCompile(`^(\s*)[-*+]\s+(.*)$`)
	partMarks      = regexp.MustCompile(`(?i)^(\d*[.,/]\d+|\d*½) +(hidden +)?marks?\b`)
	criterionItem  = regexp.MustCompile(`(?i)^(\d{1,4}) +(hidden +)?marks?(, *hidden)? *: *(\S.*)$`)
	wrongItem      = regexp.MustCompile("(?is)^(hidden +)?wrong\\s+`([^`]+)`(?:\\s+(as)\\s+`([^`]*)`)?\\s*:\\s*(\\S.*)$")
	definitionItem = regexp.MustCompile("^([\\pL_][\\pL\\d_]*) *=\\s*`([^`]+)`(?s:,.*)?$")
	givenItem      = regexp.MustCompile("(?i)^given\\s+`([^`]+)`(?s:,.*)?$")
	compareItem    = regexp.MustCompile(`^[Cc]ompare(?: +(result \d+|\S+))??(?: +up to a (constant|factor)(?: +in +(.+))?)?$`)
	toleranceItem  = regexp.MustCompile(`(?i)^(relative +)?tolerance +(\S+)$`)
	namesItem      = regexp.MustCompile(`^([Aa]void|[Ff]unction) +([^:]+)$`)
	changeItem     = regexp.MustCompile(`^[Mm]ay change +([^:]+)$`)
	aloneItem      = regexp.MustCompile(`^[Ii]f only this (fails|breaks down) *: *(\S.*)$`)
	releasedItem   = regexp.MustCompile(`^released, hiding (\d{1,6})$`)
	kindItem       = regexp.MustCompile(`(?s)^([^:]+):\s*(\S.*)$`)
	separator      = regexp.MustCompile(`\s*,\s*(?:and\s+)?|\s+and\s+`)
)

// An item is one entry of the block's list, with the lines that continue it.
type item struct {
	Source
	nested bool
}

func readItems(block Source) (items []item, err error) {
	margin := -1
	for i, line := range strings.Split(block.Text, "\n") {
		line = strings.TrimRight(line, " \t\r")
		at := Source{line, block.File, block.Line + i}
		open := len(items) > 0 && strings.Count(items[len(items)-1].Text, "`")%2 == 1
		switch m := bullet.FindStringSubmatch(line); {
		case line == "":
		case m != nil && !open:
			if margin < 0 {
				margin = len(m[1])
			}
			items = append(items, item{at.with(m[2]), len(m[1]) > margin})
		case open:
			items[len(items)-1].Text += "\n" + line
		case len(items) > 0 && strings.TrimSpace(line) != line:
			items[len(items)-1].Text += " " + strings.TrimSpace(line)
		default:
			return nil, at.errorf("each line of a check starts with \"- \", or is indented to continue the one above")
		}
	}
	return items, nil
}

// Parse reads the check block of the exercise with this id and worked answer. An error starts with its file and line.
func Parse(id string, answer, block Source) (*Spec, error) {
	items, err := readItems(block)
	if err != nil {
		return nil, err
	}
	s, name := &Spec{ID: id, Answer: answer, Block: block}, ""
	for _, it := range items {
		if m := namesItem.FindStringSubmatch(it.Text); m != nil && strings.EqualFold(m[1], "function") {
			name = names(m[2])[0]
		}
	}
	if s.function, err = readFunction(answer, name); err != nil {
		return nil, err
	}
	var above *Criterion
	for _, it := range items {
		switch before := len(s.Criteria); {
		case it.nested && above == nil:
			err = errors.New("only a criterion has items indented under it")
		case it.nested && wrongItem.MatchString(it.Text):
			if err = s.readItem(it.Source); err == nil {
				w := &s.Wrong[len(s.Wrong)-1]
				w.Only, w.Hidden = above, w.Hidden || above.Hidden
			}
		case it.nested:
			err = s.readSetting(&above.setting, it.Source)
		default:
			if above, err = nil, s.readItem(it.Source); len(s.Criteria) > before {
				above = s.Criteria[before]
			}
		}
		if err != nil {
			return nil, it.errorf("%w", err)
		}
	}
	if len(s.Info().Public().Criteria) == 0 {
		return nil, block.errorf("the check needs a criterion that students can see, such as \"- 5 marks: any input\"")
	}
	if s.Released {
		return s, nil
	}
	for _, c := range s.Criteria {
		c.inherit(s.shared)
		if err := s.validate(c); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func names(list string) []string {
	return separator.Split(strings.TrimSpace(strings.NewReplacer("`", "", "$", "").Replace(list)), -1)
}

// readItem reads an item that is not indented.
func (s *Spec) readItem(it Source) (err error) {
	if m := criterionItem.FindStringSubmatch(it.Text); m != nil {
		marks, _ := strconv.Atoi(m[1]) // it is a few digits
		if slices.ContainsFunc(s.Criteria, func(c *Criterion) bool { return c.Name == m[4] }) {
			return fmt.Errorf("another criterion is called %q", m[4])
		}
		s.Criteria = append(s.Criteria, &Criterion{Source: it, Name: m[4], Marks: marks, Hidden: m[2]+m[3] != ""})
	} else if m := wrongItem.FindStringSubmatch(it.Text); m != nil {
		body := m[2]
		if m[3] != "" {
			if body, err = s.edited(m[2], m[4]); err != nil {
				return err
			}
		} else if !regexp.MustCompile(`\breturn\b`).MatchString(body) || isExpression(body) {
			body = "return " + strings.TrimSpace(body)
		}
		body, err = forgiving(body)
		s.Wrong = append(s.Wrong, Wrong{it.with(body), m[5], m[1] != "", nil})
	} else if m := releasedItem.FindStringSubmatch(it.Text); m != nil {
		s.Released = true
		s.withheld, err = strconv.Atoi(m[1])
	} else if m := namesItem.FindStringSubmatch(it.Text); m != nil {
		if strings.EqualFold(m[1], "avoid") {
			s.avoid = append(s.avoid, names(m[2])...)
		}
	} else {
		err = s.readSetting(&s.shared, it)
	}
	return err
}

func isExpression(text string) bool { _, err := parser.ParseExpr(text); return err == nil }

// readSetting reads an item that may be shared or a criterion's own.
func (s *Spec) readSetting(to *setting, it Source) error {
	addStep := func(name, code string) error {
		if _, err := parser.ParseExpr(code); err != nil {
			return fmt.Errorf("`%s` is not an expression in Go: %w", code, err)
		}
		to.steps = append(to.steps, step{it.with(strings.TrimSpace(code)), name})
		return nil
	}
	if m := definitionItem.FindStringSubmatch(it.Text); m != nil {
		if p, ok := s.param(m[1]); ok && p.made() && to != &s.shared {
			return fmt.Errorf("define %s once, above the criteria: a criterion may vary the numbers that it uses", m[1])
		}
		return addStep(m[1], m[2])
	}
	if m := givenItem.FindStringSubmatch(it.Text); m != nil {
		return addStep("", m[1])
	}
	if m := changeItem.FindStringSubmatch(it.Text); m != nil {
		for _, name := range names(m[1]) {
			if _, ok := s.param(name); !ok {
				return fmt.Errorf("%s has no parameter %s", s.name, name)
			}
			to.mayChange = append(to.mayChange, name)
		}
		return nil
	}
	if m := aloneItem.FindStringSubmatch(it.Text); m != nil {
		if to == &s.shared {
			return errors.New("indent this under its criterion")
		}
		to.alone, to.broken = m[2], m[1] != "fails"
		return nil
	}
	if m := toleranceItem.FindStringSubmatch(it.Text); m != nil {
		tolerance, err := strconv.ParseFloat(m[2], 64)
		if err != nil || !(1e-10 <= tolerance && tolerance < 1) {
			return errors.New("a tolerance is a number from 1e-10 to below 1")
		}
		to.tolerance, to.relative = tolerance, m[1] != ""
		return nil
	}
	if m := compareItem.FindStringSubmatch(strings.ReplaceAll(it.Text, "`", "")); m != nil {
		return s.readComparison(to, it, m[1], m[2], m[3])
	}
	if partMarks.MatchString(it.Text) {
		return errors.New("marks are whole numbers: for halves, double them all, and give the exercise a weight of 0.5 in its assignment")
	}
	m := kindItem.FindStringSubmatch(it.Text)
	if m == nil || slices.ContainsFunc(names(m[1]), func(name string) bool { return !token.IsIdentifier(name) }) {
		return fmt.Errorf("%q cannot go here. An item is \"x: KIND\", \"x = `GO`\", \"given `GO`\", \"compare …\", \"tolerance 1e-6\", \"may change x\" or \"wrong `GO`: MESSAGE\"; "+
			"or, not indented, \"5 marks: NAME\" or \"avoid NAME\"", it.Text)
	}
	k, err := readKind(it.with(m[2]))
	if err != nil {
		return err
	}
	if to.kinds == nil {
		to.kinds = map[string]*kind{}
	}
	for _, name := range names(m[1]) {
		if to.kinds[name] != nil {
			return fmt.Errorf("%s has a kind already, on line %d", name, to.kinds[name].Line)
		}
		to.kinds[name] = k
	}
	return nil
}

func (s *Spec) readComparison(to *setting, it Source, result, upTo, in string) error {
	before := len(to.compare)
	for i, r := range s.results {
		if result == "" || result == r.name || result == fmt.Sprint("result ", i+1) {
			c := comparison{Source: it, Comparison: cases.Comparison{Result: i, UpTo: upTo, Paired: in != ""}}
			if depth, _ := r.shape(); in != "" {
				c.in = names(in)
			} else if upTo != "" && depth == 0 {
				return fmt.Errorf("any number is right up to a %s: say what it may not depend on, as in \"up to a %[1]s in x\"", upTo)
			}
			to.compare = append(to.compare, c)
		}
	}
	if len(to.compare) == before {
		return fmt.Errorf("%s has no %s among its results: use a result's name, or \"result 1\"", s.name, result)
	}
	return nil
}

// inherit adds the shared items that the criterion does not replace.
func (c *Criterion) inherit(shared setting) {
	own := c.setting
	c.kinds = map[string]*kind{}
	maps.Copy(c.kinds, shared.kinds)
	maps.Copy(c.kinds, own.kinds)
	c.steps = append(slices.DeleteFunc(slices.Clone(shared.steps), func(s step) bool { return own.kinds[s.name] != nil }), own.steps...)
	c.mayChange = slices.Concat(shared.mayChange, own.mayChange)
	if own.compare == nil {
		c.compare = shared.compare
	}
	if own.tolerance == 0 {
		c.tolerance, c.relative = cmp.Or(shared.tolerance, check.Tolerance), shared.relative
	}
}
