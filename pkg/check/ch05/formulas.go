package ch05

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
	"github.com/cribbook/crib/pkg/probit"
)

const (
	kForKPlusI = "you used K where the covariance of z is K + I: the noise adds 1 to each variance"
	underflow  = "Φ underflowed to 0 in the tail: stay on the log scale, with probit.LogPhi"
)

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// ProbitLogLikelihood checks log P(labels | f), for labels that are 0 or 1.
var ProbitLogLikelihood = check.Exercise[func(f, labels []float64) float64]{
	ID: "05-log-likelihood", Func: "ProbitLogLikelihood", Avoid: []string{"probit.New"},
	Criteria: []check.Criterion[func(f, labels []float64) float64]{
		{Name: "is right for moderate f", Marks: 5, Test: logLikelihoodAt(0.2, 3, 0.01)},
		{Name: "is right far into both tails", Marks: 3, Test: logLikelihoodAt(40, 90, 3)},
	},
}

// logLikelihoodAt tries values of |f| from lo to hi, and in later trials from least.
func logLikelihoodAt(lo, hi, least float64) func(*rand.Rand, func(f, labels []float64) float64) error {
	return func(rng *rand.Rand, answer func(f, labels []float64) float64) error {
		return check.Repeat(40, func(i int) error {
			f, labels := make([]float64, 2+i/8), make([]float64, 2+i/8)
			for n := range f {
				f[n], labels[n] = draw.Signed(rng, lo, hi), float64(rng.IntN(2))
				if i >= 20 { // a range of its own in each trial, so that no large term hides a small one
					f[n] = draw.Signed(rng, least, least+(hi-least)*float64((i-19)*(i-19))/400)
				}
			}
			f[0], labels[0], labels[1] = math.Abs(f[0]), 0, 1 // both labels, and one of them surprising
			if i >= 36 {                                      // one class alone
				labels = slices.Repeat([]float64{float64(i % 2)}, len(f))
			}
			sum := func(term func(f, label float64) float64) (total float64) {
				for n := range f {
					total += term(f[n], labels[n])
				}
				return total
			}
			want := sum(func(f, label float64) float64 { return probit.LogPhi((2*label - 1) * f) })
			var in check.Inputs
			return in.Or(check.Number(fmt.Sprintf("ProbitLogLikelihood(%.4g, %v)", f, labels), answer(in.Slice(f), in.Slice(labels)), want, check.Tolerance,
				check.If(sum(func(f, label float64) float64 { return probit.LogPhi(label * f) }),
					"Φ(yf) needs labels of ±1: a label of 0 gives Φ(0) = ½, whatever f is"),
				check.If(sum(func(f, _ float64) float64 { return probit.LogPhi(f) }), "every label is treated as 1"),
				check.If(sum(func(f, label float64) float64 { return probit.LogPhi((1 - 2*label) * f) }), "the two classes are swapped"),
				check.If(sum(func(f, label float64) float64 { return math.Log(probit.Phi((2*label - 1) * f)) }), underflow),
				check.If(sum(func(f, label float64) float64 { return math.Log(math.Abs(1 - label - probit.Phi(f))) }), underflow),
				check.If(math.Log(math.Exp(want)), underflow),
				check.If(-want, "the sign is wrong: a log probability is at most 0"),
				check.If(want/float64(len(f)), "this is the mean over the labels, not the sum"),
				check.If(math.Exp(want), "this is the likelihood, not its logarithm"),
			))
		})
	}
}

// PairEvidence checks P(y₁, y₂) for a Gram matrix of two points.
var PairEvidence = check.Exercise[func(K *mat.Dense, y []float64) float64]{
	ID: "05-pair-evidence", Func: "PairEvidence", Avoid: []string{"probit.New", "probit.Orthant"},
	Criteria: []check.Criterion[func(K *mat.Dense, y []float64) float64]{
		{Name: "is right when the labels agree", Marks: 4, Test: pairEvidenceWith(1)},
		{Name: "is right when the labels differ", Marks: 4, Test: pairEvidenceWith(-1)},
	},
}

