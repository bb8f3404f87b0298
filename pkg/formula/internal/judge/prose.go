package judge

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/page"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A cue is what the word before a statement makes of it.
type cue uint8

const (
	claiming  cue = iota
	supposing     // if, for, take
	defining      // let, define
	adding        // with, where: a definition, a condition or a claim
)

// The words that bear on a statement. One that ends in * stands for all that start so.
const (
	supposingWords = `if iff suppos* assum* when whenever for unless until while provided given set setting take taking put putting
		substitut* plug* insert* at choos* pick* fix* solv* requir* need* want* case initiali* start* try otherwise else whether either under all every each any`
	definingWords   = `let define* defining write writing denote* call say introduc*`
	addingWords     = `with where here using wherein`
	concludingWords = `so hence thus therefore`
	fillerWords     = `that now also further first then we us the a again simply just have has is it to both`
	// A sentence with one of these may hold a condition that is only in words.
	conditionalWords = `if iff suppos* assum* when whenever unless provided set setting solv* condition* case* optim* minimum
		maximum stationary equilibrium symmetric independent iid uncorrelated zero orthogonal uniform constraint* special otherwise equat* under`
	// One with one of these may be showing what is false.
	disowningWords = `wrong* false* incorrect* mistake* erroneous* claim* would instead tempting contradict* naive* pretend* faulty bug* fail* cannot untrue never`
	exampleWords   = `example* e.g counterexample instance numerical*`
)

func listed(table, word string) bool {
	for entry := range strings.FieldsSeq(table) {
		if stem, open := strings.CutSuffix(entry, "*"); entry == word || open && strings.HasPrefix(word, stem) {
			return true
		}
	}
	return false
}

func anyListed(table string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return listed(table, w) })
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '.' })
	for i, w := range words {
		words[i] = strings.Trim(w, ".'")
	}
	return slices.DeleteFunc(words, func(w string) bool { return w == "" })
}

// sentenceEnds returns where each sentence in text ends.
func sentenceEnds(text string) (ends []int) {
	for i := range len(text) {
		if (text[i] == '.' || text[i] == '?' || text[i] == '!') && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\n' || text[i+1] == '\r') &&
			(i < 2 || text[i-2] != '.') {
			ends = append(ends, i+1)
		}
	}
	return ends
}

// opensSentence reports whether text starts with a capital, and not with a word that looks back, as "Where" does.
func opensSentence(text string) bool {
	opening, _ := utf8.DecodeRuneInString(strings.TrimSpace(text))
	return unicode.IsUpper(opening) && !anyListed("where here with for if when provided assuming", wordsOf(text)[:1])
}

// A wording is what the prose says of one statement.
type wording struct {
	paragraph, sentence int
	clause              int // a new one starts with "so"
	cue                 cue
	explaining          bool     // it is in a clause that starts with "where"
	inWords             bool     // its sentence has a condition that is not a formula
	before, after       []string // the words of its sentence
	nearby              []string // those of its paragraph so far
	previous            []string // those of the paragraph before, and of any between it and the last formula
	next                string   // the prose that follows, as it was written
}

// A prose follows the sentences of a page.
type prose struct {
	wording
	ended     bool // the last formula ended its sentence
	end       int  // of the last formula
	displayed bool // the last formula was
}

const maxWords = 60

