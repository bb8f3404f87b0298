package cases

import (
	"math"
	"slices"
)

// A group is the cases whose results are compared together: one, or a pair.
type group struct{ from, to int }

// A gauge compares one result of a criterion's cases.
type gauge struct {
	Comparison
	tolerance float64
	// floor is the size below which the tolerance stops shrinking with a number.
	floor float64
}

// gauge sets the floor at 1, or lower if the results are usually below 0.01. It is never
// so low that rounding shows in a result that should be zero.
func (c Criterion) gauge(compare Comparison) gauge {
	g := gauge{Comparison: compare, tolerance: c.Tolerance}
	if c.Relative {
		return g
	}
	var sizes []float64
	for _, group := range g.groups(len(c.Cases)) {
		_, want := split(g.words(c.want, group))
		if _, size := largest(g.view(want, want)); size > 0 {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	if g.floor = 1; len(sizes) > 0 && sizes[len(sizes)/2] > 1e-12 {
		g.floor = min(1, max(100*sizes[len(sizes)/2], 1e-13/c.Tolerance))
	}
	return g
}

func (c Criterion) want(i int) []Value { return c.Cases[i].Want }

func (g gauge) groups(cases int) (groups []group) {
	step := 1
	if g.Paired {
		step = 2
	}
	for i := 0; i+step <= cases; i += step {
		groups = append(groups, group{i, i + step})
	}
	return groups
}

// words joins the words of this result in each case of the group.
func (g gauge) words(results func(i int) []Value, group group) (words []string) {
	for i := group.from; i < group.to; i++ {
		if all := results(i); g.Result < len(all) {
			words = append(words, all[g.Result].words()...)
		}
		words = append(words, ";")
	}
	return words
}

// split separates the numbers that have a tolerance from the rest, in which they leave gaps.
func split(words []string) (rest []string, numbers []float64) {
	for _, word := range words {
		if x, ok := realNumber(word); ok {
			word, numbers = "", append(numbers, x)
		}
		rest = append(rest, word)
	}
	return rest, numbers
}

// largest returns the place and size of the largest finite number. The place is −1 if there is none.
func largest(xs []float64) (place int, size float64) {
	place = -1
	for i, x := range xs {
		if finite(x) && (place < 0 || math.Abs(x) > size) {
			place, size = i, math.Abs(x)
		}
	}
	return place, size
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// view takes the constant or positive factor out of xs, at a place that want decides.
func (g gauge) view(xs, want []float64) []float64 {
	anchor, size := largest(want)
	if g.UpTo == "" || anchor < 0 || g.UpTo == "factor" && size == 0 {
		return xs
	}
	seen := make([]float64, len(xs))
	for i, x := range xs {
		if seen[i] = x / math.Abs(xs[anchor]); g.UpTo == "constant" {
			seen[i] = x - xs[slices.IndexFunc(want, finite)]
		}
	}
	return seen
}

// differ returns the place of the first number in got that is not that of want, or −1 if they agree.
// NaN agrees only with NaN. If they differ in their shape, or in what is compared exactly, the place is past the end.
func (g gauge) differ(got, want []string) int {
	gotRest, gave := split(got)
	wantRest, right := split(want)
	if !slices.Equal(gotRest, wantRest) {
		return math.MaxInt
	}
	// A small number beside a large one, or a difference of large ones, has the large one's rounding error.
	_, size := largest(right)
	if g.UpTo == "factor" {
		size = 1
	} else if g.floor == 0 && g.UpTo == "" {
		size = 0
	}
	gave, right = g.view(gave, right), g.view(right, right)
	for i, x := range gave {
		y := right[i]
		if x != y && (!math.IsNaN(x) || !math.IsNaN(y)) && !(finite(y) && math.Abs(x-y) <= g.tolerance*max(math.Abs(y), g.floor, 1e-4*size)) {
			return i
		}
	}
	return -1
}
