package answer

import (
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

var (
	cellMagic = regexp.MustCompile(`^\s*%%\w`)
	mainMagic = regexp.MustCompile(`^(%%(\s|$)|%main)`)
	// looksLikeGo matches text that has a line which opens a declaration.
	looksLikeGo = regexp.MustCompile(`(?m)^(func|type|var|const|import) `)
)

// declarations returns the part of a cell that declares things. The kernel's
// commands are blanked, so that each line keeps its number.
func declarations(c notebook.Cell) string {
	src := string(c.Source)
	if cellMagic.MatchString(src) {
		return ""
	}
	var (
		kept      strings.Builder
		continued bool // the last line was a command that ended in a backslash
	)
	// In a text cell with fences, only what they enclose is Go.
	hasFences := c.Type != notebook.Code && strings.Contains(src, "```")
	prose := hasFences
	for line := range strings.Lines(src) {
		line = strings.TrimRight(line, "\r\n")
		command := strings.TrimPrefix(line, "//gonb:")
		switch {
		case hasFences && strings.HasPrefix(line, "```"):
			prose = !prose
		case prose:
		case mainMagic.MatchString(command):
			return kept.String()
		case continued || strings.HasPrefix(command, "%") || strings.HasPrefix(command, "!"):
			continued = strings.HasSuffix(command, `\`)
		default:
			kept.WriteString(line)
		}
		kept.WriteByte('\n')
	}
	return kept.String()
}

// scan calls f for each token of src, comments included.
func scan(src string, f func(offset int, tok token.Token, text string)) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, []byte(src), nil, scanner.ScanComments)
	for {
		pos, tok, text := s.Scan()
		if tok == token.EOF {
			return
		}
		if text == "" {
			text = tok.String()
		}
		f(file.Offset(pos), tok, text)
	}
}

// tokens returns src without its comments and layout.
func tokens(src string) []string {
	var all []string
	scan(src, func(_ int, tok token.Token, text string) {
		if tok != token.COMMENT && tok != token.SEMICOLON {
			all = append(all, text)
		}
	})
	return all
}

var stubBody = tokens(`{ panic("` + check.Stub + `") }`)

// untouched reports whether a function is the starter, or nothing but a stub.
func untouched(src, starter string) bool {
	t := tokens(src)
	body := slices.Index(t, "{")
	return slices.Equal(t, tokens(starter)) || body >= 0 && slices.Equal(t[body:], stubBody)
}

// withoutDirectives spoils any comment that the compiler would obey.
func withoutDirectives(src string) string {
	out := []byte(src)
	scan(src, func(offset int, tok token.Token, text string) {
		if tok == token.COMMENT && (strings.HasPrefix(text[2:], "go:") || strings.HasPrefix(text[2:], "line ")) {
			out[offset+2] = ' '
		}
	})
	return string(out)
}
