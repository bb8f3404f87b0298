// Package reference gives tests the values that were computed outside Go, with
// exact fractions, mpmath and SciPy.
package reference

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"
)

//go:embed reference.json
var builtIn []byte

// Number is a JSON number, or an exact fraction in a string such as "1/3".
type Number float64

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	r, ok := new(big.Rat).SetString(strings.Trim(string(data), `"`))
	if !ok {
		return fmt.Errorf("%s is not a number or a fraction", data)
	}
	f, _ := r.Float64()
	*n = Number(f)
	return nil
}

// Floats converts a list of numbers.
func Floats(ns []Number) []float64 {
	fs := make([]float64, len(ns))
	for i, n := range ns {
		fs[i] = float64(n)
	}
	return fs
}

// Load returns the cases of one section, and its tolerance in whatever shape
// the section gives it. It reads the file that CRIB_REFERENCE names, if set.
func Load[Case, Tol any](t testing.TB, section string) ([]Case, Tol) {
	t.Helper()
	data := builtIn
	if path := os.Getenv("CRIB_REFERENCE"); path != "" {
		var err error
		if data, err = os.ReadFile(path); err != nil {
			t.Fatalf("CRIB_REFERENCE: %v", err)
		}
	}
	var file map[string]json.RawMessage
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatalf("reference file: %v", err)
	}
	var s struct {
		Tol   Tol
		Cases []Case
	}
	if err := json.Unmarshal(file[section], &s); err != nil {
		t.Fatalf("reference section %s: %v", section, err)
	}
	if len(s.Cases) == 0 {
		t.Fatalf("reference section %s has no cases", section)
	}
	return s.Cases, s.Tol
}

// Compare fails the test unless |got − want| ≤ tol·max(1, |want|).
func Compare(t testing.TB, what string, got float64, want Number, tol float64) {
	t.Helper()
	w := float64(want)
	if within := math.Abs(got-w) <= tol*max(1, math.Abs(w)); !within {
		t.Errorf("%s = %.15g, want %.15g within %g", what, got, w, tol)
	}
}

// CompareAll applies Compare to each element.
func CompareAll(t testing.TB, what string, got []float64, want []Number, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s has %d elements, want %d", what, len(got), len(want))
		return
	}
	for i := range got {
		Compare(t, fmt.Sprintf("%s[%d]", what, i), got[i], want[i], tol)
	}
}
