package checks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/checks"
)

var shrunk = exercise("01-shrunk", "Shrunk(f []float64, eps float64) float64", "n := float64(len(f))\n\treturn floats.Sum(f) / (eps + n)", `
- f: vector N from -2 to 9
- eps: positive
- 3 marks: a single run
  - N: 1
- 5 marks: any number of runs
- 2 hidden marks: a secret criterion
  - N: size from 100 to 200
- wrong 'floats.Sum(f) / float64(len(f))': this is the plain average
- hidden wrong 'eps + n' as 'eps + 1': a secret message`)

// signatures has an exercise for each sort of parameter, result and comparison.
var signatures = shrunk +
	exercise("01-density", "Density(x *mat.VecDense, S *mat.SymDense, scale float64) (logP float64, score *mat.VecDense)",
		"score = new(mat.VecDense)\n\t_ = score.SolveVec(S, x)\n\tscore.ScaleVec(-1/scale, score)\n\treturn mat.Dot(x, score)/2 - math.Log(scale), score", `
- x: vector $D$
- S: positive definite $D$
- scale: positive
- 2 marks: the density
  - compare logP up to a constant in x
- 3 marks: the score
  - compare score`) +
	exercise("01-most", "Most(rows [][]float64, use []bool, counts []int) (int, bool, []int)",
		"best, total := 0, 0\n\tfor i, row := range rows {\n\t\tif floats.Sum(row) > floats.Sum(rows[best]) {\n\t\t\tbest = i\n\t\t}\n\t\ttotal += counts[i]\n\t}\n\treturn best, use[best], []int{total}", `
- rows: vector M for each of N
- use: bool vector N
- counts: count vector N
- 4 marks: any table`) +
	exercise("01-step", "Step(p []float64, T mat.Matrix, f func(float64) float64) []float64",
		"q := make([]float64, len(p))\n\tfor j := range q {\n\t\tq[j] = f(floats.Dot(p, mat.Col(nil, j, T)))\n\t}\n\treturn q", `
- p: probability vector S
- T: transition S
- a: real from 1 to 2
- f = 'func(x float64) float64 { return math.Exp(a * x) }'
- given 'S > 1'
- compare up to a factor
- 4 marks: any chain`)

func TestGeneratedFileHoldsNoSecret(t *testing.T) {
	t.Parallel()
	dir, chapter, err := made(t, signatures, nil)
	if err != nil {
		t.Fatal(err)
	}
	path, text, err := checks.Generate(t.Context(), dir, chapter)
	if before, _ := os.ReadFile(filepath.Join(dir, path)); err != nil || string(before) != string(text) {
		t.Errorf("a second build gave another file, or %v", err)
	}
	for _, secret := range []string{"secret", "Sum", "Solve", "eps + ", "Dot"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("%s holds %q", path, secret)
		}
	}
	warnings, err := checks.Vet(t.Context(), dir, chapter)
	if err != nil || !slices.ContainsFunc(warnings, func(w string) bool {
		return strings.HasPrefix(w, sheetFile+":34: with this line changed") && strings.HasSuffix(w, "01-density: return mat.Dot(x, score)/2 + math.Log(scale), score")
	}) {
		t.Errorf("got %v, with the warnings\n%s", err, strings.Join(warnings, "\n"))
	}
}

func TestFaultsOfAnExerciseHaveTheirLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		old, replacement string
		line             int
		want             string
		warns            bool
	}{
		{"as `eps + 1`", "as `n + eps`", 23, "this wrong answer passes", false},
		{"as `eps + 1`", "as `eps + m`", 23, "undefined: m", false},
		{"floats.Sum(f) / (", "floats.Summ(f) / (", 9, "undefined: floats.Summ", false},
		{"- eps: positive", "- eps: positive\n- avoid floats.Sum", 5, "the worked answer of 01-shrunk loses marks", false},
		{"\t// BEGIN", "\tif len(f) == 1 { return f[0] / (1 + eps) }\n\t// BEGIN", 5, "the starter of 01-shrunk earns 3 marks", false},
		{"\tn := ", "\tf[0]++\n\tn := ", 6, "the worked answer changes f", false},
		{"floats.Sum(f) / (", "rand.Float64() / (", 17, "no inputs could be found for this criterion: rounding decides the result, or else the worked answer is random", false},
		{"- eps: positive", "- eps: positive\n- given `eps > 9`", 18, "no inputs could be found for this criterion: its conditions", false},
		{"floats.Sum(f) / (", "math.Sqrt(f[0]) / (", 17, "the worked answer gives NaN", true},
		{"  - N: 1", "  - N: 1\n  - f: vector N of 1 or 2\n  - eps: 3", 17, "this criterion has so few inputs", true},
	} {
		t.Run(c.want, func(t *testing.T) {
			var warnings []string
			dir, chapter, err := made(t, strings.Replace(shrunk, c.old, c.replacement, 1), nil)
			if err == nil {
				warnings, err = checks.Vet(t.Context(), dir, chapter)
			}
			got := fmt.Sprint(err)
			if c.warns && err == nil {
				got = strings.Join(warnings, "\n")
			}
			if want := fmt.Sprintf("%s:%d: %s", sheetFile, c.line, c.want); !strings.Contains(got, want) || c.warns != (err == nil) {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}