func lastOf[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

func (p *prose) next(pg *page.Page, b *page.Block, s tex.Statement, first, last bool) wording {
	text := s.Lead
	if first {
		text = b.Before + " " + s.Lead
		p.nearby = lastOf(slices.Concat(p.nearby, wordsOf(b.Before)), 2*maxWords)
		ends := sentenceEnds(b.Before)
		if len(ends) > 0 {
			text = text[ends[len(ends)-1]:]
		}
		if b.Paragraph != p.paragraph {
			p.previous, p.nearby = p.nearby, wordsOf(b.Before)
			if between := pg.Text[min(p.end, b.Start):b.Start]; !strings.Contains(between, ":::") {
				p.previous = lastOf(slices.Concat(p.previous, wordsOf(between)), 2*maxWords)
			}
		}
		if len(ends) > 0 || b.Paragraph != p.paragraph || p.ended || p.displayed && opensSentence(b.Before) {
			p.sentence, p.before, p.cue, p.explaining, p.inWords = p.sentence+1, nil, claiming, false, false
		}
		p.end = b.End
		p.displayed = b.Display
		p.paragraph, p.ended = b.Paragraph, strings.HasSuffix(strings.TrimSpace(pg.Text[b.Body.Start:b.Body.End]), ".")
	}
	words := wordsOf(text)
	p.before = lastOf(slices.Concat(p.before, words), maxWords)
	if anyListed(concludingWords, words) {
		p.clause++
	}
	p.explaining = p.explaining || anyListed(addingWords, words)
	p.cue = cueOf(words, text, p.cue, s, b.Display && first)
	if i := slices.IndexFunc(words, func(w string) bool { return listed("if when whenever suppos* assum* provided unless", w) }); i >= 0 {
		// In "if $X$ is centred" the formula after the word is no relation. In "if we multiply" there is no condition.
		does := i+1 < len(words) && listed("we you i one", words[i+1]) && !anyListed("assume suppose have", words[i+1:])
		p.inWords = p.inWords || !does && (p.cue != supposing || len(s.Signs) == 0)
	}
	p.after, p.wording.next = nil, ""
	if last && !p.ended {
		after, _, _ := strings.Cut(b.After, "\n\n")
		if opening, _ := utf8.DecodeRuneInString(strings.TrimSpace(b.After)); strings.TrimSpace(after) == "" && b.Display && !unicode.IsUpper(opening) {
			after = b.After
		}
		if ends := sentenceEnds(after); len(ends) > 0 {
			after = after[:ends[0]]
		}
		p.after, p.wording.next = wordsOf(after), after
	}
	w := p.wording
	if len(words) == 0 && !b.Display && strings.HasPrefix(w.next, ":") { // $y = 1$: …
		w.cue = supposing
	}
	return w
}

// cueOf finds the cue in the words just before a statement. After "and", or a bare comma, it is the last one.
func cueOf(words []string, text string, last cue, s tex.Statement, startsDisplay bool) cue {
	if s.Implied {
		return claiming
	}
	if len(words) == 0 && (strings.Contains(text, ":") || startsDisplay) || len(words) == 0 && last == supposing && strings.Contains(text, ",") {
		return claiming
	}
	if len(words) == 0 || len(words) == 1 && (words[0] == "and" || words[0] == "or") {
		return last
	}
	if trimmed := strings.TrimSpace(text); strings.HasSuffix(trimmed, ",") {
		return claiming
	}
	for k, word := range slices.Backward(words) {
		switch {
		case listed(definingWords, word):
			return defining
		case listed(addingWords, word):
			return adding
		case word == "at" && anyListed("vanish* minimi* maximi* minimum maximum optimum zero attained achieved", lastOf(words[:k], 2)):
			return claiming
		case listed(supposingWords, word), word == "that" && k > 0 && words[k-1] == "such":
			return supposing
		case !listed(fillerWords, word) || word == "then" || word == "have" && !slices.Contains(words, "suppose"):
			if k > 0 && anyListed("define* denote*", lastOf(words[:k], 5)) && (word == "as" || word == "by") {
				return defining
			}
			return claiming
		}
	}
	return claiming
}

// doubt returns what in the wording stands in the way of a cross.
func (w wording) doubt() (d expr.Doubt) {
	negated := func(words []string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return w == "not" || strings.HasSuffix(w, "n't") })
	}
	soon := w.after[:min(len(w.after), 6)]
	// What comes before "so" is a reason: it may be a condition, but does not disown what follows.
	clause := w.before
	for i, word := range w.before {
		if listed(concludingWords, word) {
			clause = w.before[i+1:]
		}
	}
	switch {
	case anyListed(disowningWords, lastOf(clause, 12)) || anyListed(disowningWords, soon) || negated(lastOf(clause, 4)) || negated(soon[:min(len(soon), 3)]) && !anyListed("symmetric reversible uniform", soon):
		return expr.Doubt{Why: "the words round it may say so", Grave: true}
	case strings.HasSuffix(w.next, "?"):
		return expr.Doubt{Why: "it is a question", Grave: true}
	case w.inWords:
		return expr.Doubt{Why: "its sentence has a condition in words", Grave: len(clause) == len(w.before)}
	case anyListed("if iff when whenever provided unless only", soon[:min(len(soon), 2)]):
		return expr.Doubt{Why: "a condition follows it", Grave: true}
	case len(w.before) > 1 && w.before[0] == "for" && !listed("all any every each the", w.before[1]),
		namesSpecialCase(w.before), anyListed(conditionalWords, w.before) || anyListed("requir* need* want* must", clause) || anyListed("if when whenever provided unless for at under", soon):
		return expr.Doubt{Why: "its sentence may hold a condition"}
	}
	return d
}

