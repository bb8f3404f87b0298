package ch02

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
)

type logAlphaFunc = func(logPhi func(float64) float64, logQ func(x, y float64) float64, x, y float64) float64

// HastingsLogAlpha asks for the log of the acceptance probability.
var HastingsLogAlpha = check.Exercise[logAlphaFunc]{
	ID: "02-log-alpha", Func: "HastingsLogAlpha", Avoid: builtMH,
	Criteria: []check.Criterion[logAlphaFunc]{
		{Name: "a symmetric proposal", Marks: 3, Test: logAlphaTest(0, 0)},
		{Name: "a proposal that drifts", Marks: 4, Test: logAlphaTest(0.5, 0)},
		{Name: "far from the mode", Marks: 3, Test: logAlphaTest(0, 100)},
	},
}

const notLogged = "this is α itself: return its log"

// logAlphaTest tries states near centre, with the proposal N(x + drift, 1).
func logAlphaTest(drift, centre float64) func(*rand.Rand, logAlphaFunc) error {
	logQ := func(x, y float64) float64 { return logNormal(y - x - drift) }
	return func(rng *rand.Rand, answer logAlphaFunc) error {
		return check.Repeat(100, func(i int) error {
			x := centre + 2*rng.NormFloat64()
			y := x + drift + rng.NormFloat64()
			if i == 0 { // steeply downhill, where the cap at 1 cannot make two mistakes look alike
				x = centre + 3 + rng.Float64()
				y = x + 1 + rng.Float64()
			}
			call := fmt.Sprintf("with log φ(x) = −x²/2 and q(x, ·) = N(x + %g, 1), the move from %.4g to %.4g", drift, x, y)
			phi, q := logNormal(y)-logNormal(x), logQ(y, x)-logQ(x, y)
			got, want := answer(logNormal, logQ, x, y), min(0, phi+q)
			if centre != 0 && (math.IsNaN(got) || math.IsInf(got, 0)) {
				return check.Diagnosis(rawDensities, "%s gave %v", call, got)
			}
			if got > 0 && check.Close(got/math.Exp(want), 1, 1e-9) && i == 0 { // far out, α itself is too small to tell from 0
				return check.Diagnosis(notLogged, "%s gave %.6g, and should give %.6g", call, got, want)
			}
			return check.Number(call, got, want, 1e-9,
				check.If(phi+q, "the ratio is not capped: α is at most 1, so log α is at most 0"),
				check.If(min(1, phi+q), "the cap is on the wrong scale: α ≤ 1 means log α ≤ 0"),
				check.If(min(0, phi), noQRatio),
				check.If(min(0, phi-q), qUpsideDown),
				check.If(min(0, q-phi), "a downhill move is always accepted. Is the ratio upside down, has min become max, or did you divide the logs? Subtract log φ(x) from log φ(y)"),
				check.If(math.Exp(want), notLogged))
		})
	}
}

// logNormal is the log density of N(0, 1), up to a constant.
func logNormal(x float64) float64 { return -x * x / 2 }
