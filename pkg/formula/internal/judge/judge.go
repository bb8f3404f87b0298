// Package judge gives each relation on a page its verdict.
package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/page"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A Verdict is what became of a relation.
type Verdict uint8

// The verdicts. A sign such as ∼ gets none.
const (
	None Verdict = iota
	Holds
	Fails
	Defines
	Unchecked
)

// An Outcome is the verdict on one relation.
type Outcome struct {
	Verdict           Verdict
	Left, Sign, Right page.Span
	RowEnd            int
	Block             *page.Block
	Reason, Comment   string

	Why, Case, Reading string
	Instances          int
	Example            *Example
	Edit               *Edit
	Fingerprint        string
	Follows            int // a line
}

// A State is what earlier pages leave to the next. The zero State is empty.
type State struct {
	Scope  *resolve.Scope
	stated resolve.Layered[string, []*expr.Node] // what they say, by its letters
}

// Extend returns a state that starts as s is. After that s must not be changed.
func (s *State) Extend() *State {
	if s == nil {
		s = &State{}
	}
	return &State{s.Scope.Extend(), s.stated.Extend()}
}

// A Judgement is all the verdicts on a page.
type Judgement struct {
	Outcomes []Outcome
	Mistakes []resolve.Mistake
	After    *State

	before *State
	said   []saying
}

// A statement is a chain of relations, with the words round it.
type statement struct {
	tex.Statement
	wording
	block    *page.Block
	comments []tex.Comment
	outcomes []Outcome // one for each sign
	done     bool
	defined  *expr.Symbol // the last symbol that it defines

	head    tex.List // the first member of the chain, which may be in an earlier formula
	earlier *statement
	// supposed says that it is not true in general, and may be taken for granted by what follows.
	supposed bool
	from     int // the first of its signs that is supposed
}

type judge struct {
	*Judgement
	page  *page.Page
	scope *resolve.Scope

	statements []*statement   // since the last let block
	supposed   []*statement   // the latest first
	slips      []slip         // the latest first
	redefined  []redefinition // the last few
	reworded   []*expr.Symbol // usual letters that only words have explained
	spent      int            // steps of evaluation
	variable   string         // of the last integral
	prose      prose
}

// Page judges a page, after what an earlier state holds.
func Page(p *page.Page, before *State) *Judgement {
	j := &judge{Judgement: &Judgement{before: before, After: before.Extend()}, page: p}
	j.scope = j.After.Scope
	for i := range p.Blocks {
		switch b := &p.Blocks[i]; b.Kind {
		case page.Let:
			j.judgeAll()
			if why := guarded(func() { j.let(b) }); why != "" {
				j.Mistakes = append(j.Mistakes, resolve.Mistake{At: b.Start, Why: why})
				j.scope.Doubt = expr.Doubt{Why: "a let block could not be used", Grave: true}
			}
		case page.Unclosed:
			j.Mistakes = append(j.Mistakes, resolve.Mistake{At: b.Start, Why: "`" + p.Text[b.Start:b.End] + "` is not closed, so its formula was not checked"})
		default:
			if why := guarded(func() { j.read(b) }); why != "" {
				j.Mistakes = append(j.Mistakes, resolve.Mistake{At: b.Start, Why: why})
			}
		}
	}
	j.judgeAll()
	slices.SortStableFunc(j.Outcomes, func(a, b Outcome) int { return a.Sign.Start - b.Sign.Start })
	for _, s := range j.said {
		j.After.state(s.letters, s.node)
	}
	return j.Judgement
}

// guarded runs f, and says why it panicked, if it did. The text is a stranger's,
// and one line of it must not stop the marking of a class.
func guarded(f func()) (why string) {
	defer func() {
		if p := recover(); p != nil {
			why = fmt.Sprint("a fault in the checker stopped it here: ", p)
		}
	}()
	f()
	return ""
}

func (j *judge) let(b *page.Block) {
	if !b.Closed {
		j.Mistakes = append(j.Mistakes, resolve.Mistake{At: b.Start, Why: "the let block is not closed with `:::`"})
	}
	items := make([]page.Item, len(b.Items))
	for i, span := range b.Items {
		items[i] = j.page.Item(span)
	}
	j.Mistakes = append(j.Mistakes, j.scope.Let(j.page.Text, items)...)
	j.supposed, j.slips = nil, nil
	for _, result := range j.scope.Asks {
		if slices.ContainsFunc(items, func(it page.Item) bool { return it.Form == page.Asks }) {
			if _, err := settle(j.scope, result); err != nil {
				j.Mistakes = append(j.Mistakes, resolve.Mistake{At: spanOf(result.Atoms[0]).Start, Why: "the result that is asked for cannot be reached, since " + err.Error()})
			}
		}
	}
	for _, it := range items {
		if it.Form != page.Definition || it.Hidden {
			continue
		}
		for _, span := range it.Symbols {
			if f, err := j.scope.Reader.Formula(j.page.Text, span.Start, span.End); err == nil && len(f.Statements) > 0 {
				for _, m := range f.Statements[0].Members {
					if nodes, err := j.resolver(nil).Sides(m.List); err == nil {
						j.After.state(letters(m.List), nodes[0])
					}
				}
			}
		}
	}
}

func (j *judge) resolver(reading *expr.Reading) *resolve.Resolver {
	return &resolve.Resolver{Scope: j.scope, Text: j.page.Text, Reading: reading, Variable: j.variable}
}

