package tex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits on one formula.
const (
	MaxLength = 20_000 // bytes, and tokens once its macros are expanded
	MaxDepth  = 50     // of braces and brackets
)

var (
	errLong = fmt.Errorf("the formula is longer than the limit of %d characters", MaxLength)
	errDeep = fmt.Errorf("the formula is nested deeper than the limit of %d levels", MaxDepth)
	errLoop = errors.New("its macros expand past the limit of length")
)

// A token is a command, with its backslash, or one character.
type token struct {
	text       string
	start, end int
	spaced     bool
}

// A Comment is what follows a % in a formula.
type Comment struct {
	Start int
	Text  string
}

const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀⁿⁱ"
	raised       = "0123456789-+Tni"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙₜₓ"
	lowered      = "0123456789ijkmntx"
)

func lex(text string, start, end int) (tokens []token, comments []Comment) {
	spaced := false
	emit := func(s string, from, to int) {
		tokens = append(tokens, token{s, from, to, spaced})
		spaced = false
	}
	// script turns a run of raised or lowered characters into a script in braces.
	script := func(i int, mark, from, to string) int {
		emit(mark, i, i)
		emit("{", i, i)
		for i < end {
			r, size := utf8.DecodeRuneInString(text[i:end])
			k := slices.Index([]rune(from), r)
			if k < 0 {
				break
			}
			emit(to[k:k+1], i, i+size)
			i += size
		}
		emit("}", i, i)
		return i
	}
	for i := start; i < end; {
		r, size := utf8.DecodeRuneInString(text[i:end])
		next := i + size
		switch {
		case unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff':
			spaced = true
		case r == '%':
			line, _, _ := strings.Cut(text[next:end], "\n")
			comments = append(comments, Comment{i, strings.TrimSpace(line)})
			next += len(line)
		case r == '\\':
			for next < end && isLetter(text[next]) {
				next++
			}
			if next == i+1 && next < end {
				_, size := utf8.DecodeRuneInString(text[next:end])
				next += size
			}
			if strings.TrimSpace(text[i+1:next]) == "" {
				spaced = true
			} else {
				emit(text[i:next], i, next)
			}
		case r == '’' || r == '′':
			emit("'", i, next)
		case r == '√':
			emit(`\sqrt`, i, next)
		case r == '½':
			emit(`\frac`, i, next)
			emit("1", i, next)
			emit("2", i, next)
		case r >= 0x80 && strings.ContainsRune(superscripts, r):
			next = script(i, "^", superscripts, raised)
		case r >= 0x80 && strings.ContainsRune(subscripts, r):
			next = script(i, "_", subscripts, lowered)
		case '𝐀' <= r && r <= '𝒛': // bold, italic and bold italic Latin letters
			k := int(r - '𝐀')
			if k/52 != 1 {
				emit(`\mathbf`, i, next)
			}
			emit("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"[k%52:][:1], i, next)
		default:
			emit(text[i:next], i, next)
		}
		i = next
	}
	return tokens, comments
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// A macro is a command of the writer's own.
type macro struct {
	params   int
	optional []token // the default of the first parameter, if it has one
	body     []token
}

// Macros are the writer's own commands, by name.
type Macros map[string]macro

// An expander replaces macros by their bodies.
type expander struct {
	stack  []token // what is still to read, last first
	macros Macros
	define func(name string, m macro)
}

func (e *expander) peek(text string) bool {
	return len(e.stack) > 0 && e.stack[len(e.stack)-1].text == text
}

func (e *expander) pop() token {
	if len(e.stack) == 0 {
		return token{}
	}
	t := e.stack[len(e.stack)-1]
	e.stack = e.stack[:len(e.stack)-1]
	return t
}

// argument takes one token or one group between the brackets, and returns its end too.
func (e *expander) argument(open, close string) (tokens []token, end int) {
	t := e.pop()
	if t.text != open {
		return []token{t}, t.end
	}
	for depth := 1; len(e.stack) > 0; tokens = append(tokens, t) {
		switch t = e.pop(); t.text {
		case open:
			depth++
		case close:
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return tokens, t.end
}

func joined(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.text)
	}
	return b.String()
}

func (e *expander) definition(command string) {
	if e.peek("*") {
		e.pop()
	}
	name, _ := e.argument("{", "}")
	var m macro
	for e.peek("#") {
		e.pop()
		m.params, _ = strconv.Atoi(e.pop().text)
	}
	if e.peek("[") {
		count, _ := e.argument("[", "]")
		m.params, _ = strconv.Atoi(joined(count))
		m.params = min(m.params, 9)
	}
	if e.peek("[") {
		m.optional, _ = e.argument("[", "]")
		m.optional = append([]token{}, m.optional...)
	}
	m.body, _ = e.argument("{", "}")
	switch command {
	case `\DeclareMathOperator`:
		m.body = slices.Concat([]token{{text: `\operatorname`}, {text: "{"}}, m.body, []token{{text: "}"}})
	case `\DeclarePairedDelimiter`:
		closer, _ := e.argument("{", "}")
		m.params, m.body = 1, slices.Concat([]token{{text: `\left`}}, m.body, []token{{text: "#"}, {text: "1"}, {text: `\right`}}, closer)
	}
	e.define(joined(name), m)
}

// call pushes the body of m, with its arguments put in. The body's own tokens
// take the place of the whole call.
func (e *expander) call(t token, m macro) (pushed int) {
	if m.params > 0 && e.peek("*") {
		e.pop()
	}
	args := make([][]token, max(0, m.params))
	for i := range args {
		switch {
		case i > 0 || m.optional == nil:
			args[i], t.end = e.argument("{", "}")
		case e.peek("["):
			args[i], t.end = e.argument("[", "]")
		default:
			for _, d := range m.optional {
				args[i] = append(args[i], token{d.text, t.start, t.end, d.spaced})
			}
		}
	}
	var out []token
	for i := 0; i < len(m.body) && len(out) <= MaxLength; i++ {
		b := m.body[i]
		if b.text == "#" && i+1 < len(m.body) {
			if k, err := strconv.Atoi(m.body[i+1].text); err == nil && 1 <= k && k <= len(args) {
				out = append(out, args[k-1]...)
				i++
				continue
			}
		}
		out = append(out, token{b.text, t.start, t.end, b.spaced || i == 0})
	}
	if len(out) > 0 {
		out[0].start, out[len(out)-1].end = t.start, max(t.start, t.end)
	}
	slices.Reverse(out)
	e.stack = append(e.stack, out...)
	return len(out) + 1
}

func (e *expander) expand() ([]token, error) {
	out := make([]token, 0, len(e.stack))
	for work := 0; len(e.stack) > 0; {
		t := e.pop()
		switch m, own := e.macros[t.text]; {
		case own:
			if work += e.call(t, m); work > MaxLength {
				return nil, errLoop
			}
		case t.text == `\newcommand`, t.text == `\renewcommand`, t.text == `\providecommand`, t.text == `\def`,
			t.text == `\DeclareMathOperator`, t.text == `\DeclarePairedDelimiter`:
			e.definition(t.text)
		default:
			out = append(out, t)
		}
	}
	return out, nil
}
