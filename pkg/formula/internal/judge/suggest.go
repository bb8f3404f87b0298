package judge

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// An Edit is a small change that makes a relation hold.
type Edit struct {
	Words       string
	Left, Right string
	// telling says that a relation this close to a true one was surely meant as a claim.
	telling bool
}

// A change puts text in place of some bytes of the page.
type change struct {
	start, end  int
	text, words string
	rank        int // the likelier changes are tried first
}

// The ranks. Those from dropping on could make almost anything true.
const (
	ofSign = iota
	ofNumber
	ofOrder
	ofPower
	ofFactor
	dropping
	ofLetter
)

const (
	maxChanges  = 500
	suggestWork = 4_000_000
)

// An editor lists the small changes to one side.
type editor struct {
	text    string
	letters []string // that might stand in another's place
	sizes   []string
	changes []change
}

func (e *editor) source(atoms ...tex.Atom) string {
	start, end := tex.List(atoms).Span()
	return e.text[start:end]
}

func (e *editor) quote(atoms ...tex.Atom) string {
	if text := Tidy(e.source(atoms...)); len(text) < 80 && strings.Count(text, `\left`) == strings.Count(text, `\right`) {
		return "$" + text + "$"
	}
	return "the part that starts " + "`" + strings.ToValidUTF8(Tidy(e.source(atoms...) + strings.Repeat(" .", 20))[:20], "") + "`"
}

func (e *editor) put(rank int, text, words string, atoms ...tex.Atom) {
	start, end := tex.List(atoms).Span()
	e.changes = append(e.changes, change{start, end, text, words, rank})
}

func isSign(a tex.Atom) bool { return a.Is("+") || a.Is("-") }

// list offers changes to a list. In a script, what is put in needs braces.
func (e *editor) list(list tex.List, script bool) {
	put := func(rank int, text, words string, atoms ...tex.Atom) {
		if script && len(list) == 1 {
			text = "{" + text + "}"
		}
		e.put(rank, text, words, atoms...)
	}
	terms, _ := list.Split("+", "-", ",")
	for _, term := range terms {
		if len(term) == 0 {
			continue
		}
		at := slices.IndexFunc(list, func(a tex.Atom) bool { return a.Start == term[0].Start })
		name, text := e.quote(term...), e.source(term...)
		switch {
		case at > 0 && list[at-1].Is("+"):
			put(ofSign, "-", "change the sign before "+name, list[at-1])
		case at == 1 && list[0].Is("-"):
			put(ofSign, "", "take away the minus before "+name, list[0])
		case at > 0 && list[at-1].Is("-"):
			put(ofSign, "+", "change the sign before "+name, list[at-1])
		default:
			put(ofNumber, "-"+text, "put a minus before "+name, term...)
		}
		for _, factor := range append([]string{"2", `\frac12`}, e.sizes...) {
			joint := " "
			if term[0].Kind == tex.Number {
				joint = ` \cdot `
			}
			put(ofFactor, factor+joint+text, "multiply "+name+" by $"+factor+"$", term...)
		}
		if at > 0 && isSign(list[at-1]) && len(terms) > 1 {
			put(dropping, "", "leave out "+name, list[at-1:at+len(term)]...)
		}
	}
	if len(terms) == 2 && list.Index(",") > 0 && len(terms[1]) > 0 {
		put(ofOrder, e.source(terms[1]...)+", "+e.source(terms[0]...), "swap "+e.quote(terms[0]...)+" and "+e.quote(terms[1]...), list...)
	}
	for i, a := range list {
		e.atom(a, len(list) > 1, put)
		if i > 0 && isFactor(a) && isFactor(list[i-1]) {
			put(ofOrder, e.source(a)+" "+e.source(list[i-1]), "swap "+e.quote(list[i-1])+" and "+e.quote(a), list[i-1], a)
		}
		if a.Is("/") && i > 0 && i+1 < len(list) {
			put(ofOrder, e.source(list[i+1])+"/"+e.source(list[i-1]), "turn "+e.quote(list[i-1:i+2]...)+" upside down", list[i-1:i+2]...)
		}
		for _, part := range a.Parts() {
			if len(part) == 1 && part[0].Start >= a.Core && (part[0].Text == "T" || part[0].Is("⊤")) {
				continue
			}
			if len(part) > 0 && part[0].Start >= a.Core && (a.Is("∑") || a.Is("∏") || len(a.Sub) > 0 && part[0].Start == a.Sub[0].Start && a.Named()) {
				e.indices(part)
				continue
			}
			braced := len(part) > 0 && part[0].Start > 0 && strings.HasSuffix(strings.TrimSpace(e.text[max(0, part[0].Start-4):part[0].Start]), "{")
			e.list(part, a.Kind != tex.Group && !braced || len(a.Sup) > 0 && len(part) > 0 && part[0].Start >= a.Core && !braced)
		}
	}
}

