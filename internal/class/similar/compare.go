package similar

import (
	"math"
	"slices"
)

const (
	// leastClass is the size that a smaller class is taken to have, since two students alone cannot show what is usual.
	leastClass = 30
	// common is the share of a class past which a fingerprint counts for nothing.
	common = 1.0 / 3
	// natural is the least share of a class that is taken to write what the worked answer has.
	natural = 1.0 / 4
	// alike is the share of an answer's fingerprints, weighed by rarity, that makes a match.
	alike = 0.5
	// A fingerprint is rare if few others have it, and its chance is small. So in a small class, nobody else does.
	few, rare = 3, 1.0 / leastClass
	// most is how much of all their writing two students must share, to be reported however usual it is.
	most = 0.7
	// nearlyAll is how much of what two answers share a third must have, to count as having it too.
	nearlyAll = 0.85
)

// passage is how many rare fingerprints in one answer are enough by themselves: some 10 lines of Go, or 35 words.
var passage = map[Kind]int{Code: 36, Writing: 18}

// threshold is the log of the odds that a pair must beat: half the number of pairs, and at least 1,000.
func (x *index) threshold() float64 {
	n := float64(x.students)
	return math.Log(max(n*(n-1)/2/2, 1000))
}

// compare gives the log of the odds that one copied about half the answers from the other, against that they worked apart.
// An answer that matches multiplies the odds by (1 + 1/chance)/2, and any other halves them. One long passage is enough alone.
func (x *index) compare(a, b *profile) link {
	l, long := link{a: a, b: b, items: map[int]int{}}, false
	all, rarities, own := true, 0, 0
	for item := range x.sheet.items {
		if len(a.prints[item]) == 0 || len(b.prints[item]) == 0 {
			continue
		}
		m := x.match(a, b, item)
		if m.share >= alike {
			l.odds += math.Log1p(math.Pow(m.chance, -m.share))
		}
		if m.share >= alike || m.rare >= passage[x.kind] {
			l.items[item] = m.others
		}
		l.odds -= math.Ln2
		if all, rarities = all && (m.empty || m.share >= nearlyAll), rarities+m.rare; m.share > 0 && m.chance < natural {
			own++
		}
		long = long || m.rare >= passage[x.kind]
	}
	if x.kind == Writing && x.sameThroughout(a, b) {
		for item := range x.sheet.items {
			if _, ok := l.items[item]; !ok && len(a.prints[item]) > 0 && len(b.prints[item]) > 0 {
				l.items[item] = unknown
			}
		}
		long = true
	}
	// A short sheet has too few answers to reach the threshold, so it is enough that they all match,
	// with some rare parts, or with every fingerprint the same and two answers that are not the usual ones.
	if long || all && rarities >= passage[x.kind]/3 || a == b && own >= 2 {
		l.odds = max(l.odds, 1) + x.threshold()
	}
	return l
}

// sameThroughout reports whether most of what either wrote is the other's too, the worked answers aside.
// It finds a ring that is so much of the class that its words look usual. Code can be so alike by nature, but prose cannot.
func (x *index) sameThroughout(a, b *profile) bool {
	own := func(p, other *profile) (all, shared int) {
		for item, prints := range p.prints {
			for _, h := range prints {
				if x.steps++; !x.sheet.worked[item][h] {
					if all++; other.has(fingerprint{item, h}) {
						shared++
					}
				}
			}
		}
		return all, shared
	}
	inA, shared := own(a, b)
	inB, _ := own(b, a)
	return shared >= 2*passage[Writing] && float64(shared) >= most*float64(max(inA, inB))
}

// chance is that of a student's having something, if so many outside a pair have it.
func (x *index) chance(others, pair int) float64 {
	return float64(others+1) / float64(max(x.students-pair+1, leastClass))
}

// weight is minus the log of the chance of f, which so many of a pair's students have. It is 0 for what much of the class shares.
func (x *index) weight(f fingerprint, have, pair int) float64 {
	chance := x.chance(x.count[f]-have, pair)
	if x.sheet.worked[f.item][f.hash] {
		chance = max(chance, natural)
	}
	if chance > common {
		return 0
	}
	return -math.Log(chance)
}

// A match says how alike two answers to one item are.
type match struct {
	share  float64 // of the shorter one's fingerprints, by weight, so that padding hides nothing
	others int     // students who have nearly all of that too
	chance float64 // that a student has it
	empty  bool    // neither has anything but what much of the class has
	rare   int     // how many rare fingerprints they share
}

func (x *index) match(a, b *profile, item int) (m match) {
	pair := len(a.students)
	if a != b {
		pair += len(b.students)
	}
	var shared []fingerprint
	var both, onlyA, onlyB float64
	for _, h := range a.prints[item] {
		if f := (fingerprint{item, h}); !b.has(f) {
			onlyA += x.weight(f, len(a.students), pair)
		} else if w := x.weight(f, pair, pair); w > 0 {
			shared, both = append(shared, f), both+w
			if others := x.count[f] - pair; others <= few && x.chance(others, pair) <= rare && !x.sheet.worked[item][h] {
				m.rare++
			}
		}
	}
	for _, h := range b.prints[item] {
		if f := (fingerprint{item, h}); !a.has(f) {
			onlyB += x.weight(f, len(b.students), pair)
		}
	}
	if x.steps += len(a.prints[item]) + len(b.prints[item]); both == 0 {
		m.empty = onlyA+onlyB == 0
		return m
	}
	m.share = both / (both + min(onlyA, onlyB))
	if m.share < alike && m.rare < passage[x.kind] {
		return m
	}
	m.others = x.alsoHave(shared, a, b)
	m.chance = x.chance(m.others, pair)
	if !slices.ContainsFunc(shared, func(f fingerprint) bool { return !x.sheet.worked[item][f.hash] }) {
		m.chance = max(m.chance, natural)
	}
	return m
}

// alsoHave estimates how many students outside a and b have nearly all the fingerprints, from a sample of those with the rarest.
func (x *index) alsoHave(prints []fingerprint, a, b *profile) int {
	holders := x.holders[slices.MinFunc(prints, func(f, g fingerprint) int { return x.count[f] - x.count[g] })]
	stride, students := len(holders)/reach+1, 0
	for i := 0; i < len(holders); i += stride {
		p, has := x.profiles[holders[i]], 0
		for _, f := range prints {
			if x.steps++; p.has(f) {
				has++
			}
		}
		if p != a && p != b && float64(has) >= nearlyAll*float64(len(prints)) {
			students += stride * len(p.students)
		}
	}
	return students
}