// read takes in the statements of a formula.
func (j *judge) read(b *page.Block) {
	f, err := j.scope.Reader.Formula(j.page.Text, b.Body.Start, b.Body.End)
	if b.Kind == page.Macro {
		return
	}
	if err != nil {
		body := j.page.Text[b.Body.Start:b.Body.End]
		at := b.Body.Start + max(0, strings.IndexAny(body, "=<>"))
		sign := page.Span{Start: at, End: at + min(1, strings.IndexAny(body, "=<>")+1)}
		j.Outcomes = append(j.Outcomes, Outcome{Verdict: Unchecked, Why: err.Error(), Block: b, Sign: sign, RowEnd: b.Body.End,
			Left: page.Span{Start: at, End: at}, Right: page.Span{Start: sign.End, End: sign.End}})
		j.statements = append(j.statements, &statement{block: b, done: true})
		return
	}
	for i, s := range f.Statements {
		st := &statement{Statement: s, block: b, comments: f.Comments, outcomes: make([]Outcome, len(s.Signs)), head: s.Members[0].List}
		st.wording = j.prose.next(j.page, b, s, i == 0, i == len(f.Statements)-1)
		if len(st.head) == 0 && len(s.Signs) > 0 {
			j.carryOn(st)
		}
		j.statements = append(j.statements, st)
	}
}

func (j *judge) judgeAll() {
	for i := range j.statements {
		j.statement(i, 0)
	}
	for _, st := range j.statements {
		for _, o := range st.outcomes {
			if o.Verdict != None {
				j.Outcomes = append(j.Outcomes, o)
			}
		}
	}
	j.statements, j.redefined, j.reworded = nil, nil, nil
}

// lookAhead is how many statements further on a definition or a condition may stand.
const lookAhead = 12

func (j *judge) following(i int) []*statement {
	return j.statements[i+1 : min(i+1+lookAhead, len(j.statements))]
}

// statement judges the ith statement, after any later one that says what its symbols are.
func (j *judge) statement(i, depth int) {
	st := j.statements[i]
	if st.done {
		return
	}
	st.done = true
	c := &chain{judge: j, st: st, index: i}
	guarded(c.adopt) // after a fault, the names are only left unknown
	if len(st.Signs) > 0 && depth < 4 {
		for k, later := range j.following(i) {
			explains := false
			if !later.done && guarded(func() { explains = j.explains(later, st) }) == "" && explains {
				j.statement(i+1+k, depth+1)
			}
		}
	}
	if why := guarded(c.run); why != "" {
		for k := c.k; k < len(st.Signs); k++ {
			st.outcomes[k].Verdict, st.outcomes[k].Why = Unchecked, why
		}
	}
	if st.supposed {
		j.supposed = slices.Concat([]*statement{st}, j.supposed[:min(len(j.supposed), 7)])
	}
}

// explains reports whether a later statement defines a name that st uses.
func (j *judge) explains(later, st *statement) bool {
	if len(later.head) == 0 || later.earlier != nil || later.paragraph > st.paragraph+1 || len(st.head) > 0 && later.head[0].Text == st.head[0].Text && later.head[0].Sub.Key() == st.head[0].Sub.Key() {
		return false
	}
	name := later.head[0]
	if !name.Named() || !slices.ContainsFunc(st.Members, func(m tex.Member) bool {
		return m.List.Has(func(a tex.Atom) bool {
			// The name may be used with another index, or with none, but x_1 is not x_2.
			numbered := name.Sub.Has(func(a tex.Atom) bool { return a.Kind != tex.Letter })
			return a.Named() && a.Text == name.Text && a.Primes >= name.Primes && (!numbered || a.Sub.Key() == name.Sub.Key()) && (len(st.head) == 0 || a.Start != st.head[0].Start || len(st.head) > 2)
		})
	}) {
		return false
	}
	if slices.ContainsFunc(st.Members, func(m tex.Member) bool { return len(m.List) == 1 && m.List[0].Text == name.Text }) && !later.explaining {
		return false // st may define the name itself
	}
	clause := later.sentence <= st.sentence+1 && later.explaining
	if len(later.Signs) == 0 {
		return clause || later.sentence == st.sentence
	}
	r := j.resolver(nil)
	if sign := later.Signs[0].Text; (sign == "∼" || sign == ">") && len(later.head) == 1 && later.sentence <= st.sentence+1 {
		return !r.Declares(name) && !r.Declares(name.Stripped())
	}
	if !isEquals(later.Signs[0].Text) || !r.Nameable(later.head) {
		return false
	}
	nodes, err := r.Sides(later.head)
	if err != nil {
		return err.Unknown != nil && (clause || later.paragraph == st.paragraph)
	}
	return clause && nodes[0].Root() != nil && !nodes[0].Root().Hidden && later.cue != supposing
}

func isEquals(sign string) bool { return sign == "=" || sign == ":=" || sign == "=:" || sign == "≡" }

func spanOf(list tex.List) page.Span {
	start, end := list.Span()
	return page.Span{Start: start, End: end}
}

// source returns what was written for a list, on one line.
func (j *judge) source(list tex.List) string {
	s := spanOf(list)
	return Tidy(j.page.Text[s.Start:s.End])
}

// Tidy puts LaTeX on one line, without comments and without the marks that align its rows.
func Tidy(latex string) string {
	var b strings.Builder
	depth := 0 // of environments
	for i := 0; i < len(latex); i++ {
		switch rest := latex[i:]; {
		case rest[0] == '%':
			line, _, _ := strings.Cut(rest, "\n")
			i += len(line) - 1
		case depth == 0 && rest[0] == '&':
			b.WriteByte(' ')
		case depth == 0 && strings.HasPrefix(rest, `\\`):
			b.WriteByte(' ')
			i++
		case rest[0] == '\\' && len(rest) > 1:
			if strings.HasPrefix(rest, `\begin`) {
				depth++
			} else if strings.HasPrefix(rest, `\end`) {
				depth--
			}
			b.WriteString(rest[:2])
			i++
		default:
			b.WriteByte(rest[0])
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}
