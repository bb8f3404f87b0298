package page

import (
	"regexp"
	"slices"
	"strings"
)

type scanner struct {
	src    string
	out    []byte // src, with blanks for what is neither prose nor mathematics
	tex    bool
	blocks []Block
	found  map[string]int // where each closer was last found, so that no stretch is searched twice

	inList, afterText bool // of the Markdown lines so far
	quoted            bool // the line in hand starts with >
}

func (s *scanner) scan() {
	for i := 0; i < len(s.src); {
		if i == 0 || s.src[i-1] == '\n' {
			if next := s.wholeLines(i); next > i {
				i = next
				continue
			}
		}
		i = s.step(i)
	}
}

// line returns the line that starts at i, with its ending.
func (s *scanner) line(i int) string {
	if n := strings.IndexByte(s.src[i:], '\n'); n >= 0 {
		return s.src[i : i+n+1]
	}
	return s.src[i:]
}

// index returns the first place at or after from that holds closer, or -1.
func (s *scanner) index(closer string, from int) int {
	if at, ok := s.found[closer]; ok && (at < 0 || at >= from) {
		return at
	}
	at := strings.Index(s.src[from:], closer)
	if at >= 0 {
		at += from
	}
	s.found[closer] = at
	return at
}

func (s *scanner) blank(from, to int) int {
	for i := from; i < to; i++ {
		if s.out[i] != '\n' {
			s.out[i] = ' '
		}
	}
	return to
}

// blankThrough blanks from i to the end of closer. Without one it skips the opener.
func (s *scanner) blankThrough(i int, opener, closer string) int {
	if end := s.index(closer, i+len(opener)); end >= 0 {
		return s.blank(i, end+len(closer))
	}
	return i + len(opener)
}

var letFence = regexp.MustCompile(`^:::+\s*(let|\{\s*\.let\s*\})\s*$`)

// bare returns a line without what may stand before a fence or an item.
func (s *scanner) bare(line string) string {
	if s.tex {
		return strings.TrimLeft(line, "\ufeff \t%")
	}
	return strings.TrimLeft(line, "\ufeff \t>")
}

// wholeLines takes a let block or a block of code that starts at i, and returns its end.
func (s *scanner) wholeLines(i int) int {
	line := s.line(i)
	bare := s.bare(line)
	if strings.HasPrefix(bare, ":::") && letFence.MatchString(bare) {
		return s.let(i)
	}
	if s.tex {
		return i
	}
	s.quoted = strings.HasPrefix(strings.TrimLeft(line, " "), ">")
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	switch fence := fenceOf(bare); {
	case strings.TrimSpace(line) == "":
		s.afterText = false
	case fence != "":
		end := i + len(line)
		for end < len(s.src) {
			next := s.line(end)
			end += len(next)
			if strings.HasPrefix(fenceOf(s.bare(next)), fence) {
				break
			}
		}
		s.afterText = false
		return s.blank(i, end)
	case indented && !s.afterText && !s.inList:
		return s.blank(i, i+len(line))
	default:
		s.inList = bullet.MatchString(line) && line[0] != '#' || s.inList && (s.afterText || line[0] == ' ' || indented)
		s.afterText = true
	}
	return i
}

// fenceOf returns the backticks or tildes with which a line fences code.
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

func (s *scanner) let(start int) int {
	b := Block{Kind: Let}
	i := start + len(s.line(start))
	for i < len(s.src) && !b.Closed {
		line := s.line(i)
		bare := s.bare(line)
		words := strings.TrimSpace(bare)
		at := i + len(line) - len(bare)
		isItem := len(words) > 1 && strings.ContainsRune("-*+", rune(words[0])) && (words[1] == ' ' || words[1] == '$')
		afterBlank := len(b.Items) > 0 && strings.Count(s.src[b.Items[len(b.Items)-1].End:i], "\n") > 1
		if words != "" && !isItem && strings.Trim(words, ":") != "" && (afterBlank || strings.HasPrefix(words, ":::")) {
			break // the closing fence was forgotten
		}
		s.blank(i, at)
		switch {
		case words == "":
		case strings.Trim(words, ":") == "":
			b.Closed = true
		case isItem:
			b.Items = append(b.Items, Span{at + len(words) - len(strings.TrimSpace(words[1:])), at + len(words)})
		case len(b.Items) == 0 || strings.HasPrefix(words, "$") && at == i:
			b.Items = append(b.Items, Span{at, at + len(words)})
		default:
			b.Items[len(b.Items)-1].End = at + len(words)
		}
		i += len(line)
	}
	b.Span = Span{start, start + len(strings.TrimRight(s.src[start:i], "\r\n"))}
	s.blocks = append(s.blocks, b)
	s.afterText, s.inList = false, false
	return i
}

var (
	displays  = []string{"equation", "align", "alignat", "flalign", "eqnarray", "gather", "multline", "displaymath", "aligned", "gathered", "split", "dmath", "math"}
	verbatims = []string{"verbatim", "Verbatim", "lstlisting", "minted", "comment", "tikzpicture"}
	begin     = regexp.MustCompile(`^\\begin\{([A-Za-z]{1,20})\*?\}`)
	macro     = regexp.MustCompile(`^\\((re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter|def)\b`)
)

