package mutate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/mutate"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check/ch01"
)

// shrunk returns a chapter whose one worked answer has this body.
func shrunk(body string) *course.Chapter {
	return &course.Chapter{
		Name: "01-test", Checks: "ch01",
		Given: []string{"import (\n\"fmt\"\n\"gonum.org/v1/gonum/floats\"\n)"},
		Exercises: []*course.Exercise{
			{Info: ch01.Shrunk.Info(), Solution: "func Shrunk(f []float64, eps float64) float64 {\n" + body + "\n}"},
		},
	}
}

func TestVerdicts(t *testing.T) {
	need.Time(t)
	mutants, err := mutate.Chapter(t.Context(), "../../..", shrunk(`
		if eps < -5 { // never, unless it is mutated
			return Shrunk(f, eps)
		}
		for eps < -7 {
		}
		return floats.Sum(f) / (eps + float64(len(f)))`), 1)
	if err != nil {
		t.Fatal(err)
	}
	for line, survives := range map[string]bool{
		"if eps < -6 {":  true,
		"if eps > -5 {":  false, // it overflows the stack
		"for eps > -7 {": false, // it never ends
		"for eps < -8 {": true,
		"return floats.Sum(f) / (eps - float64(len(f)))": false,
	} {
		i := slices.IndexFunc(mutants, func(m mutate.Mutant) bool { return m.Line == line })
		if i < 0 || mutants[i].Survived != survives || mutants[i].Exercise != "01-shrunk" {
			t.Errorf("want %q with Survived = %t, in %+v", line, survives, mutants)
		}
	}
}

func TestABrokenWorkedAnswerIsAnError(t *testing.T) {
	need.Time(t)
	for body, says := range map[string]string{"return eps + 1": "01-shrunk: the worked answer does not pass", "return f": "do not compile"} {
		if _, err := mutate.Chapter(t.Context(), "../../..", shrunk(body), 1); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", body, err, says)
		}
	}
}
