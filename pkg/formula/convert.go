package formula

import (
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/judge"
	"github.com/cribbook/crib/pkg/formula/internal/page"
)

func relation(p *page.Page, o judge.Outcome) Relation {
	source := func(s page.Span) string { return judge.Tidy(p.Text[s.Start:s.End]) }
	r := Relation{
		Verdict: [...]Verdict{judge.Holds: Holds, judge.Fails: Fails, judge.Defines: Defines, judge.Unchecked: Unchecked}[o.Verdict],
		Line:    p.Line(o.Sign.Start),
		Left:    source(o.Left), Sign: source(o.Sign), Right: source(o.Right),
		At: Span(o.Sign), RightAt: Span(o.Right), RowEnd: o.RowEnd, Formula: Span(o.Block.Span), Display: o.Block.Display,
		Reason: o.Reason, Comment: o.Comment,
		Why: o.Why, Case: o.Case, Reading: o.Reading, Instances: o.Instances,
		Fingerprint: o.Fingerprint, Follows: o.Follows,
	}
	if e := o.Example; e != nil {
		r.Counterexample = &Counterexample{Left: e.Left, Right: e.Right}
		for i, symbol := range e.Symbols {
			r.Counterexample.Values = append(r.Counterexample.Values, Binding{symbol, e.Values[i]})
		}
	}
	if e := o.Edit; e != nil {
		r.Suggestion = &Suggestion{e.Words, e.Left, e.Right}
	}
	return r
}

func lets(p *page.Page) (all []Let) {
	for _, b := range p.Blocks {
		if b.Kind != page.Let {
			continue
		}
		let := Let{Line: p.Line(b.Start), At: Span(b.Span)}
		for _, span := range b.Items {
			let.Items = append(let.Items, item(p, p.Item(span)))
		}
		all = append(all, let)
	}
	return all
}

// item returns what a reader may see of an item.
func item(p *page.Page, it page.Item) Item {
	out := Item{Line: p.Line(it.Start), At: Span(it.Span), Kind: it.Kind, Words: it.Words}
	switch it.Form {
	case page.Unreadable:
		out.Kind = p.Text[it.Start:it.End]
	case page.Declaration:
		out.Symbols = it.Head
	case page.Definition:
		if name, rest, ok := page.CutAtSign(it.Kind); ok {
			out.Symbols, out.Kind = strings.TrimSpace(name)+"$", "$"+rest
		}
	case page.Case:
		out.Kind = "case " + it.Name
	case page.Asks:
		out.Kind, out.Words, out.Hidden = "", "", true
	}
	if it.Hidden {
		out.Kind = ""
		if out.Hidden = out.Words == "" || out.Symbols == ""; out.Hidden {
			out.Symbols, out.Words = "", ""
		}
	}
	return out
}
