package declare

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/check/cases"
)

// A drawn is a number or a list, before it has a type.
type drawn struct {
	number float64
	list   []drawn // nil for a number
}

func listOf(n int, entry func(i int) drawn) drawn {
	list := make([]drawn, n)
	for i := range list {
		list[i] = entry(i)
	}
	return drawn{list: list}
}

// text writes d as a value of its kind, after each number has been through move.
func (d drawn) text(k *kind, move func(float64) float64) string {
	switch {
	case d.list == nil && k.entry == "bool":
		return strconv.FormatBool(d.number != 0)
	case d.list == nil && (k.whole() || k.choices != nil):
		return strconv.FormatFloat(d.number, 'g', -1, 64)
	case d.list == nil:
		return strconv.FormatFloat(move(d.number), 'g', -1, 64)
	}
	text := []byte{'['}
	for i, entry := range d.list {
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, entry.text(k, move)...)
	}
	return string(text) + "]"
}

// maxEntries is how many numbers one input may have.
const maxEntries = 10_000

// A drawing makes the variables of one case.
type drawing struct {
	rng   *rand.Rand
	kinds map[string]*kind
	// reach, from 0 to 1, is how much of its range a size may use. Below 0, a size with no bounds is 1.
	reach  float64
	values map[string]drawn
	err    error
}

// inputs draws each variable that has no value yet, and returns them all.
func (d *drawing) inputs(move func(float64) float64) cases.Inputs {
	in := cases.Inputs{}
	for _, name := range slices.Sorted(maps.Keys(d.kinds)) {
		in[name] = cases.Value(d.value(name).text(d.kinds[name], move))
	}
	return in
}

func (d *drawing) value(name string) drawn {
	if _, done := d.values[name]; !done {
		k, total := d.kinds[name], 1.0
		var sizes []int
		for _, formula := range k.sizes {
			n := d.evaluate(formula)
			if total *= max(n, 1); k.form != "matrix" && forms[k.form] == 2 && len(sizes) == k.families {
				total *= n
			}
			if n != math.Round(n) || n < 0 || n == 0 && len(sizes) >= k.families && k.form != "vector" || total > maxEntries {
				d.err, n = k.errorf("the size %s came to %v: it should be a positive whole number, and an input has at most %d entries", formula, n, maxEntries), 1
			}
			sizes = append(sizes, int(n))
		}
		d.values[name] = d.draw(k, sizes, k.families)
	}
	return d.values[name]
}

func (d *drawing) evaluate(formula string) float64 {
	x, _ := evaluate(formula, func(name string) float64 { return d.value(name).number }) // it was tried when it was read
	return x
}

func (d *drawing) draw(k *kind, sizes []int, families int) drawn {
	if families > 0 {
		return listOf(sizes[0], func(int) drawn { return d.draw(k, sizes[1:], families-1) })
	}
	next := d.numbers(k)
	if k.form == "" {
		return drawn{number: next()}
	}
	n := sizes[0]
	switch k.form {
	case "law":
		return d.law(n)
	case "transition":
		return listOf(n, func(int) drawn { return d.law(n) })
	case "permutation":
		order := d.rng.Perm(n)
		return listOf(n, func(i int) drawn { return drawn{number: float64(order[i])} })
	case "vector":
		return listOf(n, func(int) drawn { return drawn{number: next()} })
	case "increasing":
		seen := map[float64]bool{}
		for try := 0; len(seen) < n && try < 100*n; try++ {
			seen[next()] = true
		}
		if len(seen) < n {
			d.err = k.errorf("there are not %d different numbers between these bounds", n)
		}
		sorted := slices.Sorted(maps.Keys(seen))
		return listOf(len(sorted), func(i int) drawn { return drawn{number: sorted[i]} })
	}
	m := mat.NewDense(n, sizes[len(sizes)-1], nil)
	m.Apply(func(int, int, float64) float64 { return next() }, m)
	entry := d.shaped(k.form, m)
	return listOf(n, func(i int) drawn {
		return listOf(sizes[len(sizes)-1], func(j int) drawn { return drawn{number: entry(i, j)} })
	})
}

