package similar

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A joiner gathers pairs into groups.
type joiner struct {
	works []Work
	all   forest
	pairs map[[2]int]*Pair
}

// leastVerbatim is how many bytes of one kind make a verbatim match worth reporting when the other kind differs.
const leastVerbatim = 400

func (j *joiner) joinKind(x *index) {
	joined := newForest(len(j.works))
	join := func(a, b int, odds float64, items map[int]int) {
		if !joined.join(a, b) {
			return
		}
		key := [2]int{min(a, b), max(a, b)}
		p := j.pairs[key]
		if p == nil {
			p = &Pair{A: &j.works[key[0]], B: &j.works[key[1]]}
			p.Identical = digest(p.A.Answers) == digest(p.B.Answers)
			j.pairs[key] = p
			j.all.join(a, b)
		}
		if p.odds += odds; math.IsInf(odds, 1) {
			p.Verbatim = append(p.Verbatim, x.kind)
		}
		for _, item := range slices.Sorted(maps.Keys(items)) {
			p.Matches = append(p.Matches, Match{item, items[item]})
		}
	}

	// Identical work is reported whatever the rest of the class has.
	first := map[[sha256.Size]byte]int{}
	for i, w := range j.works {
		var answers []Answer
		items, size := map[int]int{}, 0
		for item := range x.sheet.items {
			if a := w.Answers[item]; x.sheet.items[item].Kind == x.kind && a != (Answer{}) {
				answers, items[item], size = append(answers, a), unknown, size+len(a.Text)
			}
		}
		if x.steps++; len(answers) == 0 {
			continue
		}
		if size < leastVerbatim {
			answers = w.Answers
		}
		key := digest(answers)
		if earlier, ok := first[key]; ok {
			join(earlier, i, math.Inf(1), items)
		} else {
			first[key] = i
		}
	}

	links := x.links()
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.odds, a.odds) })
	whole := map[*profile]bool{}
	for _, l := range links {
		join(l.a.students[0], l.b.students[0], l.odds, l.items)
		for _, p := range []*profile{l.a, l.b} {
			if !whole[p] {
				whole[p] = true
				self := x.compare(p, p)
				for _, student := range p.students[1:] {
					join(p.students[0], student, self.odds, self.items)
				}
			}
		}
	}
}

// unknown stands for a count of other students that was not made.
const unknown = -1

// digest identifies answers, but for their spacing.
func digest(answers []Answer) (sum [sha256.Size]byte) {
	h := sha256.New()
	for _, a := range answers {
		fmt.Fprintf(h, "%q %q\n", strings.Join(strings.Fields(a.Text), ""), a.More)
	}
	return [sha256.Size]byte(h.Sum(nil))
}

func (j *joiner) groups() []*Group {
	var groups []*Group
	byRoot, odds := map[int]*Group{}, map[*Group]float64{}
	for _, key := range slices.SortedFunc(maps.Keys(j.pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		p, g := j.pairs[key], byRoot[j.all.root(key[0])]
		if g == nil {
			g = &Group{Identical: true}
			byRoot[j.all.root(key[0])], groups = g, append(groups, g)
		}
		g.Pairs, g.Identical = append(g.Pairs, p), g.Identical && p.Identical
		odds[g] = max(odds[g], p.odds)
	}
	for i := range j.works {
		if g := byRoot[j.all.root(i)]; g != nil {
			g.Works = append(g.Works, &j.works[i])
		}
	}
	slices.SortStableFunc(groups, func(a, b *Group) int { return cmp.Compare(odds[b], odds[a]) })
	return groups
}

// A forest holds disjoint sets: each element's parent.
type forest []int

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = i
	}
	return f
}

func (f forest) root(i int) int {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// join merges two sets, and reports whether they were apart.
func (f forest) join(a, b int) bool {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
	return a != b
}
