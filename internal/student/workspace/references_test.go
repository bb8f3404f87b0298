package workspace

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/course"
)

func TestTheReferencesLieBesideTheLessons(t *testing.T) {
	w := &Workspace{Dir: t.TempDir()}
	_, err := w.Update(fstest.MapFS{
		course.DescriptionFile:  {Data: []byte(`{"format": 1, "id": "crib", "title": "Crib"}`)},
		"notebooks/src/01-a.md": {Data: []byte("# A\n::: let\n- $a$: real, a slope\n:::\n::: derivation Doubling\n$$a + a = 2a$$\n:::\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"notation": "a slope", "results": "[Doubling](01-a.ipynb#cell-id=derivation-3)"} {
		if data, err := os.ReadFile(w.Path(course.Lesson, name)); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s: %v\n%s", name, want, err, data)
		}
	}
}
