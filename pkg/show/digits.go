package show

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Two values that differ by less than this share of their size are taken to
// be one value, rounded in two ways.
const roundingError = 1e-10

// apart returns a function that writes each of the values as write does, to the
// given number of significant figures, or to as many more as it takes to tell it from the others.
func apart(values []float64, figures int, write func(v float64, figures int) string) func(float64) string {
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	slices.Sort(sorted)
	return func(v float64) string {
		if !finite(v) {
			return write(v, figures)
		}
		noise := roundingError * math.Abs(v)
		below, _ := slices.BinarySearch(sorted, v-noise)
		above, _ := slices.BinarySearch(sorted, math.Nextafter(v+noise, math.Inf(1)))
		neighbours := slices.Concat(sorted[max(below-1, 0):below], sorted[above:min(above+1, len(sorted))])
		for n := figures; ; n++ {
			text := write(v, n)
			if n >= 17 || !slices.ContainsFunc(neighbours, func(w float64) bool { return write(w, n) == text }) {
				return text
			}
		}
	}
}

// numbers returns what writes the values for a table or a matrix, and labels for a figure.
func numbers(values ...float64) func(float64) string { return apart(values, 4, number) }
func labels(values ...float64) func(float64) string  { return apart(values, 3, short) }

// number writes v to so many figures, but keeps all of its whole part up to ten million.
func number(v float64, figures int) string {
	if size := math.Abs(v); size >= math.Pow10(figures)-0.5 && size < 1e7 || size == 0 {
		return strconv.Itoa(int(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'g', figures, 64)
}

// short is number in the symbols of a figure.
func short(v float64, figures int) string {
	text := number(v, figures)
	if mantissa, power, ok := strings.Cut(text, "e"); ok {
		text = timesTen(mantissa, power)
	}
	return symbols.Replace(text)
}

var (
	symbols      = strings.NewReplacer("-", "−", "+Inf", "∞", "Inf", "∞")
	superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³",
		"4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
)

// scientific writes v as 2.5×10⁻⁷, to the given number of decimals.
func scientific(v float64, decimals int) string {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(decimals, 0), 64), "e")
	return timesTen(mantissa, power)
}

func timesTen(mantissa, power string) string {
	e := Must(strconv.Atoi(power))
	if e == 0 {
		return mantissa
	}
	return strings.TrimPrefix(mantissa+"×10"+superscripts.Replace(strconv.Itoa(e)), "1×")
}
