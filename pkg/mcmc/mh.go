package mcmc

import "math/rand/v2"

// MH is the Metropolis–Hastings transition. It draws y from q(x, ·) and moves
// there with probability
//
//	α(x, y) = min(1, p(y) q(y, x) / (p(x) q(x, y))),
//
// which makes the chain reversible with respect to p.
type MH[S any] struct {
	LogP     func(S) float64 // log p, up to an added constant; −Inf where p is 0
	Proposal Proposal[S]
}

// LogRatio returns log(p(y) q(y, x) / (p(x) q(x, y))), so that
// α(x, y) = min(1, exp(LogRatio(x, y))).
func (m MH[S]) LogRatio(x, y S) float64 {
	return logRatio(m.Proposal, x, y, m.LogP(x), m.LogP(y))
}

// logRatio is log(p(y) q(y, x) / (p(x) q(x, y))), given log p(x) and log p(y).
func logRatio[S any](q Proposal[S], x, y S, logPx, logPy float64) float64 {
	return (logPy - logPx) + (q.LogDensity(y, x) - q.LogDensity(x, y))
}

// Step proposes a move from x. It returns the proposal if that is accepted,
// and x again if not. It keeps nothing between calls, so it must evaluate p at x
// as well as at the proposal. [Run] evaluates p only at the proposal.
func (m MH[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	next, _, report := m.stepFrom(rng, x, m.LogP(x))
	return next, report
}

// stepFrom takes a step from x, where log p is already known. It returns the
// next state with its log p, ready for the step after.
func (m MH[S]) stepFrom(rng *rand.Rand, x S, logPx float64) (S, float64, Report[S]) {
	y := m.Proposal.Draw(rng, x)
	logPy := m.LogP(y)
	if Accept(rng, logRatio(m.Proposal, x, y, logPx, logPy)) {
		return y, logPy, Report[S]{Proposed: y, Accepted: true}
	}
	return x, logPx, Report[S]{Proposed: y, Accepted: false}
}

// Accept returns true with probability min(1, exp(logRatio)), and false if
// logRatio is NaN.
func Accept(rng *rand.Rand, logRatio float64) bool {
	logU := -rng.ExpFloat64() // for uniform U, −log U is exponential
	return logU <= logRatio
}
