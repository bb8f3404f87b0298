package notebook_test

import (
	"bytes"
	"testing"

	"github.com/cribbook/crib/internal/notebook"
)

// FuzzRead holds the two readers to one account of a file, and the writer to what they read.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{"cells":[{"cell_type":"code","id":"a","source":["x := 1\n","y"],"outputs":[{"output_type":"stream","text":"1"}]}],"nbformat":4}`,
		`{"cells":[{"cell_type":"markdown","source":"$x$","attachments":{"a.png":{"image/png":"AA=="}},"metadata":{"nbgrader":{"grade_id":"q"}}}]}`,
		"\ufeff" + `{"metadata":{"crib":{"chapter":"01","format":1}},"cells":[{"source":null},null]}`,
		`{"metadata":{"crib":{"format":99}},"cells":[]}`,
		`{"cells":[{"source":["cut`,
		`[]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		answers, answersErr := notebook.ReadAnswers(bytes.NewReader(data))
		if (answers == nil) == (answersErr == nil) {
			t.Fatalf("ReadAnswers gave %v and %v", answers, answersErr)
		}
		whole, err := notebook.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		saved, err := whole.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		again, err := notebook.Read(bytes.NewReader(saved))
		if err != nil {
			t.Fatalf("%v in %s", err, saved)
		}
		sameCells(t, "writing", whole, again)
		if answersErr == nil {
			sameCells(t, "ReadAnswers", whole, answers)
		}
	})
}

func sameCells(t *testing.T, what string, want, got *notebook.Notebook) {
	if len(got.Cells) != len(want.Cells) {
		t.Fatalf("%s gave %d cells, not %d", what, len(got.Cells), len(want.Cells))
	}
	for i, c := range want.Cells {
		if g := got.Cells[i]; g.Source != c.Source || g.Type != c.Type || g.Role() != c.Role() {
			t.Fatalf("%s gave the cell %+v, not %+v", what, g, c)
		}
	}
}
