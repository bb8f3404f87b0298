package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadAnswers reads only what checking and marking need: each cell's source,
// attachments and ids. Unlike Read it holds one cell's outputs at a time, and it
// passes over metadata that another program has mangled.
func ReadAnswers(r io.Reader) (*Notebook, error) { return readLeniently(r, nil) }

// ReadWork is ReadAnswers with the outputs too, up to MaxOutputs bytes of them.
// A printed note stands for each cell's outputs that do not fit.
func ReadWork(r io.Reader) (*Notebook, error) { return readLeniently(r, new(MaxOutputs)) }

// MaxOutputs is how much of a notebook's outputs ReadWork keeps.
const MaxOutputs = 20 << 20

// readLeniently keeps outputs while there is room for them, and none if room is nil.
func readLeniently(r io.Reader, room *int) (*Notebook, error) {
	limited := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: MaxBytes + 1}
	d := json.NewDecoder(limited)
	var nb Notebook
	first, err := d.Token()
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax || errors.Is(err, io.EOF) || err == nil && first != json.Delim('{') {
		return nil, errNotANotebook
	}
	if err == nil {
		err = nb.decodeAnswers(d, room)
	}
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case limited.N == 0:
		return nil, ErrTooLarge
	case syntax || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the notebook is cut short or damaged after byte %d: %w", d.InputOffset(), err)
	case err != nil:
		return nil, err
	case nb.Cells == nil:
		return nil, errNoCells
	case nb.Metadata.Crib != nil && nb.Metadata.Crib.Format > Format:
		return nil, errNewer
	}
	return &nb, nil
}

// decodeAnswers reads the members of the notebook's object, and its closing brace.
func (nb *Notebook) decodeAnswers(d *json.Decoder, room *int) error {
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return err
		}
		if key == "cells" {
			err = nb.decodeCells(d, room)
		} else {
			var metadata struct{ Crib *Stamp }
			if err = lenient(d.Decode(&metadata)); key == "metadata" {
				nb.Metadata.Crib = metadata.Crib
			}
		}
		if err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func (nb *Notebook) decodeCells(d *json.Decoder, room *int) error {
	if first, err := d.Token(); err != nil {
		return err
	} else if first != json.Delim('[') {
		return errors.New("the file is not a valid Jupyter notebook: its cells are not a list")
	}
	for d.More() {
		if len(nb.Cells) == MaxCells {
			return errTooManyCells
		}
		var c struct {
			Type        string `json:"cell_type"`
			ID          string
			Metadata    struct{ NBGrader *NBGrader }
			Source      lines
			Attachments map[string]map[string]lines
			Outputs     outputs
		}
		c.Outputs.room = room
		if err := lenient(d.Decode(&c)); err != nil {
			return err
		}
		cell := Cell{Type: c.Type, ID: c.ID, Metadata: CellMetadata{NBGrader: c.Metadata.NBGrader}, Source: Text(c.Source), Outputs: c.Outputs.kept}
		for name, forms := range c.Attachments {
			if cell.Attachments == nil {
				cell.Attachments = map[string]map[string]Text{}
			}
			cell.Attachments[name] = map[string]Text{}
			for mime, data := range forms {
				cell.Attachments[name][mime] = Text(data)
			}
		}
		nb.Cells = append(nb.Cells, cell)
	}
	_, err := d.Token()
	return err
}

// outputs are one cell's, which are decoded only if there is room.
type outputs struct {
	room *int
	kept []Output
}

func (o *outputs) UnmarshalJSON(data []byte) error {
	switch {
	case o.room == nil:
	case len(data) > *o.room:
		o.kept = []Output{{Type: "stream", Text: Text(fmt.Sprintf("[%d bytes of output, too much to show]", len(data)))}}
	default:
		*o.room -= len(data)
		_ = json.Unmarshal(data, &o.kept) // what is well formed is kept
	}
	return nil
}

// lenient forgives a field of the wrong type, which the decoder has skipped.
func lenient(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// lines is Text that is read without making a slice of its lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var text strings.Builder
	for d := json.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if err != nil { // the end, since the caller has vouched for the syntax
			*l = lines(text.String())
			return nil
		}
		if line, ok := token.(string); ok {
			text.WriteString(line)
		}
	}
}