func pairEvidenceWith(product float64) func(*rand.Rand, func(*mat.Dense, []float64) float64) error {
	return func(rng *rand.Rand, answer func(*mat.Dense, []float64) float64) error {
		return check.Repeat(40, func(i int) error {
			k11, k22 := draw.Between(rng, 0.3, 1), draw.Between(rng, 0.3, 1)
			if i >= 10 {
				k11, k22 = 5*k11, 5*k22
			}
			k12 := draw.Signed(rng, 0.1, 0.95*math.Sqrt(k11*k22))
			if i == 39 { // a repeated input
				k12, k22 = k11, k11
			}
			K, first := mat.NewDense(2, 2, []float64{k11, k12, k12, k22}), draw.Sign(rng)
			y := []float64{first, first * product}
			quadrant := func(rho float64) float64 { return 0.25 + math.Asin(rho)/(2*math.Pi) }
			rho := k12 / math.Sqrt((k11+1)*(k22+1))
			var in check.Inputs
			return in.Or(check.Number(fmt.Sprintf("PairEvidence(%.4g, %v)", check.Rows(K), y), answer(in.Dense(K), in.Slice(y)), quadrant(product*rho), check.Tolerance,
				check.If(quadrant(product*k12/math.Sqrt(k11*k22)), kForKPlusI),
				check.If(quadrant(product*(k12+1)/math.Sqrt((k11+1)*(k22+1))), "1 was added to every entry of K: the noises are independent, so only the diagonal grows"),
				check.If(quadrant(product*k12), "the arcsine takes the correlation, not the covariance"),
				check.If(quadrant(product*k12/((k11+1)*(k22+1))), "the covariance is divided by the variances: a correlation needs their square roots"),
				check.If(quadrant(product*rho)-0.25, "the ¼ is missing: in Go, 1/4 divides integers and is 0, so write 0.25"),
				check.If(quadrant(rho), "the labels do not enter: the correlation of y₁z₁ and y₂z₂ is y₁y₂ρ"),
				check.If(quadrant(-product*rho), "the correlation has the wrong sign: that of y₁z₁ and y₂z₂ is y₁y₂ρ"),
				check.If(0.25, "the labels are independent only given f: with f integrated out they are correlated"),
			))
		})
	}
}

// MeanAfterLabel checks E[f | y] for one label, when f ~ N(m, v).
var MeanAfterLabel = check.Exercise[func(m, v, y float64) float64]{
	ID: "05-mean-after-label", Func: "MeanAfterLabel",
	Criteria: []check.Criterion[func(m, v, y float64) float64]{
		{Name: "completes the derivation", Marks: 7, Test: meanAfterLabelAt(-2, 1.5, -5, 5)},
		{Name: "survives a very surprising label", Marks: 3, Test: meanAfterLabelAt(-80, -45, -45, -5)},
	},
}

// meanAfterLabelAt tries inputs whose t = ym/√(1 + v) lies between lo and hi, and
// then spread evenly between from and to.
func meanAfterLabelAt(lo, hi, from, to float64) func(*rand.Rand, func(m, v, y float64) float64) error {
	return func(rng *rand.Rand, answer func(m, v, y float64) float64) error {
		return check.Repeat(40, func(i int) error {
			t, v, y := draw.Between(rng, lo, hi), draw.Between(rng, 0.3, 5), draw.Sign(rng)
			if i >= 20 {
				t = from + (to-from)*float64(i-20)/19
			}
			s := math.Sqrt(1 + v)
			m := y * t * s
			r := func(t float64) float64 { return math.Exp(-t*t/2-probit.LogPhi(t)) / math.Sqrt(2*math.Pi) }
			call, got := fmt.Sprintf("MeanAfterLabel(%.4g, %.4g, %v)", m, v, y), answer(m, v, y)
			if !finite(got) && t < -37 && finite(answer(-25*y*s, v, y)) {
				return check.Diagnosis(underflow, "%s gave %v", call, got)
			}
			return check.Number(call, got, m+y*v/s*r(t), check.Tolerance,
				check.If(m+y*s*r(t), "this is the mean of z: f takes only the share v/(1 + v) of its change"),
				check.If(m+y*math.Sqrt(v)*r(y*m/math.Sqrt(v)), "the noise is missing: z has variance v + 1, not v"),
				check.If(m+y*v/(1+v)*r(t), "the truncated mean is in standard units: multiply it by the standard deviation of z"),
				check.If(m+y*v/s*(r(t)+t), "TruncatedMoments returns the excess over a: add a to get the mean"),
				check.If(m+y*v/s*r(t)*math.Sqrt(2*math.Pi), "φ has lost its constant: it is exp(−t²/2)/√(2π)"),
				check.If(m+v/s*r(t), "a label of −1 must move the mean down"),
				check.If(m+v/s*r(m/s), "a label of −1 must move the mean down"),
				check.If(m+y*v/s*r(m/s), "t has lost its label: it is ym/√(1 + v)"),
				check.If(m+y*v/s*r(-t), "the cut is on the wrong side: yz > 0 means Z > −t"),
			)
		})
	}
}