// step takes whatever starts at i, and returns its end.
func (s *scanner) step(i int) int {
	rest := s.src[i:]
	switch c := rest[0]; {
	case c == '$':
		return s.dollars(i)
	case c == '\\':
		return s.backslash(i)
	case s.tex && c == '%':
		return s.blank(i, i+len(s.line(i)))
	case s.tex:
	case c == '`':
		ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		if end := s.index(ticks, i+len(ticks)); end >= 0 && !s.blankLineIn(i, end) {
			return s.blank(i, end+len(ticks))
		}
		return i + len(ticks)
	case c == '<':
		for _, tag := range [][2]string{{"<!--", "-->"}, {"<pre", "</pre>"}, {"<code", "</code>"}} {
			if strings.HasPrefix(rest, tag[0]) {
				return s.blankThrough(i, tag[0], tag[1])
			}
		}
	}
	return i + 1
}

func (s *scanner) blankLineIn(from, to int) bool {
	for _, blank := range []string{"\n\n", "\n\r\n"} {
		if at := s.index(blank, from); at >= 0 && at < to {
			return true
		}
	}
	return false
}

func (s *scanner) backslash(i int) int {
	rest := s.src[i:]
	for _, pair := range [][2]string{{`\\(`, `\\)`}, {`\\[`, `\\]`}, {`\(`, `\)`}, {`\[`, `\]`}} {
		opener, closer := pair[0], pair[1]
		if !strings.HasPrefix(rest, opener) || s.tex && len(opener) == 3 {
			continue
		}
		if end := s.index(closer, i+len(opener)); end >= 0 && !s.blankLineIn(i, end) {
			return s.formula(i, end+len(closer), len(opener), strings.HasSuffix(opener, "["))
		}
	}
	head := rest[:min(len(rest), 40)]
	if m := begin.FindStringSubmatch(head); m != nil {
		closer := `\end` + strings.TrimPrefix(m[0], `\begin`)
		switch {
		case slices.Contains(verbatims, m[1]):
			return s.blankThrough(i, m[0], closer)
		case slices.Contains(displays, m[1]):
			if end := s.index(closer, i); end >= 0 {
				return s.formula(i, end+len(closer), 0, m[1] != "math")
			}
			return s.unclosed(i, len(m[0]))
		}
	}
	switch {
	case macro.MatchString(head):
		end := i + macroLength(rest)
		s.blocks = append(s.blocks, Block{Kind: Macro, Span: Span{i, end}, Body: Span{i, end}})
		return end
	case s.tex && strings.HasPrefix(rest, `\verb`) && len(rest) > 6 && strings.ContainsRune("|+!/=", rune(rest[5])):
		return s.blankThrough(i, rest[:6], rest[5:6])
	case s.tex && strings.HasPrefix(rest, `\iffalse`):
		return s.blankThrough(i, `\iffalse`, `\fi`)
	case s.tex && strings.HasPrefix(rest, `\end{document}`):
		return s.blank(i, len(s.src))
	}
	return min(i+2, len(s.src))
}

// macroLength measures the definition with which text starts: its groups in
// braces, as far as the end of the line.
func macroLength(text string) int {
	depth, end := 0, 0
	for i := 1; i < min(len(text), 10*nearby); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth <= 0 {
				end = i + 1
			}
		case '\n', '$', '%':
			if depth <= 0 || strings.HasPrefix(text[i:], "\n\n") || strings.HasPrefix(text[i:], "\n\r\n") {
				return max(end, 1)
			}
		}
	}
	return max(end, 1)
}

func (s *scanner) dollars(i int) int {
	if strings.HasPrefix(s.src[i:], "$$") {
		end := s.index("$$", i+2)
		if end < 0 || s.blankLineIn(i, end) && !standsAlone(s.src[i+2:end]) {
			return s.unclosed(i, 2)
		}
		return s.formula(i, end+2, 2, true)
	}
	// A dollar inside braces belongs to a \text, unless the braces never close.
	first, end, depth := -1, -1, 0
	for j := i + 1; j < len(s.src) && end < 0 && (first < 0 || j < first+nearby); j++ {
		switch s.src[j] {
		case '\\':
			j++
		case '{':
			depth++
		case '}':
			depth--
		case '$':
			if first < 0 {
				first = j
			}
			if depth <= 0 {
				end = j
			}
		}
	}
	if end < 0 || !strings.Contains(s.src[i:first], `\text`) && !strings.Contains(s.src[i:first], `\mbox`) {
		end = first
	}
	if end < 0 || s.blankLineIn(i, end) || !s.tex && isDigit(s.src[i+1]) && end+1 < len(s.src) && isDigit(s.src[end+1]) {
		return i + 1 // a lone dollar, or prices
	}
	return s.formula(i, end+1, 1, false)
}

// standsAlone reports whether a body with a blank line in it is still one formula.
func standsAlone(body string) bool {
	words := strings.TrimSpace(body)
	return strings.Contains(words, `\end{`) && !strings.Contains(words, "$") || !strings.Contains(words, "\n")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) unclosed(i, width int) int {
	s.blocks = append(s.blocks, Block{Kind: Unclosed, Span: Span{i, i + width}})
	return i + width
}

// formula records the formula from start to end, whose delimiters are each width long.
func (s *scanner) formula(start, end, width int, display bool) int {
	for i := start; s.quoted && i < end; i++ {
		if s.src[i] == '\n' {
			line := s.src[i+1 : end]
			s.blank(i+1, end-len(strings.TrimLeft(line, " >")))
		}
	}
	s.blocks = append(s.blocks, Block{Kind: Formula, Span: Span{start, end}, Body: Span{start + width, end - width}, Display: display})
	return end
}
