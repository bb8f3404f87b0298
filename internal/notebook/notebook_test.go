package notebook_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/notebook"
)

const saved = `{"nbformat":4,"nbformat_minor":5,"metadata":{},"cells":[
{"cell_type":"markdown","id":"a","metadata":{},"source":"x < y\nε"},
{"cell_type":"code","id":"b","metadata":{},"execution_count":1,"source":["a\n","b"],
 "outputs":[{"output_type":"display_data","metadata":{},"data":{"text/html":["<b>\n","</b>"]}}]}]}`

func TestRoundTrip(t *testing.T) {
	nb, err := notebook.Read(strings.NewReader("\uFEFF" + saved))
	if err != nil {
		t.Fatal(err)
	}
	if nb.Cells[1].Source != "a\nb" || nb.Cells[1].Outputs[0].As("text/html") != "<b>\n</b>" {
		t.Errorf("read %+v", nb.Cells[1])
	}
	first, _ := nb.Bytes()
	again, err := notebook.Read(bytes.NewReader(first))
	if err != nil {
		t.Fatal(err)
	}
	if second, _ := again.Bytes(); !bytes.Equal(first, second) || !reflect.DeepEqual(nb.Cells[0], again.Cells[0]) {
		t.Errorf("saving changed the notebook:\n%s\n%s", first, second)
	}
}

func TestReadNamesTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"empty":          "",
		"another format": "%PDF-1.7",
		"cut short":      saved[:100],
		"no cells":       `{"name":"package.json"}`,
		"not a valid":    `{"cells":7}`,
		"newer release":  `{"cells":[],"metadata":{"crib":{"format":2}}}`,
		"more than 5000": `{"cells":[{}` + strings.Repeat(",{}", notebook.MaxCells) + `]}`,
	} {
		if _, err := notebook.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