// namesSpecialCase reports whether words speak of something such as "equal weights" or "the usual estimator".
func namesSpecialCase(words []string) bool {
	for i, word := range words {
		if listed("equal usual plain ordinary standard simple classical", word) && anyListed("weights estimat* average monte mc", words[i+1:min(len(words), i+3)]) {
			return true
		}
	}
	return false
}

// generalises reports whether the sentence says that its formula covers every case, and sets no condition of its own.
func (w wording) generalises() bool {
	words := " " + strings.Join(w.before, " ") + " "
	says := func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") }
	return slices.ContainsFunc([]string{"in general", "in all cases", "in every case", "in both cases", "in either case", "either way"}, says) &&
		!anyListed("if when whenever for provided suppos* assum* unless with where", slices.Concat(w.before, w.after))
}

// dropsConstant reports whether the sentence says that a constant is left out.
func (w wording) dropsConstant() bool {
	words := slices.Concat(w.before, w.after)
	return anyListed("constant* normalis* normaliz* prefactor* proportionality", words) && anyListed("up ignor* drop* omit* without", words)
}

// described deals with a lone symbol that the prose explains, as in "let e be the column of ones".
func (j *judge) described(st *statement) {
	if len(st.head) != 1 || st.head[0].Kind != tex.Letter {
		return
	}
	a, r := st.head[0], j.resolver(nil)
	// The words may run on past another formula, as in "the column of $N$ ones".
	clause := j.page.Text[st.block.End:min(len(j.page.Text), st.block.End+70)]
	if end := strings.IndexAny(clause, ".,;\n"); end >= 0 {
		clause = clause[:end]
	}
	clause, _, _ = strings.Cut(clause, " and ")
	words := wordsOf(clause)
	says := len(words) > 0 && listed("be is denote* for", words[0])
	nodes, err := r.Sides(st.head)
	fresh := err != nil || nodes[0].Root() == nil
	explained := (says || st.cue != claiming) && anyListed("the a an denote*", words[:min(len(words), 2)]) && !anyListed("of to in on", lastOf(st.before, 1))
	if explained && !fresh && nodes[0].Root().Usually {
		j.reword(nodes[0].Root(), words)
	}
	switch {
	case !says && (!slices.Equal(lastOf(st.before, 1), []string{"constant"}) || !fresh):
	case anyListed("ones", words) && fresh:
		r.AddValue(a, expr.New(expr.Ones))
	case anyListed("identity", words) && err != nil:
		r.AddValue(a, expr.New(expr.Identity))
	case (anyListed("constant", words) || !says) && (fresh || anyListed("a some", words[:min(len(words), 2)]) && !nodes[0].Root().Scalar()):
		r.AddConstant(a)
	}
}
