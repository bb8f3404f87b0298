package similar

import (
	"cmp"
	"hash/fnv"
	"slices"
)

const (
	// gramWeight is the length of a gram: 8 tokens of Go, 5 words, or 15 symbols of mathematics.
	gramWeight = 15
	// leastWeight is that of the shortest statement or sentence that counts. It is one gram.
	leastWeight = 8
	// window is how many grams in a row give at least one fingerprint.
	window = 2
)

// A gram is a run of tokens.
type gram struct {
	span
	hash uint64
	kept bool // winnowing chose it as a fingerprint
}

// grams returns every gram of a text. It keeps the least hash in each window, as in
// Schleimer, Wilkerson and Aiken, "Winnowing: local algorithms for document fingerprinting" (2003).
func (k Kind) grams(text string) []gram {
	var all []gram
	for _, clause := range k.clauses(text) {
		grams := gramsOf(clause)
		for i := 0; i < len(grams) && (i == 0 || i+window <= len(grams)); i++ {
			in := grams[i:min(i+window, len(grams))]
			least := slices.MinFunc(in, func(a, b gram) int { return cmp.Compare(a.hash, b.hash) })
			in[slices.Index(in, least)].kept = true
		}
		all = append(all, grams...)
	}
	return all
}

func gramsOf(clause []term) []gram {
	var grams []gram
	for i := range clause {
		end, weight := i, 0
		for ; end < len(clause) && weight < gramWeight; end++ {
			weight += clause[end].weight
		}
		if weight >= gramWeight || i == 0 && weight >= leastWeight {
			grams = append(grams, gram{span: span{clause[i].start, clause[end-1].end}, hash: hash(clause[i:end])})
		}
	}
	return grams
}

// hash knows a name only by where it first comes in the run. So a*a+b is x*x+y, and is not x*y+x.
func hash(run []term) uint64 {
	h := fnv.New64a()
	for _, t := range run {
		if t.name {
			h.Write([]byte{0, byte(slices.IndexFunc(run, func(u term) bool { return u.name && u.text == t.text }))})
		} else {
			h.Write(append([]byte(t.text), 1))
		}
	}
	return h.Sum64()
}

// A set holds the hashes of grams.
type set map[uint64]bool

func (s set) add(k Kind, text string) {
	for _, g := range k.grams(text) {
		s[g.hash] = true
	}
}
