package answer

import (
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/decls"
)

// The most Go that is read from one cell and from one notebook.
const (
	MaxCellCode     = 256 << 10
	MaxNotebookCode = 2 << 20
)

const (
	maxCheckCell = 300 // bytes
	maxTooLong   = 5   // cells that are flagged
)

// A cell is the Go of one of the student's cells, or of one of the course's.
type cell struct {
	decls.Cell
	Number int // its place in the notebook, from 1; 0 for the course's
	Role   string
	Prose  bool // it is a Markdown or raw cell

	decls.Source `json:"-"` // of its declarations
	main         decls.Source
}

func newCell(source string) *cell { return (&cell{Cell: decls.ReadCell(source)}).split() }

// split finds the cell's declarations.
func (c *cell) split() *cell {
	if c.Source = decls.Split(c.Declarations); c.declares() {
		c.main = decls.Split(c.Main)
	}
	return c
}

// declares reports whether the cell could leave anything in the kernel.
func (c *cell) declares() bool { return len(c.Decls)+len(c.Imports) > 0 }

// looksLikeGo matches text that has a line which opens a declaration.
var looksLikeGo = regexp.MustCompile(`(?m)^\s*func |^(type|var|const|import) `)

// readCells returns the code cells of nb, and the text cells that look like Go and are not to be ignored.
func readCells(nb *notebook.Notebook, ignore func(notebook.Cell) bool) (cells []*cell, flags Flags) {
	room := MaxNotebookCode
	for i, from := range nb.Cells {
		source, prose := string(from.Source), from.Type != notebook.Code
		if prose {
			if !looksLikeGo.MatchString(source) || ignore(from) {
				continue
			}
			source = unfenced(source)
		}
		c := &cell{Cell: decls.ReadCell(source), Number: i + 1, Role: from.Role(), Prose: prose}
		limit := min(room, MaxCellCode)
		if len(c.Declarations)+len(c.Main) > limit || len(c.Main) > maxCheckCell && strings.TrimSpace(c.Declarations) == "" {
			c.Main = "" // it would leave nothing in the kernel
		}
		size := len(c.Declarations) + len(c.Main)
		if size > limit {
			if len(flags) < maxTooLong {
				flags.add(Flag{Kind: TooLong, Cell: c.Number})
			}
			continue
		}
		room, cells = room-size, append(cells, c.split())
	}
	return cells, flags
}

// unfenced empties each line outside the fences of a text cell that has any.
func unfenced(text string) string {
	const fence = "```"
	if !strings.Contains(text, fence) {
		return text
	}
	lines, inside := strings.Split(text, "\n"), false
	for i, line := range lines {
		if strings.HasPrefix(line, fence) {
			inside = !inside
		} else if inside {
			continue
		}
		lines[i] = ""
	}
	return strings.Join(lines, "\n")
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

// identifiers returns the distinct identifiers in src.
func identifiers(src string) []string {
	var all []string
	scan(src, func(_ int, tok token.Token, text string) {
		if tok == token.IDENT {
			all = append(all, text)
		}
	})
	slices.Sort(all)
	return slices.Compact(all)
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

// onOneProcessor replaces the functions with which code could take more processors, and so race with itself.
// Each stand-in names the package as the code does, so that its import is still used.
func onOneProcessor(src string) string {
	standIns := map[string]string{"GOMAXPROCS": "(func(int) int { _ = %sGC; return 1 })", "SetDefaultGOMAXPROCS": "(func() { _ = %sGC })"}
	var out strings.Builder
	done, start, qualifier, last := 0, 0, "", token.ILLEGAL
	scan(src, func(offset int, tok token.Token, text string) {
		if tok == token.COMMENT {
			return
		}
		if last != token.PERIOD && tok != token.PERIOD {
			start, qualifier = offset, ""
		}
		if standIn := standIns[text]; tok == token.IDENT && standIn != "" {
			out.WriteString(src[done:max(done, start)] + fmt.Sprintf(standIn, qualifier))
			done = offset + len(text)
		} else if tok == token.IDENT {
			qualifier = text + "."
		}
		last = tok
	})
	return out.String() + src[done:]
}
