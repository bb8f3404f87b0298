package course

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The kinds of block in a source file.
const (
	prose   = "prose"
	cell    = "cell"    // ```go cell [fails]
	given   = "given"   // ```go given ID
	answer  = "answer"  // ```go answer ID
	right   = "right"   // ```go right ID
	wrong   = "wrong"   // ```go wrong ID DIAGNOSIS
	zero    = "zero"    // ```go zero ID DIAGNOSIS
	hint    = "hint"    // ::: hint
	written = "written" // ::: written ID
	scheme  = "scheme"  // ::: scheme

	let        = "let"        // ::: let
	derivation = "derivation" // ::: derivation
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

// readBlocks splits a source file. Prose is also split at each heading of
// level 2 or 3, so that a notebook's sections fold. A missing file has no blocks.
func readBlocks(files fs.FS, name string) ([]block, error) {
	data, err := readText(files, name)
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
		fenced  bool   // inside an ordinary fence, which is part of the prose
		number  int
	)
	begin := func(kind, arguments, end string) {
		if current.kind == let { // the checker reads its fences too
			current.text, current.line = "::: let\n"+text.String()+":::", current.line-1
		} else {
			current.text = strings.Trim(text.String(), "\n")
			current.line += len(text.String()) - len(strings.TrimLeft(text.String(), "\n"))
		}
		if current.text != "" || current.kind != prose {
			blocks = append(blocks, current)
		}
		text.Reset()
		id, rest, _ := strings.Cut(arguments, " ")
		current, closer = block{kind: kind, id: id, rest: rest, at: fmt.Sprintf("%s:%d", name, number), file: name, line: number + 1}, end
	}
	for line := range strings.Lines(data) {
		number++
		line = strings.TrimRight(line, "\r\n")
		opener, arguments, _ := strings.Cut(line, " ")
		kind, arguments, _ := strings.Cut(arguments, " ")
		switch {
		case closer != "" && line == closer && !fenced:
			begin(prose, "", "")
			continue
		case closer == "" && !fenced && kind != "" && (opener == "```go" || opener == ":::"):
			known := []string{cell, given, answer, right, wrong, zero}
			if opener == ":::" {
				known = []string{hint, written, scheme, let, derivation}
			}
			if !slices.Contains(known, kind) {
				return nil, fmt.Errorf("%s:%d: %q is not one of %v", name, number, kind, known)
			}
			begin(kind, arguments, opener[:3])
			continue
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case closer == "" && !fenced && (opener == "##" || opener == "###"):
			begin(prose, "", "")
			current.line-- // the heading is its first line
		}
		text.WriteString(line + "\n")
	}
	if closer != "" || fenced {
		return nil, fmt.Errorf("%s: a block that opens here or later is never closed", current.at)
	}
	begin(prose, "", "")
	return blocks, nil
}

// heading splits prose into its opening heading, if it has one, and the rest.
func heading(text string) (title, rest string) {
	if !strings.HasPrefix(text, "#") {
		return "", text
	}
	title, rest, _ = strings.Cut(text, "\n")
	return strings.TrimLeft(title, "# "), strings.TrimSpace(rest)
}
