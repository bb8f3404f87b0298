package gradebook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cribbook/crib/internal/markup"
)

// HandedIn is what an entry keeps of a submission besides its answers.
type HandedIn struct{}

// An Answer is what a student wrote for one question or exercise.
type Answer struct {
	Text        string             `json:"text"`
	Attachments markup.Attachments `json:"attachments,omitempty"`
}

// Blank reports whether there is nothing to mark.
func (a Answer) Blank() bool { return strings.TrimSpace(a.Text) == "" && len(a.Attachments) == 0 }

// Digest identifies the answer, so that a mark can tell when it has changed.
func (a Answer) Digest() string {
	a.Text = strings.TrimSpace(a.Text)
	data, _ := json.Marshal(a) // strings and maps of strings always encode
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}
