package tex

import "slices"

// pairSized settles what each \left and \right with a dot or a bar is. A dot is
// no bracket, so that a bracket may close on a later row.
func pairSized(list List) List {
	var open []int
	drop := map[int]bool{}
	for i := range list {
		b := &list[i]
		switch {
		case !b.sized:
		case b.Kind == opening:
			open = append(open, i)
		case b.Kind == closing && len(open) > 0:
			k := open[len(open)-1]
			open = open[:len(open)-1]
			switch a := &list[k]; {
			case a.Text == "." && b.Text == "|" && b.Sub != nil: // evaluated at
			case a.Text == "{" && b.Text == "." && i == k+2 && list[k+1].Kind == Table:
				list[k+1].Text, list[k+1].Start, list[k+1].End = "cases", a.Start, b.End
				drop[k], drop[i] = true, true
			case a.Text == "." || b.Text == ".":
				for _, j := range [...]int{k, i} {
					if drop[j] = list[j].Text == "." && list[j].Bare(); list[j].Text == "|" || list[j].Text == "‖" {
						list[j].Kind = Op
					}
				}
			}
		}
	}
	if len(drop) == 0 {
		return list
	}
	var out List
	for i, a := range list {
		if !drop[i] {
			out = append(out, a)
		}
	}
	return out
}

// nest gathers what stands between brackets into groups.
func (p *parser) nest(list List) List {
	list = pairSized(list)
	out := make(List, 0, len(list))
	var open []int
	abandon := func() {
		for _, k := range open {
			out[k] = bad("a bracket is not closed", out[k].Start, out[k].End)
		}
		open = nil
	}
	for i, a := range list {
		switch {
		case a.Kind == opening:
			if open = append(open, len(out)); len(open)+p.depth > MaxDepth {
				p.tooDeep = true
				return nil
			}
		case a.Kind == closing && len(open) > 0:
			k := open[len(open)-1]
			open = open[:len(open)-1]
			a.Kind, a.Close, a.Text, a.Start, a.Spaced = Group, a.Text, out[k].Text, out[k].Start, out[k].Spaced
			a.Body, out = oneRow(slices.Clone(out[k+1:])), out[:k]
		case a.Kind == closing:
			a = bad("a bracket closes that was never opened", a.Start, a.End)
		case a.Kind == Rel && i > 0 && (list[i-1].Kind == tab || list[i-1].Kind == newRow):
			abandon()
		}
		out = append(out, a)
	}
	abandon()
	return out
}

// oneRow takes the marks of layout out of list.
func oneRow(list List) List {
	out, spaced := list[:0], false
	for _, a := range list {
		switch {
		case a.Kind >= tab:
			spaced = true
		case spaced && len(out) > 0 && repeated(out[len(out)-1], a):
		default:
			a.Spaced, spaced = a.Spaced || spaced, false
			out = append(out, a)
		}
	}
	return out
}

// repeated reports whether b, at the start of a row, only repeats the sign a that ended the row above.
func repeated(a, b Atom) bool {
	return a.Kind == b.Kind && a.Text == b.Text && (a.Kind == Rel || a.Is("·") || a.Is("×") || a.Is("+"))
}

// Bars gathers what stands between plain bars into groups. The bars that are
// left mean "given" or "evaluated at". A bar after an operand closes, if it can;
// with nested set it opens where enough bars remain, as in |2|x| - 1|. The
// second result says whether that made a difference.
func Bars(list List, nested bool) (out List, ambiguous bool) {
	if list.Index("|", "‖") < 0 {
		return list, false
	}
	remaining := map[string]int{}
	for _, a := range list {
		if a.Is("|") && !evaluatedAt(a) || a.Is("‖") {
			remaining[a.Text]++
		}
	}
	var open []int
	for i, a := range list {
		if !a.Is("|") && !a.Is("‖") || a.Is("|") && evaluatedAt(a) {
			out = append(out, a)
			continue
		}
		remaining[a.Text]--
		afterOperand := len(out) > 0 && endsOperand(out[len(out)-1])
		beforeOperand := a.Bare() && i+1 < len(list) && list[i+1].Kind != Op && list[i+1].Kind != Rel
		closes := len(open) > 0 && out[open[len(open)-1]].Text == a.Text && afterOperand
		if closes && beforeOperand && remaining[a.Text] > len(open) {
			ambiguous, closes = true, !nested
		}
		doubled := i+1 < len(list) && list[i+1].Is("|") && remaining[a.Text] == 1 && len(open) == 0 && afterOperand
		switch {
		case closes:
			k := open[len(open)-1]
			open = open[:len(open)-1]
			a.Kind, a.Close, a.Start, a.Spaced, a.Body = Group, a.Text, out[k].Start, out[k].Spaced, slices.Clone(out[k+1:])
			if b := a.Body[0]; len(a.Body) == 1 && b.Kind == Group && b.Text == "|" && b.Bare() {
				a.Text, a.Close, a.Body = "‖", "‖", b.Body
			}
			out = out[:k]
		case len(open) < MaxDepth && !doubled && remaining[a.Text] > 0 && (!afterOperand || len(open) > 0 || remaining[a.Text]%2 == 1):
			open = append(open, len(out))
		case len(out) > 0 && out[len(out)-1].Is("|") && a.Is("|"):
			out[len(out)-1].Text = "‖"
			continue
		}
		out = append(out, a)
	}
	return out, ambiguous
}

func evaluatedAt(bar Atom) bool {
	return bar.Sub.HasRelation() || bar.Sub != nil && bar.Sup != nil && bar.Sub.Key()+bar.Sup.Key() != "22" && bar.Sub.Key() != "F" ||
		bar.Sub.Has(func(a Atom) bool { return a.Kind == Prose })
}

func endsOperand(a Atom) bool {
	return a.Kind != Op && a.Kind != Rel || a.Is("!") || a.Is("∞")
}
