package book

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func contentsOf(dir string) map[string]string {
	site := Site{}
	_ = site.addFiles(os.DirFS(dir), ".", "") // a missing file shows in the comparison
	files := map[string]string{}
	for name, data := range site {
		files[name] = string(data)
	}
	return files
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), fs.ModePerm); err != nil {
		t.Fatal(err)
	}
}

var (
	firstEdition  = Site{"index.html": []byte("one"), "a/old.png": []byte("old"), "a/1.ipynb": []byte("{}")}
	secondEdition = Site{"index.html": []byte("two"), "a/new.png": []byte("new"), "a/1.ipynb": []byte("{}")}
)

func TestWriteReplacesAnEarlierBook(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "my book")
	for i, site := range []Site{firstEdition, firstEdition, secondEdition} {
		if err := site.Write(dir); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			put(t, dir, "CNAME", "mine")
		}
	}
	got := contentsOf(dir)
	delete(got, manifestName)
	if want := map[string]string{"index.html": "two", "a/new.png": "new", "a/1.ipynb": "{}", "CNAME": "mine"}; !maps.Equal(got, want) {
		t.Errorf("the folder holds %q", got)
	}
}

func TestWriteRefusesAndChangesNothing(t *testing.T) {
	for _, c := range []struct {
		earlier          Site
		name, text, want string
	}{
		{nil, "thesis.tex", "mine", "other files, such as thesis.tex"},
		{firstEdition, "a/1.ipynb", "my work", "a/1.ipynb in"},
		{firstEdition, "a/old.png", "my drawing", "a/old.png in"},
		{firstEdition, "a/new.png", "my drawing", "a/new.png in"},
		{firstEdition, manifestName, "{", "damaged"},
		{firstEdition, manifestName, `{"format": 2}`, "newer release"},
	} {
		dir := t.TempDir()
		if c.earlier != nil {
			if err := c.earlier.Write(dir); err != nil {
				t.Fatal(err)
			}
		}
		put(t, dir, c.name, c.text)
		before := contentsOf(dir)
		if err := secondEdition.Write(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: wanted %q, got %v", c.name, c.want, err)
		}
		if after := contentsOf(dir); !maps.Equal(before, after) {
			t.Errorf("%s: the folder now holds %q", c.name, after)
		}
	}
}

func TestWriteFinishesARunThatWasCutShort(t *testing.T) {
	dir := t.TempDir()
	if err := firstEdition.Write(dir); err != nil {
		t.Fatal(err)
	}
	// A file and a folder of one name stop this run after it has replaced index.html.
	if err := (Site{"index.html": []byte("half"), "z": nil, "z/z": nil}).Write(dir); err == nil || contentsOf(dir)["index.html"] != "half" {
		t.Fatalf("the run did not stop half way: %v", err)
	}
	if err := os.Remove(filepath.Join(dir, "z")); err != nil {
		t.Fatal(err)
	}
	if err := secondEdition.Write(dir); err != nil || contentsOf(dir)["index.html"] != "two" {
		t.Errorf("the next run gave %v", err)
	}
}
