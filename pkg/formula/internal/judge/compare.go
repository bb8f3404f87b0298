package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
)

// compare tests the claim on the machine as it stands.
func (t *trial) compare(m *eval.Machine, s *setting) (status, *eval.Error) {
	sides, err := m.Sides(t.l, t.r)
	if err != nil {
		return undecided, err
	}
	if t.upTo != nil {
		return t.compareUpTo(m, s, sides)
	}
	if slices.ContainsFunc(sides.L, func(x float64) bool { return math.Abs(x) > 1e-9 }) {
		t.vanishes = false
	}
	if isOrder(t.sign) && len(sides.L) > 1 {
		t.doubt.Raise(expr.Doubt{Why: "an inequality between arrays has more than one meaning", Grave: true})
	}
	if t.sign == "=" && (sides.Near() || t.rounds(sides)) || t.sign == "≈" && t.rounds(sides) {
		return agrees, nil
	}
	safe := isOrder(t.sign)
	for i := range sides.L {
		gap := sides.L[i] - sides.R[i]
		safe = safe && eval.Satisfies(t.sign, gap) && math.Abs(gap) > 1e-7*(1+math.Abs(sides.L[i]))
	}
	if safe {
		return agrees, nil
	}
	if t.hasty && t.sign == "=" && farApart(sides) {
		return differs, nil
	}
	if err := m.Shake(t.l, t.r, &sides); err != nil {
		return undecided, err
	}
	result, apart := agrees, false
	for i := range sides.L {
		gap, clear := sides.Gap(i)
		apart = apart || gap != 0
		switch {
		case !clear:
			result = undecided
		case t.sign == "≠" || eval.Satisfies(t.sign, gap):
		case gap != 0:
			return differs, nil
		case m.Instance.Style == eval.Moderate || sides.L[i] == sides.R[i] && sides.L[i] == math.Floor(sides.L[i]) && !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), (*expr.Symbol).Continuous):
			t.touches = true
		}
	}
	if t.sign == "≠" && result == agrees && !apart {
		return differs, nil
	}
	return result, nil
}

// farApart reports whether some entry differs by more than rounding is at all likely to explain.
func farApart(s eval.Sides) bool {
	for i := range s.L {
		if math.Abs(s.L[i]-s.R[i]) > 1e-3*(1+math.Abs(s.L[i])) {
			return true
		}
	}
	return false
}

// isFixed reports whether the sides are the same on every instance.
func (t *trial) isFixed() bool {
	return !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), (*expr.Symbol).Drawn)
}

// rounds reports whether one side is the other, written to so many decimal places.
func (t *trial) rounds(sides eval.Sides) bool {
	for _, n := range [...]*expr.Node{t.r, t.l} {
		if n.Op == expr.Neg {
			n = n.Args[0]
		}
		if _, decimals, ok := strings.Cut(n.Name, "."); ok && n.Op == expr.Const && len(sides.L) == 1 && t.isFixed() && (t.sign == "≈" || len(decimals) > 1) {
			return math.Abs(sides.L[0]-sides.R[0]) < math.Pow(10, -float64(len(decimals)))*0.5000001
		}
	}
	return false
}

func mayUnderflow(x float64) bool { return math.Abs(x) < 1e-100 }

// compareUpTo moves the variables, and sees whether the difference of the sides stays put, or for ∝ their ratio.
func (t *trial) compareUpTo(m *eval.Machine, s *setting, before eval.Sides) (status, *eval.Error) {
	for _, v := range t.upTo {
		if err := m.Move(v); err != nil {
			return undecided, err
		}
	}
	if !m.Meets(s.general) {
		return undecided, nil
	}
	after, err := m.Sides(t.l, t.r)
	if err != nil || len(after.L) != len(before.L) {
		return undecided, err
	}
	t.vanishes = false
	if t.sign == "∝" && m.Instance.Style == eval.Wide && slices.ContainsFunc(slices.Concat(before.L, before.R, after.L, after.R), mayUnderflow) {
		return undecided, nil
	}
	if len(before.L) == 1 && math.Abs(after.L[0]-before.L[0])+math.Abs(after.R[0]-before.R[0]) < 1e-9*(math.Abs(after.L[0])+math.Abs(after.R[0])) {
		return undecided, &eval.Error{Trouble: eval.Undefined, Why: "neither side changes with the variable"}
	}
	worst := 0.0
	for i := range after.L {
		a, b := after.L[i]-after.R[i], before.L[i]-before.R[i]
		size := math.Abs(after.L[i]) + math.Abs(after.R[i]) + math.Abs(before.L[i]) + math.Abs(before.R[i])
		if t.sign == "∝" {
			a, b = after.L[i]*before.R[0], after.R[i]*before.L[0]
			size = math.Abs(a) + math.Abs(b)
		}
		worst = max(worst, math.Abs(a-b)/size)
	}
	switch {
	case worst < 1e-8:
		return agrees, nil
	case worst > 1e-5:
		return differs, nil
	}
	return undecided, nil
}
