package main

import (
	"fmt"
	"regexp"
	"strings"
)

// What one cell may show. Each stream has its own allowance, and so have displays,
// so that a panic or a check's verdict is seen after any amount of printing.
const (
	maxLines        = 500
	maxStreamBytes  = 50_000
	maxPieces       = 1000 // Jupyter's server drops everything after some thousands
	maxDisplays     = 300
	maxDisplayBytes = 40 << 20

	tailLines, tailBytes = 5, 1000
)

// An editor changes what the kernel publishes.
type editor struct {
	key   []byte
	cells map[int]string // by the number in their prompt
	running
}

// running is what the editor knows of the cell that runs now.
type running struct {
	number                 int
	stdout, stderr         stream
	displays, displayBytes int
	printedMatrix          bool
}

// A stream counts what a cell has printed, and keeps the end of what was held back.
type stream struct {
	lines, bytes, pieces int
	cut                  bool
	heldLines            int
	tail                 string
}

func newEditor(key []byte) *editor { return &editor{key: key, cells: map[int]string{}} }

// edit returns what to publish in place of m.
func (e *editor) edit(m message) []message {
	var out []message
	say := func(stream, text string) {
		if text != "" {
			out = append(out, m.printing(stream, text).signed(e.key))
		}
	}
	switch m.kind {
	case "execute_input":
		e.running = running{number: field[int](m.content, "execution_count")}
		e.cells[e.number] = field[string](m.content, "code")
	case "stream":
		name, s := field[string](m.content, "name"), &e.stdout
		if name == "stderr" {
			s = &e.stderr
		}
		shown := s.take(field[string](m.content, "text"))
		e.printedMatrix = e.printedMatrix || matrixInside.MatchString(shown)
		say(name, shown)
		return out
	case "display_data":
		wasFull := e.full()
		e.displays, e.displayBytes = e.displays+1, e.displayBytes+len(m.content)
		if e.full() {
			if !wasFull {
				say("stderr", fmt.Sprintf("[Output cut short: a cell may display %d things, of %d MB in all. %s]\n", maxDisplays, maxDisplayBytes>>20, howToStop))
			}
			return out
		}
	case "error":
		traceback := field[[]string](m.content, "traceback")
		m.content = withField(m.content, "traceback", append(traceback, advise(traceback, e.cells, e.number)...))
		m = m.signed(e.key)
	case "status":
		if field[string](m.content, "execution_state") == "idle" {
			say("stdout", e.stdout.ending())
			say("stderr", e.stderr.ending())
			if e.printedMatrix {
				say("stdout", matrixAdvice)
			}
			e.running = running{}
		}
	}
	return append(out, m)
}

func (r *running) full() bool { return r.displays > maxDisplays || r.displayBytes > maxDisplayBytes }

const howToStop = "If it is still running, the square button in the toolbar interrupts it."

// take returns as much of text as may be shown, with a note where it is cut.
func (s *stream) take(text string) string {
	shown := ""
	if !s.cut {
		s.pieces++
		end := 0
		for line := range strings.Lines(text) {
			if s.lines >= maxLines || s.pieces > maxPieces {
				break
			}
			end += len(line)
			s.lines += strings.Count(line, "\n")
		}
		end = min(end, maxStreamBytes-s.bytes)
		s.bytes += end
		if end == len(text) {
			return text
		}
		s.cut = true
		shown = strings.ToValidUTF8(text[:end], "") + "\n[Output cut short: this cell prints too much to show. " + howToStop + "]\n"
		text = text[end:]
	}
	s.heldLines += strings.Count(text, "\n")
	s.tail += text
	s.tail = s.tail[max(0, len(s.tail)-tailBytes):]
	return shown
}

// ending returns the last of what was held back.
func (s *stream) ending() string {
	if !s.cut {
		return ""
	}
	lines := strings.Split(strings.TrimSuffix(strings.ToValidUTF8(s.tail, ""), "\n"), "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	return fmt.Sprintf("[Lines cut: %d. The output ended with:]\n%s\n", max(1, s.heldLines), strings.Join(lines, "\n"))
}

// matrixInside matches how fmt starts to print a gonum Dense, SymDense, TriDense, VecDense or DiagDense,
// with %v, %+v or a verb for numbers, and a transpose, which holds only a pointer.
var matrixInside = regexp.MustCompile(`\{\{(\d+ )+\[[^\[\]]*\] \d+[\d ]*\}[\d ]*\}|\{mat:\{(Rows|N|Uplo):|\{\{%!\w\((int|blas\.Uplo)=|(?m:(^|\s)\{0x[0-9a-f]+\}(\s|$))`)

const matrixAdvice = "\n[That looks like the inside of a gonum matrix. To see a matrix or vector A, write show.Matrix(\"A\", A), or\n" +
	"fmt.Println(mat.Formatted(A)). If it was declared as var A mat.Dense, pass &A.]\n"
