package course

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The kinds of block in a source file.
const (
	prose   = "prose"
	cell    = "cell"    // ```go cell [fails]
	given   = "given"   // ```go given ID
	answer  = "answer"  // ```go answer ID
	worked  = "worked"  // ```go worked, which only the solution shows
	right   = "right"   // ```go right ID
	wrong   = "wrong"   // ```go wrong ID DIAGNOSIS
	zero    = "zero"    // ```go zero ID DIAGNOSIS
	hint    = "hint"    // ::: hint
	written = "written" // ::: written ID
	scheme  = "scheme"  // ::: scheme

	let        = "let"        // ::: let
	derivation = "derivation" // ::: derivation
	declared   = "check"      // ::: check
	notation   = "notation"   // ::: notation, which only a release has: the table of a let block
)

var (
	// opening matches the line that opens a block. Spacing and letter case are free, so that no slip turns an answer into prose.
	opening = regexp.MustCompile("(?i)^\\s*(?:(```) *go +|(:::):* *)([^\\s:]\\S*)\\s*(\\S*)\\s*(.*?)\\s*$")
	// marker matches either end of the part of an answer that students write.
	marker = regexp.MustCompile(`(?i)//\W*(BEGIN|END)[ _-]*SOLUTION`)
)

// A block is a stretch of prose, a fenced cell or a ::: section.
type block struct {
	kind string
	id   string // the word after the kind
	rest string // the remainder of the opening line
	text string
	at   string // file:line, of the opening line

	file     string
	line     int       // of the text's first line
	withheld bool      // of a release's let block: it has lost something that could make a line true
	ties     string    // of a derivation: the Go that supplies some of its symbols
	question *Question // the question that it is part of, if any
}

// readText reads a file in UTF-8, or in the encoding that its byte order mark names.
func readText(files fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return text, err
}

// readSource reads a Markdown source, without its comments.
func readSource(files fs.FS, name string) (string, error) {
	text, err := readText(files, name)
	if err != nil {
		return "", err
	}
	return withoutComments(name, text)
}

// readBlocks splits a source file. Prose is also split at each heading of
// level 2 or 3, so that a notebook's sections fold. A missing file has no blocks.
func readBlocks(files fs.FS, name string) ([]block, error) {
	data, err := readSource(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var (
		blocks  []block
		current = block{kind: prose, at: name + ":1", file: name, line: 1}
		text    strings.Builder
		closer  string // the line that ends the current block
		fence   int    // the line that opened an ordinary fence, which is part of the text, or 0
		number  int
	)
	begin := func(kind, id, rest, end string) {
		if current.kind == let { // the checker reads its fences too
			current.text, current.line = "::: let\n"+text.String()+":::", current.line-1
		} else {
			current.text = strings.Trim(text.String(), "\n")
			current.line += len(text.String()) - len(strings.TrimLeft(text.String(), "\n"))
		}
		if current.kind != prose || strings.TrimSpace(current.text) != "" {
			blocks = append(blocks, current)
		}
		text.Reset()
		current, closer = block{kind: kind, id: id, rest: rest, at: fmt.Sprintf("%s:%d", name, number), file: name, line: number + 1}, end
	}
	for line := range strings.Lines(data) {
		number++
		line = strings.TrimRight(line, "\r\n")
		bare, opens := strings.TrimSpace(line), opening.FindStringSubmatch(line)
		if strings.Trim(bare, ":") == "" && len(bare) > 3 {
			bare = ":::"
		}
		switch {
		case !utf8.ValidString(line):
			return nil, fmt.Errorf("%s:%d: this line is not in UTF-8: save the file in that encoding", name, number)
		case closer != "" && bare == closer && fence == 0:
			begin(prose, "", "", "")
			continue
		case opens != nil && fence > 0 && opens[1] != "":
			return nil, fmt.Errorf("%s:%d: this fence is never closed before the block on line %d", name, fence, number)
		case opens != nil && fence == 0 && closer != "" && (closer == ":::" || opens[1] != ""):
			return nil, fmt.Errorf("%s: this block is never closed before the one on line %d: end it with %s", current.at, number, closer)
		case opens != nil && fence == 0 && closer == "":
			kind, known := strings.ToLower(opens[3]), []string{cell, given, answer, worked, right, wrong, zero}
			if opens[2] != "" {
				known = []string{hint, written, scheme, let, derivation, declared}
			}
			if !slices.Contains(known, kind) && (kind != notation || opens[2] == "") {
				return nil, fmt.Errorf("%s:%d: %q is not one of %v", name, number, kind, known)
			}
			begin(kind, opens[4], opens[5], opens[1]+opens[2])
			continue
		case closer == "" && fence == 0 && bare == ":::":
			return nil, fmt.Errorf("%s:%d: this closes no block", name, number)
		case current.kind != answer && marker.MatchString(line):
			return nil, fmt.Errorf("%s:%d: students would see this solution: it belongs in a block that opens with ```go answer ID", name, number)
		case marker.MatchString(line): // nbgrader and the checks know one spelling
			line = strings.TrimRight(marker.ReplaceAllString(line, "// ${1} SOLUTION"), " \t")
			line = marker.ReplaceAllStringFunc(line, strings.ToUpper)
		case isFence(bare):
			if fence > 0 {
				fence = 0
			} else {
				fence = number
			}
		case closer == "" && fence == 0 && (strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "### ")):
			begin(prose, "", "", "")
			current.line-- // the heading is its first line
		}
		text.WriteString(line + "\n")
	}
	switch {
	case fence > 0:
		return nil, fmt.Errorf("%s:%d: this fence is never closed", name, fence)
	case closer != "":
		return nil, fmt.Errorf("%s: this block is never closed: end it with %s", current.at, closer)
	}
	begin(prose, "", "", "")
	return blocks, nil
}

// mistake places an error on a line of the block's text, counted from 0.
func (b block) mistake(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", b.file, b.line+line, fmt.Errorf(format, args...))
}

// heading splits prose into its opening heading, if it has one, and the rest.
func heading(text string) (title, rest string) {
	if !strings.HasPrefix(text, "#") {
		return "", text
	}
	title, rest, _ = strings.Cut(text, "\n")
	return strings.TrimLeft(title, "# "), strings.TrimSpace(rest)
}