// shaped returns the entries of a matrix of the given form, made from any matrix.
func (d *drawing) shaped(form string, m *mat.Dense) func(i, j int) float64 {
	n, _ := m.Dims()
	var made mat.Dense
	switch form {
	case "orthogonal":
		var qr mat.QR
		qr.Factorize(m)
		qr.QTo(&made)
		return made.At
	case "positive definite":
		made.Mul(m, m.T())
	}
	return func(i, j int) float64 {
		switch {
		case form == "positive definite" && i == j: // with more on the diagonal than rounding can take away
			return math.Round(100*made.At(i, i)/float64(3*n)+30+float64(n)) / 100
		case form == "positive definite":
			return math.Round(100*made.At(min(i, j), max(i, j))/float64(3*n)) / 100
		case form == "diagonal" && i != j, form == "lower triangular" && i < j, form == "couplings" && i == j:
			return 0
		case form == "lower triangular" && i == j: // as in a Cholesky factor
			return math.Round(100*math.Abs(m.At(i, i))+50) / 100
		case form == "symmetric" || form == "couplings":
			return m.At(min(i, j), max(i, j))
		}
		return m.At(i, j)
	}
}

// law returns positive probabilities with few decimals.
func (d *drawing) law(n int) drawn {
	whole := math.Pow(10, math.Ceil(math.Log10(float64(100*n))))
	weights, total := make([]float64, n), 0.0
	for i := range weights {
		weights[i] = 0.1 + d.rng.ExpFloat64()
		total += weights[i]
	}
	sum, before := 0.0, 0.0
	return listOf(n, func(i int) drawn {
		sum += weights[i]
		upTo := math.Round((whole-float64(n))*sum/total) + float64(i+1)
		share := upTo - before
		before = upTo
		return drawn{number: share / whole}
	})
}

// numbers returns a source of a kind's entries. They have few digits, so that a student can try them by hand.
func (d *drawing) numbers(k *kind) func() float64 {
	lo, hi := entries[k.entry].from, entries[k.entry].to
	if k.from != "" {
		lo, hi = d.evaluate(k.from), d.evaluate(k.to)
	}
	whole := entries[k.entry].whole
	if whole {
		lo, hi = math.Ceil(lo), math.Floor(hi)
	}
	if !(lo <= hi) || math.IsInf(hi-lo, 0) || whole && hi-lo > 1e15 {
		d.err, lo, hi = k.errorf("no number can be drawn from %v to %v", lo, hi), 1, 1
	}
	var choices []float64
	for _, formula := range k.choices {
		choices = append(choices, d.evaluate(formula))
	}
	next := func() float64 {
		switch {
		case choices != nil:
			return choices[d.rng.IntN(len(choices))]
		case k.entry == "size" && d.reach < 0 && k.from == "":
			return 1
		case k.entry == "size":
			return lo + float64(d.rng.Int64N(1+int64(math.Ceil((hi-lo)*max(d.reach, 0)))))
		case whole:
			return lo + float64(d.rng.Int64N(1+int64(hi-lo)))
		case lo > 0 && hi >= 1000*lo:
			x := lo * math.Pow(hi/lo, d.rng.Float64())
			return min(max(rounded(x, x), lo), hi)
		}
		for {
			if x := min(max(rounded(lo+(hi-lo)*d.rng.Float64(), (hi-lo)/2), lo), hi); x != 0 || lo == hi { // zero hides terms
				return x
			}
		}
	}
	if k.eitherSign {
		return func() float64 { return float64(2*d.rng.IntN(2)-1) * next() }
	}
	return next
}

// rounded rounds x to the place of the third digit of scale.
func rounded(x, scale float64) float64 {
	if scale == 0 {
		return x
	}
	place := int(math.Floor(math.Log10(scale))) - 2
	x, _ = strconv.ParseFloat(strconv.FormatFloat(math.Round(x/math.Pow10(place)), 'f', 0, 64)+"e"+strconv.Itoa(place), 64) // it is a number
	return x
}
