package course

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DescriptionFile names a course, and lists its assignments.
const DescriptionFile = "course.json"

// Format is the version of that file, and of the layout of a release.
const Format = 1

// A description is what course.json holds.
type description struct {
	Format       int                   `json:"format"`
	ID           string                `json:"id"`
	Title        string                `json:"title"`
	CheckWritten *bool                 `json:"check_written_answers,omitempty"`
	Released     *released             `json:"released,omitempty"`
	Assignments  []describedAssignment `json:"assignments,omitempty"`

	lines map[string]int // of each value, by a path such as "/assignments/0/id"
}

// released is what a release says of itself.
type released struct {
	At      time.Time `json:"at"`
	Partial bool      `json:"partial"` // some of the course's assignments were left out
}

type describedAssignment struct {
	ID    string          `json:"id"`
	Title string          `json:"title,omitempty"`
	Items []describedItem `json:"items"`
}

// A describedItem is written {"id": ID, "weight": 2}, or as the id alone.
type describedItem struct {
	ID     string   `json:"id"`
	Weight *float64 `json:"weight,omitempty"`
}

func (i *describedItem) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &i.ID)
	}
	type plain describedItem
	return json.Unmarshal(data, (*plain)(i))
}

// The types of JSON's values, as a message names them.
const (
	aNumber  = "a number"
	aString  = "text in double quotes"
	aBoolean = "true or false"
	aList    = "a list in [ ]"
	anObject = "fields in { }"
)

// schema gives the types that each place in the file may hold. A star stands for any position in a list.
var schema = map[string][]string{
	"":                              {anObject},
	"/format":                       {aNumber},
	"/id":                           {aString},
	"/title":                        {aString},
	"/check_written_answers":        {aBoolean},
	"/released":                     {anObject},
	"/released/at":                  {aString},
	"/released/partial":             {aBoolean},
	"/assignments":                  {aList},
	"/assignments/*":                {anObject},
	"/assignments/*/id":             {aString},
	"/assignments/*/title":          {aString},
	"/assignments/*/items":          {aList},
	"/assignments/*/items/*":        {aString, anObject},
	"/assignments/*/items/*/id":     {aString},
	"/assignments/*/items/*/weight": {aNumber},
}

var (
	plainID = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$`)
	// takenID matches the folders of a workspace, and what Go does not allow in a module's path.
	takenID = regexp.MustCompile(`^(notebooks|exercises|solutions|backups|internal|vendor|testdata|v\d+|con|prn|aux|nul|com\d|lpt\d)$`)
)

// CheckID says why a course cannot have this id, which names a folder and a Go module.
func CheckID(id string) error {
	switch {
	case !plainID.MatchString(id):
		return fmt.Errorf("%.60q cannot be a course's id: use up to 40 small letters, digits and hyphens, as in stats101", id)
	case takenID.MatchString(id):
		return fmt.Errorf("%q cannot be a course's id, since Crib or Go has a use for that name", id)
	}
	return nil
}

func readDescription(files fs.FS) (*description, error) {
	text, err := readText(files, DescriptionFile)
	if errors.Is(err, fs.ErrNotExist) { // a copy of the repository from before there were other courses
		return &description{Format: Format, ID: BuiltInID, Title: "Crib"}, nil
	}
	if err != nil {
		return nil, err
	}
	d := &description{lines: map[string]int{}}
	err = json.Unmarshal([]byte(text), d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: this is not JSON: %w", DescriptionFile, lineAt(text, syntax.Offset-1), err)
	}
	if d.Format > Format {
		return nil, fmt.Errorf("%s is in format %d, from a newer release of Crib: update crib", DescriptionFile, d.Format)
	}
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	if err := (&walk{d: d, tokens: tokens, text: text, line: 1}).value("", ""); err != nil {
		return nil, err
	}
	switch {
	case d.Format < 1:
		return nil, d.mistake("/format", `write "format": %d`, Format)
	case err != nil:
		return nil, d.mistake("", "%w", err)
	case CheckID(d.ID) != nil:
		return nil, d.mistake("/id", "%w", CheckID(d.ID))
	case strings.TrimSpace(d.Title) == "":
		return nil, d.mistake("/title", `the course needs a "title"`)
	}
	return d, nil
}

func lineAt(text string, offset int64) int { return 1 + strings.Count(text[:max(offset, 0)], "\n") }

// mistake places an error at a value, or at the nearest one that encloses it.
func (d *description) mistake(place, format string, args ...any) error {
	for d.lines[place] == 0 && place != "" {
		place = place[:strings.LastIndex(place, "/")]
	}
	return fmt.Errorf("%s:%d: %w", DescriptionFile, d.lines[place], fmt.Errorf(format, args...))
}

// A walk holds well-formed JSON to the schema, and notes the line of each value.
type walk struct {
	d      *description
	tokens *json.Decoder
	text   string
	offset int64
	line   int // at that offset
}

func (w *walk) value(place, pattern string) error {
	token, err := w.tokens.Token()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	w.line += strings.Count(w.text[w.offset:w.tokens.InputOffset()], "\n")
	w.offset = w.tokens.InputOffset()
	again := w.d.lines[place] > 0
	w.d.lines[place] = w.line
	parent, name := pattern[:strings.LastIndex(pattern, "/")+1], pattern[strings.LastIndex(pattern, "/")+1:]
	switch {
	case schema[pattern] == nil:
		return w.d.mistake(place, "%.60q is not a field here; the fields are %s", name, strings.Join(fieldsOf(parent), ", "))
	case again:
		return w.d.mistake(place, "%q is given twice", name)
	case !slices.Contains(schema[pattern], typeOf(token)):
		return w.d.mistake(place, "this must be %s", strings.Join(schema[pattern], ", or "))
	}
	if _, opens := token.(json.Delim); !opens {
		return nil
	}
	for i := 0; w.tokens.More(); i++ {
		step, kind := fmt.Sprint(i), "*"
		if token == json.Delim('{') {
			key, _ := w.tokens.Token() // the syntax is sound
			step = fmt.Sprint(key)
			kind = step
		}
		if err := w.value(place+"/"+step, pattern+"/"+kind); err != nil {
			return err
		}
	}
	_, err = w.tokens.Token()
	return err
}

func fieldsOf(parent string) (names []string) {
	for pattern := range schema {
		if name, ok := strings.CutPrefix(pattern, parent); ok && !strings.Contains(name, "/") && name != "released" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func typeOf(token json.Token) string {
	switch token := token.(type) {
	case json.Number:
		return aNumber
	case string:
		return aString
	case bool:
		return aBoolean
	case json.Delim:
		if token == '[' {
			return aList
		}
		return anObject
	}
	return "null"
}
