package declare

import (
	"reflect"
	"strings"
	"testing"
)

const shrunk = `func Shrunk(f []float64, eps float64) float64 {
	// BEGIN SOLUTION
	n := float64(len(f))
	return floats.Sum(f) / (eps + n)
	// END SOLUTION
}`

const shrunkBlock = "- f: vector $N$ from -2 to 9, the runs\n- eps: positive\n- avoid montecarlo\n" +
	"- 3 marks: a single run\n  - N: 1\n- 5 marks: any number of runs\n- 2 hidden marks: many runs\n  - N: size from 100 to 200\n" +
	"- wrong `floats.Sum(f) / float64(len(f))`: this is the plain average\n- hidden wrong `eps+n` as `eps + 1`: this shrinks it as one run"

func parse(answer, block string) (*Spec, error) {
	return Parse("01-x", Source{answer, "sheet.md", 10}, Source{block, "sheet.md", 100})
}

func TestPublicBlockHasOnlyNamesAndMarks(t *testing.T) {
	s, err := parse(shrunk, strings.ReplaceAll(shrunkBlock, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	released, err := parse(`func Shrunk(f []float64, eps float64) float64 { panic("") }`, s.Public())
	if err != nil {
		t.Fatal(err)
	}
	if got := released.Info(); !reflect.DeepEqual(got, s.Info().Public()) || got.HiddenMarks != 2 || got.Marks() != 10 || !released.Released {
		t.Errorf("the release has %+v", got)
	}
	for _, secret := range []string{"many", "100", "Sum", "shrinks"} {
		if strings.Contains(s.Public(), secret) {
			t.Errorf("the release holds %q", secret)
		}
	}
}

func TestMistakesHaveTheirLine(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"- eps: positive\n", "", ":102: for this criterion, the parameter eps needs a kind"},
		{"eps: positive", "eps: postive", `:101: "postive" is not a kind`},
		{"eps: positive", "eps: vector N", ":101: eps has type float64, which cannot hold"},
		{"eps: positive", "eps: real from 0 to top", ":101: a size or bound can use only"},
		{"eps: positive", "eps: real from 0 to eps", ":101: the kind of eps depends on itself"},
		{"eps: positive", "eps: positive\n- eps: real", ":102: eps has a kind already"},
		{"vector $N$ from -2 to 9", "vector", ":100: give the size too"},
		{"3 marks", "2.5 marks", ":103: marks are whole numbers"},
		{"N: 1", "n: 1", ":104: Shrunk has no parameter n"},
		{"  - N: 1", "  - avoid stat", ":104: \"avoid stat\" cannot go here"},
		{"- avoid montecarlo", "  - N: 2", ":102: only a criterion has items"},
		{"- avoid montecarlo", "avoid montecarlo", ":102: each line of a check starts"},
		{"avoid montecarlo", "compare up to a constant", ":102: any number is right up to a constant"},
		{"avoid montecarlo", "compare up to a constant in N", ":102: to vary alone"},
		{"avoid montecarlo", "compare mean", ":102: Shrunk has no mean among its results"},
		{"avoid montecarlo", "tolerance 0", ":102: a tolerance is"},
		{"avoid montecarlo", "given `eps >`", ":102: `eps >` is not an expression"},
		{"any number of runs", "a single run", ":105: another criterion"},
		{"`eps+n`", "`n`", ":109: `n` should appear once in the worked answer, and it appears 2 times"},
		{"`eps + 1`", "`eps +`", ":109: this is not Go"},
		{"eps float64", "rng *rand.Rand", ":10: Shrunk takes random numbers"},
		{"(eps + n)", "(eps + n", ":13: "},
	} {
		_, err := parse(strings.Replace(shrunk, c.old, c.replacement, 1), strings.Replace(shrunkBlock, c.old, c.replacement, 1))
		if err == nil || !strings.HasPrefix(err.Error(), "sheet.md"+c.want) {
			t.Errorf("with %q: got %v, want %s", c.replacement, err, c.want)
		}
	}
}
