package gradebook

import (
	"encoding/json"
	"strings"
)

// Format 1 differs from format 2 in storing each flag as its wording, and in
// lacking some fields. Its files are read where they lie, and none is converted.

// UnmarshalJSON reads a flag of either format.
func (f *Flag) UnmarshalJSON(data []byte) error {
	var wording string
	if json.Unmarshal(data, &wording) == nil {
		*f = flagOfFormat1(wording)
		return nil
	}
	type fields Flag
	return json.Unmarshal(data, (*fields)(f))
}

// kindsOfFormat1 gives the kind of a flag by how its text starts.
var kindsOfFormat1 = map[string]FlagKind{
	"no answer cell was found":           Elsewhere,
	"an answer is blank":                 Elsewhere,
	"cells too long to read":             Elsewhere,
	"found by its place":                 Placed,
	"the published solution":             Copied,
	"this is the course's own notebook":  Copied,
	"another file, ":                     Damaged,
	"another submission is unreadable: ": Damaged,
	"replaces ":                          Replaced,
	"late":                               Late,
}

func flagOfFormat1(wording string) Flag {
	f := Flag{Kind: Noted, Text: wording}
	if where, what, ok := strings.Cut(wording, ": "); ok {
		if f.Text = what; where != "notebook" {
			f.Answers = strings.Split(where, ", ")
		}
	}
	for start, kind := range kindsOfFormat1 {
		if strings.HasPrefix(f.Text, start) {
			f.Kind = kind
		}
	}
	return f
}