// indices offers changes to a subscript or to the limits of a sum, where a sign or a factor would be no mend.
func (e *editor) indices(list tex.List) {
	all := e.changes
	e.changes = nil
	e.list(list, true)
	e.changes = append(all, slices.DeleteFunc(e.changes, func(c change) bool {
		return c.rank == ofFactor || c.rank == ofPower || c.rank == ofSign && c.end-c.start != 1 || strings.HasPrefix(c.words, "put a minus")
	})...)
}

func isFactor(a tex.Atom) bool {
	return a.Kind == tex.Letter || a.Kind == tex.Group || a.Kind == tex.Table
}

func (e *editor) atom(a tex.Atom, hasNeighbours bool, put func(int, string, string, ...tex.Atom)) {
	if a.Core < a.Start || a.Core > a.End {
		return
	}
	text, name, core := e.source(a), e.quote(a), a.Stripped()
	switch a.Kind {
	case tex.Number:
		n, err := strconv.Atoi(a.Text)
		if err != nil || n > 1000 {
			break
		}
		for _, other := range slices.Compact([]int{n + 1, 2 * n, n - 1, n / 2}) {
			if other > 0 {
				put(ofNumber, strconv.Itoa(other), "write $"+strconv.Itoa(other)+"$ for $"+a.Text+"$"+e.beside(a), core)
			}
		}
		for _, size := range e.sizes {
			put(ofFactor, size+" ", "write $"+size+"$ for $"+a.Text+"$"+e.beside(a), core)
		}
	case tex.Frac:
		if len(a.Body) > 0 && len(a.Second) > 0 {
			put(ofOrder, `\frac{`+e.source(a.Second...)+"}{"+e.source(a.Body...)+"}", "turn "+name+" upside down", core)
			// The last factors alone may be the wrong way up, as the proposals are in π(y)q(x,y) / π(x)q(y,x).
			for k := 1; k <= 3 && k < min(len(a.Body), len(a.Second)) && a.Body.Index("+", "-") < 0 && a.Second.Index("+", "-") < 0; k++ {
				i, j := len(a.Body)-k, len(a.Second)-k
				put(ofOrder, `\frac{`+e.source(a.Body[:i]...)+" "+e.source(a.Second[j:]...)+"}{"+e.source(a.Second[:j]...)+" "+e.source(a.Body[i:]...)+"}",
					"swap "+e.quote(a.Body[i:]...)+" and "+e.quote(a.Second[j:]...), core)
			}
		}
	case tex.Root:
		if len(a.Body) > 0 {
			put(ofPower, "("+e.source(a.Body...)+")", "take no root in "+name, core)
		}
	case tex.Letter:
		for _, other := range e.letters {
			if other != e.source(core) {
				put(ofLetter, " "+other+" ", "write $"+other+"$ for "+e.quote(core)+e.beside(a), core)
			}
		}
	}
	if hasNeighbours && (isFactor(a) && a.Body.Index(",") < 0 || a.Kind == tex.Number || a.Kind == tex.Frac) { // arguments are no factor
		rank := dropping
		if !a.Body.Has(tex.Atom.Named) && !a.Second.Has(tex.Atom.Named) && !a.Named() {
			rank = ofNumber
		}
		put(rank, " ", "leave out the factor "+name+e.beside(a), a)
	}
	switch {
	case !isFactor(a):
	case a.Sup == nil && a.Primes == 0:
		put(ofPower, text+`^\top `, "transpose "+name+e.beside(a), a)
		put(ofPower, text+"^{-1}", "invert "+name+e.beside(a), a)
		put(ofPower, text+"^2 ", "square "+name+e.beside(a), a)
	case a.Sup != nil:
		bare := e.source(core)
		if a.Sub != nil {
			bare += "_{" + e.source(a.Sub...) + "}"
		}
		put(ofPower, bare+" ", "write $"+Tidy(bare)+"$ for "+name, a)
	}
}

