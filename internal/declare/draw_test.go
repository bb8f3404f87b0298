package declare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
)

// each calls try with many values of a kind, which may use a size N.
func each[V any](t *testing.T, text string, try func(v V, n int) bool) {
	k, err := readKind(Source{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	size, _ := readKind(Source{Text: "size from 1 to 30"})
	for seed := range uint64(30) {
		d := &drawing{rng: rand.New(rand.NewPCG(seed, 1)), kinds: map[string]*kind{"x": k, "N": size}, reach: 1, values: map[string]drawn{}}
		in := d.inputs(func(x float64) float64 { return x })
		var v V
		if in.Read("x", &v); d.err != nil || !try(v, int(d.values["N"].number)) {
			t.Errorf("%s: got %.200s, %v", text, in["x"], d.err)
			return
		}
	}
}

func TestKindsAreWhatTheySay(t *testing.T) {
	isLaw := func(p []float64, n int) bool {
		return len(p) == n && floats.Min(p) > 0 && math.Abs(floats.Sum(p)-1) < 1e-14
	}
	each(t, "probability vector $N$", isLaw)
	each(t, "transition N for each $k \\le 2$", func(ms []*mat.Dense, n int) bool {
		return len(ms) == 2 && !slices.ContainsFunc(check.Rows(ms[1]), func(p []float64) bool { return !isLaw(p, n) })
	})
	for _, text := range []string{"positive definite N", "positive definite matrix N from 5 to 5"} {
		each(t, text, func(m *mat.Dense, n int) bool {
			return mat.Equal(m, m.T()) && new(mat.Cholesky).Factorize(mat.NewSymDense(n, m.RawMatrix().Data))
		})
	}
	each(t, "orthogonal N", func(m *mat.Dense, n int) bool {
		var square mat.Dense
		square.Mul(m, m.T())
		return mat.EqualApprox(&square, mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)), 1e-13)
	})
	each(t, "couplings N", func(m *mat.Dense, n int) bool { return mat.Equal(m, m.T()) && m.At(n-1, n-1) == 0 })
	each(t, `positive matrix $N \times 2*N+1$`, func(m [][]float64, n int) bool { return len(m) == n && len(m[0]) == 2*n+1 && floats.Min(m[0]) > 0 })
	each(t, "increasing vector N from 0 to 1", func(v []float64, n int) bool { return slices.IsSorted(v) && len(slices.Compact(v)) == n })
	each(t, "permutation N", func(v []int, n int) bool { slices.Sort(v); return len(slices.Compact(v)) == n && v[n-1] == n-1 })
	each(t, "index N", func(i, n int) bool { return 0 <= i && i < n })
	each(t, "spins N", func(v []float64, n int) bool { return floats.Dot(v, v) == float64(n) })
	each(t, "from 1e-9 to 2e-9 of either sign", func(x float64, _ int) bool { return 1e-9 <= math.Abs(x) && math.Abs(x) <= 2e-9 })
	each(t, "count from 1e6 to 1e9", func(x, _ int) bool { return 1e6 <= x && x <= 1e9 })
}
