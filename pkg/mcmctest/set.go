package mcmctest

import "math/bits"

// A set holds some of the chains: chain i is bit i%64 of word i/64. The test of
// reversibility crosses thousands of pairs of sets, and this does 64 chains at once.
type set []uint64

// atMost returns the chains whose value is at most cut.
func atMost(values []float64, cut float64) set {
	s := make(set, (len(values)+63)/64)
	for i, v := range values {
		if v <= cut {
			s[i/64] |= 1 << (i % 64)
		}
	}
	return s
}

// without returns the chains that are in s and not in t.
func (s set) without(t set) set {
	rest := make(set, len(s))
	for w := range s {
		rest[w] = s[w] &^ t[w]
	}
	return rest
}

// count returns the number of chains that are in s and in all the others.
func count(s set, others ...set) int {
	n := 0
	for w, word := range s {
		for _, other := range others {
			word &= other[w]
		}
		n += bits.OnesCount64(word)
	}
	return n
}
