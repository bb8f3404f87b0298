package similar

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	// reach is how many holders of one fingerprint a work is set beside, and shortlist is how many
	// works it is then compared with. They hold the time to a multiple of the class's size.
	reach, shortlist = 32, 8
)

// A fingerprint is a gram that winnowing kept, in an answer to one item.
type fingerprint struct {
	item int
	hash uint64
}

// A profile is the fingerprints of one kind of work. The students whose work differs only in names, comments and order share one.
type profile struct {
	students []int
	prints   [][]uint64 // by item, in order
}

// An index knows who has each fingerprint.
type index struct {
	kind     Kind
	sheet    *sheet
	profiles []*profile
	students int                   // who have any fingerprint
	count    map[fingerprint]int   // of students
	holders  map[fingerprint][]int // profiles, in order
	steps    int                   // counts the work done
}

func newIndex(s *sheet, kind Kind, works []Work) *index {
	x := &index{kind: kind, sheet: s, count: map[fingerprint]int{}, holders: map[fingerprint][]int{}}
	known := map[[sha256.Size]byte]*profile{}
	for student, w := range works {
		p := x.profileOf(w)
		if !slices.ContainsFunc(p.prints, func(prints []uint64) bool { return len(prints) > 0 }) {
			continue
		}
		key := sha256.Sum256(fmt.Append(nil, p.prints))
		if known[key] == nil {
			known[key], x.profiles = p, append(x.profiles, p)
		}
		known[key].students = append(known[key].students, student)
		x.students++
	}
	for i, p := range x.profiles {
		for item, prints := range p.prints {
			for _, h := range prints {
				f := fingerprint{item, h}
				x.count[f] += len(p.students)
				x.holders[f] = append(x.holders[f], i)
			}
		}
	}
	return x
}

func (x *index) profileOf(w Work) *profile {
	p := &profile{prints: make([][]uint64, len(x.sheet.items))}
	for i, item := range x.sheet.items {
		if item.Kind == x.kind {
			for _, g := range x.kind.grams(w.Answers[i].Text) {
				if x.steps++; g.kept && !x.sheet.given[x.kind][g.hash] {
					p.prints[i] = append(p.prints[i], g.hash)
				}
			}
			slices.Sort(p.prints[i])
			p.prints[i] = slices.Compact(p.prints[i])
		}
	}
	return p
}

func (p *profile) has(f fingerprint) bool {
	_, ok := slices.BinarySearch(p.prints[f.item], f.hash)
	return ok
}

// A link joins two profiles, or the students of one.
type link struct {
	a, b  *profile
	odds  float64
	items map[int]int // for each item that matches, about how many other students have what the two share
}

// links returns the pairs that are more alike than chance would make any in a class of this size.
func (x *index) links() []link {
	var links []link
	try := func(a, b *profile) {
		if l := x.compare(a, b); l.odds > x.threshold() {
			links = append(links, l)
		}
	}
	for i, p := range x.profiles {
		if len(p.students) > 1 {
			try(p, p)
		}
		for _, j := range x.candidates(i) {
			try(x.profiles[j], p)
		}
	}
	return links
}

// candidates returns the earlier profiles that share the most with profile i, by rarity.
func (x *index) candidates(i int) []int {
	shared := map[int]float64{}
	for item, prints := range x.profiles[i].prints {
		for _, h := range prints {
			holders := x.holders[fingerprint{item, h}]
			at, _ := slices.BinarySearch(holders, i)
			rarity := math.Log(float64(len(x.profiles)+1) / float64(len(holders)))
			for _, j := range holders[max(0, at-reach):at] {
				shared[j] += rarity
				x.steps++
			}
		}
	}
	best := slices.SortedFunc(maps.Keys(shared), func(a, b int) int { return cmp.Or(cmp.Compare(shared[b], shared[a]), a-b) })
	return best[:min(len(best), shortlist)]
}
