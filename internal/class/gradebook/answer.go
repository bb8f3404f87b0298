package gradebook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/markup"
)

// HandedIn is what an entry keeps of a submission besides its answers.
type HandedIn struct {
	Notebook File   `json:"notebook,omitzero"` // the whole file, as it came
	Files    []File `json:"files,omitempty"`   // the student's other files
	// Work is the ID of a stored written.Work: the cells of each written answer.
	Work string `json:"work,omitempty"`
	// Links gives the ID of the picture at each address that a cell links to.
	Links map[string]string `json:"links,omitempty"`
}

// Loose returns the other files that no cell shows. Any answer may be in them.
func (h HandedIn) Loose() []File {
	return slices.DeleteFunc(slices.Clone(h.Files), func(f File) bool { return f.Linked })
}

// The kinds of flag about what came with a notebook.
const (
	OtherFiles FlagKind = "files"   // other files were handed in
	Unshown    FlagKind = "unshown" // a file or picture cannot be shown
)

// An Answer is what a student wrote for one question or exercise.
type Answer struct {
	Text        string             `json:"text"`
	Attachments markup.Attachments `json:"attachments,omitempty"`
	// More identifies whatever else there is to see, such as a plot or a PDF.
	More string `json:"more,omitempty"`
}

// Blank reports whether there is nothing to mark.
func (a Answer) Blank() bool {
	return strings.TrimSpace(a.Text) == "" && len(a.Attachments) == 0 && a.More == ""
}

// Digest identifies the answer, so that a mark can tell when it has changed.
func (a Answer) Digest() string {
	a.Text = strings.TrimSpace(a.Text)
	data, _ := json.Marshal(a) // strings and maps of strings always encode
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}
