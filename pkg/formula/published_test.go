package formula_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

// readCases reads a file of cases that is kept beside the repository.
func readCases[T any](t testing.TB, name string) (cases []T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "shared", "cases", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is not at hand", name)
	}
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

type proof struct {
	ID, Text  string
	Relations int
	FalseLine int `json:"false_line"`
}

func TestPublishedProofs(t *testing.T) {
	var slips, found, relations, ticked int
	for _, p := range readCases[proof](t, "published-proofs.json") {
		r := formula.Scope{}.Check(p.Text)
		for _, m := range r.Mistakes {
			t.Errorf("%s:%d: %s", p.ID, m.Line, m.Message)
		}
		for _, rel := range r.Relations {
			if rel.Verdict == formula.Fails && (p.FalseLine == 0 || rel.Line < p.FalseLine) {
				t.Errorf("%s:%d: a false cross: %s", p.ID, rel.Line, rel.Why)
			} else if rel.Verdict != formula.Holds {
				t.Logf("%s:%d: %s: %s", p.ID, rel.Line, rel.Verdict, rel.Why)
			}
		}
		if p.FalseLine == 0 {
			relations, ticked = relations+p.Relations, ticked+min(p.Relations, r.Count(formula.Holds))
			continue
		}
		slips++
		if slices.ContainsFunc(r.Relations, func(rel formula.Relation) bool { return rel.Verdict == formula.Fails && rel.Line == p.FalseLine }) {
			found++
		}
		if n := r.Count(formula.Fails); n > 1 {
			t.Errorf("%s: one slip gets %d crosses", p.ID, n)
		}
	}
	t.Logf("%d of %d errors found on their line; %d of %d true relations ticked", found, slips, ticked, relations)
	if found*10 < slips*9 || ticked*10 < relations*9 {
		t.Error("that is under 90%")
	}
}
