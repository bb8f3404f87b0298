package ch02

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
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

// logAlphaTest tries states near centre, with the proposal N(x + drift, 1).
func logAlphaTest(drift, centre float64) func(*rand.Rand, logAlphaFunc) error {
	logPhi := func(x float64) float64 { return 3 + logNormal(x-1) }
	logQ := func(x, y float64) float64 { return logNormal(y-x-drift) - 1 }
	return func(rng *rand.Rand, answer logAlphaFunc) error {
		return check.Repeat(100, func(i int) error {
			x := centre + draw.Between(rng, -4, 5)
			y := x + draw.Signed(rng, 0.1, 2)
			if i == 0 { // steeply downhill, where the cap at 1 hides nothing
				x = centre + draw.Between(rng, 4, 5)
				y = x + draw.Between(rng, 1, 2)
			}
			call := fmt.Sprintf("with log φ(x) = 3 − (x − 1)²/2 and log q(x, y) = −1 − (y − x − %g)²/2, the move from %.5g to %.5g", drift, x, y)
			there, back := logPhi(x)+logQ(x, y), logPhi(y)+logQ(y, x)
			phi, q := logPhi(y)-logPhi(x), logQ(y, x)-logQ(x, y)
			got, want := answer(logPhi, logQ, x, y), min(0, back-there)
			if !finite(got) && centre != 0 && finite(answer(logPhi, logQ, x-centre, y-centre)) {
				return check.Diagnosis(rawDensities, "%s gave %v", call, got)
			}
			const divided = "you divided the logs: the log of a quotient is their difference"
			return check.Number(call, got, want, check.Tolerance,
				check.If(phi+q, "the ratio is not capped: α is at most 1, so log α is at most 0"),
				check.If(min(1, phi+q), "the cap is on the wrong scale: α ≤ 1 means log α ≤ 0"),
				check.If(max(0, phi+q), "min has become max: log α is at most 0"),
				check.If(min(0, phi), noQRatio),
				check.If(min(0, phi-q), qUpsideDown),
				check.If(min(0, -phi-q), "the whole ratio is upside down: φ(y) q(y, x) goes on top"),
				check.If(min(0, q-phi), "the φ ratio is upside down: φ(y) goes on top"),
				check.If(min(0, back/there), divided),
				check.If(min(0, logPhi(y)/logPhi(x)+q), divided),
				check.If(math.Exp(want), "this is α itself: return its log"))
		})
	}
}

// logNormal is the log density of N(0, 1), up to a constant.
func logNormal(x float64) float64 { return -x * x / 2 }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
