package derive_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cribbook/crib/pkg/derive"
)

func TestWrongLaTeXBesideRightGoFails(t *testing.T) {
	type pair struct{ A, Tau float64 }
	const declared = "::: let\n- $u$, $v$: real\n:::"
	for _, c := range []struct {
		notation, above, here string
		fails, goOnly         bool
	}{
		{"", `(a+\tau)^2`, `a^2 + 2a\tau + \tau^2`, false, false},
		{"", `(a+\tau)^2`, `a^2 - 2a\tau + \tau^2`, true, false},
		{"", `(u+v)^2`, `u^2 - 2uv + v^2`, false, true},
		{"", `(a-\tau)^2`, `a^2 - 2a\tau + \tau^2`, false, true}, // the fields are not what the letters mean
		{declared, `(u+v)^2`, `u^2 + 2uv + v^2`, false, false},
		{declared, `(u+v)^2`, `u^2 + uv + v^2`, true, false},
	} {
		square := func(p pair) float64 { return (p.A + p.Tau) * (p.A + p.Tau) }
		d := derive.From(func(rng *rand.Rand, _ int) pair { return pair{rng.NormFloat64(), rng.NormFloat64()} }, c.above, square)
		d.Equal(c.here, "multiply out", square)
		d.Notation = c.notation
		if r := d.Check(); (r.Failure != nil) != c.fails || slices.Contains(r.GoOnly, 1) != c.goOnly {
			t.Errorf("%s = %s: got %v, with the Go alone checked in %v", c.above, c.here, r.Err(), r.GoOnly)
		}
	}
}
