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
	back, forth := m.Proposal.LogDensity(y, x), m.Proposal.LogDensity(x, y)
	return (back - forth) + (m.LogP(y) - m.LogP(x))
}

// Step proposes a move from x. It returns the proposal if that is accepted,
// and x again if not.
func (m MH[S]) Step(rng *rand.Rand, x S) (S, Report[S]) {
	y := m.Proposal.Draw(rng, x)
	if Accept(rng, m.LogRatio(x, y)) {
		return y, Report[S]{Proposed: y, Accepted: true}
	}
	return x, Report[S]{Proposed: y, Accepted: false}
}

// Accept returns true with probability min(1, exp(logRatio)), and false if
// logRatio is NaN.
func Accept(rng *rand.Rand, logRatio float64) bool {
	// For uniform U, −log U is exponential, and cheaper to draw directly.
	logU := -rng.ExpFloat64()
	return logU <= logRatio
}
