package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"
)

func TestDefuse(t *testing.T) {
	for code, want := range map[string]string{
		"%%\na\n%%\nb":              "%%\na\n %%\nb",
		"%% -n 1\n//gonb:%main":     "%% -n 1\n %main",
		"%exec f\n%exec g":          "%exec f\n %exec g",
		"! \n%%":                    " ! \n%%",
		"%env A b\n%%\nf(\"%%\")":   "",
		"%%writefile x\n%%\n%%\n% ": "",
	} {
		if got := defuse(code); got != want && (want != "" || got != code) {
			t.Errorf("defuse(%q) = %q", code, got)
		}
	}
}

func TestOutputIsWholeUpToTheLimit(t *testing.T) {
	for name, c := range map[string]struct {
		piece string
		fits  int
	}{
		"lines":      {"line\n", maxLines},
		"paragraphs": {strings.Repeat("line\n", 100), maxLines / 100},
		"dots":       {".", maxPieces},
		"long line":  {"x" + strings.Repeat("é", 499), maxStreamBytes / 999},
	} {
		var s stream
		for range c.fits {
			if shown := s.take(c.piece); shown != c.piece || s.ending() != "" {
				t.Fatalf("%s: within the limit, got %q", name, shown)
			}
		}
		if shown := s.take(c.piece); !strings.Contains(shown, "cut short") || !utf8.ValidString(shown) {
			t.Errorf("%s: at the limit, got %q", name, shown)
		}
		if shown := s.take(strings.Repeat(c.piece, 1000)) + s.take("panic\n"); shown != "" {
			t.Errorf("%s: past the limit, got %.100q", name, shown)
		}
		if end := s.ending(); !strings.HasSuffix(end, "panic\n") || len(end) > 2*tailBytes {
			t.Errorf("%s: the ending is %q", name, end)
		}
	}
}

func TestMatrixInside(t *testing.T) {
	data := []float64{1.5, -2, 3e-9, 4}
	A := mat.NewDense(2, 2, data)
	for _, m := range []any{A, *A, A.T(), mat.NewVecDense(4, data), mat.NewSymDense(2, data), mat.NewTriDense(2, mat.Upper, data), mat.NewDiagDense(4, data)} {
		for _, format := range []string{"A: %v\n", "%+v", "%.2f"} {
			if _, transpose := m.(mat.Transpose); transpose && format != "A: %v\n" {
				continue
			}
			if text := fmt.Sprintf(format, m); !matrixInside.MatchString(text) {
				t.Errorf("missed %s", text)
			}
		}
	}
	type pair struct{ A, B any }
	for _, other := range []any{data, [][]float64{data}, pair{pair{1, 2}, 3}, pair{1, data}, mat.Formatted(A)} {
		if text := fmt.Sprint(other); matrixInside.MatchString(text) {
			t.Errorf("took %s for a matrix's inside", text)
		}
	}
}

func TestOnlyTheKeysHolderIsHeard(t *testing.T) {
	r := newRelay([]byte("key"), "")
	m := message{kind: "execute_request", content: []byte(`{"code": "%%"}`)}
	if r.queue(m.signed([]byte("another"))); len(r.waiting) != 0 {
		t.Error("a request with the wrong signature was queued")
	}
	if r.queue(m.signed(r.key)); len(r.waiting) != 1 {
		t.Error("a request with the right signature was not")
	}
}