// beside says where a short atom stands, by what comes before it.
func (e *editor) beside(a tex.Atom) string {
	line := e.text[max(0, a.Start-14):min(len(e.text), a.End+6)]
	if a.End-a.Start > 14 {
		return ""
	}
	return " in `…" + strings.Join(strings.Fields(strings.ToValidUTF8(strings.NewReplacer("$", " ", "`", " ").Replace(line), "")), " ") + "…`"
}

// changes lists the small changes to a side, the likeliest first.
func (c *chain) changes(t *trial, side tex.List) []change {
	e := &editor{text: t.text}
	for _, s := range t.setting().sizes {
		e.sizes = append(e.sizes, s.Name)
	}
	count := 0
	slices.Concat(t.right, t.left).Walk(func(a *tex.Atom) {
		if count++; a.Kind == tex.Letter && a.Start <= a.Core && a.Text != "T" && a.Text != "d" {
			if text := e.source(a.Stripped()); len(e.letters) < 8 && !slices.Contains(e.letters, text) && strings.Count(text, "{") == strings.Count(text, "}") {
				e.letters = append(e.letters, text)
			}
		}
	})
	if count > 600 {
		return nil
	}
	e.list(side, false)
	if side.Index("+", "-") >= 0 {
		e.put(ofSign, `-\left(`+e.source(side...)+`\right)`, "change the sign of the whole side", side...)
		e.put(ofFactor, `2\left(`+e.source(side...)+`\right)`, "double the whole side", side...)
		e.put(ofFactor, `\frac12\left(`+e.source(side...)+`\right)`, "halve the whole side", side...)
	}
	if t.status == misshapen { // no sign and no factor mends a shape
		e.changes = slices.DeleteFunc(e.changes, func(c change) bool { return c.rank == ofSign || c.rank == ofNumber || c.rank == ofFactor })
	}
	slices.SortStableFunc(e.changes, func(a, b change) int { return a.rank - b.rank })
	return e.changes[:min(len(e.changes), maxChanges)]
}

