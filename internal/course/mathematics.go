package course

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/pkg/formula"
)

// A Passage is a stretch of a chapter's source that may hold mathematics, with the checker's report on it.
type Passage struct {
	File   string
	Line   int // of the passage's first line
	Text   string
	Scope  formula.Scope // what it was checked in
	Report *formula.Report

	Declared bool      // a let block stands above it, so its author means it to be checked
	Scheme   bool      // it is a mark scheme
	Tied     bool      // some of its symbols come from Go, so only the kernel can check it all
	Question *Question // of which it is the worked answer, or nil
}

// Passages checks all the chapter's mathematics. Each passage knows the let
// blocks and macros above it, and nothing else that went before.
func (c *Chapter) Passages() []Passage {
	var passages []Passage
	add := func(b block, scope formula.Scope, text string) *Passage {
		passages = append(passages, Passage{File: b.file, Line: b.line, Text: text, Scope: scope, Report: scope.Check(text), Declared: c.declares(b), Scheme: b.kind == scheme, Tied: b.ties != ""})
		return &passages[len(passages)-1]
	}
	for _, blocks := range [][]block{c.lesson, c.sheet} {
		var shared formula.Scope
		for _, b := range blocks {
			scope := shared
			if b.question != nil {
				scope = b.question.symbols()
			}
			switch b.kind {
			case let:
				if p := add(b, shared, b.text); b.question == nil {
					shared = p.Report.Scope
				}
			case written:
				add(b, b.question.asked(), b.text).Question = b.question
			case scheme:
				add(b, scope, reachesLine.ReplaceAllString(b.text, ""))
			case prose, hint, derivation:
				if opening := b; b.kind == derivation && b.id != "" { // it states a result
					opening.line, opening.ties = b.line-1, ""
					add(opening, scope, b.title())
				}
				add(b, scope, b.text)
				if defined := macros(b); defined != "" {
					shared = shared.Check(defined).Scope
				}
			}
		}
	}
	return passages
}

var newCommand = regexp.MustCompile(`\\((re)?newcommand|DeclareMathOperator|def)\b`)

// macros returns the formulas of some prose that define commands. As in Jupyter, they hold from there on.
func macros(b block) string {
	var defined strings.Builder
	if b.kind == prose && newCommand.MatchString(b.text) {
		for _, f := range markup.Formulas(b.text) {
			if newCommand.MatchString(f.TeX) {
				defined.WriteString("$$" + f.TeX + "$$\n\n")
			}
		}
	}
	return defined.String()
}

// WithMacros puts the sheet's macros into the first formula of a text, such as
// the question's prompt, so that it can be shown apart from the sheet.
func (q *Question) WithMacros(text string) string {
	if q.macros == "" {
		return text
	}
	formulas := markup.Formulas(text)
	if len(formulas) == 0 {
		return text
	}
	var definitions []string
	for _, f := range markup.Formulas(q.macros) {
		definitions = append(definitions, strings.Fields(texComment.ReplaceAllString(f.TeX, "$1"))...)
	}
	first := formulas[0]
	at := first.Start + max(0, strings.Index(text[first.Start:first.End], first.TeX))
	return text[:at] + strings.Join(definitions, " ") + " " + text[at:]
}

// declares reports whether a let block bears on a block.
func (c *Chapter) declares(b block) bool {
	return slices.ContainsFunc(slices.Concat(c.lesson, c.sheet), func(above block) bool {
		return above.kind == let && above.file == b.file && (above.question == nil && above.line < b.line || above.question != nil && above.question == b.question)
	})
}

// A setting is what a question declares and says.
type setting struct {
	symbols func() formula.Scope
	asked   func() formula.Scope
}

func (q *Question) set(shared, own string) {
	base := sync.OnceValue(func() formula.Scope { return formula.Scope{}.Check(shared).Scope })
	q.setting = setting{
		symbols: sync.OnceValue(func() formula.Scope { return base().Check(own).Scope }),
		asked:   sync.OnceValue(func() formula.Scope { return base().Check(own + "\n" + q.Prompt).Scope }),
	}
}

// Check judges a written answer against the question's symbols. The macros are
// formulas from elsewhere in the student's notebook, whose definitions the answer uses.
func (q *Question) Check(answer string, macros []string) *formula.Report {
	var scope formula.Scope
	if q.asked != nil {
		scope = q.asked()
	}
	if len(macros) > 0 {
		scope = scope.Check("$" + strings.Join(macros, "$\n\n$") + "$").Scope
	}
	if q.Unchecked {
		return scope.Check("")
	}
	report := scope.Check(answer)
	for i := range report.Relations {
		if rel := &report.Relations[i]; q.withheld && rel.Verdict == formula.Fails {
			rel.Verdict = formula.Unchecked
			rel.Why = "it does not hold in general, but it may under a condition of this question that the checker was not given. " + rel.Why
		}
	}
	return report
}

// NamesResult reports whether an item of the scheme, counted from 0, names a result that earns it.
func (q *Question) NamesResult(item int) bool { return len(q.reaches[item]) > 0 }

// Earned returns the line on which a checked answer has reached what an item of
// the scheme names, or 0. It is a suggestion for a marker, and never a mark.
func (q *Question) Earned(item int, answer *formula.Report) (line int, err error) {
	for _, results := range q.reaches[item] {
		all, last := true, 0
		for _, result := range results {
			at, err := answer.Reaches(result)
			if err != nil {
				return 0, err
			}
			all, last = all && at > 0, max(last, at)
		}
		if all && line == 0 {
			line = last
		}
	}
	return line, nil
}

// intention matches the comment by which an author says that a row is meant to fail, or to go unchecked.
var intention = regexp.MustCompile(`[ \t]*% (?:unchecked|fails)\b[^\n$]*`)

// forReaders returns text without the author's comments in formulas, or marks for the book.
func forReaders(text string) string {
	return notebookOnly.ReplaceAllString(withoutTeXComments(intention.ReplaceAllString(text, "")), "$1")
}
