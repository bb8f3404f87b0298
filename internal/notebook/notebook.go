// Package notebook reads and writes Jupyter's notebook format, version 4.
package notebook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is the version of what Crib stores in a notebook's metadata.
const Format = 1

// The largest notebook that Read accepts.
const (
	MaxBytes = 100 << 20
	MaxCells = 5000
)

// ErrTooLarge is the error for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the file is larger than %d MB: clear its outputs and save it again", MaxBytes>>20)

var (
	errNotANotebook = errors.New("the file is not a Jupyter notebook: it is empty, or in another format")
	errNoCells      = errors.New("the file is not a Jupyter notebook of version 4: it has no cells")
	errTooManyCells = fmt.Errorf("the notebook has more than %d cells", MaxCells)
	errNewer        = errors.New("the notebook comes from a newer release of Crib: update crib")
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
)

// A Notebook holds the parts of an .ipynb file that Crib uses. Crib never saves
// a student's notebook through it, since it drops the rest.
type Notebook struct {
	Cells    []Cell   `json:"cells"`
	Metadata Metadata `json:"metadata"`
	Major    int      `json:"nbformat"`
	Minor    int      `json:"nbformat_minor"`
}

// Metadata describes a whole notebook.
type Metadata struct {
	Crib         *Stamp         `json:"crib,omitempty"`
	Kernelspec   map[string]any `json:"kernelspec,omitempty"`
	LanguageInfo map[string]any `json:"language_info,omitempty"`
}

// A Stamp says which of the course's notebooks this is.
type Stamp struct {
	// Cells holds the [Fingerprint] of each cell that was handed out, but for the written answers. A later release may lack some.
	Cells   []string `json:"cells,omitempty"`
	Chapter string   `json:"chapter"`
	Course  string   `json:"course,omitempty"` // its id; read it with [Stamp.CourseID]
	Format  int      `json:"format"`
	Inputs  string   `json:"inputs"` // a hash of what it was built from
	Kind    string   `json:"kind"`   // the folder that it was built into
}

// BuiltInCourse is the id of the course that comes with crib.
const BuiltInCourse = "crib"

// CourseID returns the id of the notebook's course. A stamp that names none is the built-in course's.
func (s *Stamp) CourseID() string { return cmp.Or(s.Course, BuiltInCourse) }

// A Cell is one cell of a notebook.
type Cell struct {
	Attachments map[string]map[string]Text `json:"attachments,omitempty"` // name → MIME type → base64
	Type        string                     `json:"cell_type"`
	Count       *int                       `json:"execution_count,omitempty"`
	ID          string                     `json:"id"`
	Metadata    CellMetadata               `json:"metadata"`
	Outputs     []Output                   `json:"outputs,omitempty"`
	Source      Text                       `json:"source"`
}

// Role returns the id by which the course knows a cell. A copy of a cell gets
// a new id from Jupyter, but keeps nbgrader's.
func (c Cell) Role() string {
	if c.Metadata.NBGrader != nil && c.Metadata.NBGrader.GradeID != "" {
		return c.Metadata.NBGrader.GradeID
	}
	return c.ID
}

// CellMetadata describes one cell.
type CellMetadata struct {
	Deletable *bool     `json:"deletable,omitempty"`
	Editable  *bool     `json:"editable,omitempty"`
	Jupyter   View      `json:"jupyter,omitzero"`
	NBGrader  *NBGrader `json:"nbgrader,omitempty"`
	Tags      []string  `json:"tags,omitempty"`
}

// A View says how Jupyter shows a cell.
type View struct {
	Folded bool `json:"source_hidden,omitempty"` // to its first line
}

// NBGrader is nbgrader's description of a cell, in its schema 3.
type NBGrader struct {
	Grade    bool    `json:"grade"`
	GradeID  string  `json:"grade_id"`
	Locked   bool    `json:"locked"`
	Points   float64 `json:"points,omitempty"`
	Schema   int     `json:"schema_version"`
	Solution bool    `json:"solution"`
	Task     bool    `json:"task"`
}

// An Output is one thing that a code cell displayed.
type Output struct {
	Data      map[string]json.RawMessage `json:"data,omitempty"`
	ErrorName string                     `json:"ename,omitempty"`
	ErrorText string                     `json:"evalue,omitempty"`
	Metadata  json.RawMessage            `json:"metadata,omitempty"`
	Name      string                     `json:"name,omitempty"` // of a stream
	Type      string                     `json:"output_type"`
	Text      Text                       `json:"text,omitempty"` // of a stream
	Traceback []string                   `json:"traceback,omitempty"`
}

// As returns the output in one textual MIME type, or "" if it has no such form.
func (o Output) As(mime string) string {
	var t Text
	_ = json.Unmarshal(o.Data[mime], &t) // absent or not text: t stays empty
	return string(t)
}

// MarshalJSON gives a code cell the two fields that the format requires even when empty.
func (c Cell) MarshalJSON() ([]byte, error) {
	type plain Cell
	if c.Type != Code {
		return marshal(plain(c), "")
	}
	return marshal(struct {
		plain
		Count   *int     `json:"execution_count"`
		Outputs []Output `json:"outputs"`
	}{plain(c), c.Count, append([]Output{}, c.Outputs...)}, "")
}

// Text is a string that the format may store as a list of lines.
type Text string

// Squeeze returns text without the differences in spacing that editors make.
func Squeeze[T ~string](text T) string { return strings.Join(strings.Fields(string(text)), " ") }

// Fingerprint identifies a cell's text, whatever its spacing.
func Fingerprint[T ~string](text T) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(Squeeze(text))))
}

// UnmarshalJSON accepts a string or a list of strings.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

// MarshalJSON writes a list of lines, which makes for readable diffs.
func (t Text) MarshalJSON() ([]byte, error) {
	lines := []string{}
	for line := range strings.Lines(string(t)) {
		lines = append(lines, line)
	}
	return marshal(lines, "")
}

func marshal(v any, indent string) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	err := e.Encode(v)
	return b.Bytes(), err
}

// Bytes returns the notebook as an .ipynb file.
func (nb *Notebook) Bytes() ([]byte, error) { return marshal(nb, " ") }

// ReadFile reads the notebook at path.
func ReadFile(path string) (*Notebook, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(f)
}

// Read reads a notebook. Its error says what is wrong, in words for the file's owner.
func Read(r io.Reader) (*Notebook, error) {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, errNotANotebook
	}
	var nb Notebook
	err = json.Unmarshal(data, &nb)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("the notebook is cut short or damaged at byte %d: %w", syntax.Offset, err)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the file is not a valid Jupyter notebook: %w", err)
	case nb.Cells == nil:
		return nil, errNoCells
	case len(nb.Cells) > MaxCells:
		return nil, errTooManyCells
	case nb.Metadata.Crib != nil && nb.Metadata.Crib.Format > Format:
		return nil, errNewer
	}
	return &nb, nil
}