// suggest looks for a small edit that makes a false claim true. It returns the
// trial that the edit mends too, since that shows the situation that was meant.
func (c *chain) suggest(general *trial, rec record) (*Edit, *trial) {
	work := c.allowance(suggestWork)
	trials := rec.trials[:min(len(rec.trials), 4)]
	if rec.premise != nil {
		trials = []*trial{rec.premise}
	}
	left, right := spanOf(general.left), spanOf(general.right)
	sides := [2]string{general.text[left.Start:left.End], general.text[right.Start:right.End]}
	attempt := func(edited [2]string, sign string, ch change) (*Edit, *trial) {
		for _, t := range trials {
			if u := mends(t, edited, sign, work); u != nil {
				emptied := u.vanishes && !u.l.IsConst(0) && !u.r.IsConst(0) // 0 = 0 is near to anything
				telling := ch.rank < dropping && !emptied || (ch.rank > dropping || c.st.doubt().Why == "") && !u.vanishes && len(u.l.Uses) > 0 && len(u.r.Uses) > 0 && u.l.Size+u.r.Size > 12
				return &Edit{Words: ch.words, Left: Tidy(edited[0]), Right: Tidy(edited[1]), telling: telling}, t
			}
		}
		return nil, nil
	}
	if isOrder(general.sign) {
		turned := strings.NewReplacer("<", ">", ">", "<", "≤", "≥", "≥", "≤").Replace(general.sign)
		if edit, t := attempt([2]string{sides[1], sides[0]}, general.sign, change{words: "write " + turned + " for " + general.sign}); edit != nil {
			return edit, t
		}
		return nil, nil // too many edits make an inequality true
	}
	for words, edited := range exchanges(general) {
		if edit, t := attempt(edited, general.sign, change{words: words, rank: ofOrder}); edit != nil {
			return edit, t
		}
	}
	for k, side := range [...]tex.List{general.right, general.left} {
		span := spanOf(side)
		for _, ch := range c.changes(general, side) {
			if *work <= 0 || k == 1 && !c.first() {
				return nil, nil
			}
			if ch.start < span.Start || ch.end > span.End || ch.start > ch.end {
				continue
			}
			edited := sides
			edited[1-k] = general.text[span.Start:ch.start] + ch.text + general.text[ch.end:span.End]
			if edit, t := attempt(edited, general.sign, ch); edit != nil {
				return edit, t
			}
		}
	}
	return nil, nil
}

// exchanges yields the sides with the arguments of a function on the wrong side of a balance changed over, and the words for that.
func exchanges(t *trial) iter.Seq2[string, [2]string] {
	return func(yield func(string, [2]string) bool) {
		e, l, r := &editor{text: t.text}, t.left, t.right
		if len(l) != len(r) || len(l) < 4 || len(l) > 12 {
			return
		}
		with := func(side tex.List, i int, other tex.Atom) string {
			span := spanOf(side)
			return t.text[span.Start:side[i].Start] + e.source(other) + t.text[side[i].End:span.End]
		}
		for i := 1; i < len(l); i++ {
			if l[i].Bracketed() && r[i].Bracketed() && l[i-1].Named() && l[i-1].Key() == r[i-1].Key() && l[i].Key() != r[i].Key() {
				edited := [2]string{with(l, i, r[i]), with(r, i, l[i])}
				if Tidy(edited[0]) != Tidy(edited[1]) && !yield("swap "+e.quote(l[i-1:i+1]...)+" and "+e.quote(r[i-1:i+1]...), edited) {
					return
				}
			}
		}
	}
}

// mends returns the trial of edited sides, if they agree where those of t did not.
func mends(t *trial, sides [2]string, sign string, work *int) *trial {
	text := sides[0] + "\n" + sides[1]
	reader := t.scope.Reader.Fork()
	*work -= 10 * len(text)
	left, err := reader.List(text, 0, len(sides[0]))
	if err != nil {
		return nil
	}
	right, err := reader.List(text, len(sides[0])+1, len(text))
	if err != nil || left.Key() == right.Key() && (left.Key() == t.left.Key() || len(left) < 3) && len(left.Key()) < 12 {
		return nil
	}
	cl := claim{scope: t.scope, text: text, left: left, right: right, sign: sign, variable: t.variable, work: work}
	// The places of the sites have moved, so only the choices that are made once carry over.
	reading := &expr.Reading{Taken: t.reading.Taken}
	u := cl.read(reading, t.situation)
	if u.status == unreadable || len(u.indices()) > len(t.indices()) {
		return nil
	}
	u.hasty = true
	at := t.witness.Instance
	if t.status != differs {
		at = eval.Instance{Number: 1}
	}
	if result, _ := u.instance(u.setting(), at); result != agrees {
		return nil
	}
	if u.run(); u.status != agrees || u.doubt.Why != "" && u.doubt != t.doubt || u.vanishes && !u.l.IsConst(0) && !u.r.IsConst(0) && t.name != "" {
		return nil
	}
	return u
}
